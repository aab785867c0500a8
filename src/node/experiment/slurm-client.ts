import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';
import { fail } from '../../core/diagnostic.js';
import { errorCode } from '../file-errors.js';

/** Slurm's own default. */
const USUAL_ARRAY_SIZE = 1001;

/** A user's defaults for squeue would filter our jobs out of its answer, and SBATCH_WAIT would hold sbatch's back. */
const UNWANTED_VARIABLES = /^(SQUEUE_|SBATCH_WAIT$)/;

/** Runs one of Slurm's commands, without a shell, and gives what it prints. The lock's heartbeat goes on meanwhile. */
async function ask(program: string, args: readonly string[], signal?: AbortSignal): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !UNWANTED_VARIABLES.test(name)));
  try {
    return (await promisify(execFile)(program, args, { env, signal, maxBuffer: 1 << 28 })).stdout;
  } catch (thrown) {
    signal?.throwIfAborted();
    if (errorCode(thrown) === 'ENOENT') {
      fail('no-slurm', `There is no ${program} on this machine.`, {
        suggestion: "Run this on the cluster's login node. With another scheduler, use --shard K/N.",
      });
    }
    const { stderr, message } = thrown as Error & { stderr?: string };
    fail('slurm-failed', `${program} failed: ${stderr?.trim() || message}`);
  }
}

/** The most tasks that one array may have. */
export async function arrayLimit(signal?: AbortSignal): Promise<number> {
  const configuration = await ask('scontrol', ['show', 'config'], signal);
  const size = Number(/^MaxArraySize\s*=\s*(\d+)/m.exec(configuration)?.[1] ?? USUAL_ARRAY_SIZE);
  const tasks = Number(/\bmax_array_tasks=(\d+)/.exec(configuration)?.[1] ?? Infinity);
  if (size > 0) return Math.min(size, tasks);
  fail('no-arrays', 'This cluster allows no job arrays.', { suggestion: 'Submit jobs of your own with --shard K/N.' });
}

export interface JobId {
  readonly id: string;
  /** Where SBATCH_CLUSTERS sent the job. An id is unique only within a cluster. */
  readonly cluster?: string;
}

/**
 * Leaves out what would keep sbatch from naming the job at once: --quiet and --wait, also cut short or among other
 * letters. Without the name, a later command would submit the same tasks again.
 */
export function withoutSilencers(options: readonly string[]): string[] {
  return options
    .map((option) => option.replace(/^-[HOQWsv]+/, (letters) => letters.replace(/[QW]/g, '')))
    .map((option, i) => (option === '-' && options[i] !== '-' ? '--quiet' : option))
    .filter((option) => !/^--(qu(i(et?)?)?|wait)$/.test(option));
}

/** It takes no signal: once the question is out, the answer has to be written down. */
export async function sbatch(args: readonly string[]): Promise<JobId> {
  const answer = await ask('sbatch', ['--parsable', ...args]);
  const [, id, cluster] = /^(\d+)(?:;(\S+))?\s*$/m.exec(answer) ?? [];
  if (id) return { id, cluster };
  fail('slurm-failed', `sbatch named no job. ${answer}`.trim(), {
    suggestion: 'It may have submitted one all the same. Look with squeue before you try again.',
  });
}

/** Tells whether a task of one of the jobs is waiting or running. */
export async function readQueue(
  jobs: readonly JobId[],
  signal?: AbortSignal,
): Promise<(job: JobId, task: number) => boolean> {
  const queues = new Map<string | undefined, Set<string>>();
  for (const cluster of new Set(jobs.map((job) => job.cluster))) {
    const args = ['--noheader', '--array', '--all', `--user=${userInfo().uid}`, '--format=%F_%K'];
    const answer = await ask('squeue', cluster ? [...args, `--clusters=${cluster}`] : args, signal);
    queues.set(cluster, new Set(answer.split('\n').map((line) => line.trim())));
  }
  return ({ id, cluster }, task) => !!queues.get(cluster)?.has(`${id}_${task}`);
}
