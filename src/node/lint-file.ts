import { LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import { fileKindOf } from '../library/file-kinds.js';
import { lint } from '../library/lint.js';
import { load } from '../library/load.js';
import { modelAround } from '../load/part.js';
import type { LoadOptions } from '../model/specification.js';
import type { TraceReadOptions } from '../trace/options.js';
import { loadFile, readSource, readUsedFile } from './sources.js';
import { readTraceFile } from './traces.js';

export interface LintOptions extends LoadOptions {
  /** How to read recorded data. Its `onReading` is told how a file was read. */
  readonly reading?: TraceReadOptions;
}

/** The errors and likely mistakes in a model, properties, a SCREAM file or a trace. It throws none of them. */
export function lintFile(path: string, options: LintOptions = {}): readonly Diagnostic[] {
  try {
    const kind = fileKindOf(path);
    if (kind === 'trace') return lintTrace(path, options);
    return kind === 'part' ? lintPart(path, options) : lint(loadFile(path, options));
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return thrown.diagnostics;
    throw thrown;
  }
}

function lintTrace(path: string, { limits, reading }: LintOptions): Diagnostic[] {
  const found: Diagnostic[] = [];
  readTraceFile(path, { ...reading, limits, onWarning: (warning) => found.push(warning) });
  return found;
}

function lintPart(path: string, options: LoadOptions): readonly Diagnostic[] {
  const model = modelAround(readSource(path, options.limits).name);
  return load(model, { ...options, read: (used) => readUsedFile(used, options.limits) }).warnings;
}
