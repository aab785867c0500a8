import { basename, dirname } from 'node:path';
import { tracePaths } from './folder.js';
import { LAYOUT } from './layout.js';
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
