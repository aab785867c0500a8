import type { Time } from '../../core/time.js';
import type { RunCount } from '../job.js';
import type { Note } from '../notes.js';

/** Shares of a measure's variance, with 95% intervals. They are null where the measure has none to share out. */
export interface SobolIndex {
  readonly measure: string;
  /** The parameter. */
  readonly name: string;
  /** What it explains by itself. */
  readonly first: number | null;
  readonly firstLow: number | null;
  readonly firstHigh: number | null;
  /** What it explains together with its interactions. */
  readonly total: number | null;
  readonly totalLow: number | null;
  readonly totalHigh: number | null;
}

/** Morris's elementary effects, as the change of the measure over the parameter's whole range. */
export interface MorrisEffect {
  readonly measure: string;
  readonly name: string;
  readonly mu: number | null;
  /** The mean size of the effects, with its 95% interval. */
  readonly muStar: number | null;
  readonly muStarLow: number | null;
  readonly muStarHigh: number | null;
  readonly sigma: number | null;
}

export interface MeasureSpread {
  readonly measure: string;
  /** The samples in all of whose runs it has a value. */
  readonly n: number;
  readonly mean: number | null;
  readonly sd: number | null;
  /** With Sobol's method, the share of the variance that stays when every parameter is fixed. With Morris's, the `muStar` of a change of seed. */
  readonly chance: number | null;
  /** Whether the samples were enough to put the parameters that matter in order. */
  readonly ranked: boolean;
}

export interface SensitivityResult extends RunCount {
  readonly version: 1;
  readonly method: 'sobol' | 'morris';
  readonly samples: number;
  readonly seed: number;
  readonly ranges: readonly { readonly name: string; readonly low: number; readonly high: number }[];
  readonly measures: readonly MeasureSpread[];
  /** Empty with Morris's method. */
  readonly indices: readonly SobolIndex[];
  /** Empty with Sobol's method. */
  readonly effects: readonly MorrisEffect[];
  /** Here a `measure` is a state, such as `mood(ann)`. */
  readonly overTime: readonly (SobolIndex & { readonly time: Time })[];
  readonly notes: readonly Note[];
  /** It was stopped, and has fewer samples than were asked for. */
  readonly interrupted?: boolean;
}
