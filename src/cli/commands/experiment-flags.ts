import { Option, type Command } from 'commander';
import { fail } from '../../core/diagnostic.js';
import type { KeptTraces } from '../../experiment/plan.js';
import type { Shard } from '../../experiment/schedule.js';
import { KEPT_TRACES, USUAL_MAX_RUNS } from '../../library/study.js';
import type { Claim, SampleRange, Settings } from '../../model/experiment.js';
import { MOST_RUNS_WITH_TRACES, type OpenOptions } from '../../node/experiment/open.js';
import { USUAL_TASKS } from '../../node/experiment/slurm.js';
import { USUAL_MEGABYTES } from '../../node/workers/messages.js';
import { givenLimits, parseCount, parsePositive, repeated, seedOption, untilOption, withLimits } from '../flags.js';
import { setOption } from '../term-flags.js';
import { traceOptionsOf, withTraceReading } from '../trace-options.js';
import {
  addVaried,
  parseBaseline,
  parseClaim,
  parseConfidence,
  parseMeasure,
  parseRange,
  parseShard,
  type Varied,
} from './experiment-values.js';

export interface ExperimentFlags {
  readonly name?: string;
  readonly set?: Settings;
  readonly vary?: Varied;
  readonly sample?: number;
  readonly range?: readonly SampleRange[];
  readonly repeat?: number;
  readonly seed?: number;
  readonly until?: number;
  readonly input?: readonly string[];
  readonly check?: string;
  readonly property?: readonly string[];
  readonly measure?: readonly string[];
  readonly claim?: readonly Claim[];
  readonly output?: string;
  readonly traces?: KeptTraces;
  readonly confidence?: number;
  readonly baseline?: readonly (string | Settings)[][];
  readonly overwrite?: boolean;
  readonly dryRun?: boolean;
  readonly replay?: number;
  readonly jobs?: number;
  readonly shard?: Shard;
  readonly slurm?: boolean;
  readonly sbatch?: readonly string[];
  readonly tasks?: number;
  readonly atOnce?: number;
  readonly wait: boolean;
  readonly timeLimit?: number;
  readonly memoryLimit?: number;
  readonly maxRuns?: number;
}

const [DESIGN, OUTCOMES, OUTPUT, CLUSTER, LIMITS] = [
  'Design:',
  'Outcomes:',
  'Output:',
  'Workers and clusters:',
  'Limits:',
];

export function withExperimentFlags(command: Command): Command {
  command
    .optionsGroup(DESIGN)
    .option('--name <experiment>', "which of the file's experiments (default: the first)")
    .addOption(setOption())
    .option('--vary <name=values>', 'vary a parameter over A,B,C or FROM:TO:STEP (repeatable)', addVaried)
    .option('--sample <n>', 'draw a Latin hypercube of this many points', parseCount)
    .option('--range <name=low:high>', 'a parameter for --sample to draw (repeatable)', repeated(parseRange))
    .option('--repeat <n>', 'runs of each condition; with claims, the most', parseCount)
    .addOption(seedOption("the first repeat's seed, from which the others follow (default: 1)"))
    .addOption(untilOption())
    .option('--input <trace>', 'feed a recorded trace to every run (repeatable)', repeated(String))
    .optionsGroup(OUTCOMES)
    .option('--check <properties>', 'also check the properties of this .leadsto or .fm file', once)
    .option('--property <name>', 'check only this property (repeatable)', repeated(String))
    .option(
      '--measure <name=expression>',
      'a measure, such as "top = peak of mood(bo)" (repeatable)',
      repeated(parseMeasure),
    )
    .option('--claim <claim>', 'a claim, such as "calm in at least 90% of runs" (repeatable)', repeated(parseClaim))
    .optionsGroup(OUTPUT)
    .option('-o, --output <folder>', 'write the tables and traces here; the same command resumes')
    .addOption(
      new Option(
        '--traces <which>',
        `which traces to keep (default: all, or none past ${MOST_RUNS_WITH_TRACES} runs)`,
      ).choices(KEPT_TRACES),
    )
    .option(
      '--baseline <condition>',
      'compare the others with a variant, or with NAME=VALUE (repeatable)',
      repeated(parseBaseline),
    )
    .option('--confidence <level>', 'of the intervals (default: 0.95)', parseConfidence)
    .addOption(new Option('--overwrite', "discard the folder's earlier results").conflicts('shard'))
    .option('--dry-run', 'print the number of runs, and make none')
    .addOption(
      new Option('--replay <run>', 'make one run again, with the evidence for its verdicts; -o names its trace')
        .argParser(parseCount)
        .conflicts(['shard', 'slurm', 'dryRun', 'overwrite']),
    )
    .optionsGroup(CLUSTER)
    .option('-j, --jobs <n>', 'worker threads (default: one for each core; with --slurm, 1 a task)', parseCount)
    .option('--shard <k/n>', 'make only part K of N of the runs', parseShard)
    .addOption(new Option('--slurm', 'submit the missing runs as a job array, and gather them').conflicts('shard'))
    .option('--sbatch <option>', 'one argument for sbatch, such as --sbatch=--time=10 (repeatable)', repeated(String))
    .option('--tasks <n>', `how many tasks share the runs (default: ${USUAL_TASKS})`, parseCount)
    .option('--at-once <n>', 'the most tasks of an array that run together', parseCount)
    .option('--no-wait', 'return once the tasks are submitted')
    .optionsGroup(LIMITS)
    .option('--time-limit <seconds>', 'for one run (default: none)', parsePositive)
    .option('--memory-limit <megabytes>', `for one run (default: ${USUAL_MEGABYTES})`, parseCount)
    .option('--max-runs <n>', `runs in the design (default: ${USUAL_MAX_RUNS})`, parseCount);
  return withTraceReading(withLimits(command)).optionsGroup('Options:');
}

function once(text: string, earlier?: string): string {
  if (earlier === undefined) return text;
  fail('bad-usage', '--check takes one file.', { suggestion: 'Gather the properties in a file that uses the others.' });
}

/** What the flags ask of `openExperiment`. */
export function optionsOf(flags: ExperimentFlags): OpenOptions {
  const { name, vary, repeat, seed, until, check, traces, confidence, timeLimit, memoryLimit, maxRuns } = flags;
  return {
    ...{ name, vary, repeat, seed, until, check, traces, confidence, timeLimit, memoryLimit, maxRuns },
    settings: flags.set,
    sample: flags.sample || flags.range ? { count: flags.sample, ranges: flags.range ?? [] } : undefined,
    inputs: flags.input,
    properties: flags.property,
    measures: flags.measure,
    claims: flags.claim,
    baseline: flags.baseline?.flat(),
    output: flags.replay === undefined ? flags.output : undefined,
    limits: givenLimits(flags),
    reading: { ...traceOptionsOf(flags), limits: undefined, onWarning: undefined } as OpenOptions['reading'],
  };
}

/** The flags that were given and that a folder's manifest has settled. */
export function settledFlags(command: Command): string[] {
  const { overwrite, output, replay } = command.opts<ExperimentFlags>();
  const design = command.options
    .filter(({ helpGroupHeading: group = '' }) => ![OUTPUT, CLUSTER, LIMITS].includes(group))
    .filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli')
    .map(({ long }) => long as string);
  return [...design, ...(overwrite ? ['--overwrite'] : []), ...(output !== undefined && !replay ? ['-o'] : [])];
}

/** Refuses a flag that would be ignored. */
export function checkUsage(flags: ExperimentFlags, hasFolder: boolean): void {
  const needs = (needed: string, given: Record<string, unknown>): void => {
    const flag = Object.keys(given).find((name) => given[name]);
    if (flag) fail('bad-usage', `${flag} needs ${needed}.`);
  };
  const { sbatch, tasks, atOnce, wait, slurm, shard, overwrite, traces = 'none' } = flags;
  if (!slurm) needs('--slurm', { '--sbatch': sbatch, '--tasks': tasks, '--at-once': atOnce, '--no-wait': !wait });
  if (flags.output === '') fail('bad-usage', '-o needs the name of a folder.');
  if (hasFolder || flags.dryRun) return;
  needs('a folder: add -o DIR', {
    '--slurm': slurm,
    '--shard': shard,
    '--overwrite': overwrite,
    '--traces': traces !== 'none',
  });
}
