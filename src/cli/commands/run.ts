import type { Command } from 'commander';
import { fail, type Diagnostic } from '../../core/diagnostic.js';
import type { Pattern } from '../../core/pattern.js';
import type { profileModels } from '../../library/profile.js';
import { runModels, SimulationError } from '../../library/simulate.js';
import type { Settings } from '../../model/experiment.js';
import { loadFile } from '../../node/sources.js';
import { watchedRunner } from '../../node/watched-run.js';
import type { Trace } from '../../trace/trace.js';
import { EXIT, exitAtOnce } from '../exit.js';
import { limitsOf, repeated, seedOption, untilOption, withExamples, withLimits } from '../flags.js';
import { inform, report } from '../output.js';
import { startProgress } from '../progress.js';
import { onlyOption, setOption } from '../term-flags.js';
import { withTraceReading, withTraceWriting } from '../trace-options.js';
import type { FileFlags } from './run-files.js';
import { printRun } from './run-summary.js';

interface RunFlags extends FileFlags {
  readonly set?: Settings;
  readonly until?: number;
  readonly seed?: number;
  readonly profile?: boolean;
  readonly only?: readonly Pattern[];
}

export default function define(command: Command): void {
  command
    .description('run a model, and show or write its trace')
    .argument('<model>', 'a .leadsto, role-matrix .m or classic .lt file')
    .addOption(setOption())
    .addOption(untilOption())
    .addOption(seedOption())
    .option('--input <trace>', 'feed a recorded trace in as facts (repeatable)', repeated(String))
    .addOption(onlyOption('record only the atoms that match'))
    .option('-o, --output <file>', 'write the trace as .jsonl, .csv or .tr, rather than show it')
    .option('--partial <file>', 'where to write the trace so far if the model goes wrong')
    .option('--profile', 'show which rules take the time, and what would make a slow one fast')
    .action(run)
    .hook('postAction', exitAtOnce);
  withLimits(withTraceWriting(withTraceReading(command)));
  withExamples(command, [
    'leadsto run model.leadsto',
    'leadsto run model.leadsto --set rate=0.5 --seed 7 -o trace.jsonl',
    'leadsto run slow.leadsto --profile',
    'leadsto run old.lt --input weather.csv --only "final(_,_)" -o final.csv',
  ]);
}

async function run(path: string, flags: RunFlags): Promise<void> {
  const writes = (flags.output ?? flags.partial) !== undefined;
  if (flags.layout && !writes) fail('bad-usage', '--layout is for the .csv file that -o names.');
  const file = loadFile(path, { settings: flags.set, until: flags.until, limits: limitsOf(flags) });
  report(file.warnings);

  // The readers and writers of traces take longer to load than a small model takes to run.
  const files = flags.input || writes ? await import('./run-files.js') : undefined;
  files?.checkOutputs(file, flags);
  const inputs = files?.readInputs(file, flags);

  const progress = await startProgress('Running', file.models.length);
  const onWarning = (found: Diagnostic): void => {
    progress.clear();
    report([found]);
  };
  const profiling = flags.profile ? await import('./run-profile.js') : undefined;
  const [options, runner] = [{ seed: flags.seed, only: flags.only, inputs, onWarning }, watchedRunner(progress.update)];
  let traces: Trace[];
  let profile: ReturnType<typeof profileModels> | undefined;
  try {
    profile = profiling?.profileModels(file, options, runner);
    traces = profile?.traces ?? runModels(file, options, runner);
  } catch (thrown) {
    progress.clear();
    if (!(thrown instanceof SimulationError)) throw thrown;
    report(thrown.diagnostics);
    process.exitCode = EXIT.badInput;
    return offerTraceSoFar(thrown.traceSoFar, path, flags);
  }
  progress.clear();

  if (files && flags.output !== undefined) await files.writeOutput(flags.output, traces, flags);
  else if (!profile) traces.forEach((trace, i) => printRun(trace, path, i));
  if (profile) profiling?.printProfile(profile);
}

async function offerTraceSoFar(trace: Trace, path: string, flags: RunFlags): Promise<void> {
  if (trace.end === trace.start) return inform('The run went wrong at its very start, so there is no trace so far.');
  if (flags.partial !== undefined) return (await import('./run-files.js')).writeOutput(flags.partial, [trace], flags);
  if (flags.output === undefined) printRun(trace, path, 0);
  inform(`The run stopped at time ${trace.end}. To keep its trace up to there, add --partial so-far.jsonl`);
}
