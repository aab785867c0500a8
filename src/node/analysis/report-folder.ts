import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail } from '../../core/diagnostic.js';
import { makeFolder } from '../experiment/layout.js';
import { isExperimentFolder } from '../experiment/read-folder.js';
import { writeFigure, type RenderOptions } from '../figures.js';
import { checkOutput, writeWhole } from '../write.js';

/** The text of each file, by its name. One without a text is a file that this result has nothing for. */
export type ReportFiles = Readonly<Record<string, string | undefined>>;

export interface ReportOptions extends RenderOptions {
  /** What the `.svg` files become. */
  readonly format?: 'svg' | 'png' | 'pdf';
  /** Paths that must not be written over. */
  readonly inputs?: readonly string[];
}

/** Refuses, before the long work, a folder that could not be written after it. */
export function checkReportFolder(folder: string): void {
  if (folder === '') fail('bad-usage', '-o needs the name of a folder.');
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    fail('cannot-write', `Cannot write to ${folder}: it is a file, and -o names a folder.`);
  }
  if (!existsSync(folder)) return makeFolder(folder);
  if (isExperimentFolder(folder)) {
    fail('cannot-write', `${folder} holds an experiment.`, { suggestion: 'Give -o another folder.' });
  }
  checkOutput(join(folder, 'result.json'));
}

/** Gives the names that it wrote. A table of an earlier result that this one lacks is removed, lest it be taken for new. */
export async function writeReport(folder: string, files: ReportFiles, options: ReportOptions = {}): Promise<string[]> {
  makeFolder(folder);
  const nameOf = (name: string): string => name.replace(/\.svg$/, `.${options.format ?? 'svg'}`);
  const names = Object.keys(files);
  const isRepeated = names.some((name) => name.endsWith('.json') && existsSync(join(folder, name)));
  for (const name of names) checkOutput(join(folder, nameOf(name)), options.inputs);
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, nameOf(name));
    if (text !== undefined) await (name.endsWith('.svg') ? writeFigure(path, text, options) : writeWhole(path, text));
    else if (isRepeated) rmSync(path, { force: true });
  }
  return names.filter((name) => files[name] !== undefined).map(nameOf);
}
