import type { Command } from 'commander';
import { counted } from '../../core/text.js';
import type { Manifest } from '../../experiment/manifest.js';
import type { Shard } from '../../experiment/schedule.js';
import { conductExperiment, conductShard, overwriteFolder, scheduleOf } from '../../node/experiment/conduct.js';
import { failSettled, openExperiment, type OpenExperiment } from '../../node/experiment/open.js';
import { experimentFolderOf } from '../../node/experiment/read-folder.js';
import { Interrupted, stoppable } from '../../node/interrupt.js';
import { EXIT } from '../exit.js';
import { withExamples } from '../flags.js';
import { inform, print, report } from '../output.js';
import { printErrors, printWarnings } from './experiment-faults.js';
import { checkUsage, optionsOf, settledFlags, withExperimentFlags, type ExperimentFlags } from './experiment-flags.js';
import { startWatching, type Watcher } from './experiment-progress.js';
import { printReplay } from './experiment-replay.js';
import { printResults } from './experiment-report.js';
import { runOnSlurm } from './experiment-slurm.js';
import { commandOn, describeDesign } from './experiment-words.js';

export default function define(command: Command): void {
  command
    .description('run a model under many conditions, and tabulate measures and verdicts')
    .argument(
      '<file>',
      "a .leadsto, role-matrix .m or classic .lt file, or an experiment's folder to resume, show or replay",
    )
    .action(experiment);
  withExamples(withExperimentFlags(command), [
    'leadsto experiment experiment.leadsto -o results',
    'leadsto experiment model.lt --vary rate=0:1:0.1 --repeat 30 --check properties.fm -o sweep',
    'leadsto experiment sweep --baseline rate=0',
    'leadsto experiment sweep --replay 17 -o run.jsonl',
    'leadsto experiment study.leadsto -o study --slurm --sbatch=--partition=short',
  ]);
}

async function experiment(path: string, flags: ExperimentFlags, command: Command): Promise<void> {
  const named = experimentFolderOf(path);
  checkUsage(flags, (named ?? flags.output) !== undefined);
  if (named !== undefined) settledFlags(command).forEach(failSettled);
  const opened = openExperiment(path, optionsOf(flags));
  const { manifest, folder, diagnostics, others } = opened;
  report(diagnostics);
  if (diagnostics.some(({ severity }) => severity === 'error')) process.exitCode = EXIT.badInput;
  if (flags.name === undefined && others.length > 0)
    inform(`This is the experiment ${manifest.plan.experiment}. --name picks another: ${others.join(', ')}.`);
  if (flags.replay !== undefined) return printReplay(manifest, flags.replay, named, flags.output);
  if (flags.dryRun) return printDryRun(manifest, flags.overwrite ? undefined : folder, flags.shard);

  const watcher = await startWatching(flags.shard);
  try {
    await stoppable((signal) => carryOut(opened, flags, { ...watcher, jobs: flags.jobs, signal }));
  } catch (thrown) {
    watcher.clear();
    if (!(thrown instanceof Interrupted) || folder === undefined) throw thrown;
    const again = flags.slurm ? 'the same command' : commandOn(folder);
    throw new Interrupted(`Interrupted. The finished runs are kept. To go on: ${again}`, thrown.signal);
  }
}

async function carryOut(opened: OpenExperiment, flags: ExperimentFlags, conduct: Watcher): Promise<void> {
  const { manifest, folder } = opened;
  if (folder !== undefined) {
    if (flags.overwrite) await overwriteFolder(folder, conduct);
    if (flags.shard) return runShard(folder, manifest, flags.shard, conduct);
    if (flags.slurm && !(await runOnSlurm(folder, manifest, conduct, flags))) return;
  }
  printResults(manifest, await conductExperiment(opened, conduct).finally(conduct.clear), folder);
}

function printDryRun(manifest: Manifest, folder: string | undefined, shard?: Shard): void {
  const { schedule, isStored, isStale } = scheduleOf(manifest, folder);
  print(describeDesign(manifest.plan));
  const { done, total } = schedule.progress(shard);
  if (shard) print(`Shard ${shard.index} of ${shard.count} has ${counted(total, 'run')}.`);
  if (isStored) print(`${folder} holds ${counted(done, 'run')}, and lacks ${counted(total - done, 'run')}.`);
  if (isStale && done > 0) print('Those that it holds are from another release of leadsto, and will be made again.');
}

/** A shard judges nothing: its exit code says only whether its runs went wrong. */
async function runShard(folder: string, manifest: Manifest, shard: Shard, conduct: Watcher): Promise<void> {
  const schedule = await conductShard(folder, manifest, shard, conduct).finally(conduct.clear);
  printWarnings(schedule, shard);
  if (printErrors(schedule, shard) > 0) process.exitCode = EXIT.badInput;
  print(`Shard ${shard.index} of ${shard.count} is done: ${counted(schedule.progress(shard).total, 'run')}.`);
  print(`When all shards are, gather them with: ${commandOn(folder)}`);
}
