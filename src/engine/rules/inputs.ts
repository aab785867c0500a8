import { warning } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { signature } from '../../core/term.js';
import { TRUTHS } from '../../trace/table.js';
import type { Trace } from '../../trace/trace.js';
import type { Runtime } from '../runtime.js';
import { giveAtom } from './given.js';

/** Makes the intervals of a recorded trace facts of the run. */
export function giveInput(runtime: Runtime, input: Trace): void {
  const { resolution, model, options } = runtime;
  const label = input.name === undefined ? 'the input' : `the input ${input.name}`;
  const source = runtime.addOrigin({ label });
  if (input.start >= model.end || input.end <= model.start) {
    const spans = `${label} lasts from ${input.start} to ${input.end}, and the run from ${model.start} to ${model.end}`;
    options.onWarning?.(warning('input-outside-run', `${spans}, so nothing of it is used`));
  }
  for (const table of input.data.tables) {
    if (model.states.length > 0 && !runtime.isDeclared(table.name, table.arity)) {
      const state = signature(table.name, table.arity);
      const suggestion = didYouMean(
        state,
        model.states.map(({ name, arity }) => signature(name, arity)),
      );
      options.onWarning?.(
        warning('unknown-input', `${label} holds ${state}, which is no state of the model`, { suggestion }),
      );
    }
    for (let row = 0; row < table.length; row++) {
      const truth = TRUTHS[table.truth[row]];
      const [from, to] = [resolution.toTicks(table.start[row]), resolution.toTicks(table.end[row])];
      if (truth !== 'unknown') giveAtom(runtime, input.atomOf(table, row), truth === 'true', from, to, source);
    }
  }
}
