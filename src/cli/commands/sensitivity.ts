import { Option, type Command } from 'commander';
import { counted, listed } from '../../core/text.js';
import { sensitivityFiles, type SensitivityOptions, type SensitivityResult } from '../../library/sensitivity.js';
import type { Settings } from '../../model/experiment.js';
import { sensitivityOnWorkers } from '../../node/analysis/sensitivity.js';
import { brief } from '../../trace/text-digits.js';
import {
  analysisOptionsOf,
  byName,
  parseVariant,
  loadReporting,
  present,
  printTable,
  printWrapped,
  withAnalysisFlags,
  type AnalysisFlags,
} from '../analysis.js';
import { figureOptionsOf } from '../figure-flags.js';
import { parseCount, repeated, withExamples } from '../flags.js';
import { paint, print } from '../output.js';

type SensitivityFlags = AnalysisFlags &
  Pick<SensitivityOptions, 'method' | 'samples' | 'overTime'> & {
    readonly variant?: readonly (readonly [string, Settings])[];
  };

export default function define(command: Command): void {
  const method = new Option(
    '--method <method>',
    'Sobol indices, or Morris screening for many parameters (default: sobol)',
  );
  command
    .description('say which parameters a measure or a property depends on')
    .argument('<model>', 'a .leadsto, role-matrix .m or classic .lt file')
    .optionsGroup('What to study (default: every measure and property of the file):')
    .option(
      '--measure <name[=expression]>',
      'a declared measure, or "top = peak of mood(bo)" (repeatable)',
      repeated(String),
    )
    .option('--property <name>', 'a property, which counts as 1 or 0 (repeatable)', repeated(String))
    .option(
      '--over-time <state>',
      'a state such as "mood(bo)", at times throughout the run (repeatable)',
      repeated(String),
    )
    .option(
      '--variant <name:settings>',
      'a condition to study, such as "calm: surprise=off" (repeatable)',
      repeated(parseVariant),
    )
    .addOption(method.choices(['sobol', 'morris']))
    .option('--samples <n>', 'best a power of two (default: 1024, or 32 for morris)', parseCount)
    .action(run);
  withExamples(withAnalysisFlags(command, 'runs to average at each point of a model that draws (default: 1)'), [
    'leadsto sensitivity model.leadsto --free rate --free decay=0:1 --measure "top = peak of mood(bo)"',
    'leadsto sensitivity model.leadsto --free rate --free decay --over-time "mood(bo)" -o study',
    'leadsto sensitivity study.leadsto --method morris --json',
  ]);
}

async function run(path: string, flags: SensitivityFlags): Promise<void> {
  const { method, samples, overTime } = flags;
  const variants = byName('--variant', flags.variant);
  const [file, options] = [
    loadReporting(path, flags),
    { ...analysisOptionsOf(flags), method, samples, overTime, variants },
  ];
  await present(flags, {
    doing: 'Sampling',
    compute: (workers) => sensitivityOnWorkers(file, { ...options, ...workers }),
    print: printResult,
    inputs: [path, ...(flags.input ?? [])],
    files: (result) => sensitivityFiles(result, figureOptionsOf(flags)),
  });
}

const share = (value: number | null): string => (value === null ? '-' : value.toFixed(3).replace(/^-(0\.0+)$/, '$1'));
const size = (value: number | null): string => (value === null ? '-' : brief(value, 3));
const between = (low: number | null, high: number | null, show: typeof share): string =>
  low === null ? '-' : `${show(low)} to ${show(high)}`;

function printResult({ method, samples, runs, measures, indices, effects, overTime, ranges }: SensitivityResult): void {
  print(
    `${method === 'sobol' ? 'Sobol indices' : 'Morris screening'} from ${counted(samples, 'sample')}, in ${counted(runs, 'run')}.`,
  );
  for (const { measure, mean, sd } of measures) {
    print(`\n${paint('bold', measure)}: mean ${size(mean)}, standard deviation ${size(sd)}`);
    const sobol = indices
      .filter((index) => index.measure === measure && index.total !== null)
      .sort((a, b) => (b.total ?? 0) - (a.total ?? 0))
      .map((each) => [
        ...[each.name, share(each.first), between(each.firstLow, each.firstHigh, share)],
        ...[share(each.total), between(each.totalLow, each.totalHigh, share)],
      ]);
    const morris = effects
      .filter((effect) => effect.measure === measure && effect.muStar)
      .sort((a, b) => (b.muStar ?? 0) - (a.muStar ?? 0))
      .map((each) => [
        each.name,
        size(each.muStar),
        between(each.muStarLow, each.muStarHigh, size),
        size(each.mu),
        size(each.sigma),
      ]);
    if (sobol.length > 0) printTable([['parameter', 'first order', '95% interval', 'total', '95% interval'], ...sobol]);
    if (morris.length > 0) printTable([['parameter', 'mu*', '95% interval', 'mu', 'sigma'], ...morris]);
    const idle = effects.filter((effect) => effect.measure === measure && effect.muStar === 0).map(({ name }) => name);
    if (idle.length > 0) printWrapped(`No effect was seen of ${listed(idle, Infinity)}.`);
  }
  for (const state of new Set(overTime.map(({ measure }) => measure))) {
    const all = overTime.filter(({ measure }) => measure === state);
    const times = [...new Set(all.map(({ time }) => time))];
    const shown = times.filter((_, i) => (times.length - 1 - i) % Math.ceil(times.length / 10) === 0);
    print(`\n${paint('bold', state)}: total indices over time`);
    printTable([
      ['time', ...ranges.map(({ name }) => name)],
      ...shown.map((time) => [
        String(time),
        ...all.filter((index) => index.time === time).map(({ total }) => share(total)),
      ]),
    ]);
  }
}
