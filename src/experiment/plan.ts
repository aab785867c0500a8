import type { Source } from '../core/diagnostic.js';
import type { Term } from '../core/term.js';
import type { Settings } from '../model/experiment.js';

/** All that decides an experiment's results, as plain data: it is the heart of the manifest, and what workers get. */
export interface Plan {
  /** The model's file, then every file that it uses. */
  readonly sources: readonly Source[];
  /** A further file of properties, then every file that it uses. */
  readonly propertySources: readonly Source[];
  /** The declared experiment, if there is one. */
  readonly experiment?: string;
  readonly until?: number;
  readonly design: Design;
  readonly measures: readonly string[];
  /** Measures that no file declares, as `name = expression`. */
  readonly addedMeasures: readonly string[];
  /** The properties that are checked on each run. */
  readonly properties: readonly string[];
  /** The properties that are checked once, on all runs together. */
  readonly across: readonly string[];
  readonly expectations: readonly PlannedExpectation[];
  readonly claims: readonly PlannedClaim[];
}

export interface Configuration {
  readonly settings: Settings;
  /** The names of the recorded traces that a run is fed. */
  readonly inputs: readonly string[];
}

/** The cells are every variant with every combination of the factors and every point. The last changes fastest. */
export interface Design {
  readonly base: Configuration;
  readonly variants: readonly (Configuration & { readonly name: string })[];
  readonly factors: readonly { readonly name: string; readonly values: readonly Term[] }[];
  /** The points of a Latin hypercube. */
  readonly points: readonly Settings[];
  /** A cell is one condition, except in a classic `model(...)` family, where each member of a cell is one. */
  readonly family?: readonly { readonly cell: number; readonly member?: string }[];
  /** With claims, this is the most: a condition stops once they are decided. */
  readonly repeat: number;
  readonly seed: number;
}

export interface PlannedExpectation {
  readonly property: string;
  readonly verdict: 'holds' | 'fails';
  readonly variants?: readonly string[];
  readonly where?: Settings;
}

export interface PlannedClaim {
  readonly property: string;
  readonly bound: 'at least' | 'at most';
  readonly share: number;
  readonly confidence: number;
}

export interface Condition extends Configuration {
  /** From 0. */
  readonly index: number;
  readonly variant?: string;
  readonly member?: string;
  /** What the factors and the sample set. */
  readonly point: Settings;
}

export interface ScheduledRun {
  /** From 1, as in runs.csv. */
  readonly number: number;
  /** From 1. */
  readonly repeat: number;
  readonly seed: number;
  readonly condition: Condition;
}

/** A vacuous verdict holds, and one that is cut short fails. */
export type Verdict = 'holds' | 'vacuous' | 'fails' | 'cut-short';

export function holds(verdict: Verdict): boolean {
  return verdict === 'holds' || verdict === 'vacuous';
}

export function plainVerdict(verdict: Verdict): 'holds' | 'fails' {
  return holds(verdict) ? 'holds' : 'fails';
}

/** What one run came to. The lists follow the plan's, with null where there is no value. */
export interface RunRecord {
  readonly run: number;
  readonly error?: string;
  /** All that the run warned of, in one line. */
  readonly warning?: string;
  readonly measures: readonly (Term | null)[];
  readonly verdicts: readonly (Verdict | null)[];
  /** The model's own values for the parameters that the tables show and that this condition does not set. */
  readonly defaults?: Settings;
}

export interface AcrossRecord {
  readonly property: string;
  /** How many runs it was checked on. */
  readonly runs: number;
  readonly verdict?: Verdict;
  readonly error?: string;
  readonly warning?: string;
}

/** The conditions that the others are compared with. What it leaves open, each comparison holds equal. */
export interface Baseline {
  readonly variant?: string;
  readonly member?: string;
  readonly settings: Settings;
}

export interface Reporting {
  readonly confidence: number;
  readonly baseline?: Baseline;
}

export const KEPT_TRACES = ['all', 'failing', 'none'] as const;
export type KeptTraces = (typeof KEPT_TRACES)[number];
