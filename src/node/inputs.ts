import { commandLine } from '../core/command-line.js';
import { fail } from '../core/diagnostic.js';
import type { TraceReadOptions } from '../trace/options.js';
import type { Trace } from '../trace/trace.js';
import { readTraceFile } from './traces.js';

/** A recorded trace that a run is to be fed. */
export function readInput(path: string, options: TraceReadOptions): Trace[] {
  const traces = readTraceFile(path, { ...options, keepFalse: true });
  if (traces.length <= 1) return traces;
  fail('several-traces', `${path} holds ${traces.length} traces, and an input is one.`, {
    suggestion: `Take one out with: ${commandLine('convert', path, 'one.jsonl', '--trace', 'NAME')}`,
  });
}
