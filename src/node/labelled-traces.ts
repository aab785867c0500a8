import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { fail } from '../core/diagnostic.js';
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
    const kept = statSync(given, { throwIfNoEntry: false })?.isDirectory() ? await keptTraces(given) : undefined;
    for (const path of kept ?? [given]) {
      const traces = readTraceFile(path, options);
      traces.forEach((trace, i) => {
        const isAlone = traces.length === 1;
        const label = isAlone && !kept ? path : (trace.name ?? (isAlone ? path : `${path}#${i + 1}`));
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

async function keptTraces(folder: string): Promise<string[]> {
  const { isExperimentFolder, keptTraceFiles } = await import('./experiment/read-folder.js');
  if (!isExperimentFolder(folder)) {
    fail('not-a-trace', `${folder} is a folder, but not that of an experiment.`, {
      suggestion: 'Name the trace files in it.',
    });
  }
  const files = keptTraceFiles(folder);
  if (files.length > 0) return files;
  return fail('no-traces', `The experiment in ${folder} kept no traces.`, {
    suggestion: 'Run it into a new folder with --traces all.',
  });
}
