import type { Diagnostic } from '../../core/diagnostic.js';
import type { Excerpt } from '../../experiment/across.js';
import type { RunLimits } from '../../experiment/manifest.js';
import type { AcrossRecord, KeptTraces, Plan, RunRecord } from '../../experiment/plan.js';
import type { TraceReadOptions } from '../../trace/options.js';

export interface WorkerSetup {
  readonly plan: Plan;
  readonly limits: RunLimits;
  /** The path of each input, by its name in the design. */
  readonly inputs: Readonly<Record<string, string>>;
  readonly reading: TraceReadOptions;
  /** The experiment's folder, without which no trace is kept. */
  readonly folder?: string;
  readonly traces: KeptTraces;
}

export interface RunTask {
  readonly run: number;
  /** Whether its excerpt is wanted beside its record, or alone because the run has been made before. */
  readonly excerpt?: 'too' | 'only';
}

export interface AcrossTask {
  readonly excerpts: readonly Excerpt[];
  readonly missing: number;
}

export interface RunReply {
  readonly record: RunRecord;
  readonly excerpt?: Excerpt;
  /** Each in full, the first time that this worker meets it. */
  readonly warnings?: readonly Diagnostic[];
  /** The checker's warnings of absent atoms, without their places. */
  readonly doubts?: readonly Diagnostic[];
}

export type Task = RunTask | AcrossTask;
export type Reply = RunReply | readonly AcrossRecord[];
