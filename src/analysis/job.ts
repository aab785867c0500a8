import { fail } from '../core/diagnostic.js';
import type { Settings } from '../model/experiment.js';
import { Evaluator, type Scenario } from './evaluator.js';
import { complete, type RunOutcome, type RunRequest, type Work } from './work.js';

export interface Status {
  /** How much of the work is done, from 0 to 1, as far as that can be told. */
  readonly share: number;
  readonly detail: string;
}

/** An analysis that has passed every check, and is ready to make its runs. */
export interface Job<Result> {
  readonly scenarios: readonly Scenario[];
  readonly work: Work<Result>;
  /** `made` counts the runs so far, also those of the batch in hand. */
  status(made: number): Status;
}

export function completeJob<Result>({ scenarios, work }: Job<Result>): Result {
  return complete(work, new Evaluator(scenarios).run);
}

/** What every analysis reports about its runs. */
export interface RunCount {
  readonly runs: number;
  /** How many of them went wrong. */
  readonly failed: number;
  readonly firstFailure?: { readonly message: string; readonly settings: Settings; readonly seed: number };
}

/** Asks for runs, and counts them. */
export class Runs {
  count: RunCount = { runs: 0, failed: 0 };

  *make(requests: readonly RunRequest[]): Work<readonly RunOutcome[]> {
    const outcomes = yield requests;
    let { failed, firstFailure } = this.count;
    outcomes.forEach((message, i) => {
      if (typeof message !== 'string') return;
      failed++;
      firstFailure ??= { message, settings: requests[i].settings, seed: requests[i].seed };
    });
    this.count = { runs: this.count.runs + requests.length, failed, ...(firstFailure && { firstFailure }) };
    return outcomes;
  }

  /** Ends work that has nothing to go on. */
  requireOneSuccess(): void {
    const { runs, failed, firstFailure } = this.count;
    if (firstFailure && failed === runs)
      fail('all-runs-failed', `All of the first ${runs} runs went wrong. ${firstFailure.message}`);
  }

  /** For each of the settings, the mean numbers over the seeds; or nothing, if one of those runs went wrong. */
  *means(scenario: number, all: readonly Settings[], seeds: readonly number[]): Work<(Float64Array | undefined)[]> {
    const outcomes = yield* this.make(all.flatMap((settings) => seeds.map((seed) => ({ scenario, settings, seed }))));
    return all.map((_, i) => {
      const repeats = outcomes.slice(i * seeds.length, (i + 1) * seeds.length);
      if (!repeats.every((outcome) => typeof outcome !== 'string')) return undefined;
      if (repeats.length === 1) return repeats[0];
      return repeats[0].map((_, k) => repeats.reduce((sum, numbers) => sum + numbers[k], 0) / repeats.length);
    });
  }
}
