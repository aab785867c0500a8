import { InvalidArgumentError, Option, type Command } from 'commander';
import { fail } from '../../core/diagnostic.js';
import { counted } from '../../core/text.js';
import { drawEquilibria, equilibriaFiles, searchEquilibria, statesIn } from '../../library/equilibria.js';
import type { EquilibriaOptions, EquilibriaResult, Equilibrium } from '../../library/equilibria.js';
import type { WorkerOptions } from '../../node/analysis/conduct.js';
import { writeFigure } from '../../node/figures.js';
import { heedSignals } from '../../node/interrupt.js';
import { checkOutput } from '../../node/write.js';
import { brief } from '../../trace/text-digits.js';
import { loadReporting, present, printTable, type AnalysisFlags } from '../analysis.js';
import { figureOptionsOf, withFigureFlags } from '../figure-flags.js';
import { parseNumber, repeated, seedOption, untilOption, withExamples, withLimits } from '../flags.js';
import { inform, paint, print, report } from '../output.js';
import { setOption } from '../term-flags.js';
import { withTraceReading } from '../trace-options.js';
import { parseRange, splitList, splitName, valuesOf } from './experiment-values.js';
import { readInputs } from './run-files.js';

interface EquilibriaFlags extends AnalysisFlags, Pick<EquilibriaOptions, 'at' | 'starts' | 'vary' | 'hold'> {
  readonly range?: readonly ReturnType<typeof parseRange>[];
  readonly only?: readonly string[];
}

const USUAL_VALUES = 41;
/** The terminal shows this many equilibria side by side, states in a sweep, and stationary points. */
const MOST = { columns: 6, states: 5, points: 30 };

export default function define(command: Command): void {
  command
    .description('find the values at which difference equations are at rest, and whether they are stable')
    .argument('<model>', 'a .leadsto, role-matrix .m or classic .lt file')
    .option('--at <time>', 'hold all other states as they are at this time (default: the end)', parseNumber)
    .option('--starts <n>', "how many starts to try besides the run's own state (default: 4 to 64)", parseNumber)
    .option('--range <state=low:high>', 'spread the starts over this range (repeatable)', repeated(parseRange))
    .option('--hold <state>', 'hold this state too (repeatable)', repeated(String))
    .option('--vary <name=values>', 'solve for each value of a parameter: 0:1, 0:1:0.05 or 0.1,0.5', parseSweep)
    .addOption(setOption())
    .option('--input <trace>', 'feed a recorded trace to the run (repeatable)', repeated(String))
    .addOption(seedOption())
    .addOption(untilOption())
    .optionsGroup('Output:')
    .option('--only <state>', 'print and draw only these states (repeatable)', repeated(String))
    .option('--json', 'print the result as JSON')
    .option(
      '-o, --output <path>',
      'a folder for the tables and the figure, or the .svg, .png or .pdf file of the figure',
    )
    .addOption(
      new Option('--figures <format>', "the format of a folder's figure (default: svg)").choices(['svg', 'png', 'pdf']),
    )
    .action(run);
  withExamples(withTraceReading(withLimits(withFigureFlags(command))).optionsGroup('Options:'), [
    'leadsto equilibria model.leadsto',
    'leadsto equilibria model.m --at 100 --json',
    'leadsto equilibria model.leadsto --vary threshold=0:1 --range "mood(_)=-1:1" -o branches.svg',
  ]);
}

function parseSweep(text: string, earlier: unknown): EquilibriaOptions['vary'] {
  if (earlier) throw new InvalidArgumentError('Equilibria are drawn against one parameter.');
  const [name, list] = splitName(text, 'NAME=LOW:HIGH, NAME=FROM:TO:STEP or NAME=A,B,C');
  if (/^[^:,]+:[^:,]+$/.test(list)) {
    const { low, high } = parseRange(text);
    const valueAt = (i: number): number =>
      Number(((low * (USUAL_VALUES - 1 - i) + high * i) / (USUAL_VALUES - 1)).toPrecision(14));
    return { name, values: Array.from({ length: USUAL_VALUES }, (_, i) => valueAt(i)) };
  }
  const values = splitList(list).flatMap(valuesOf);
  if (values.every((value) => typeof value === 'number')) return { name, values };
  throw new InvalidArgumentError('Its values must be numbers. Give any other with --set.');
}

async function run(path: string, flags: EquilibriaFlags): Promise<void> {
  const { at, starts, vary, hold, seed, until, output } = flags;
  const paths = [path, ...(flags.input ?? [])];
  const figure = /\.(svg|png|pdf)$/i.test(output ?? '') ? output : undefined;
  if (figure && !vary)
    fail('bad-usage', 'Equilibria are drawn against a parameter.', { suggestion: 'Name one with --vary.' });
  if (figure) checkOutput(figure, paths);
  const file = loadReporting(path, flags);
  const search = searchEquilibria(file, {
    ...{ at, starts, vary, hold, seed, until, settings: flags.set },
    ranges: Object.fromEntries(flags.range?.map((range) => [range.name, range]) ?? []),
    inputs: readInputs(file, flags),
    onWarning: (found) => report([found]),
  });
  const look = { ...figureOptionsOf(flags), states: flags.only };
  const result = await present(
    { ...flags, output: figure ? undefined : output },
    {
      doing: 'Solving',
      compute: (workers) => complete(search, workers),
      print: (found) => printResult(found, statesIn(found, flags.only)),
      inputs: paths,
      files: (found) => equilibriaFiles(found, look),
    },
  );
  if (!figure) return;
  await writeFigure(figure, drawEquilibria(result, look), { onWarning: (found) => report([found]) });
  inform(`Wrote ${figure}.`);
}

async function complete(
  search: Generator<number, EquilibriaResult>,
  { signal, onProgress }: WorkerOptions,
): Promise<EquilibriaResult> {
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
    onProgress?.({ share: value, detail: '' });
    await heedSignals(signal);
  }
}

function kindOf({ stable, marginal }: Equilibrium): string {
  return stable ? 'stable' : marginal ? 'marginal' : 'unstable';
}

function printResult(result: EquilibriaResult, states: readonly string[]): void {
  const { equilibria, at, starts, vary } = result;
  const found = equilibria.length === 0 ? 'No equilibrium' : counted(equilibria.length, 'equilibrium', 'equilibria');
  const over = vary ? ` for ${counted(vary.values.length, 'value')} of ${vary.name}` : '';
  print(
    `${found}${over}, from the run's state and ${counted(starts, 'other start')}. All else is held as at time ${at}.`,
  );
  if (equilibria.length > 0) (vary ? printSweep : printSideBySide)(result, states);
  if (!vary) printStationaryPoints(result, states);
}

function printSideBySide({ equilibria, run: inRun }: EquilibriaResult, states: readonly string[]): void {
  const shown = equilibria.slice(0, MOST.columns);
  const row = (head: string, cellOf: (each: Equilibrium, i: number) => string, own = ''): string[] => [
    head,
    own,
    ...shown.map(cellOf),
  ];
  const dimensions = row('continuum', ({ continuum }) =>
    continuum ? counted(continuum.dimension, 'dimension') : 'no',
  );
  print();
  printTable([
    row('state', (_, i) => `equilibrium ${i + 1}`, 'in the run'),
    ...states.map((state) => row(state, ({ values }) => brief(values[state], 10), brief(inRun[state], 6))),
    row('stability', kindOf),
    row('|eigenvalue|', ({ radius }) => brief(radius, 6)),
    ...(shown.some(({ continuum }) => continuum) ? [dimensions] : []),
  ]);
  printRest(equilibria.length - shown.length, 'equilibrium', 'equilibria');
}

function printSweep({ equilibria, vary }: EquilibriaResult, states: readonly string[]): void {
  const [shown, { name }] = [states.slice(0, MOST.states), vary!];
  print();
  printTable(
    [
      [name, 'stability', ...shown],
      ...equilibria.map((each) => [
        String(each.settings![name]),
        kindOf(each) + (each.continuum ? ' continuum' : ''),
        ...shown.map((state) => (state in each.values ? brief(each.values[state], 6) : '-')),
      ]),
    ],
    2,
  );
  printRest(states.length - shown.length, 'state');
}

function printStationaryPoints({ stationaryPoints }: EquilibriaResult, states: readonly string[]): void {
  const points = states.flatMap((state) => stationaryPoints.filter((point) => point.state === state));
  if (points.length === 0) return print('\nThe run has no stationary points: no state turns.');
  const isNetwork = points.some(({ aggregated }) => aggregated !== null);
  const show = (value: number | null, digits: number): string => (value === null ? '-' : brief(value, digits));
  print(`\n${paint('bold', 'Stationary points in the run')}`);
  printTable(
    [
      ['state', 'kind', 'time', 'value', ...(isNetwork ? ['aggregated impact', 'deviation'] : ['next change'])],
      ...points
        .slice(0, MOST.points)
        .map(({ state, kind, time, value, aggregated, deviation, change }) => [
          ...[state, kind, String(time), brief(value, 6)],
          ...(isNetwork ? [show(aggregated, 6), show(deviation, 3)] : [show(change, 3)]),
        ]),
    ],
    2,
  );
  printRest(points.length - MOST.points, 'stationary point');
}

function printRest(count: number, singular: string, plural = `${singular}s`): void {
  if (count > 0) print(`and ${counted(count, `more ${singular}`, `more ${plural}`)}: see --json or -o`);
}
