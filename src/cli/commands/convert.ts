import { extname } from 'node:path';
import type { Command } from 'commander';
import { commandLine } from '../../core/command-line.js';
import { fail } from '../../core/diagnostic.js';
import type { Pattern } from '../../core/pattern.js';
import { convertClassic, selectFrom } from '../../library/convert.js';
import { readSource } from '../../node/sources.js';
import { checkTraceOutput, readTraceFile, writeTraceOutput } from '../../node/traces.js';
import { checkOutput, writeWhole } from '../../node/write.js';
import { countIntervals } from '../../trace/queries.js';
import { limitsOf, repeated, withExamples, withLimits } from '../flags.js';
import { counted, inform, report } from '../output.js';
import { onlyOption } from '../term-flags.js';
import { traceOptionsOf, withTraceReading, withTraceWriting } from '../trace-options.js';

interface ConvertFlags {
  readonly only?: readonly Pattern[];
  readonly trace?: readonly string[];
}

export default function define(command: Command): void {
  command
    .description('convert a trace to another format, or a classic model or properties to .leadsto')
    .argument('<in>', 'a .jsonl, .csv or .tr trace, or a classic .lt or .fm file')
    .argument('<out>', 'the file to write; its extension picks the format')
    .addOption(onlyOption('keep only the atoms that match'))
    .option('--trace <name>', 'keep only this trace of a file with several (repeatable)', repeated(String))
    .action(convert);
  withLimits(withTraceReading(withTraceWriting(command)), ['nesting', 'fileSize', 'expansion']);
  withExamples(command, [
    'leadsto convert old.tr trace.jsonl',
    'leadsto convert trace.jsonl table.csv --layout table --only "mood(_,_)"',
    'leadsto convert log.csv trace.tr --column participant=trace --time-unit minutes',
    'leadsto convert old.lt model.leadsto',
  ]);
}

async function convert(input: string, output: string, flags: ConvertFlags): Promise<void> {
  if (/^\.(lt|fm)$/i.test(extname(input))) convertSource(input, output, flags);
  else await convertTraces(input, output, flags);
}

function convertSource(input: string, output: string, flags: ConvertFlags): void {
  if (extname(output).toLowerCase() !== '.leadsto') {
    fail('unknown-format', `${input} converts only to a .leadsto file.`, {
      suggestion: /\.lt$/i.test(input) ? `For its trace: ${commandLine('run', input, '-o', output)}` : undefined,
    });
  }
  if (flags.only || flags.trace) fail('bad-usage', `--only and --trace are for traces, and ${input} is not one.`);
  checkOutput(output, [input]);
  const limits = limitsOf(flags);
  const { text, warnings } = convertClassic(readSource(input, limits), limits);
  report(warnings);
  writeWhole(output, text);
  inform(`Wrote ${output}.`);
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
