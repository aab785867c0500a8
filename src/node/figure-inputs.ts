import { statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { fail } from '../core/diagnostic.js';
import { parseRunTable } from '../figure/read-run-table.js';
import type { RunTable } from '../figure/run-table.js';
import type { TraceReadOptions } from '../trace/options.js';
import type { Trace } from '../trace/trace.js';
import { isExperimentFolder, keptTraceFiles, traceFilesIn } from './experiment/read-folder.js';
import { readOrRun } from './model-traces.js';
import { readBytes } from './read.js';

/** The traces in some files and experiments' folders. One that has no name of its own takes its file's, or its path where names repeat. */
export function readNamedTraces(given: readonly string[], options?: TraceReadOptions): Trace[] {
  const paths = given.flatMap(traceFilesOf);
  const stems = paths.map((path) => basename(path, extname(path)));
  return paths.flatMap((path, i) => {
    const name = stems.indexOf(stems[i]) === stems.lastIndexOf(stems[i]) ? stems[i] : path;
    return readOrRun(path, options).map((trace) => (trace.name === undefined ? trace.with({ name }) : trace));
  });
}

function traceFilesOf(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  if (!isExperimentFolder(path)) return traceFilesIn(path);
  const files = keptTraceFiles(path);
  if (files.length > 0) return files;
  fail('no-traces', `The experiment in ${path} kept no traces.`, {
    suggestion: `Draw one of its results with --measure: ${readRunTable(path).outcomes.join(', ')}.`,
  });
}

/** The table of runs in an experiment's folder, or in the file itself. */
export function readRunTable(path: string, options: TraceReadOptions = {}): RunTable {
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'runs.csv') : path;
  return parseRunTable(readBytes(file, options.limits), file, options);
}
