import { fail, warning } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import type { SimulationOptions } from '../engine/options.js';
import { modelsOf, runSpecification } from '../load/run.js';
import { runInSlices } from '../load/sliced-run.js';
import type { Model } from '../model/model.js';
import type { LoadOptions } from '../model/specification.js';
import { statesOf } from '../model/walk.js';
import { completePattern } from '../trace/complete-pattern.js';
import type { Trace } from '../trace/trace.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import { toPattern } from './text.js';
import { unmatchedPatterns } from './unmatched-patterns.js';

export { SimulationError } from '../engine/options.js';

export interface RunOptions
  extends Pick<LoadOptions, 'settings' | 'until'>, Omit<SimulationOptions, 'onFiring' | 'spare' | 'summarised'> {}

export interface FamilyOptions extends RunOptions {
  /** Make only the run of this name. */
  readonly member?: string;
}

/** Runs a model from its start to its end. */
export function simulate(file: LoadedFile, options: RunOptions = {}): Trace {
  const loaded = withSettings(file, options);
  soleModelOf(loaded);
  return runModels(loaded, options)[0];
}

/** One trace for each run of a classic `model(...)` family. Any other model gives one. */
export function simulateFamily(file: LoadedFile, options: FamilyOptions = {}): Trace[] {
  const loaded = withSettings(file, options);
  return runModels(options.member === undefined ? loaded : withMember(loaded, options.member), options);
}

/** `run` stands in for the engine's own loop, to watch over each run. */
export function runModels(
  file: LoadedFile,
  options: RunOptions,
  run: Parameters<typeof runSpecification>[3] = runInSlices,
): Trace[] {
  const simulation = simulationOptionsOf(file, options);
  const { only, inputs, onWarning } = simulation;
  if (onWarning && !inputs?.length && modelsOf(file).every(({ facts, rules }) => facts.length + rules.length === 0)) {
    const place = { file: file.sources[0].name };
    onWarning(warning('empty-model', 'There are no facts and no rules, so nothing will happen.', place));
  }
  const traces = runSpecification(file, file.options, simulation, run);
  if (onWarning && only) for (const found of unmatchedPatterns(only, traces, file.models)) onWarning(found);
  return traces;
}

function withMember(file: LoadedFile, member: string): LoadedFile {
  const models = modelsOf(file).filter(({ runName }) => runName === member);
  if (models.length > 0) return { ...file, models };
  const names = file.models.flatMap(({ runName }) => runName ?? []);
  fail('unknown-run', `${file.sources[0].name} has no run named ${member}.`, { suggestion: didYouMean(member, names) });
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
