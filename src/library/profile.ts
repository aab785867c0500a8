import type { SimulationOptions } from '../engine/options.js';
import { Profiler, type Profile } from '../engine/profile.js';
import type { ProfiledOptions } from '../engine/simulation.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import { runInSlices } from '../load/sliced-run.js';
import { countIntervals } from '../trace/queries.js';
import type { Trace } from '../trace/trace.js';
import { runModels, type RunOptions } from './simulate.js';

export type { Profile, ProfilePart } from '../engine/profile.js';

/** Runs a model, or each run of a classic family, and tells which rules took the time and what would make them fast. */
export function profile(file: LoadedFile, options: RunOptions = {}): Profile & { readonly traces: Trace[] } {
  return profileModels(withSettings(file, options), options);
}

/** `run` is as for `runModels`. */
export function profileModels(
  file: LoadedFile,
  options: RunOptions,
  run: Parameters<typeof runModels>[2] = runInSlices,
): Profile & { readonly traces: Trace[] } {
  const profiler = new Profiler();
  const profiled = (simulation: SimulationOptions): ProfiledOptions => ({ ...simulation, profiler });
  const traces = runModels(file, options, (model, simulation) => run(model, profiled(simulation)));
  return { ...profiler.report(traces.reduce((sum, trace) => sum + countIntervals(trace), 0)), traces };
}
