import { extname } from 'node:path';
import type { Command } from 'commander';
import { commandLine } from '../../core/command-line.js';
import { fail, type Diagnostic } from '../../core/diagnostic.js';
import type { Pattern } from '../../core/pattern.js';
import { convertClassic, selectFrom } from '../../library/convert.js';
import { convertMatrices, roleMatrices } from '../../library/matrices.js';
import type { Settings } from '../../model/experiment.js';
import { loadFile, readSource } from '../../node/sources.js';
import { checkTraceOutput, readTraceFile, writeTraceOutput } from '../../node/traces.js';
import { checkOutput, writeWhole } from '../../node/write.js';
import { countIntervals } from '../../trace/queries.js';
import { limitsOf, repeated, withExamples, withLimits } from '../flags.js';
import { counted, inform, report } from '../output.js';
import { onlyOption, setOption } from '../term-flags.js';
import { traceOptionsOf, withTraceReading, withTraceWriting } from '../trace-options.js';

interface ConvertFlags {
  readonly only?: readonly Pattern[];
  readonly trace?: readonly string[];
  readonly numbered?: boolean;
  readonly set?: Settings;
}

export default function define(command: Command): void {
  command
    .description('convert a trace to another format, a classic or role-matrix file to .leadsto, or a network to tables')
    .argument(
      '<in>',
      'a .jsonl, .csv or .tr trace, a classic .lt or .fm file, role matrices in a .m file, or a network model',
    )
    .argument('<out>', 'the file to write; its extension picks the format')
    .addOption(onlyOption('keep only the atoms that match'))
    .option('--trace <name>', 'keep only this trace of a file with several (repeatable)', repeated(String))
    .option('--numbered', 'call the states of a .m file x1, x2 and so on, whatever its comments call them')
    .addOption(setOption())
    .action(convert);
  withLimits(withTraceReading(withTraceWriting(command)), ['nesting', 'fileSize', 'expansion']);
  withExamples(command, [
    'leadsto convert old.tr trace.jsonl',
    'leadsto convert trace.jsonl table.csv --layout table --only "mood(_,_)"',
    'leadsto convert log.csv trace.tr --column participant=trace --time-unit minutes',
    'leadsto convert old.lt model.leadsto',
    'leadsto convert model.m model.leadsto',
    'leadsto convert model.leadsto matrices.md',
  ]);
}

async function convert(input: string, output: string, flags: ConvertFlags): Promise<void> {
  const [from, to] = [input, output].map((path) => extname(path).toLowerCase());
  const isToTables = to === '.md' && (from === '.leadsto' || from === '.m');
  if (flags.set && !isToTables) fail('bad-usage', "--set is for a network's tables, in a .md file.");
  if (flags.numbered && (from !== '.m' || isToTables))
    fail('bad-usage', '--numbered is for converting .m to .leadsto.');
  if (!isToTables && !['.lt', '.fm', '.m'].includes(from)) return convertTraces(input, output, flags);
  if (!isToTables && to !== '.leadsto') {
    fail('unknown-format', `${input} converts only to a .leadsto ${from === '.m' ? 'or a .md ' : ''}file.`, {
      suggestion: from === '.fm' ? undefined : `For its trace: ${commandLine('run', input, '-o', output)}`,
    });
  }
  if (flags.only || flags.trace) fail('bad-usage', `--only and --trace are for traces, and ${input} is not one.`);
  checkOutput(output, [input]);
  const { text, warnings } = isToTables ? tablesOf(input, flags) : notationOf(input, flags);
  report(warnings);
  writeWhole(output, text);
  inform(`Wrote ${output}.`);
}

interface Converted {
  readonly text: string;
  readonly warnings: readonly Diagnostic[];
}

function notationOf(input: string, flags: ConvertFlags): Converted {
  const limits = limitsOf(flags);
  const source = readSource(input, limits);
  return /\.m$/i.test(input) ? convertMatrices(source, flags) : convertClassic(source, limits);
}

function tablesOf(input: string, flags: ConvertFlags): Converted {
  const file = loadFile(input, { limits: limitsOf(flags), settings: flags.set });
  report(file.warnings);
  return roleMatrices(file);
}

async function convertTraces(input: string, output: string, flags: ConvertFlags): Promise<void> {
  const options = traceOptionsOf(flags);
  checkTraceOutput(output, options, [input]);
  const traces = selectFrom(input, readTraceFile(input, options), { ...options, names: flags.trace, only: flags.only });
  await writeTraceOutput(output, traces, options);
  const intervals = counted(
    traces.reduce((sum, trace) => sum + countIntervals(trace), 0),
    'interval',
  );
  const extent = traces.length === 1 ? `time ${traces[0].start} to ${traces[0].end}` : counted(traces.length, 'trace');
  inform(`Wrote ${output}: ${extent}, ${intervals}.`);
}
