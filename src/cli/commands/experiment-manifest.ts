import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { fail } from '../../core/diagnostic.js';
import { DEFAULT_LIMITS } from '../../core/limits.js';
import { inputNames, runCount } from '../../experiment/design.js';
import { makePlan } from '../../experiment/make-plan.js';
import { USUAL_CONFIDENCE } from '../../experiment/summary.js';
import { manifestOf, readManifest, type FolderOptions, type Manifest } from '../../node/experiment/manifest.js';
import { USUAL_MEGABYTES, type RunLimits } from '../../node/experiment/protocol.js';
import { readSource, readUsedFile } from '../../node/files.js';
import { readInput } from '../../node/inputs.js';
import { EXIT } from '../exit.js';
import { limitsOf } from '../flags.js';
import { inform, report } from '../output.js';
import { traceOptionsOf } from '../trace-options.js';
import { designFlagsGiven, MOST_RUNS_WITH_TRACES, type ExperimentFlags } from './experiment-flags.js';

/** What a file and the flags ask for. All that can be refused is refused here, before any run. */
export function manifestOfFile(path: string, flags: ExperimentFlags): Manifest {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    fail('not-an-experiment', `${path} is a folder, and holds no experiment's manifest.json.`, {
      suggestion: 'Name a .leadsto or .lt file, or a folder that -o has written.',
    });
  }
  const limits = runLimitsOf(flags, { ...DEFAULT_LIMITS, megabytes: USUAL_MEGABYTES });
  const { name, set: settings, vary, repeat, seed, until, maxRuns } = flags;
  const { plan, diagnostics, others, signatures } = makePlan(readSource(path, limits), {
    ...{ name, settings, vary, repeat, seed, until, maxRuns, limits },
    read: (used) => readUsedFile(used, limits),
    sample: flags.sample || flags.range ? { count: flags.sample, ranges: flags.range ?? [] } : undefined,
    inputs: flags.input,
    check: flags.check === undefined ? undefined : readSource(flags.check, limits),
    properties: flags.property,
    measures: flags.measure,
    claims: flags.claim,
  });
  report(diagnostics);
  if (diagnostics.some(({ severity }) => severity === 'error')) process.exitCode = EXIT.badInput;
  if (name === undefined && others.length > 0)
    inform(`This is the experiment ${plan.experiment}. --name picks another: ${others.join(', ')}.`);

  const inputs = inputNames(plan.design);
  const { onWarning, ...given } = traceOptionsOf(flags);
  const reading = inputs.length > 0 ? { ...given, limits: undefined, signatures } : {};
  for (const input of inputs) readInput(input, { ...reading, limits, onWarning });
  const keepsAll = flags.output !== undefined && runCount(plan.design) <= MOST_RUNS_WITH_TRACES;
  const usual = { traces: keepsAll ? 'all' : 'none', confidence: USUAL_CONFIDENCE, limits } as const;
  return manifestOf(plan, reading, optionsOf(flags, usual));
}

/** The experiment that a folder holds, under its last options except where the flags differ. */
export function manifestOfFolder(folder: string, flags: ExperimentFlags, command: Command): Manifest {
  const writes = flags.output !== undefined && flags.replay === undefined;
  const [refused] = [
    ...designFlagsGiven(command),
    ...(flags.overwrite ? ['--overwrite'] : []),
    ...(writes ? ['-o'] : []),
  ];
  if (refused) {
    fail('bad-usage', `${refused} does not go with a folder, whose manifest says what to run.`, {
      suggestion: 'To start another experiment, name its file.',
    });
  }
  const stored = readManifest(folder);
  return { ...stored, options: optionsOf(flags, stored.options) };
}

function optionsOf(flags: ExperimentFlags, otherwise: FolderOptions): FolderOptions {
  const { traces = otherwise.traces, confidence = otherwise.confidence } = flags;
  return { traces, confidence, limits: runLimitsOf(flags, otherwise.limits) };
}

function runLimitsOf(flags: ExperimentFlags, otherwise: RunLimits): RunLimits {
  const { timeLimit: seconds = otherwise.seconds, memoryLimit: megabytes = otherwise.megabytes } = flags;
  return { ...limitsOf(flags, otherwise), megabytes, ...(seconds !== undefined && { seconds }) };
}
