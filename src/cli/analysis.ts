// What the commands fit, sensitivity and search share: flags, progress, and the printing of tables and notes.
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { FreeRequest } from '../analysis/free.js';
import type { Note } from '../analysis/notes.js';
import type { AnalysisOptions } from '../analysis/prepare.js';
import { fail, warning } from '../core/diagnostic.js';
import { printable, wrapWords } from '../core/text.js';
import type { FigureOptions } from '../library/figure-options.js';
import type { LoadedFile } from '../library/load.js';
import type { Settings } from '../model/experiment.js';
import type { WorkerOptions } from '../node/analysis/conduct.js';
import {
  checkReportFolder,
  writeReport,
  type ReportFiles,
  type ReportOptions,
} from '../node/analysis/report-folder.js';
import { stoppable } from '../node/interrupt.js';
import { loadFile } from '../node/sources.js';
import { readTraceFile } from '../node/traces.js';
import { spellInfinity } from '../ttl/report/json.js';
import { gridLines } from './commands/experiment-grid.js';
import { splitList, splitName } from './commands/experiment-values.js';
import { EXIT } from './exit.js';
import { withFigureFlags } from './figure-flags.js';
import { limitsOf, parseCount, parseNumber, repeated, seedOption, untilOption, withLimits } from './flags.js';
import { inform, paint, print, report, terminalWidth } from './output.js';
import { startProgress } from './progress.js';
import { parseValue, setOption } from './term-flags.js';
import { traceOptionsOf, withTraceReading } from './trace-options.js';

export interface AnalysisFlags extends FigureOptions {
  readonly name?: string;
  readonly free?: readonly FreeRequest[];
  readonly set?: Settings;
  readonly input?: readonly string[];
  readonly seed?: number;
  readonly repeat?: number;
  readonly until?: number;
  readonly check?: string;
  readonly measure?: readonly string[];
  readonly property?: readonly string[];
  readonly jobs?: number;
  readonly json?: boolean;
  readonly output?: string;
  readonly figures?: ReportOptions['format'];
}

/** `rate` or `rate=0:1`. One end may be left out. */
export function parseFree(text: string): FreeRequest {
  const [, name, low, high] = /^\s*([^=]*[^=\s])\s*(?:=([^:]*):([^:]*))?$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as NAME or NAME=LOW:HIGH. Give a start with --set.');
  return { name, ...(low?.trim() && { low: parseNumber(low) }), ...(high?.trim() && { high: parseNumber(high) }) };
}

/** `full` or `fixed: rate=0.5, mode=off` */
export function parseVariant(text: string): [string, Settings] {
  const [, name, list] = /^\s*([^:=]*[^:=\s])\s*(?::(.*))?$/s.exec(text) ?? [];
  const form = '"NAME: PARAMETER=VALUE, ..."';
  if (name === undefined) throw new InvalidArgumentError(`Write it as ${form}.`);
  const settings = (list?.trim() ? splitList(list) : []).map((item) => splitName(item, form));
  return [name, Object.fromEntries(settings.map(([parameter, value]) => [parameter, parseValue(value)]))];
}

export function byName<Value>(
  flag: string,
  entries?: readonly (readonly [string, Value])[],
): Record<string, Value> | undefined {
  const twice = entries?.find(([name], i) => entries.findIndex(([other]) => other === name) < i);
  if (twice) fail('bad-usage', `${flag} names ${twice[0]} twice.`);
  return entries && Object.fromEntries(entries);
}

/** Call it after adding the command's own flags. */
export function withAnalysisFlags(command: Command, repeatHelp: string): Command {
  command
    .optionsGroup('The runs:')
    .option(
      '--free <name[=low:high]>',
      'a parameter to vary, in its declared range or this one (repeatable)',
      repeated(parseFree),
    )
    .option('--name <name>', `which of the file's ${command.name()} declarations (default: the first)`)
    .addOption(setOption())
    .option('--input <trace>', 'feed a recorded trace to the runs (repeatable)', repeated(String))
    .option('--check <properties>', 'a further .leadsto or .fm file, whose properties can be named')
    .option('--repeat <n>', repeatHelp, parseCount)
    .addOption(seedOption())
    .addOption(untilOption())
    .option('-j, --jobs <n>', 'worker threads (default: one for each core)', parseCount)
    .optionsGroup('Output:')
    .option('--json', 'print the result as JSON')
    .option('-o, --output <folder>', 'write tables and figures here')
    .addOption(
      new Option('--figures <format>', 'the format of those figures (default: svg)').choices(['svg', 'png', 'pdf']),
    );
  return withTraceReading(withLimits(withFigureFlags(command))).optionsGroup('Options:');
}

export function loadReporting(path: string, flags: object): LoadedFile {
  const file = loadFile(path, { limits: limitsOf(flags) });
  report(file.warnings);
  return file;
}

export function analysisOptionsOf(flags: AnalysisFlags): AnalysisOptions {
  const { name, free, seed, repeat, until } = flags;
  const reading = Object.entries(traceOptionsOf(flags)).filter(([, value]) => value !== undefined);
  return {
    ...{ name, free, seed, repeat, until, settings: flags.set, inputs: flags.input },
    ...{ measures: flags.measure, properties: flags.property, limits: limitsOf(flags) },
    check: flags.check === undefined ? undefined : loadReporting(flags.check, flags),
    readTraces: (path, options) =>
      readTraceFile(path, {
        ...Object.fromEntries(reading),
        ...options,
        columns: { ...options.columns, ...traceOptionsOf(flags).columns },
      }),
    onWarning: (found) => report([found]),
  };
}

export interface Presentation<Result> {
  /** The label of the progress bar. */
  readonly doing: string;
  compute(workers: WorkerOptions): Promise<Result>;
  print(result: Result): void;
  /** What `--json` prints, if not all of the result. */
  json?(result: Result): object;
  /** The paths that were read, which `-o` must not write over. */
  readonly inputs: readonly string[];
  files(result: Result): ReportFiles;
}

/** Does an analysis with a progress bar, and shows its result, or after Ctrl-C what it has so far. */
export async function present<Result extends { readonly notes?: readonly Note[]; readonly interrupted?: boolean }>(
  flags: AnalysisFlags,
  presentation: Presentation<Result>,
): Promise<Result> {
  const { output, jobs } = flags;
  if (output !== undefined) checkReportFolder(output);
  const progress = await startProgress(presentation.doing, 1000);
  const result = await stoppable((signal) =>
    presentation.compute({
      jobs,
      signal,
      onProgress: ({ share, detail }) => progress.update(Math.floor(1000 * share), detail),
    }),
  ).finally(progress.clear);
  const { notes = [], interrupted } = result;
  if (flags.json) {
    print(JSON.stringify(presentation.json?.(result) ?? result, spellInfinity, 2));
    report(notes.map(({ code, message }) => warning(code, message)));
  } else {
    presentation.print(result);
    if (notes.length > 0) print();
    for (const { message } of notes) {
      wrapWords(printable(message), widthForText() - 6).forEach((line, i) =>
        print(`${i > 0 ? '     ' : paint('yellow', 'note:')} ${line}`),
      );
    }
  }
  if (output !== undefined) {
    const names = await writeReport(output, presentation.files(result), {
      format: flags.figures,
      inputs: presentation.inputs,
      onWarning: (found) => report([found]),
    });
    inform(`Wrote to ${output}: ${names.join(', ')}.`);
  }
  if (interrupted) {
    inform('Interrupted. This is what was found so far.');
    process.exitCode = EXIT.interrupted;
  }
  return result;
}

export function printWrapped(text: string): void {
  for (const line of wrapWords(printable(text), widthForText())) print(line);
}

function widthForText(): number {
  return Math.min(terminalWidth() ?? 120, 120);
}

/** The first row is the header. `heads` columns at the left name the rows. */
export function printTable(rows: readonly (readonly string[])[], heads: number = 1): void {
  const cells = rows.map((row, i) => row.map((text) => ({ text, style: i === 0 ? ('bold' as const) : undefined })));
  for (const line of gridLines({ rows: cells, heads }, terminalWidth() ?? 160)) print(line);
}
