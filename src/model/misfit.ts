import { namesIn } from '../core/pattern.js';
import { didYouMean } from '../core/suggest.js';
import { argsOf, formatTerm, nameOf, signature, type Atom } from '../core/term.js';
import { isMember, partsOfSort } from './evaluate.js';
import type { Sort } from './formula.js';
import type { Model } from './model.js';

export interface Misfit {
  readonly code: 'unknown-state' | 'wrong-sort';
  readonly cause: string;
  readonly suggestion?: string;
}

/** Why no rule can ever read an atom that comes from outside. A classic model declares nothing, so all atoms fit. */
export function misfitOf({ states }: Pick<Model, 'states'>, atom: Atom): Misfit | undefined {
  if (states.length === 0) return undefined;
  const args = argsOf(atom);
  const state = states.find(({ name, arity }) => name === nameOf(atom) && arity === args.length);
  if (!state) {
    const given = signature(nameOf(atom), args.length);
    const known = states.map(({ name, arity }) => signature(name, arity));
    return { code: 'unknown-state', cause: `the model has no state ${given}`, suggestion: didYouMean(given, known) };
  }
  const stray = args.findIndex((arg, i) => !isMember(arg, state.sorts[i]));
  if (stray < 0) return undefined;
  const sort = state.sorts[stray];
  const known = [...namesOfSort(sort)];
  const unknown = namesIn(args[stray]).find((name) => !known.includes(name));
  return {
    code: 'wrong-sort',
    cause: `${formatTerm(args[stray])} is not of ${sort.name === undefined ? 'its sort' : `the sort ${sort.name}`}`,
    suggestion: unknown && didYouMean(unknown, known),
  };
}

function namesOfSort(sort: Sort, names: Set<string> = new Set(), seen: Set<Sort> = new Set()): Set<string> {
  if (seen.has(sort)) return names;
  seen.add(sort);
  if (sort.kind === 'compound') names.add(sort.functor);
  if (sort.kind === 'listed') for (const name of sort.members.flatMap(namesIn)) names.add(name);
  for (const part of partsOfSort(sort)) namesOfSort(part, names, seen);
  return names;
}
