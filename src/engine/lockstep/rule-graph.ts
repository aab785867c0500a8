import type { StateKey } from '../catalogue.js';
import type { CompiledRule } from '../query/compile-rule.js';
import { components } from '../stages.js';

export const readsOf = (rule: CompiledRule): readonly StateKey[] => rule.lowered.reads;
export const writesOf = (rule: CompiledRule): readonly StateKey[] => rule.consequent.states;

export function readsAny(rule: CompiledRule, states: ReadonlySet<StateKey>): boolean {
  return readsOf(rule).some((state) => states.has(state));
}

/** The rules in groups that feed each other, each group after those that feed it. */
export function groupsIn(rules: readonly CompiledRule[]): { rules: CompiledRule[]; isLoop: boolean }[] {
  const writers = new Map<StateKey, CompiledRule[]>();
  for (const rule of rules)
    for (const state of writesOf(rule)) if (!writers.get(state)?.push(rule)) writers.set(state, [rule]);
  const needs = (node: CompiledRule | StateKey): readonly (CompiledRule | StateKey)[] =>
    'id' in node ? (writers.get(node) ?? []) : readsOf(node);
  return components(rules, needs)
    .map((nodes) => ({
      rules: nodes.filter((node): node is CompiledRule => !('id' in node)),
      isLoop: nodes.length > 1,
    }))
    .filter((group) => group.rules.length > 0);
}

/** Some states, with all that these rules derive from them. */
export function spread(states: Iterable<StateKey>, rules: readonly CompiledRule[]): Set<StateKey> {
  const reached = new Set(states);
  for (let size = -1; size < reached.size;) {
    size = reached.size;
    for (const rule of rules) if (readsAny(rule, reached)) for (const state of writesOf(rule)) reached.add(state);
  }
  return reached;
}

/** Whether every step is a firing of its own. */
export function firesAfresh({ lowered: { origin } }: CompiledRule): boolean {
  return origin.timing.kind === 'sampled' || origin.timing.eachStep === true;
}
