import type { Settings } from '../model/experiment.js';

/** One run that an analysis asks for. */
export interface RunRequest {
  /** A position among the job's scenarios. */
  readonly scenario: number;
  readonly settings: Settings;
  readonly seed: number;
}

/** The run's numbers, with NaN where one has no value; or what went wrong. */
export type RunOutcome = Float64Array | string;

/**
 * An analysis yields batches of runs, and is given their outcomes in order. It never learns where they were made, so
 * its result is the same in a browser and on any number of workers.
 */
export type Work<Result> = Generator<readonly RunRequest[], Result, readonly RunOutcome[]>;

/** Thrown into a `Work` when the user stops it. One that catches it returns what it has so far, and yields no more. */
export class Stopped extends Error {}

/** Does several pieces of work side by side, so that their runs share batches. */
export function* together<Result>(works: readonly Work<Result>[]): Work<Result[]> {
  if (works.length === 1) return [yield* works[0]];
  const steps = works.map((work) => work.next([]));
  for (let busy = [...works.keys()]; (busy = busy.filter((i) => !steps[i].done)).length > 0;) {
    const batches = busy.map((i) => steps[i].value as readonly RunRequest[]);
    const outcomes = yield batches.flat();
    let taken = 0;
    busy.forEach((i, k) => (steps[i] = works[i].next(outcomes.slice(taken, (taken += batches[k].length)))));
  }
  return steps.map(({ value }) => value as Result);
}

/** Work that needs no run, as when an optimiser is given a plain function. */
export function* atOnce<Result>(result: Result): Work<Result> {
  yield* [];
  return result;
}

/** Does the work on this thread. */
export function complete<Result>(work: Work<Result>, run: (request: RunRequest) => RunOutcome): Result {
  let step = work.next([]);
  while (!step.done) step = work.next(step.value.map(run));
  return step.value;
}
