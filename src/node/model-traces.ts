import { extensionOf } from '../core/paths.js';
import { simulate } from '../library/simulate.js';
import type { TraceReadOptions } from '../trace/options.js';
import type { Trace } from '../trace/trace.js';
import { loadFile } from './sources.js';
import { readTraceFile } from './traces.js';

/** The traces in a file. Role matrices hold no chance and no inputs, so they stand for their one run. */
export function readOrRun(path: string, options: TraceReadOptions = {}): Trace[] {
  if (extensionOf(path) !== '.m') return readTraceFile(path, options);
  const { limits, onWarning } = options;
  const file = loadFile(path, { limits });
  for (const found of file.warnings) onWarning?.(found);
  return [simulate(file, { onWarning })];
}
