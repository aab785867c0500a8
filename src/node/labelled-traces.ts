import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import type { TraceReadOptions } from '../trace/options.js';
import type { Trace } from '../trace/trace.js';
import { readTraceFile } from './traces.js';

/** Traces with the `labels` and `aliases` that checking them takes. */
export interface LabelledTraces {
  readonly traces: readonly Trace[];
  readonly labels: readonly string[];
  readonly aliases: readonly (string | undefined)[];
}

/** A trace that has a file to itself is called by its path. A property may name it by the file's stem. */
export async function readLabelledTraces(paths: readonly string[], options: TraceReadOptions): Promise<LabelledTraces> {
  const found: { trace: Trace; path: string; label: string; alias?: string }[] = [];
  for (const given of paths) {
    const { files, areKept } = await traceFilesOf(given);
    for (const path of files) {
      const traces = readTraceFile(path, options);
      traces.forEach((trace, i) => {
        const isAlone = traces.length === 1;
        const label = isAlone && !areKept ? path : (trace.name ?? (isAlone ? path : `${path}#${i + 1}`));
        found.push({ trace, path, label, alias: isAlone ? basename(path, extname(path)) : undefined });
      });
    }
  }
  const uses = new Map<string, number>();
  for (const { label } of found) uses.set(label, (uses.get(label) ?? 0) + 1);
  return {
    traces: found.map(({ trace }) => trace),
    labels: found.map(({ label, path }) => (uses.get(label) === 1 || label === path ? label : `${path}#${label}`)),
    aliases: found.map(({ alias }) => alias),
  };
}

/** A file stands for itself, an experiment's folder for the traces that it kept, and another for those in it. */
async function traceFilesOf(path: string): Promise<{ files: string[]; areKept?: boolean }> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return { files: [path] };
  const { isExperimentFolder, traceFilesIn } = await import('./experiment/read-folder.js');
  return { files: traceFilesIn(path), areKept: isExperimentFolder(path) };
}
