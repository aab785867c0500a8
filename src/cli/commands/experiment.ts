import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import { Results } from '../../experiment/results.js';
import { Schedule, type Shard } from '../../experiment/schedule.js';
import {
  conductInFolder,
  conductInMemory,
  conductShard,
  overwriteFolder,
  readProgress,
  type Conduct,
} from '../../node/experiment/conduct.js';
import { checkFolder } from '../../node/experiment/folder.js';
import type { Manifest } from '../../node/experiment/manifest.js';
import { experimentFolderOf } from '../../node/experiment/read-folder.js';
import { Interrupted } from '../../node/interrupt.js';
import { EXIT } from '../exit.js';
import { withExamples } from '../flags.js';
import { counted, print } from '../output.js';
import { printErrors } from './experiment-faults.js';
import { checkUsage, withExperimentFlags, type ExperimentFlags } from './experiment-flags.js';
import { manifestOfFile, manifestOfFolder } from './experiment-manifest.js';
import { startListening, type Watcher } from './experiment-progress.js';
import { replayRun } from './experiment-replay.js';
import { printResults } from './experiment-report.js';
import { runOnSlurm } from './experiment-slurm.js';
import { commandOn, describeDesign } from './experiment-words.js';

export default function define(command: Command): void {
  command
    .description('run a model under many conditions, and tabulate measures and verdicts')
    .argument('<file>', "a .leadsto or classic .lt file, or an experiment's folder to resume, show or replay")
    .action(experiment);
  withExamples(withExperimentFlags(command), [
    'leadsto experiment experiment.leadsto -o results',
    'leadsto experiment model.lt --vary rate=0:1:0.1 --repeat 30 --check properties.fm -o sweep',
    'leadsto experiment sweep --replay 17 -o run.jsonl',
    'leadsto experiment study.leadsto -o study --slurm --sbatch=--partition=short',
  ]);
}

async function experiment(path: string, flags: ExperimentFlags, command: Command): Promise<void> {
  const named = experimentFolderOf(path);
  const folder = named ?? flags.output;
  checkUsage(flags, folder !== undefined);
  const manifest = named === undefined ? manifestOfFile(path, flags) : manifestOfFolder(named, flags, command);
  if (flags.replay !== undefined) return replayRun(manifest, flags.replay, named, flags.output);
  if (flags.dryRun) return printDryRun(manifest, flags.overwrite ? undefined : folder, flags.shard);

  const listener = await startListening(flags.shard);
  const conduct = { jobs: flags.jobs ?? availableParallelism(), listener };
  try {
    if (folder === undefined)
      return printResults(manifest, await conductInMemory(manifest, conduct).finally(listener.clear));
    if (flags.overwrite) await overwriteFolder(folder, conduct);
    if (flags.shard) return await runShard(folder, manifest, flags.shard, conduct);
    if (flags.slurm && !(await runOnSlurm(folder, manifest, conduct, flags))) return;
    printResults(manifest, await conductInFolder(folder, manifest, conduct).finally(listener.clear), folder);
  } catch (thrown) {
    if (!(thrown instanceof Interrupted) || folder === undefined) throw thrown;
    throw new Interrupted(`Interrupted. The finished runs are kept. To go on: ${commandOn(folder)}`);
  }
}

function printDryRun(manifest: Manifest, folder: string | undefined, shard?: Shard): void {
  const stored = folder === undefined ? undefined : checkFolder(folder, manifest);
  print(describeDesign(manifest.plan));
  const schedule = stored
    ? readProgress(folder as string, manifest).schedule
    : new Schedule(new Results(manifest.plan));
  const { done, total } = schedule.progress(shard);
  if (shard) print(`Shard ${shard.index} of ${shard.count} has ${counted(total, 'run')}.`);
  if (stored) print(`${folder} holds ${counted(done, 'run')}, and lacks ${counted(total - done, 'run')}.`);
}

/** A shard judges nothing: its exit code says only whether its runs went wrong. */
async function runShard(
  folder: string,
  manifest: Manifest,
  shard: Shard,
  conduct: Conduct & { listener: Watcher },
): Promise<void> {
  const schedule = await conductShard(folder, manifest, shard, conduct).finally(conduct.listener.clear);
  if (printErrors(schedule, shard) > 0) process.exitCode = EXIT.badInput;
  print(`Shard ${shard.index} of ${shard.count} is done: ${counted(schedule.progress(shard).total, 'run')}.`);
  print(`When all shards are, gather them with: ${commandOn(folder)}`);
}
