import type { Diagnostic } from '../../core/diagnostic.js';
import type { Excerpt } from '../../experiment/across.js';
import type { AcrossRecord } from '../../experiment/plan.js';
import { RunWarnings } from '../../experiment/run-warnings.js';
import type { Schedule, Shard } from '../../experiment/schedule.js';
import { overMemory } from '../workers/messages.js';
import { Lost, Pool } from '../workers/pool.js';
import { Excerpts, storedExcerpt } from './excerpts.js';
import type { JournalWriter } from './journal.js';
import type { AcrossTask, RunReply, RunTask, WorkerSetup } from './protocol.js';

/** How an experiment is carried out, and who hears of it. None of this changes what it comes to. */
export interface Conduct {
  /** How many worker threads. One for each core, unless given. */
  readonly jobs?: number;
  /** Stops the work, which then throws the signal's reason. A folder keeps the finished runs. */
  readonly signal?: AbortSignal;
  readonly onWarning?: (warning: Diagnostic) => void;
  /** Before any run, with what earlier commands have done. The schedule takes in each run as it ends. */
  readonly onStart?: (schedule: Schedule) => void;
  /** The runs are over, and the properties across them are about to be checked. */
  readonly onAcross?: () => void;
  /** Another command is using the folder. */
  readonly onWait?: (rival: string) => void;
}

export interface Work extends Conduct {
  readonly setup: WorkerSetup;
  readonly schedule: Schedule;
  readonly journal?: JournalWriter;
}

type RunPool = Pool<RunTask, RunReply>;
type AcrossPool = Pool<AcrossTask, readonly AcrossRecord[]>;

/** Makes the missing runs. Unless they are only a shard's, it then checks the properties across runs. */
export async function execute(work: Work, shard?: Shard): Promise<readonly AcrossRecord[]> {
  const { setup, jobs, signal } = work;
  const excerpts = setup.plan.across.length > 0 && !shard ? new Excerpts(setup.limits.megabytes) : undefined;
  const pool: RunPool = new Pool('run', setup, { jobs, signal, limits: setup.limits });
  try {
    await makeRuns(work, pool, shard, excerpts);
    if (!excerpts) return [];
    work.onAcross?.();
    const failure = await gatherExcerpts(work, pool, excerpts);
    // The same workers take both kinds of task.
    const outcome = failure ?? (await verdictsAcross(work, pool as unknown as AcrossPool, excerpts));
    if (!(outcome instanceof Lost)) return outcome;
    return setup.plan.across.map((property) => ({ property, runs: 0, error: outcome.message }));
  } finally {
    await pool.close();
  }
}

async function makeRuns(work: Work, pool: RunPool, shard?: Shard, excerpts?: Excerpts): Promise<void> {
  const { setup, schedule, journal, onWarning } = work;
  const warnings = new RunWarnings();
  const isFresh = schedule.progress().done === 0;
  function* tasks(): Generator<RunTask> {
    for (const run of schedule.missing(shard))
      yield setup.plan.across.length > 0 && excerpts?.hasRoom !== false ? { run, excerpt: 'too' } : { run };
  }
  const take = ({ run }: RunTask, reply: RunReply | Lost): void => {
    const made: RunReply =
      reply instanceof Lost ? { record: { run, error: reply.message, measures: [], verdicts: [] } } : reply;
    journal?.append(made.record);
    schedule.results.add(made.record);
    excerpts?.add(run, made.excerpt);
    warnings.add(made.record, made.warnings, made.doubts);
  };
  await pool.run(tasks(), take, { afterReplies: () => journal?.flush() });
  for (const warning of warnings.list(isFresh && schedule.isComplete())) onWarning?.(warning);
}

/** A run whose excerpt is neither at hand nor on disk is made again for it. */
async function gatherExcerpts({ setup, schedule }: Work, pool: RunPool, excerpts: Excerpts): Promise<Lost | undefined> {
  let failure: string | undefined;
  function* tasks(): Generator<RunTask> {
    for (const run of schedule.numbers()) {
      if (failure || !excerpts.hasRoom) return;
      if (schedule.results.errorOf(run) !== undefined || excerpts.byRun.has(run)) continue;
      const stored = setup.folder === undefined ? undefined : storedExcerpt(setup.folder, run);
      if (stored) excerpts.add(run, stored);
      else yield { run, excerpt: 'only' };
    }
  }
  await pool.run(tasks(), ({ run }, reply) => {
    if (!(reply instanceof Lost)) excerpts.add(run, reply.excerpt);
    failure ??= reply instanceof Lost ? reply.message : reply.record.error;
  });
  if (!excerpts.hasRoom) failure = overMemory(setup.limits);
  return failure ? new Lost(failure) : undefined;
}

async function verdictsAcross(
  { schedule }: Work,
  pool: AcrossPool,
  { byRun }: Excerpts,
): Promise<readonly AcrossRecord[] | Lost> {
  const numbers = [...schedule.numbers()];
  const good = numbers.filter((run) => schedule.results.errorOf(run) === undefined);
  const excerpts = good.map((run) => byRun.get(run) as Excerpt);
  return (await pool.map([{ excerpts, missing: numbers.length - good.length }]))[0];
}
