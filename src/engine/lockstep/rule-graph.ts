import type { StateKey } from '../catalogue.js';
import type { CompiledRule } from '../query/compile-rule.js';
import { components } from '../stages.js';

export const readsOf = (rule: CompiledRule): readonly StateKey[] => rule.lowered.reads;
export const writesOf = (rule: CompiledRule): readonly StateKey[] => rule.consequent.states;

export function readsAny(rule: CompiledRule, states: ReadonlySet<StateKey>): boolean {
  return readsOf(rule).some((state) => states.has(state));
}

/** Gives the rules that have a state among their `statesOf`. */
export function byState(
  rules: readonly CompiledRule[],
  statesOf: (rule: CompiledRule) => readonly StateKey[],
): (state: StateKey) => readonly CompiledRule[] {
  const found = new Map<StateKey, CompiledRule[]>();
  for (const rule of rules)
    for (const state of statesOf(rule)) if (!found.get(state)?.push(rule)) found.set(state, [rule]);
  return (state) => found.get(state) ?? [];
}

/** The rules in groups that feed each other, each group after those that feed it. */
export function groupsIn(rules: readonly CompiledRule[]): { rules: CompiledRule[]; isLoop: boolean }[] {
  const writersOf = byState(rules, writesOf);
  const needs = (node: CompiledRule | StateKey): readonly (CompiledRule | StateKey)[] =>
    'id' in node ? writersOf(node) : readsOf(node);
  return components(rules, needs)
    .map((nodes) => ({
      rules: nodes.filter((node): node is CompiledRule => !('id' in node)),
      isLoop: nodes.length > 1,
    }))
    .filter((group) => group.rules.length > 0);
}

/** Some states, with all that these rules derive from them. */
export function spread(states: Iterable<StateKey>, rules: readonly CompiledRule[]): Set<StateKey> {
  return spreader(rules)(states);
}

/** The same for many sets of states. */
export function spreader(rules: readonly CompiledRule[]): (states: Iterable<StateKey>) => Set<StateKey> {
  const readersOf = byState(rules, readsOf);
  return (states) => {
    const reached = new Set(states);
    const met = new Set<CompiledRule>();
    for (const state of reached) {
      for (const rule of readersOf(state))
        if (!met.has(rule) && met.add(rule)) for (const written of writesOf(rule)) reached.add(written);
    }
    return reached;
  };
}

/** Whether every step is a firing of its own. */
export function firesAfresh({ lowered: { origin } }: CompiledRule): boolean {
  return origin.timing.kind === 'sampled' || origin.timing.eachStep === true;
}
