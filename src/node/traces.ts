import { formatToRead, formatToWrite, readNativeTraces, readTraces, writeTraces } from '../load/traces.js';
import type { TraceReadOptions, TraceWriteOptions } from '../trace/options.js';
import type { Trace } from '../trace/trace.js';
import { asKept } from './experiment/kept-trace.js';
import { stoppable } from './interrupt.js';
import { readBytes, readPieces } from './read.js';
import { checkOutput, writeWhole, writeWholeAsync } from './write.js';

/** The traces in a file, in the format of its extension. */
export function readTraceFile(path: string, options: TraceReadOptions = {}): Trace[] {
  if (formatToRead(path) === 'native')
    return asKept(path, readNativeTraces(path, readPieces(path, options.limits), options));
  return readTraces(path, readBytes(path, options.limits), options);
}

/** Writes the file whole or not at all, in the format of its extension. */
export function writeTraceFile(path: string, traces: readonly Trace[], options: TraceWriteOptions = {}): void {
  writeWhole(path, writeTraces(path, traces, options));
}

/** `writeTraceFile` for a command, which a signal stops in mid-file. */
export function writeTraceOutput(path: string, traces: readonly Trace[], options: TraceWriteOptions): Promise<void> {
  return stoppable((signal) => writeWholeAsync(path, writeTraces(path, traces, options), signal));
}

/** Refuses, before any long work, a trace file that could not be written after it, or that is one of the inputs. */
export function checkTraceOutput(path: string, options: TraceWriteOptions = {}, inputs: readonly string[] = []): void {
  formatToWrite(path, options);
  checkOutput(path, inputs);
}
