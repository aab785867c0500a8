import { fail } from '../core/diagnostic.js';
import type { SimulationOptions } from '../engine/options.js';
import { modelsOf, runSpecification } from '../load/run.js';
import type { Model } from '../model/model.js';
import type { LoadOptions } from '../model/specification.js';
import { statesOf } from '../model/walk.js';
import { completePattern } from '../trace/complete-pattern.js';
import type { Trace } from '../trace/trace.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import { toPattern } from './text.js';

export interface RunOptions extends Pick<LoadOptions, 'settings' | 'until'>, Omit<SimulationOptions, 'onFiring'> {}

/** Runs a model from its start to its end. */
export function simulate(file: LoadedFile, options: RunOptions = {}): Trace {
  const loaded = withSettings(file, options);
  soleModelOf(loaded);
  return runSpecification(loaded, loaded.options, simulationOptionsOf(loaded, options))[0];
}

/** One trace for each run of a classic `model(...)` family. Any other model gives one. */
export function simulateFamily(file: LoadedFile, options: RunOptions = {}): Trace[] {
  const loaded = withSettings(file, options);
  return runSpecification(loaded, loaded.options, simulationOptionsOf(loaded, options));
}

export function soleModelOf(file: LoadedFile): Model {
  const models = modelsOf(file);
  if (models.length === 1) return models[0];
  fail('several-runs', `${file.sources[0].name} is a family of ${models.length} runs.`, {
    suggestion: 'Run them with simulateFamily.',
  });
}

export function simulationOptionsOf(file: LoadedFile, options: RunOptions): SimulationOptions {
  const { seed, inputs, only, limits, onWarning } = options;
  if (seed !== undefined && !(Number.isSafeInteger(seed) && seed >= 0)) {
    fail('bad-seed', `The seed must be a whole number, 0 or more, not ${seed}.`);
  }
  const states = file.models.flatMap(statesOf);
  const patterns = only?.flatMap((pattern) => completePattern(toPattern(pattern), states));
  return { seed, inputs, only: patterns, limits: { ...file.options.limits, ...limits }, onWarning };
}
