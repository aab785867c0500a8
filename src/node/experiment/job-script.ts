import { posixWord } from '../../core/command-line.js';

/**
 * The script of a job array. Its arguments are the number of shards, and then the shard of each task, so one script
 * serves any set of missing shards however low the cluster's limit on a task's index.
 */
export function jobScript(command: readonly string[]): string {
  return [
    '#!/bin/sh',
    '# Runs one shard of an experiment. Arguments: the number of shards, then the shard for each task of the array.',
    'set -eu',
    'count=$1',
    'shift "$((SLURM_ARRAY_TASK_ID + 1))"',
    `exec ${command.map(posixWord).join(' ')} --jobs "\${SLURM_CPUS_PER_TASK:-1}" --shard "$1/$count"`,
    '',
  ].join('\n');
}
