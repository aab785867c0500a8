import { basename, dirname, join } from 'node:path';
import { commandLine } from '../../core/command-line.js';
import { fail } from '../../core/diagnostic.js';
import { traceFormatOf } from '../../load/traces.js';
import { tracePaths } from './folder.js';
import { LAYOUT, namesIn } from './layout.js';
import { hasManifest, readManifest } from './manifest.js';

export function isExperimentFolder(path: string): boolean {
  return hasManifest(path);
}

/** The folder that a path stands for, if it is an experiment's folder or its manifest. */
export function experimentFolderOf(path: string): string | undefined {
  if (basename(path) === LAYOUT.manifest) return dirname(path);
  return isExperimentFolder(path) ? path : undefined;
}

/** The paths of the traces that an experiment kept, in the order of its runs. */
export function keptTraceFiles(folder: string): string[] {
  return [...tracePaths(folder, readManifest(folder).plan)];
}

/** The traces that an experiment kept, or those directly in any other folder, in the order of their names. */
export function traceFilesIn(folder: string): string[] {
  if (isExperimentFolder(folder)) {
    const kept = keptTraceFiles(folder);
    if (kept.length > 0) return kept;
    fail('no-traces', `The experiment in ${folder} kept no traces.`, {
      suggestion: `To make them: ${commandLine('experiment', folder, '--traces', 'all')}`,
    });
  }
  // Hidden files and Excel's owner files, ~$NAME, are no data.
  const names = namesIn(folder).filter((name) => traceFormatOf(name) && !/^(\.|~\$)/.test(name));
  if (names.length > 0) return names.map((name) => join(folder, name));
  fail('not-a-trace', `${folder} is a folder that holds no trace and no experiment.`, {
    suggestion: 'A trace ends in .jsonl, .csv, .tsv or .tr. Folders inside this one are not searched.',
  });
}
