import type { Diagnostic } from '../../core/diagnostic.js';
import type { Excerpt } from '../../experiment/across.js';
import type { AcrossRecord, Run, RunRecord } from '../../experiment/plan.js';
import type { Schedule, Shard } from '../../experiment/schedule.js';
import { Excerpts, storedExcerpt } from './excerpts.js';
import { Pool } from './pool.js';
import { overMemory, placeKey, type RunReply, type Task, type WorkerSetup } from './protocol.js';

export interface Listener {
  /** Before any run, with what earlier commands have done. The schedule takes in each run as it ends. */
  onStart(schedule: Schedule): void;

  /** The runs are over, and the properties across them are about to be checked. */
  onAcross(): void;
  onWarning(warning: Diagnostic): void;
  onWait(rival: string): void;
}

export interface Work {
  readonly setup: WorkerSetup;
  readonly jobs: number;
  readonly schedule: Schedule;
  readonly listener: Listener;
  readonly onRecord?: (record: RunRecord) => void;
}

/** Makes a shard's missing runs. */
export async function executeShard(work: Work, shard: Shard): Promise<void> {
  await withPool(work, (pool) => makeRuns(work, pool, work.schedule.pending(shard)));
}

/** Makes all missing runs, and then checks the properties across them. */
export function executeAll(work: Work): Promise<readonly AcrossRecord[]> {
  const { setup, schedule, listener } = work;
  const excerpts = setup.plan.across.length > 0 ? new Excerpts(setup.limits.megabytes) : undefined;
  return withPool(work, async (pool) => {
    await makeRuns(work, pool, schedule.pending(), excerpts);
    if (!excerpts) return [];
    listener.onAcross();
    return verdictsAcross(work, pool, excerpts);
  });
}

async function withPool<Result>({ setup, jobs }: Work, use: (pool: Pool) => Promise<Result>): Promise<Result> {
  const pool = new Pool(setup, jobs);
  try {
    return await use(pool);
  } finally {
    await pool.close();
  }
}

async function makeRuns(work: Work, pool: Pool, runs: Iterable<Run>, excerpts?: Excerpts): Promise<void> {
  const { schedule, listener, onRecord } = work;
  const warnings = new Warnings();
  const isFresh = schedule.progress().done === 0;
  function* tasks(): Generator<Task> {
    const isAcross = work.setup.plan.across.length > 0;
    for (const run of runs)
      yield { kind: 'run', run, wants: isAcross && excerpts?.hasRoom !== false ? 'both' : 'record' };
  }
  await pool.run(tasks(), (task, reply) => {
    if (task.kind !== 'run' || reply.kind === 'across') return;
    const record =
      reply.kind === 'run' ? reply.record : { run: task.run.number, error: reply.message, measures: [], verdicts: [] };
    onRecord?.(record);
    schedule.results.add(record);

    if (reply.kind === 'run') {
      excerpts?.add(record.run, reply.excerpt);
      warnings.add(reply);
    }
  });
  const sawAll = isFresh && schedule.isComplete();
  for (const warning of [...warnings.ofEngine(), ...(sawAll ? warnings.ofEveryRun() : [])]) listener.onWarning(warning);
}

/** A run whose excerpt is neither at hand nor on disk is made again for it. */
async function verdictsAcross(
  { setup, schedule }: Work,
  pool: Pool,
  excerpts: Excerpts,
): Promise<readonly AcrossRecord[]> {
  const isGood = (run: number): boolean => schedule.results.errorOf(run) === undefined;
  let failure: string | undefined;
  function* tasks(): Generator<Task> {
    for (const run of schedule.runs((number) => isGood(number) && !excerpts.byRun.has(number))) {
      if (failure || !excerpts.hasRoom) return;
      const stored = setup.folder === undefined ? undefined : storedExcerpt(setup.folder, run.number);
      if (stored) excerpts.add(run.number, stored);
      else yield { kind: 'run', run, wants: 'excerpt' };
    }
  }
  await pool.run(tasks(), (_, reply) => {
    if (reply.kind === 'run') excerpts.add(reply.record.run, reply.excerpt);
    failure ??= reply.kind === 'lost' ? reply.message : reply.kind === 'run' ? reply.record.error : undefined;
  });
  if (!excerpts.hasRoom) failure = overMemory(setup.limits);

  let records: readonly AcrossRecord[] | undefined;
  if (!failure) {
    const numbers = [...schedule.numbers()];
    const good = numbers.filter(isGood).map((run) => excerpts.byRun.get(run) as Excerpt);
    await pool.run([{ kind: 'across', excerpts: good, missing: numbers.length - good.length }], (_, reply) => {
      if (reply.kind === 'across') records = reply.records;
      if (reply.kind === 'lost') failure = reply.message;
    });
  }
  return records ?? setup.plan.across.map((property) => ({ property, runs: 0, error: failure }));
}

/** Each of the engine's warnings once, and those of the checker's that every run drew. */
class Warnings {
  private readonly byPlace = new Map<string, Diagnostic>();
  private doubts?: readonly Diagnostic[];

  add({ record, warnings, doubts }: RunReply): void {
    for (const warning of warnings) this.byPlace.set(placeKey(warning), this.byPlace.get(placeKey(warning)) ?? warning);
    if (record.error === undefined)
      this.doubts = (this.doubts ?? doubts).filter((doubt) => doubts.some(({ message }) => message === doubt.message));
  }

  ofEngine(): Diagnostic[] {
    return [...this.byPlace.values()];
  }

  ofEveryRun(): Diagnostic[] {
    const distinct = new Map(this.doubts?.map((doubt) => [doubt.message, doubt]));
    return [...distinct.values()].map((doubt) => ({ ...doubt, message: `In every run: ${doubt.message}` }));
  }
}
