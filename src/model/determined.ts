import type { Formula, StateDeclaration } from './formula.js';
import type { Rule } from './model.js';
import { conditionOf, freeNames, type Node } from './walk.js';

/**
 * The variables of a rule that its others determine, as `A` does `M` in `mood(A) = M`. No two bindings that hold at
 * one instant differ in these alone.
 */
export function determinedVariables(rule: Rule, states: readonly StateDeclaration[]): Set<string> {
  const sources = new Map<string, readonly string[]>();
  const restsOn = (name: string, other: string): boolean =>
    name === other || (sources.get(name) ?? []).some((source) => restsOn(source, other));
  const determine = (value: Node | undefined, by: readonly Node[]): void => {
    const names = by.flatMap(freeNames);
    if (value?.kind !== 'variable' || sources.has(value.name)) return;
    if (!names.some((name) => restsOn(name, value.name))) sources.set(value.name, names);
  };
  const visit = (formula: Formula): void => {
    if (formula.kind === 'and') formula.operands.forEach(visit);
    if (formula.kind === 'compare' && formula.operator === '=') {
      determine(formula.left, [formula.right]);
      determine(formula.right, [formula.left]);
    }
    if (formula.kind !== 'atom') return;
    const { name, args } = formula.atom;
    const isValued = states.some((state) => state.valued && state.name === name && state.arity === args.length);
    if (isValued) determine(args.at(-1), args.slice(0, -1));
  };
  visit(conditionOf(rule));
  return new Set(sources.keys());
}
