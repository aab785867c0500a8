import { spawnSync } from 'node:child_process';
import { userInfo } from 'node:os';
import { fail } from '../../core/diagnostic.js';
import { errorCode } from '../file-errors.js';

/** Slurm's own default. */
const USUAL_ARRAY_SIZE = 1001;

/** Runs one of Slurm's commands, without a shell, and gives what it prints. */
function ask(program: string, args: readonly string[]): string {
  // A user's defaults for squeue would filter our jobs out of its answer.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SQUEUE_')));
  const { error, status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', env, maxBuffer: 1 << 28 });
  if (errorCode(error) === 'ENOENT') {
    fail('no-slurm', `There is no ${program} on this machine.`, {
      suggestion: "Run this on the cluster's login node. With another scheduler, use --shard K/N.",
    });
  }
  return status === 0 ? stdout : fail('slurm-failed', `${program} failed: ${error?.message ?? stderr.trim()}`);
}

/** The most tasks that one array may have. */
export function arrayLimit(): number {
  const configuration = ask('scontrol', ['show', 'config']);
  const size = Number(/^MaxArraySize\s*=\s*(\d+)/m.exec(configuration)?.[1] ?? USUAL_ARRAY_SIZE);
  const tasks = Number(/\bmax_array_tasks=(\d+)/.exec(configuration)?.[1] ?? Infinity);
  if (size > 0) return Math.min(size, tasks);
  fail('no-arrays', 'This cluster allows no job arrays.', { suggestion: 'Submit jobs of your own with --shard K/N.' });
}

/** Gives the job's id. */
export function sbatch(args: readonly string[]): string {
  const answer = ask('sbatch', ['--parsable', ...args]);
  return /^(\d+)(;.*)?$/m.exec(answer)?.[1] ?? fail('slurm-failed', `sbatch named no job. ${answer}`.trim());
}

/** The user's tasks that are waiting or running, each as `JOB_INDEX`. */
export function activeTasks(): Set<string> {
  const answer = ask('squeue', ['--noheader', '--array', '--all', `--user=${userInfo().uid}`, '--format=%F_%K']);
  return new Set(answer.split('\n').map((line) => line.trim()));
}
