import type { Source } from '../core/diagnostic.js';
import type { Term } from '../core/term.js';
import type { Claim, SampleRange, Settings } from '../model/experiment.js';
import type { LoadOptions } from '../model/specification.js';

/** What is asked for beside the file. Each part replaces, or adds to, what the file's experiment declares. */
export interface ExperimentRequest extends LoadOptions {
  /** Which of the file's experiments. The first, unless given. */
  readonly name?: string;
  /** Values for every run. One that the experiment varies stops being varied. */
  readonly settings?: Settings;
  readonly vary?: Readonly<Record<string, readonly Term[]>>;
  /** Without a count it keeps the declared one. */
  readonly sample?: { readonly count?: number; readonly ranges: readonly SampleRange[] };
  readonly repeat?: number;
  readonly seed?: number;
  /** The names of recorded traces to feed to every run. */
  readonly inputs?: readonly string[];
  /** A further file of properties. They are expected to hold, unless the experiment or a claim names them. */
  readonly check?: Source;
  /** Check only these properties. */
  readonly properties?: readonly string[];
  /** Each as `name = expression`. */
  readonly measures?: readonly string[];
  readonly claims?: readonly Claim[];
  readonly maxRuns?: number;
}

export const USUAL_MAX_RUNS = 10_000_000;

/** The most runs that a condition gets to decide its claims, where nothing says how often to repeat. */
export const REPEAT_FOR_CLAIMS = 1000;
