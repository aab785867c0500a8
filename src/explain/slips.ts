import { anyAtomOf, isGround, namesIn, type Pattern } from '../core/pattern.js';
import { nearest } from '../core/suggest.js';
import { formatName, makeAtom, type Term } from '../core/term.js';
import { misfitOf } from '../model/misfit.js';
import type { History } from './history.js';
import { partsOfAtom } from './lookup.js';

/** A state with this many intervals is not searched for names. */
const MOST_READ = 10_000;
/** Any two shorter names are a slip apart. */
const SHORTEST_NAME = 3;

/** What may be amiss where nothing can make an atom: most often a slip in the question, or a forgotten input. */
export function slipText(history: History, pattern: Pattern): string {
  const { model, inputs } = history;
  const { name, args } = partsOfAtom(pattern);
  const state = model.states.find((each) => each.name === name && each.arity === args.length);
  if (state) {
    // The holes are left out of both the atom and its state.
    const sorts = state.sorts.filter((_, i) => isGround(args[i]));
    const states = [{ ...state, sorts, arity: sorts.length }];
    const misfit = misfitOf({ ...model, states }, makeAtom(name, args.filter(isGround) as Term[]));
    if (misfit) return `: ${misfit.cause}${misfit.suggestion ? `. ${misfit.suggestion}` : ''}`;
    if (state.input)
      return `: it is an input state, and ${inputs.length > 0 ? 'no input gives it' : 'the run had no input'}`;
  }
  return !state || state.sorts.some(({ kind }) => kind === 'any') ? misspelling(history, name, args) : '';
}

/** Where no sort lists the names, those in the run stand in for it. */
function misspelling({ trace }: History, state: string, args: readonly Pattern[]): string {
  const used = new Set<string>();
  let read = 0;
  for (const { atom } of trace.intervals(anyAtomOf(state, args.length))) {
    for (const name of partsOfAtom(atom).args.flatMap(namesIn)) used.add(name);
    if (++read === MOST_READ) return '';
  }
  for (const name of args.flatMap(namesIn)) {
    const meant = used.has(name) || name.length < SHORTEST_NAME ? undefined : nearest(name, used);
    if (meant !== undefined) return `: no atom of ${state} has ${formatName(name)}. Did you mean ${formatName(meant)}?`;
  }
  return '';
}
