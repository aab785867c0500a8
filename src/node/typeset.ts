import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '../core/command-line.js';
import { fail, type Source } from '../core/diagnostic.js';
import { contrastsOf } from '../experiment/contrasts.js';
import { Schedule } from '../experiment/schedule.js';
import { summaries } from '../experiment/summary.js';
import { typeset, typesetMind, typesetResults } from '../library/typeset.js';
import type { TypesetOptions, TypesetResultsOptions } from '../library/typeset.js';
import { extensionOf } from '../core/paths.js';
import type { LoadOptions } from '../model/specification.js';
import type { ExperimentFindings } from '../typeset/results/experiment.js';
import { readJournals } from './experiment/journal.js';
import { readManifest } from './experiment/manifest.js';
import { isFinished } from './experiment/progress.js';
import { experimentFolderOf } from './experiment/read-folder.js';
import { loadFile, readSource, readUsedFile } from './sources.js';

export type TypesetFileOptions = TypesetOptions & TypesetResultsOptions & Pick<LoadOptions, 'settings' | 'limits'>;

const FIT_FILE = 'fit.json';

/** Typesets a model's file, a `.scream` file, or the results in the folder of an experiment or a fit. */
export function typesetFile(path: string, options: TypesetFileOptions = {}): string {
  const { settings, limits, rules, properties, sections, expand, arrows, tables, onWarning } = options;
  const results = resultsAt(path, options);
  if (results) {
    if (rules ?? properties ?? sections ?? settings ?? expand ?? arrows)
      fail('bad-usage', `${path} holds results, of which only whole tables can be picked.`, {
        suggestion: "For rules and properties, name the model's file.",
      });
    return typesetResults(results, options);
  }
  if (tables)
    fail('bad-usage', `Tables are picked from results, and ${path} holds none.`, {
      suggestion: "A model's tables are among its sections.",
    });
  if (extensionOf(path) === '.scream')
    return typesetMind(readSource(path, limits), { ...options, read: (name) => readUsedFile(name, limits) });
  const file = loadFile(path, { settings, limits });
  for (const each of file.warnings) onWarning?.(each);
  return typeset(file, options);
}

function resultsAt(path: string, { limits }: TypesetFileOptions): ExperimentFindings | Source | undefined {
  const folder = experimentFolderOf(path);
  if (folder !== undefined) return findingsIn(folder);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && extensionOf(path) !== '.json') return undefined;
  const file = isFolder ? join(path, FIT_FILE) : path;
  if (isFolder && !existsSync(file)) {
    fail('nothing-to-typeset', `${path} is a folder that holds no experiment and no fit.`, {
      suggestion: "Name a model's file, or the folder that leadsto experiment -o or leadsto fit -o wrote.",
    });
  }
  return readSource(file, limits);
}

/** From the journal, which has every digit, and which nobody opens in a spreadsheet. The traces are not needed. */
function findingsIn(folder: string): ExperimentFindings {
  const manifest = readManifest(folder);
  const { results, across } = readJournals(folder, manifest);
  const progress = { schedule: new Schedule(results), across };
  if (!isFinished(progress))
    fail('unfinished', `The experiment in ${folder} is not finished.`, {
      suggestion: `To finish it: ${commandLine('experiment', folder)}`,
    });
  const { confidence } = manifest.options;
  return {
    conditions: [...summaries(progress.schedule, confidence)],
    contrasts: contrastsOf(progress.schedule, manifest.options),
    across: progress.across,
    confidence,
  };
}
