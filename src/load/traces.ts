import { readClassicTraces } from '../classic/read-trace.js';
import { writeClassicTraces } from '../classic/write-trace.js';
import { decodeText } from '../core/decode.js';
import { commandLine } from '../core/command-line.js';
import { fail } from '../core/diagnostic.js';
import { extensionOf } from '../core/paths.js';
import { readCsv } from '../trace/csv/read.js';
import { writeCsv } from '../trace/csv/write.js';
import { readNative } from '../trace/native/read.js';
import { writeNative } from '../trace/native/write.js';
import { optionsFor, type TraceReadOptions, type TraceWriteOptions } from '../trace/options.js';
import { cutTrace } from '../trace/queries.js';
import type { Trace } from '../trace/trace.js';

export type TraceFormat = 'native' | 'csv' | 'classic';

const FORMATS = new Map<string, TraceFormat>([
  ['.jsonl', 'native'],
  ['.csv', 'csv'],
  ['.tsv', 'csv'],
  ['.tr', 'classic'],
]);

/** Recorded data comes in these too. They are read as CSV is, and never written. */
const READ_ONLY = ['.txt', '.tab', '.xlsx', '.xlsm'];

/** The format that a file's extension stands for, if it is a trace's. */
export function traceFormatOf(name: string): TraceFormat | undefined {
  return READ_ONLY.includes(extensionOf(name)) ? 'csv' : FORMATS.get(extensionOf(name));
}

/** The traces in a file. Its name picks the format, and stands in messages. */
export function readTraces(name: string, content: string | Uint8Array, given: TraceReadOptions = {}): Trace[] {
  const options = optionsFor(name, given);
  const format = formatToRead(name);
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  if (format === 'csv') return readCsv(bytes, name, options);
  if (format === 'native') return readNativeTraces(name, [bytes], options);
  return withinSpan(readClassicTraces({ name, text: decodeText(bytes) }, options), name, options);
}

/** The traces in a `.jsonl` file that is read a piece at a time. */
export function readNativeTraces(name: string, pieces: Iterable<Uint8Array>, options: TraceReadOptions): Trace[] {
  return withinSpan(readNative(pieces, name, options.limits), name, optionsFor(name, options));
}

function withinSpan(traces: Trace[], name: string, { span }: TraceReadOptions): Trace[] {
  return span ? traces.map((trace) => cutTrace(trace, span, name)) : traces;
}

export function formatToRead(name: string): TraceFormat {
  const extension = extensionOf(name);
  let suggestion = 'A trace ends in .jsonl, .csv, .tsv or .tr, and recorded data also in .txt, .tab or .xlsx.';
  if (/^\.(leadsto|lt|m)$/.test(extension))
    suggestion = `If it is a model, run it first: ${commandLine('run', name, '-o', 'trace.jsonl')}`;
  if (/^\.(xlsb?|ods|numbers|sav|dta)$/.test(extension)) suggestion = 'Save it as .csv or .xlsx.';
  return traceFormatOf(name) ?? fail('unknown-format', `${name} is not named as a trace.`, { suggestion });
}

/** A file's text, in pieces. Its name picks the format. */
export function writeTraces(name: string, traces: readonly Trace[], options: TraceWriteOptions = {}): Iterable<string> {
  const format = formatToWrite(name, options);
  if (format === 'csv') return writeCsv(traces, name, extensionOf(name) === '.tsv' ? '\t' : ',', options);
  return format === 'native' ? writeNative(traces) : writeClassicTraces(traces);
}

export function formatToWrite(name: string, { layout }: TraceWriteOptions = {}): TraceFormat {
  const suggestion = 'End the name in .jsonl, .csv, .tsv or .tr.';
  const format =
    FORMATS.get(extensionOf(name)) ?? fail('unknown-format', `${name} is not named as a trace.`, { suggestion });
  if (layout && format !== 'csv') fail('bad-usage', `--layout is for a .csv file, and ${name} is not one.`);
  return format;
}
