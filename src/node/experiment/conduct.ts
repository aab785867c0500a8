import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { conditionOfRun, runAt } from '../../experiment/design.js';
import { isKept } from '../../experiment/expectations.js';
import { traceFileNamer } from '../../experiment/names.js';
import type { AcrossRecord, RunRecord } from '../../experiment/plan.js';
import { Results } from '../../experiment/results.js';
import { Schedule, type Shard } from '../../experiment/schedule.js';
import { tablesOf } from '../../experiment/tables.js';
import { writeWhole } from '../write.js';
import { removeExcerpts } from './excerpts.js';
import { executeAll, executeShard, type Listener, type Work } from './execute.js';
import { checkFolder, discardResults, inputPaths, openFolder, removeDrafts, removeTraces } from './folder.js';
import { finishJournal, JournalWriter, readJournals } from './journal.js';
import { LAYOUT, makeFolder } from './layout.js';
import { withLock } from './lock.js';
import { checkRelease, type Manifest } from './manifest.js';
import type { WorkerSetup } from './protocol.js';

/** How an experiment is carried out. None of this changes what it comes to. */
export interface Conduct {
  readonly jobs: number;
  readonly listener: Listener;
}

export interface Finished {
  readonly schedule: Schedule;
  readonly across: readonly AcrossRecord[];
}

export async function conductInMemory(manifest: Manifest, conduct: Conduct): Promise<Finished> {
  const schedule = new Schedule(new Results(manifest.plan));
  conduct.listener.onStart(schedule);
  return { schedule, across: await executeAll({ ...conduct, setup: setupOf(manifest), schedule }) };
}

/** Makes the runs that the folder lacks, and writes its tables. */
export function conductInFolder(folder: string, asked: Manifest, conduct: Conduct): Promise<Finished> {
  const { listener } = conduct;
  checkFolder(folder, asked);
  return withLock(folder, 'whole', listener.onWait, async () => {
    const manifest = await openFolder(folder, asked, listener.onWait);
    const { schedule, across: earlier } = readProgress(folder, manifest);
    listener.onStart(schedule);
    const across =
      earlier && schedule.isComplete() ? earlier : await journalling(folder, manifest, conduct, schedule, executeAll);
    removeSurplus(folder, schedule);
    removeDrafts(folder);
    for (const [name, text] of Object.entries(tablesOf(schedule, across, manifest.options.confidence)))
      writeWhole(join(folder, name), text);
    finishJournal(folder, manifest, schedule, across);
    removeExcerpts(folder);
    return { schedule, across };
  });
}

/** Makes the runs that one shard lacks, beside any other shards. */
export function conductShard(folder: string, asked: Manifest, shard: Shard, conduct: Conduct): Promise<Schedule> {
  const { listener } = conduct;
  checkFolder(folder, asked);
  return withLock(folder, shard, listener.onWait, async () => {
    const manifest = await openFolder(folder, asked, listener.onWait);
    const { schedule } = readProgress(folder, manifest);
    listener.onStart(schedule);
    if (!schedule.isComplete(shard))
      await journalling(folder, manifest, conduct, schedule, (work) => executeShard(work, shard));
    return schedule;
  });
}

export function overwriteFolder(folder: string, { listener }: Conduct): Promise<void> {
  return withLock(folder, 'whole', listener.onWait, () => discardResults(folder));
}

/** What the journals say. A run whose trace is to be kept, and is not there, counts as not yet made. */
export function readProgress(folder: string, manifest: Manifest): Partial<Finished> & Pick<Finished, 'schedule'> {
  const { plan, options } = manifest;
  const fileOf = traceFileNamer(plan.design);
  const hasItsTrace = (record: RunRecord): boolean => {
    if (options.traces === 'none' || record.error !== undefined) return true;
    const run = runAt(plan.design, record.run);
    return !isKept(options.traces, plan, run.condition, record) || existsSync(join(folder, LAYOUT.traces, fileOf(run)));
  };
  const { results, across } = readJournals(folder, manifest, hasItsTrace);
  return { schedule: new Schedule(results), across };
}

export function setupOf(manifest: Manifest, folder?: string): WorkerSetup {
  const { plan, reading, options } = manifest;
  return {
    plan,
    reading,
    folder,
    limits: options.limits,
    traces: options.traces,
    inputs: inputPaths(manifest, folder),
  };
}

async function journalling<Result>(
  folder: string,
  manifest: Manifest,
  conduct: Conduct,
  schedule: Schedule,
  execute: (work: Work) => Promise<Result>,
): Promise<Result> {
  checkRelease(folder, manifest);
  if (manifest.options.traces !== 'none') makeFolder(join(folder, LAYOUT.traces));
  const journal = new JournalWriter(folder, manifest);
  try {
    const setup = setupOf(manifest, folder);
    return await execute({ ...conduct, setup, schedule, onRecord: (record) => journal.append(record) });
  } finally {
    journal.close();
  }
}

/** Workers run ahead of a claim's test, each by its own amount. Those runs do not count, and leave no trace. */
function removeSurplus(folder: string, schedule: Schedule): void {
  const { plan } = schedule.results;
  const isSurplus = (run: number): boolean =>
    (run - 1) % plan.design.repeat >= schedule.repeatsOf(conditionOfRun(plan.design, run));
  if (plan.claims.length > 0) removeTraces(folder, plan, isSurplus);
}
