import { availableParallelism } from 'node:os';
import { Evaluator, type Scenario } from '../../analysis/evaluator.js';
import type { Job, Status } from '../../analysis/job.js';
import { Stopped, type RunOutcome, type RunRequest } from '../../analysis/work.js';
import { packTraces } from '../../trace/packed/traces.js';
import { heedSignals } from '../interrupt.js';
import { Lost, Pool } from '../workers/pool.js';

export interface WorkerOptions {
  /** The most worker threads. One for each core, unless given. The result does not depend on it. */
  readonly jobs?: number;
  /** Stops the work. The result is then what was found so far, and says so; if there is none, the reason is thrown. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (status: Status) => void;
}

/** A worker takes about this long to start and warm up, so work that is over sooner stays on this thread. */
const ALONE_MILLISECONDS = 500;
/** A batch that takes less than this is not worth the messages. */
const LEAST_SENT_MILLISECONDS = 2;
const PAUSE_MILLISECONDS = 50;

/** Makes a job's runs, on this thread or on workers as pays best. */
export async function conduct<Result>(job: Job<Result>, options: WorkerOptions = {}): Promise<Result> {
  const runner = new BatchRunner(job, options);
  try {
    let step = job.work.next([]);
    while (!step.done) step = job.work.next(await runner.make(step.value));
    return step.value;
  } catch (thrown) {
    if (!options.signal?.aborted) throw thrown;
    try {
      return job.work.throw(new Stopped()).value as Result;
    } catch (again) {
      throw again instanceof Stopped ? thrown : again;
    }
  } finally {
    await runner.pool?.close();
  }
}

class BatchRunner {
  pool?: Pool<RunRequest, RunOutcome>;
  private readonly evaluator: Evaluator;
  private readonly jobs: number;
  private made = 0;
  private readonly alone = { runs: 0, milliseconds: 0 };
  private lastPause = performance.now();

  constructor(
    private readonly job: Job<unknown>,
    private readonly options: WorkerOptions,
  ) {
    this.evaluator = new Evaluator(job.scenarios);
    this.jobs = options.jobs ?? availableParallelism();
  }

  async make(requests: readonly RunRequest[]): Promise<RunOutcome[]> {
    const outcomes: RunOutcome[] = [];
    while (outcomes.length < requests.length && !this.suitsWorkers(requests.length - outcomes.length)) {
      const started = performance.now();
      outcomes.push(this.evaluator.run(requests[outcomes.length]));
      this.alone.runs++;
      this.alone.milliseconds += performance.now() - started;
      if (this.counts()) await heedSignals(this.options.signal);
    }
    if (outcomes.length === requests.length) return outcomes;
    const positions = new Map(
      requests.slice(outcomes.length).map((request, i) => [{ ...request }, outcomes.length + i]),
    );
    this.pool ??= new Pool('analysis', packed(this.job.scenarios), { jobs: this.jobs, signal: this.options.signal });
    const onReply = (request: RunRequest, reply: RunOutcome | Lost): void => {
      outcomes[positions.get(request) as number] = reply instanceof Lost ? reply.message : reply;
      this.counts();
    };
    await this.pool.run(positions.keys(), onReply, { largestBatch: Math.ceil(positions.size / this.jobs) });
    return outcomes;
  }

  private suitsWorkers(count: number): boolean {
    const { runs, milliseconds } = this.alone;
    const isLong = (count * milliseconds) / runs > LEAST_SENT_MILLISECONDS;
    return this.jobs > 1 && count > 1 && milliseconds > ALONE_MILLISECONDS && isLong;
  }

  /** Counts a run, and tells whether it was time to report the progress. */
  private counts(): boolean {
    this.made++;
    if (performance.now() - this.lastPause < PAUSE_MILLISECONDS) return false;
    this.lastPause = performance.now();
    this.options.onProgress?.(this.job.status(this.made));
    return true;
  }
}

function packed(scenarios: readonly Scenario[]): Scenario<Uint8Array>[] {
  return scenarios.map((scenario) => ({ ...scenario, inputs: [packTraces(scenario.inputs)] }));
}
