import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { decodeText } from '../../core/decode.js';
import { fail, LeadstoError } from '../../core/diagnostic.js';
import { parseJson, type Manifest } from '../../experiment/manifest.js';
import type { Schedule } from '../../experiment/schedule.js';
import { builtPath } from '../assets.js';
import { readBytes } from '../read.js';
import { writeWhole } from '../write.js';
import type { Conduct } from './execute.js';
import { checkFolder, openFolder } from './folder.js';
import { jobScript } from './job-script.js';
import { LAYOUT, makeFolder } from './layout.js';
import { sleep, withLock } from './lock.js';
import { readProgress } from './progress.js';
import { arrayLimit, readQueue, sbatch, withoutSilencers, type JobId } from './slurm-client.js';

export interface SlurmRequest {
  /** How many shards to cut the runs into. */
  readonly tasks?: number;
  /** The most tasks of one array that run together. */
  readonly atOnce?: number;
  readonly cpus?: number;
  /** The user's own, each one argument. They come after ours, and so replace them. */
  readonly sbatchOptions: readonly string[];
}

/** An array whose task i runs shard `shards[i]` of `of`. */
export interface Job extends JobId {
  readonly of: number;
  readonly shards: readonly number[];
}

export const USUAL_TASKS = 100;
const JOBS_FILE = 'jobs.json';
const OUR_OPTIONS = /^(-a|--arr(ay?)?(=|$)|--wrap(=|$)|--test-only|-M|--clusters?(=|$))/;

/** Submits the shards that have runs left and are not in the queue. It gives the new jobs, and all unfinished ones. */
export async function submitMissing(
  folder: string,
  asked: Manifest,
  conduct: Conduct,
  request: SlurmRequest,
): Promise<{ submitted: Job[]; active: Job[] }> {
  const refused = request.sbatchOptions.find((option) => OUR_OPTIONS.test(option));
  if (refused) {
    fail('bad-sbatch-option', `${refused} cannot be passed to sbatch: leadsto makes the array and follows it.`, {
      suggestion: 'Shape the array with --tasks and --at-once.',
    });
  }
  checkFolder(folder, asked);
  const limit = await arrayLimit(conduct.signal);
  return withLock(folder, 'submit', conduct, async () => {
    const manifest = await openFolder(folder, asked, conduct);
    // The queue is read before the journals: a task that has left it has written all that it will.
    const earlier = readJobs(folder, manifest);
    const isQueued = await readQueue(earlier, conduct.signal);
    const queuedShards = (job: Job): number[] => job.shards.filter((_, task) => isQueued(job, task));
    const active = earlier.filter((job) => queuedShards(job).length > 0);
    const { schedule } = readProgress(folder, manifest);
    const count = active[0]?.of ?? Math.min(request.tasks ?? USUAL_TASKS, schedule.mostShards);
    const queued = new Set(active.flatMap(queuedShards));
    const missing = missingShards(schedule, count).filter((shard) => !queued.has(shard));
    const submitted: Job[] = [];
    for (let from = 0; from < missing.length; from += limit) {
      conduct.signal?.throwIfAborted();
      submitted.push(await submit(folder, request, count, missing.slice(from, from + limit)));
      const jobs = { version: 1, id: manifest.id, jobs: [...active, ...submitted] };
      writeWhole(join(folder, LAYOUT.slurm, JOBS_FILE), `${JSON.stringify(jobs)}\n`);
    }
    return { submitted, active: [...active, ...submitted] };
  });
}

function missingShards(schedule: Schedule, count: number): number[] {
  const shards = new Set<number>();
  for (const number of schedule.missing()) shards.add(schedule.shardOf(number, count));
  return [...shards].sort((a, b) => a - b);
}

function readJobs(folder: string, { id }: Manifest): readonly Job[] {
  const path = join(folder, LAYOUT.slurm, JOBS_FILE);
  const stored = existsSync(path)
    ? (parseJson(decodeText(readBytes(path))) as { id?: string; jobs: Job[] })
    : undefined;
  return stored?.id === id ? stored.jobs : [];
}

async function submit(folder: string, request: SlurmRequest, count: number, shards: readonly number[]): Promise<Job> {
  const place = resolve(folder, LAYOUT.slurm);
  const script = join(place, 'job.sh');
  makeFolder(place);
  writeWhole(script, jobScript([process.execPath, builtPath('leadsto.cjs'), 'experiment', resolve(folder)]));
  const id = await sbatch([
    '--job-name=leadsto',
    `--output=${logPattern(place)}`,
    ...(request.cpus ? [`--cpus-per-task=${request.cpus}`] : []),
    ...withoutSilencers(request.sbatchOptions),
    `--array=0-${shards.length - 1}${request.atOnce ? `%${request.atOnce}` : ''}`,
    script,
    ...[count, ...shards].map(String),
  ]);
  return { ...id, of: count, shards };
}

/** Slurm reads % in a log's path as a pattern. A backslash there turns all patterns off, and is itself dropped. */
function logPattern(place: string): string {
  if (!place.includes('\\')) return `${place.replaceAll('%', '%%')}/%A_%a.log`;
  fail('bad-folder', `Slurm cannot write logs under a path with a backslash in it: ${place}`);
}

const LONGEST_POLL_MILLISECONDS = 30_000;
/** A busy controller may miss a few questions. */
const MOST_MISSES = 5;

/** Waits until none of the jobs is in the queue, asking less often as time goes on. */
export async function awaitJobs(jobs: readonly Job[], onPoll: () => void, signal?: AbortSignal): Promise<void> {
  const started = Date.now();
  for (let misses = 0; jobs.length > 0;) {
    await sleep(Math.min(1000 + (Date.now() - started) / 20, LONGEST_POLL_MILLISECONDS), signal);
    try {
      const isQueued = await readQueue(jobs, signal);
      if (!jobs.some((job) => job.shards.some((_, task) => isQueued(job, task)))) return;
      misses = 0;
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError) || ++misses === MOST_MISSES) throw thrown;
    }
    onPoll();
  }
}
