import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { fail, warning, type Diagnostic } from '../../core/diagnostic.js';
import type { Property } from '../../model/property.js';
import { readTraceFile } from '../../node/traces.js';
import type { TraceReadOptions } from '../../trace/options.js';
import type { Trace } from '../../trace/trace.js';
import { isAcrossTraces, type CheckOptions } from '../../ttl/check.js';
import { outlineOf } from '../../ttl/outline.js';

export interface Subjects extends Required<Pick<CheckOptions, 'labels'>>, Pick<CheckOptions, 'aliases'> {
  readonly traces: readonly Trace[];
}

/** A trace that has a file to itself is called by its path. A property may name it by the file's stem. */
export async function readSubjects(
  paths: readonly string[],
  properties: readonly Property[],
  options: TraceReadOptions,
): Promise<Subjects> {
  const signatures = [...new Set(properties.flatMap((property) => outlineOf(property).signatures))];
  const found: { trace: Trace; path: string; label: string; alias?: string }[] = [];
  for (const given of paths) {
    const kept = statSync(given, { throwIfNoEntry: false })?.isDirectory() ? await keptTraces(given) : undefined;
    for (const path of kept ?? [given]) {
      const traces = readTraceFile(path, { ...options, signatures });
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
  const { isExperimentFolder, keptTraceFiles } = await import('../../node/experiment/read-folder.js');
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

/** Classic properties are checked once, so those about `trace1` say nothing of the other traces. */
export function unreadTraces(properties: readonly Property[], labels: readonly string[]): Diagnostic[] {
  const isUnread = labels.length > 1 && properties.every((each) => each.dialect === 'classic' && !isAcrossTraces(each));
  if (!isUnread) return [];
  return [
    warning('unread-traces', `These properties name only trace1, so only ${labels[0]} was checked.`, {
      suggestion: "Check the traces one at a time, or quantify over the sort 'TRACE'.",
    }),
  ];
}
