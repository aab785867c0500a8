import { Evaluator, type Scenario } from '../../analysis/evaluator.js';
import { unpackTraces } from '../../trace/packed/traces.js';
import { serve } from '../workers/serve.js';

serve((scenarios: readonly Scenario<Uint8Array>[]) => {
  return new Evaluator(scenarios.map((each) => ({ ...each, inputs: each.inputs.flatMap(unpackTraces) }))).run;
});
