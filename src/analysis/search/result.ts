import type { Settings } from '../../model/experiment.js';
import type { Trace } from '../../trace/trace.js';
import type { RunCount } from '../job.js';
import type { Note } from '../notes.js';

export interface Searched extends RunCount {
  readonly version: 1;
  readonly property: string;
  /** The free parameters, and then the dimensions of the inputs, such as `shift of gust`. */
  readonly ranges: readonly {
    readonly name: string;
    readonly low: number;
    readonly high: number;
    readonly start: number;
  }[];
  /** Every point that was tried, in order. `holds` is null where a run went wrong. */
  readonly tried: readonly {
    readonly values: readonly number[];
    readonly seed: number;
    readonly holds: boolean | null;
    readonly margin: number | null;
  }[];
  readonly notes: readonly Note[];
  readonly interrupted?: boolean;
}

/** The failing run or, if none was found, the one that came nearest. */
export interface Falsification extends Searched {
  readonly found: boolean;
  /** The settings that were given, and the free parameters that are not at their defaults. */
  readonly settings: Settings;
  /** The values of the dimensions of the inputs. */
  readonly inputs: Settings;
  readonly seed: number;
  readonly margin: number | null;
  readonly timeMargin?: number;
  /** It fails only by an obligation that the end of the run left open. */
  readonly cutShort: boolean;
  /** The failing run, with its model and its inputs. */
  readonly trace?: Trace;
}

/** The verdict differs between `low` and `high`. */
export interface Boundary {
  readonly low: number;
  readonly high: number;
  /** The side on which the property holds. */
  readonly holds: 'below' | 'above';
}

export interface Region {
  /** The lines along which the verdict flips, as the values of the two dimensions. */
  readonly curves: readonly (readonly (readonly [number, number])[])[];
  /** Closed lines around where the property holds, and around the holes in that. */
  readonly outlines: Region['curves'];
}

/** One dimension gives `boundaries`, and two give `curves` and `outlines`. */
export interface Boundaries extends Searched, Partial<Region> {
  readonly boundaries?: readonly Boundary[];
}

export type SearchResult = Falsification | Boundaries;
