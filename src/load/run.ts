import { fail } from '../core/diagnostic.js';
import { SimulationError, type SimulationOptions } from '../engine/options.js';
import { simulate } from '../engine/simulate.js';
import type { Model } from '../model/model.js';
import type { LoadOptions, Specification } from '../model/specification.js';
import type { Trace } from '../trace/trace.js';
import { replayOf } from './replay.js';

export { modelOfTrace } from './replay.js';

export function modelsOf({ models, sources }: Specification): readonly Model[] {
  if (models.length > 0) return models;
  fail('no-model', `${sources[0].name} holds no model to run.`, {
    suggestion: 'To check its properties on a trace: leadsto check PROPERTIES TRACE',
  });
}

/**
 * One trace for each of the file's models, each holding what it takes to run it again.
 * `loadOptions` are those with which the file was loaded.
 */
export function runSpecification(
  specification: Specification,
  loadOptions: LoadOptions = {},
  simulationOptions: SimulationOptions = {},
  run: (model: Model, options: SimulationOptions) => Trace = simulate,
): Trace[] {
  const replay = replayOf(specification, loadOptions, simulationOptions);
  const options = { limits: loadOptions.limits, ...simulationOptions };
  return modelsOf(specification).map((model) => {
    const label = (trace: Trace): Trace => trace.with({ name: model.runName ?? trace.name, replay });
    try {
      return label(run(model, options));
    } catch (thrown) {
      if (!(thrown instanceof SimulationError)) throw thrown;
      const notes = model.runName === undefined ? [] : [{ message: `In the run ${model.runName}.` }];
      const diagnostics = thrown.diagnostics.map((found) => ({ ...found, notes: [...(found.notes ?? []), ...notes] }));
      throw new SimulationError(diagnostics, label(thrown.traceSoFar));
    }
  });
}
