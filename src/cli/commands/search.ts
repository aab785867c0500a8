import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { commandLine } from '../../core/command-line.js';
import { formatTerm } from '../../core/term.js';
import { counted, printable } from '../../core/text.js';
import { checkedSignatures } from '../../library/check.js';
import { searchFiles, searchSummary } from '../../library/search.js';
import type { Boundaries, Falsification, SearchOptions, SearchResult } from '../../library/search.js';
import { searchOnWorkers } from '../../node/analysis/search.js';
import { readLabelledTraces } from '../../node/labelled-traces.js';
import { describeMargins } from '../../ttl/report/margins.js';
import { analysisOptionsOf, loadReporting, parseFree, present, printTable, withAnalysisFlags } from '../analysis.js';
import type { AnalysisFlags } from '../analysis.js';
import { EXIT } from '../exit.js';
import { parseCount, parseNumber, repeated, withExamples } from '../flags.js';
import { paint, print } from '../output.js';
import { figureOptionsOf } from '../figure-flags.js';
import { traceOptionsOf } from '../trace-options.js';

type OwnFlags = Pick<
  SearchOptions,
  'falsify' | 'boundary' | 'budget' | 'shift' | 'scale' | 'pulse' | 'pulses' | 'lasting'
>;
type SearchFlags = AnalysisFlags & OwnFlags & { readonly reading?: object };

export default function define(command: Command): void {
  command
    .description('look for a run in which a property fails, or for where its verdict flips')
    .argument('<model>', 'a .leadsto, role-matrix .m or classic .lt file')
    .argument('[traces...]', 'with --boundary: recorded traces on which the property has to hold, in place of runs')
    .optionsGroup('What to look for (default: the first search that the file declares):')
    .addOption(new Option('--falsify <property>', 'a run in which it fails').conflicts('boundary'))
    .option('--boundary <property>', 'the value of one parameter, or the curve in two, at which its verdict flips')
    .option('--budget <runs>', 'the most runs to make (default: 2000)', parseCount)
    .optionsGroup('The timing and size of inputs (each repeatable):')
    .option('--shift <state=low:high>', 'move a state of an --input in time', repeated(parseFree))
    .option('--scale <state=low:high>', 'multiply the values of a state of an --input', repeated(parseFree))
    .option('--pulse <state[=low:high]>', 'make a state true, or give it a value, for a while', repeated(parseFree))
    .option('--pulses <n>', 'how many pulses each such state gets (default: 1)', parseCount)
    .option('--lasting <time>', 'the longest that a pulse may last (default: the whole run)', parseNumber)
    .action(run);
  withExamples(withAnalysisFlags(command, 'try just this many seeds, at every point, for a model that draws'), [
    'leadsto search model.leadsto --falsify safe --free gain --free delay=0:5 -o found',
    'leadsto search model.leadsto --falsify safe --pulse gust=0:3 --lasting 10',
    'leadsto search model.leadsto --boundary safe --free gain --free delay -o map',
    'leadsto search properties.leadsto monday.csv tuesday.csv --boundary answered --free deadline=0:60',
  ]);
}

async function run(path: string, paths: readonly string[], flags: SearchFlags): Promise<void> {
  const { falsify, boundary, budget, shift, scale, pulse, pulses, lasting } = flags;
  const [file, shared] = [loadReporting(path, flags), analysisOptionsOf(flags)];
  const signatures = paths.length > 0 ? checkedSignatures(shared.check ?? file) : [];
  const recorded =
    paths.length > 0 ? await readLabelledTraces(paths, { ...traceOptionsOf(flags), signatures }) : undefined;
  const options = {
    ...shared,
    falsify,
    boundary,
    budget,
    shift,
    scale,
    pulse,
    pulses,
    lasting,
    traces: recorded?.traces,
  };
  const replayOf = (result: SearchResult): string | undefined =>
    'found' in result && result.found ? replayCommand(result, path, flags) : undefined;
  const result = await present(flags, {
    doing: 'Searching',
    compute: (workers) => searchOnWorkers(file, { ...options, ...workers }),
    json: (found) => ({ ...searchSummary(found), replay: replayOf(found) }),
    print: (found) =>
      'found' in found ? printFalsification(found, replayOf(found), flags) : printBoundaries(found, flags),
    inputs: [path, ...paths, ...(flags.input ?? [])],
    files: (result) => searchFiles(result, figureOptionsOf(flags)),
  });
  if ('found' in result && result.found && !result.interrupted) process.exitCode = EXIT.failed;
}

/** `leadsto run` can make the run again unless its inputs were changed or read in some special way. Then the search can. */
function replayCommand(result: Falsification, path: string, flags: SearchFlags): string {
  const { settings = {}, until, inputs = [] } = result.trace?.data.replay ?? {};
  const { input = [], output, reading = {} } = flags;
  const isAsNamed = inputs.length === input.length && Object.keys({ ...result.inputs, ...reading }).length === 0;
  if (inputs.length > 0 && !isAsNamed) {
    const words = process.argv.slice(2).filter((word) => word !== '--json');
    return commandLine(...words, ...(output === undefined ? ['-o', 'found'] : []));
  }
  return commandLine(
    ...['run', path, ...Object.entries(settings).flatMap(([name, value]) => ['--set', `${name}=${formatTerm(value)}`])],
    ...input.flatMap((each) => ['--input', each]),
    ...[
      '--seed',
      String(result.seed),
      ...(until === undefined ? [] : ['--until', String(until)]),
      '-o',
      'failure.jsonl',
    ],
  );
}

function printFalsification(result: Falsification, replay: string | undefined, { output }: SearchFlags): void {
  const { found, property, runs, ranges, settings, inputs, seed } = result;
  const margins = describeMargins(result);
  const name = paint('bold', printable(property));
  if (found) print(`${paint('red', 'Falsified')} ${name} in ${counted(runs, 'run')} (${margins}, seed ${seed}).`);
  else {
    print(`No run failed ${name}, of ${counted(runs, 'run')}. That is no proof that none can.`);
    if (![result.margin, result.timeMargin].some(Number.isFinite)) return;
    print(`The nearest had ${margins}, under seed ${seed}.`);
  }
  const rows = ranges.map(({ name: each, low, high, start }) => {
    const value = inputs[each] ?? settings[each] ?? start;
    return [
      each,
      String(found ? value : Number((value as number).toPrecision(6))),
      value === start ? 'the same' : String(start),
      `${low} to ${high}`,
    ];
  });
  if (rows.length > 0) printTable([['', 'value', 'default', 'searched'], ...rows]);
  if (!found) return;
  if (output === undefined) print(`\nTo make this run, for why and view:\n  ${replay}`);
  else print(`\nTo look into this run:\n  ${commandLine('view', join(output, 'failure.jsonl'))}`);
}

function printBoundaries({ property, runs, ranges, tried, boundaries, curves }: Boundaries, flags: SearchFlags): void {
  const [name, names] = [paint('bold', printable(property)), ranges.map((range) => printable(range.name))];
  const after = `${counted(runs, 'run')}`;
  if ((boundaries ?? curves)?.length === 0) {
    const spans = ranges.map(({ low, high }, j) => `${names[j]} from ${low} to ${high}`).join(' and ');
    const verdict = tried.some(({ holds }) => holds) ? 'held' : 'failed';
    return print(`No boundary was found: ${name} ${verdict} at every point tried, with ${spans} (${after}).`);
  }
  if (boundaries) {
    print(`${name} flips at ${counted(boundaries.length, 'value')} of ${names[0]} (${after}).`);
    for (const { low, high, holds } of boundaries)
      print(`  between ${low} and ${high}: it holds ${holds}, and fails ${holds === 'below' ? 'above' : 'below'}`);
  } else if (curves) {
    print(`${name} flips along ${counted(curves.length, 'curve')} in ${names.join(' and ')} (${after}).`);
    const rows = curves.slice(0, 6).flatMap((curve, i) => {
      const shown = curve.filter((_, k) => k % Math.ceil(curve.length / 8) === 0 || k === curve.length - 1);
      return shown.map((point) => [String(i + 1), ...point.map((value) => String(Number(value.toPrecision(4))))]);
    });
    printTable([['curve', ...names], ...rows]);
    if (flags.output === undefined) print('\nAdd -o FOLDER for the figure, and for every point.');
  }
}
