import { join } from 'node:path';
import { conditionOfRun, runAt } from '../../experiment/design.js';
import { isKept } from '../../experiment/expectations.js';
import { traceFileNamer } from '../../experiment/names.js';
import type { AcrossRecord, KeptTraces, RunRecord } from '../../experiment/plan.js';
import { Results } from '../../experiment/results.js';
import { Schedule, type Shard } from '../../experiment/schedule.js';
import { tablesOf } from '../../experiment/tables.js';
import { writeWhole } from '../write.js';
import { executeAll, executeShard, type Listener, type Work } from './execute.js';
import { checkFolder, discardResults, inputPaths, openFolder, removeDrafts, removeTraces } from './folder.js';
import { finishJournal, JournalWriter, readJournals } from './journal.js';
import { LAYOUT, makeFolder, namesIn } from './layout.js';
import { withLock } from './lock.js';
import type { Manifest } from './manifest.js';
import type { RunLimits } from './protocol.js';

/** How an experiment is carried out. None of this changes what a run comes to, unless it passes a limit. */
export interface Conduct {
  readonly jobs: number;
  readonly limits: RunLimits;
  readonly kept: KeptTraces;
  readonly confidence: number;
  readonly listener: Listener;
}

export interface Finished {
  readonly schedule: Schedule;
  readonly across: readonly AcrossRecord[];
}

export async function conductInMemory(manifest: Manifest, { jobs, limits, listener }: Conduct): Promise<Finished> {
  const { plan } = manifest;
  const schedule = new Schedule(new Results(plan));
  listener.onStart(schedule);
  const setup = { plan, limits, inputs: inputPaths(manifest) };
  return { schedule, across: await executeAll({ setup, jobs, schedule, listener }) };
}

/** Makes the runs that the folder lacks, and writes its tables. */
export function conductInFolder(folder: string, asked: Manifest, conduct: Conduct): Promise<Finished> {
  const { limits, confidence, listener } = conduct;
  checkFolder(folder, asked);
  return withLock(folder, 'whole', listener.onWait, async () => {
    const manifest = await openFolder(folder, asked, listener.onWait);
    const { schedule, across: earlier } = readProgress(folder, manifest, conduct);
    listener.onStart(schedule);
    const across =
      earlier && isComplete(schedule) ? earlier : await journalling(folder, manifest, conduct, schedule, executeAll);
    removeSurplus(folder, schedule);
    removeDrafts(folder);
    for (const [name, text] of Object.entries(tablesOf(schedule, across, confidence)))
      writeWhole(join(folder, name), text);
    finishJournal(folder, manifest, limits, schedule, across);
    return { schedule, across };
  });
}

/** Makes the runs that one shard lacks, beside any other shards. It gives the progress of all of them. */
export async function conductShard(folder: string, asked: Manifest, shard: Shard, conduct: Conduct): Promise<Schedule> {
  const { listener } = conduct;
  checkFolder(folder, asked);
  await withLock(folder, shard, listener.onWait, async () => {
    const manifest = await openFolder(folder, asked, listener.onWait);
    const { schedule } = readProgress(folder, manifest, conduct);
    listener.onStart(schedule);
    await journalling(folder, manifest, conduct, schedule, (work) => executeShard(work, shard));
  });
  return readProgress(folder, asked, conduct).schedule;
}

export function overwriteFolder(folder: string, { listener }: Conduct): Promise<void> {
  return withLock(folder, 'whole', listener.onWait, () => discardResults(folder));
}

/** What the journals say. A run whose trace is to be kept, and is not there, counts as not yet made. */
export function readProgress(
  folder: string,
  manifest: Manifest,
  { limits, kept }: Conduct,
): Partial<Finished> & Pick<Finished, 'schedule'> {
  const { plan } = manifest;
  const fileOf = traceFileNamer(plan.design);
  const files = new Set(kept === 'none' ? [] : namesIn(join(folder, LAYOUT.traces)));
  const hasItsTrace = (record: RunRecord): boolean => {
    if (kept === 'none' || record.error !== undefined) return true;
    const run = runAt(plan.design, record.run);
    return files.has(fileOf(run)) || !isKept(kept, plan, run.condition, record);
  };
  const { results, across } = readJournals(folder, manifest, limits, hasItsTrace);
  return { schedule: new Schedule(results), across };
}

export function isComplete(schedule: Schedule): boolean {
  return !!schedule.pending().next().done;
}

async function journalling<Result>(
  folder: string,
  manifest: Manifest,
  { jobs, limits, kept, listener }: Conduct,
  schedule: Schedule,
  execute: (work: Work) => Promise<Result>,
): Promise<Result> {
  const traces = kept === 'none' ? undefined : { kept, folder: join(folder, LAYOUT.traces) };
  if (traces) makeFolder(traces.folder);
  const setup = { plan: manifest.plan, limits, inputs: inputPaths(manifest, folder), traces };
  const journal = new JournalWriter(folder, manifest, limits);
  try {
    return await execute({ setup, jobs, schedule, listener, onRecord: (record) => journal.append(record) });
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
