import { parseTerm } from '../../src/core/parse-term.js';
import { simulate } from '../../src/engine/simulate.js';
import { loadSpecification } from '../../src/load/specification.js';
import { readUsedFile } from '../../src/node/sources.js';

/** Loads a model in which ann and bo both have the mind `scream`. */
export function load(scream, model = '', files = {}) {
  const text = `sort Agent = ann, bo\nuse "mind.scream" for Agent\ntime 0 to 20 step 0.2\n${model}`;
  const texts = { 'mind.scream': scream, ...files };
  return loadSpecification(
    { name: 'model.leadsto', text },
    { read: (name) => (name.startsWith('std:') ? readUsedFile(name) : texts[name]) },
  );
}

export function run(scream, model, files) {
  const trace = simulate(load(scream, model, files).models[0]);
  /** The history of a state with a value, such as `activation(ann,clown)`. */
  const history = (state) => {
    const { name, args } = parseTerm(state);
    return [...trace.intervals({ name, args: [...args, { variable: '_' }] })].map(({ atom, start, end }) => ({
      value: atom.args.at(-1),
      start,
      end,
    }));
  };
  const value = (state, time = 19) => history(state).find(({ start, end }) => start <= time && time < end)?.value;
  /** Ann's activation of an instance. One that was never made has none, which counts as 0. */
  const level = (instance, time) => value(`activation(ann,${instance})`, time) ?? 0;
  return { trace, history, value, level };
}
