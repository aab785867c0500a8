// The library's access to files. Every name here is public for good: see docs/library.md.
import { runExperiment as runLoaded, type ExperimentOptions } from '../library/experiment.js';
import type { ExperimentResult } from '../experiment/run-experiment.js';
import { withPatterns } from '../library/traces.js';
import type { TraceReadOptions, TraceWriteOptions } from '../trace/options.js';
import type { Trace } from '../trace/trace.js';
import { readInput } from './inputs.js';
import { loadFile } from './sources.js';
import * as traceFiles from './traces.js';

export { fitOnWorkers } from './analysis/fit.js';
export { searchOnWorkers } from './analysis/search.js';
export { sensitivityOnWorkers } from './analysis/sensitivity.js';
export { runExperimentOnWorkers, type WorkerExperimentOptions } from './experiment/run-on-workers.js';
export { writeFigure, type RenderOptions } from './figures.js';
export { lintFile } from './lint-file.js';
export { typesetFile, type TypesetFileOptions } from './typeset.js';
export { loadFile };

/** The traces in a `.jsonl`, `.csv`, `.tsv` or `.tr` file. */
export function readTraceFile(path: string, options: TraceReadOptions = {}): Trace[] {
  return traceFiles.readTraceFile(path, withPatterns(options));
}

/** Writes a file whole or not at all, in the format of its extension. */
export function writeTraceFile(path: string, traces: Trace | readonly Trace[], options?: TraceWriteOptions): void {
  traceFiles.writeTraceFile(path, [traces].flat(), options);
}

/** Runs a file's experiment, reading the recorded traces that it names from disk. */
export function runExperimentFile(path: string, options: ExperimentOptions = {}): ExperimentResult {
  const { limits } = options;
  return runLoaded(loadFile(path, { limits }), {
    readInput: (name, own) => readInput(name, { ...own, limits }),
    ...options,
  });
}
