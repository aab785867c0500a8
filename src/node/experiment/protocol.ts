import type { Diagnostic } from '../../core/diagnostic.js';
import type { Limits } from '../../core/limits.js';
import type { Excerpt } from '../../experiment/across.js';
import type { AcrossRecord, KeptTraces, Plan, Run, RunRecord } from '../../experiment/plan.js';
import type { TraceReadOptions } from '../../trace/options.js';

/** The engine's limits, and those on one run. */
export interface RunLimits extends Limits {
  readonly seconds?: number;
  readonly megabytes: number;
}

export const USUAL_MEGABYTES = 4000;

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

/** Shared with the worker, which writes down the run that it is in and when that must end. */
export const WATCH = { run: 0, deadline: 1, length: 2 } as const;

export type Task =
  /** A run whose trace is only wanted for its excerpt has been made before. */
  | { readonly kind: 'run'; readonly run: Run; readonly wants: 'record' | 'excerpt' | 'both' }
  | { readonly kind: 'across'; readonly excerpts: readonly Excerpt[]; readonly missing: number };

export interface RunReply {
  readonly kind: 'run';
  readonly record: RunRecord;
  readonly excerpt?: Excerpt;
  /** The engine's warnings, each the first time that this worker meets it. */
  readonly warnings: readonly Diagnostic[];
  /** The checker's warnings, without their places. */
  readonly doubts: readonly Diagnostic[];
}

export type Reply =
  | RunReply
  | { readonly kind: 'across'; readonly records: readonly AcrossRecord[] }
  /** The worker was stopped, or died, during the task. */
  | { readonly kind: 'lost'; readonly message: string };

export type Message =
  | Reply
  | { readonly kind: 'ready' }
  /** Something that is no fault of the run, such as a full disk. It ends the experiment. */
  | { readonly kind: 'fatal'; readonly diagnostics: readonly Diagnostic[] };

export function overTime({ seconds }: RunLimits): string {
  return `It passed the time limit of ${seconds} s (--time-limit).`;
}

export function overMemory({ megabytes }: RunLimits): string {
  return `It passed the memory limit of ${megabytes} MB (--memory-limit).`;
}

/** Warnings of one kind about one place differ only in their run's details, so one of them is enough. */
export function placeKey({ code, span }: Diagnostic): string {
  return `${code} ${span?.source.name} ${span?.from}`;
}
