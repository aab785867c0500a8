// An experiment may set parameters that only its file of properties declares. A trace has to carry those, or checking
// it again would take the defaults and give other verdicts than the table has.
import type { Settings } from '../model/experiment.js';
import type { Trace } from '../trace/trace.js';
import { runOfTraceFile, runName } from './names.js';
import type { Plan } from './plan.js';

export function withPropertySettings(trace: Trace, propertySettings: Settings): Trace {
  const { parameters, replay } = trace.data;
  if (Object.keys(propertySettings).length === 0) return trace;
  return trace.with({
    parameters: { ...parameters, ...propertySettings },
    replay: replay && { ...replay, propertySettings },
  });
}

/** A trace from the file of this name in an experiment's traces/. The first release left those settings out of it. */
export function restorePropertySettings({ design, propertySources }: Plan, file: string, trace: Trace): Trace {
  const run = propertySources.length > 0 && !trace.data.replay?.propertySettings && runOfTraceFile(design, file);
  return run && runName(design, run) === trace.name ? withPropertySettings(trace, run.condition.settings) : trace;
}
