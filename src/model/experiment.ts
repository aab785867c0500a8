import type { Source, Span } from '../core/diagnostic.js';
import type { Term } from '../core/term.js';
import type { Expr, Located } from './formula.js';

export type Settings = Readonly<Record<string, Term>>;

/** The conditions are every variant with every combination of the factors and every sample. */
export interface Experiment {
  readonly name: string;
  readonly span?: Span;
  readonly settings: Settings;
  /** Recorded traces fed to every run. */
  readonly inputs: readonly InputFile[];
  readonly variants: readonly Variant[];
  readonly factors: readonly Factor[];
  /** A Latin hypercube. */
  readonly sample?: { readonly count: number; readonly ranges: readonly SampleRange[] };
  readonly repeat?: number;
  readonly seed?: number;
  readonly until?: number;
  readonly measures: readonly Measure[];
  /** Properties that are reported, whatever their verdict. */
  readonly checks: readonly string[];
  readonly expectations: readonly Expectation[];
  readonly claims: readonly Claim[];
  readonly baseline?: BaselineChoice;
}

/** `baseline calm, rate = 0.1`: the conditions that the others are compared with. */
export interface BaselineChoice extends Located {
  readonly names: readonly string[];
  readonly settings: Settings;
}

/** A path as written, which is relative to the file that names it. */
export interface InputFile extends Located {
  readonly path: string;
  /** How to read it, as on the command line. */
  readonly flags?: string;
  readonly from: Source;
}

export interface Variant extends Located {
  readonly name: string;
  readonly settings: Settings;
  readonly inputs: readonly InputFile[];
}

export interface Factor extends Located {
  readonly name: string;
  readonly values: readonly Term[];
}

export interface SampleRange extends Located {
  readonly name: string;
  readonly low: number;
  readonly high: number;
}

export interface Measure extends Located {
  readonly name: string;
  readonly value: Expr;
}

/** `expect survives fails in surprised where decay = 0.1`. Without `in` or `where`, it is about every run. */
export interface Expectation extends Located {
  readonly property: string;
  readonly verdict: 'holds' | 'fails';
  readonly variants?: readonly string[];
  readonly where?: Settings;
}

/** `claim survives in at least 90% of runs with 95% confidence`, decided for each condition. */
export interface Claim extends Located {
  readonly property: string;
  readonly bound: 'at least' | 'at most';
  readonly share: number;
  readonly confidence: number;
}
