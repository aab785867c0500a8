import { runExperiment as runSource, type ExperimentOptions as SourceOptions } from '../experiment/run-experiment.js';
import type { ExperimentResult } from '../experiment/run-experiment.js';
import { readAgain, type LoadedFile } from './load.js';

export type ExperimentOptions = Omit<SourceOptions, 'read'>;

/** Runs a file's experiment, or any model under the options' design, one run after another on this thread. */
export function runExperiment(file: LoadedFile, options: ExperimentOptions = {}): ExperimentResult {
  const settings = { ...file.options.settings, ...options.settings };
  return runSource(file.sources[0], { ...file.options, ...options, settings, read: readAgain(file) });
}
