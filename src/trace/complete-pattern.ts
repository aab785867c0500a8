import { anyAtomOf, isPatternVariable, WILDCARD, type Pattern } from '../core/pattern.js';

export interface KnownState {
  readonly name: string;
  readonly arity: number;
  /** Whether its last argument is a value. Classic models and recorded data do not say, so there it may be. */
  readonly valued?: boolean;
}

/**
 * What a pattern means where it fits no state as it stands: `mood(ann)` leaves out the value, as a model does, and `mood`
 * all the arguments. It is returned as it is if that does not help either.
 */
export function completePattern(pattern: Pattern, states: readonly KnownState[]): Pattern[] {
  if (typeof pattern === 'number' || isPatternVariable(pattern)) return [pattern];
  const { name, args } = typeof pattern === 'string' ? { name: pattern, args: [] } : pattern;
  const namesakes = states.filter((state) => state.name === name);
  if (namesakes.length === 0 || namesakes.some(({ arity }) => arity === args.length)) return [pattern];
  if (namesakes.some(({ arity, valued }) => valued !== false && arity === args.length + 1))
    return [{ name, args: [...args, WILDCARD] }];
  if (args.length > 0) return [pattern];
  return [...new Set(namesakes.map(({ arity }) => arity))].map((arity) => anyAtomOf(name, arity));
}
