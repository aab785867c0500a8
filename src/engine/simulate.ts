import type { Model } from '../model/model.js';
import type { Trace } from '../trace/trace.js';
import type { SimulationOptions } from './options.js';
import { Simulation } from './simulation.js';

/** Runs a model from its start to its end. */
export function simulate(model: Model, options: SimulationOptions = {}): Trace {
  return new Simulation(model, options).finish();
}
