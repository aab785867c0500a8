import { warning, type Diagnostic } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { formatName, signature } from '../../core/term.js';
import type { AtomExpr } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import type { Specification } from '../../model/specification.js';
import { conditionOf, descendants, literalsOf, type Node } from '../../model/walk.js';
import { isEmpty } from '../declare/sort-algebra.js';
import { readOf } from './parts.js';

/** Whether states may come from elsewhere: from recorded traces, or from the files that use a library. */
export function takesInputs(model: Model, { experiments, analyses = [], sources }: Specification): boolean {
  const fed = [...experiments, ...analyses].some(
    ({ inputs, variants }) => inputs.length > 0 || variants.some((each) => each.inputs.length > 0),
  );
  const isLibrary = model.rules.some(
    ({ span, variables }) =>
      span.source === sources[0] && variables.some(({ sort }) => sort.kind !== 'range' && sort.name && isEmpty(sort)),
  );
  return fed || isLibrary || model.rules.length === 0;
}

export function unproducedStates(model: Model, specification: Specification): Diagnostic[] {
  if (takesInputs(model, specification)) return [];
  const produced = new Map<string, string>();
  for (const { consequent } of [...model.facts, ...model.rules]) {
    for (const { atom } of literalsOf(consequent)) produced.set(signature(atom.name, atom.args.length), atom.name);
  }
  const unproduced = new Map<string, Pick<AtomExpr, 'name' | 'span'>>();
  // A classic model declares no states, so there the warning goes where one is first read.
  const nodes = new Set<Node>();
  for (const rule of model.states.length > 0 ? [] : model.rules) descendants(conditionOf(rule), nodes);
  for (const node of nodes) {
    const read = readOf(node);
    if (read && !unproduced.has(read.key))
      unproduced.set(read.key, { name: read.atom.name, span: read.atom.span ?? node.span });
  }
  for (const state of model.states.filter(({ input }) => !input))
    unproduced.set(signature(state.name, state.arity), state);
  const advice = `Give it a fact or a rule. If it comes from outside, ${model.states.length > 0 ? 'declare it an input state' : 'run with --input'}.`;
  return [...unproduced]
    .filter(([key]) => !produced.has(key))
    .map(([, { name, span }]) => {
      const guess = model.states.length > 0 ? undefined : didYouMean(name, produced.values());
      const suggestion = guess ?? advice;
      return warning('never-produced', `Nothing produces the state ${formatName(name)}.`, { span, suggestion });
    });
}
