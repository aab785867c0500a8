import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { LeadstoError, warning } from '../../core/diagnostic.js';
import { conditionOfRun } from '../../experiment/design.js';
import { findingsOf } from '../../experiment/findings.js';
import type { Manifest } from '../../experiment/manifest.js';
import type { AcrossRecord } from '../../experiment/plan.js';
import { Results } from '../../experiment/results.js';
import { Schedule, type Shard } from '../../experiment/schedule.js';
import { CONTRASTS_FILE, tablesOf, type Findings } from '../../experiment/tables.js';
import { writeWholeAsync } from '../write.js';
import { removeExcerpts } from './excerpts.js';
import { execute, type Conduct } from './execute.js';
import { checkFolder, discardResults, openFolder, removeDrafts, removeTraces, setupOf } from './folder.js';
import { finishJournal, JournalWriter } from './journal.js';
import { LAYOUT, makeFolder } from './layout.js';
import { withLock } from './lock.js';
import { isOfThisBuild } from './manifest.js';
import type { OpenExperiment } from './open.js';
import { isFinished, readProgress } from './progress.js';

/** Makes the runs that are missing, on workers. A folder gets the tables. */
export async function conductExperiment({ manifest, folder }: OpenExperiment, conduct: Conduct): Promise<Findings> {
  if (folder === undefined) {
    const schedule = new Schedule(new Results(manifest.plan));
    conduct.onStart?.(schedule);
    return findingsOf(schedule, await execute({ ...conduct, setup: setupOf(manifest), schedule }), manifest.options);
  }
  const stored = checkFolder(folder, manifest);
  try {
    return await withLock(folder, 'whole', conduct, () => finishFolder(folder, manifest, conduct));
  } catch (thrown) {
    const [found] = thrown instanceof LeadstoError ? thrown.diagnostics : [];
    const progress =
      stored && found?.code === 'cannot-write' && readProgress(folder, { ...stored, options: manifest.options });
    if (!progress || !isFinished(progress)) throw thrown;
    // A finished folder opens even where it cannot be written.
    const findings = findingsOf(progress.schedule, progress.across, manifest.options);
    const reporting = ({ options }: Manifest): unknown => [options.confidence, options.baseline];
    const hasTables = Object.keys(tablesOf(findings)).every((name) => existsSync(join(folder, name)));
    if (!hasTables || !isDeepStrictEqual(reporting(stored), reporting(manifest)))
      conduct.onWarning?.(warning('tables-not-written', `The folder's tables are as they were. ${found.message}`));
    return findings;
  }
}

async function finishFolder(folder: string, asked: Manifest, conduct: Conduct): Promise<Findings> {
  const earlier = checkFolder(folder, asked)?.options;
  const manifest = await openFolder(folder, asked, conduct);
  const progress = readProgress(folder, manifest);
  const { schedule } = progress;
  conduct.onStart?.(schedule);
  try {
    const across = isFinished(progress) ? progress.across : await makeMissing(folder, manifest, conduct, schedule);
    const findings = findingsOf(schedule, across, manifest.options);
    removeSurplus(folder, schedule);
    if (earlier?.baseline && !manifest.options.baseline) rmSync(join(folder, CONTRASTS_FILE), { force: true });
    // Another release's tables stay to the last digit, unless something else is asked of them.
    const isOld = !isOfThisBuild(manifest) && earlier?.confidence === manifest.options.confidence;
    for (const [name, text] of Object.entries(tablesOf(findings))) {
      const stays = isOld && name !== CONTRASTS_FILE && existsSync(join(folder, name));
      if (!stays) await writeWholeAsync(join(folder, name), text, conduct.signal);
    }
    await finishJournal(folder, manifest, findings, conduct.signal);
    removeExcerpts(folder);
    return findings;
  } finally {
    removeDrafts(folder, manifest.plan);
  }
}

/** Makes the runs that one shard lacks, beside any other shards. */
export function conductShard(folder: string, asked: Manifest, shard: Shard, conduct: Conduct): Promise<Schedule> {
  checkFolder(folder, asked);
  return withLock(folder, shard, conduct, async () => {
    const manifest = await openFolder(folder, asked, conduct);
    const { schedule } = readProgress(folder, manifest);
    conduct.onStart?.(schedule);
    try {
      if (!schedule.isComplete(shard)) await makeMissing(folder, manifest, conduct, schedule, shard);
      return schedule;
    } finally {
      removeDrafts(folder, manifest.plan, shard);
    }
  });
}

/** The runs that a folder holds, and whether they are another release's that would be made again. It writes nothing. */
export function scheduleOf(
  asked: Manifest,
  folder?: string,
): { schedule: Schedule; isStored: boolean; isStale?: boolean } {
  const stored = folder === undefined ? undefined : checkFolder(folder, asked);
  if (!stored) return { schedule: new Schedule(new Results(asked.plan)), isStored: false };
  const progress = readProgress(folder as string, { ...stored, options: asked.options });
  return { schedule: progress.schedule, isStored: true, isStale: !isOfThisBuild(stored) && !isFinished(progress) };
}

export function overwriteFolder(folder: string, conduct: Conduct): Promise<void> {
  return withLock(folder, 'whole', conduct, () => discardResults(folder));
}

async function makeMissing(
  folder: string,
  manifest: Manifest,
  conduct: Conduct,
  schedule: Schedule,
  shard?: Shard,
): Promise<readonly AcrossRecord[]> {
  if (manifest.options.traces !== 'none') makeFolder(join(folder, LAYOUT.traces));
  const journal = new JournalWriter(folder, manifest);
  try {
    return await execute({ ...conduct, setup: setupOf(manifest, folder), schedule, journal }, shard);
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
