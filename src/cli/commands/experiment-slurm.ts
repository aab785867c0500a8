import { join } from 'node:path';
import { fail } from '../../core/diagnostic.js';
import { counted } from '../../core/text.js';
import type { Manifest } from '../../experiment/manifest.js';
import { scheduleOf } from '../../node/experiment/conduct.js';
import { LAYOUT } from '../../node/experiment/layout.js';
import { awaitJobs, submitMissing, type Job } from '../../node/experiment/slurm.js';
import { inform, isTerminal } from '../output.js';
import type { ExperimentFlags } from './experiment-flags.js';
import type { Watcher } from './experiment-progress.js';
import { commandOn } from './experiment-words.js';

/** Submits what is missing, and waits unless told not to. It says whether all runs are there to be gathered. */
export async function runOnSlurm(
  folder: string,
  manifest: Manifest,
  conduct: Watcher,
  { tasks, atOnce, jobs: cpus, sbatch: sbatchOptions = [], wait }: ExperimentFlags,
): Promise<boolean> {
  const { submitted, active } = await submitMissing(folder, manifest, conduct, { tasks, atOnce, cpus, sbatchOptions });
  const earlier = active.filter((job) => !submitted.includes(job));
  const counts = Object.entries({ tasks, 'at-once': atOnce, jobs: cpus }).filter(([, count]) => count !== undefined);
  const given = [...counts, ...sbatchOptions.map((option) => ['sbatch', option])];
  const again = commandOn(folder, '--slurm', ...given.map(([flag, value]) => `--${flag}=${value}`));
  if (earlier.length > 0) inform(`Still in the queue: ${describeJobs(earlier)}.`);
  if (submitted.length > 0) {
    const count = submitted.reduce((sum, { shards }) => sum + shards.length, 0);
    inform(`Submitted ${counted(count, 'task')} as ${describeJobs(submitted)}.`);
  }
  if (active.length === 0) return true;
  inform(`${wait ? 'Waiting. The tasks go on after Ctrl-C. ' : ''}To gather them later: ${again}`);
  if (!wait) return false;

  const show = (): void => conduct.show(scheduleOf(manifest, folder).schedule);
  await awaitJobs(active, () => isTerminal('err') && show(), conduct.signal).finally(conduct.clear);
  const { schedule } = scheduleOf(manifest, folder);
  if (schedule.isComplete()) return true;
  const { done, total } = schedule.progress();
  fail('tasks-failed', `The tasks have ended, and ${total - done} of ${counted(total, 'run')} are missing.`, {
    notes: [
      {
        message: `Their logs are in ${join(folder, LAYOUT.slurm)}. Slurm may have stopped them at its limit on time or memory.`,
      },
    ],
    suggestion: `To submit only what is missing: ${again}`,
  });
}

function describeJobs(jobs: readonly Job[]): string {
  return `${jobs.length === 1 ? 'job' : 'jobs'} ${jobs.map(({ id }) => id).join(', ')}`;
}
