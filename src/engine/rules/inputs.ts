import { warning } from '../../core/diagnostic.js';
import { formatTerm, signature } from '../../core/term.js';
import type { Model } from '../../model/model.js';
import { TRUTHS } from '../../trace/table.js';
import type { Trace } from '../../trace/trace.js';
import type { Runtime } from '../runtime.js';
import { giveAtom } from './given.js';
import { misfitOf } from '../../model/misfit.js';

/** For each state. */
const MOST_WARNINGS = 10;

/** Makes the intervals of a recorded trace facts of the run. */
export function giveInput(runtime: Runtime, input: Trace): void {
  const { resolution, model, options } = runtime;
  const label = input.name === undefined ? 'the input' : `the input ${input.name}`;
  const source = runtime.addOrigin({ label });
  if (input.start >= model.end || input.end <= model.start) {
    const spans = `${label} lasts from ${input.start} to ${input.end}, and the run from ${model.start} to ${model.end}`;
    options.onWarning?.(warning('input-outside-run', `${spans}, so nothing of it is used`));
  } else if (options.onWarning && endsEarly(input, model)) {
    const suggestion = `If the run should end with it, add --until ${input.end}. To keep its last values, declare their states persistent.`;
    const message = `${label} ends at ${input.end}, and the run at ${model.end}, so none of its atoms holds in between`;
    options.onWarning(warning('input-ends-early', message, { suggestion }));
  }
  for (const table of input.data.tables) {
    const causes = new Set<string>();
    for (let row = 0; row < table.length; row++) {
      const truth = TRUTHS[table.truth[row]];
      const [from, to] = [resolution.toTicks(table.start[row]), resolution.toTicks(table.end[row])];
      const atom = input.atomOf(table, row);
      if (truth !== 'unknown') giveAtom(runtime, atom, truth === 'true', from, to, source);
      const misfit = options.onWarning && causes.size < MOST_WARNINGS ? misfitOf(model, atom) : undefined;
      if (!misfit || causes.has(misfit.cause)) continue;
      causes.add(misfit.cause);
      const message = `${label} holds ${formatTerm(atom)} from ${table.start[row]}, but ${misfit.cause}`;
      const notes = causes.size < MOST_WARNINGS ? [] : [{ message: `Further rows of ${table.name} are not checked.` }];
      options.onWarning?.(warning('unknown-input', message, { suggestion: misfit.suggestion, notes }));
    }
  }
}

/** Events may well stop before the run does, so they are given more leeway than a series of values. */
function endsEarly({ data, end }: Trace, model: Model): boolean {
  const share = (end - model.start) / (model.end - model.start);
  return data.tables.some((table) => {
    const state = model.states.find(({ name, arity }) => name === table.name && arity === table.arity);
    const valued = state?.valued ?? data.valued?.includes(signature(table.name, table.arity));
    return !state?.persistent && model.end - end > (model.step ?? 0) && share < (valued ? 0.9 : 0.5);
  });
}
