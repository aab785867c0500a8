import type { Diagnostic } from '../../core/diagnostic.js';

/** The limits on one task. */
export interface TaskLimits {
  readonly seconds?: number;
  readonly megabytes: number;
}

export const USUAL_MEGABYTES = 4000;

/** Shared with the worker, which writes down the serial number of the task that it is in, and when that must end. */
export const WATCH = { serial: 0, deadline: 1, length: 2 } as const;

/** Tasks travel in batches, since a message costs more than a small run does. */
export interface Batch<Task> {
  /** That of the first task. The others count on from it. */
  readonly serial: number;
  readonly tasks: readonly Task[];
}

/** A worker answers after about this long, with as much of its batch as it has done. */
export const BATCH_MILLISECONDS = 20;

export type Answer<Reply> =
  | { readonly replies: readonly Reply[]; readonly milliseconds: number }
  /** Something that is no fault of the task, such as a full disk. It ends all work. */
  | { readonly fatal: readonly Diagnostic[] };

export function overTime({ seconds }: TaskLimits): string {
  return `It passed the time limit of ${seconds} s (--time-limit).`;
}

export function overMemory({ megabytes }: TaskLimits): string {
  return `It passed the memory limit of ${megabytes} MB (--memory-limit).`;
}
