import { accessSync, constants, mkdirSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, failToRead, failToWrite } from '../file-errors.js';

/** The parts of an experiment's folder, beside the tables. */
export const LAYOUT = {
  manifest: 'manifest.json',
  journal: 'journal.jsonl',
  traces: 'traces',
  inputs: 'inputs',
  /** Locks and the journals of single commands. */
  work: '.work',
  excerpts: '.work/excerpts',
  slurm: 'slurm',
} as const;

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (thrown) {
    // On a read-only disk Node says that the folder is missing, and the nearest one above it has the cause.
    failToWrite(path, errorCode(thrown) === 'ENOENT' ? (accessError(path) ?? thrown) : thrown);
  }
}

function accessError(path: string): unknown {
  try {
    return accessSync(path, constants.W_OK);
  } catch (thrown) {
    return errorCode(thrown) === 'ENOENT' && dirname(path) !== path ? accessError(dirname(path)) : thrown;
  }
}

/** The names in a folder, in order. One that does not exist is empty. */
export function namesIn(path: string): string[] {
  try {
    return readdirSync(path).sort();
  } catch (thrown) {
    return errorCode(thrown) === 'ENOENT' ? [] : failToRead(path, thrown);
  }
}
