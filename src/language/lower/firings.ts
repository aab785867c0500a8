import { type Formula, type Variable } from '../../model/formula.js';
import type { Consequent } from '../../model/model.js';
import { boundsOf, branchesOf, childrenOf, nodesOfConsequent, type Node } from '../../model/walk.js';
import { mentions, readsStates } from './dependence.js';
import { hiding, isLate, type Hoister, type Site } from './hoist.js';
import { conjoin } from './variables.js';

/** A consequent that reads no state, and what the antecedent must add for it. */
export interface Part {
  readonly variables: readonly Variable[];
  readonly conditions: readonly Formula[];
  readonly consequent: Consequent;
}

const NOTHING: Consequent = { kind: 'all', parts: [] };

/**
 * The first part is the rule itself. A `forall` that reads a state for each of its bindings is a further part, with
 * those variables among its own.
 */
export function splitFirings(effect: Consequent, hoister: Hoister, site: Site): Part[] {
  const further: Part[] = [];
  const forTiming = hoister.variables.map(({ name }): Node => ({ kind: 'variable', name }));

  const convert = (part: Consequent, at: Site): Consequent => {
    switch (part.kind) {
      case 'literal':
        if (!part.atom.args.some(readsStates)) return part;
        return { ...part, atom: { ...part.atom, args: part.atom.args.map((arg) => hoister.expr(arg, at)) } };
      case 'all':
        return { ...part, parts: part.parts.map((each) => convert(each, at)) };
      case 'choice': {
        const chancy = { ...at, optional: true };
        return {
          ...part,
          options: part.options.map(({ weight, body }) => ({
            weight: hoister.expr(weight, at),
            body: convert(body, chancy),
          })),
        };
      }
      case 'if':
        return convertIf(part, at);
      case 'each':
        return convertEach(part, at);
    }
  };

  const convertIf = (part: Consequent & { kind: 'if' }, at: Site): Consequent => {
    const { condition, ...sites } = hoister.branches(part.condition, at);
    const [then, otherwise] = [
      convert(part.then, sites.then),
      part.otherwise && convert(part.otherwise, sites.otherwise),
    ];
    return { ...part, condition, then, otherwise };
  };

  const convertEach = (part: Consequent & { kind: 'each' }, at: Site): Consequent => {
    if (at.optional || !firesByItself(part)) {
      const inner = hiding(part.variables, at);
      const variables = part.variables.map(({ sort, ...rest }) => ({
        ...rest,
        sort:
          sort.kind === 'range'
            ? { ...sort, low: hoister.expr(sort.low, inner), high: hoister.expr(sort.high, inner) }
            : sort,
      }));
      return { ...part, variables, guard: hoister.formula(part.guard, inner), body: convert(part.body, inner) };
    }
    const guards = part.guard.kind === 'and' ? part.guard.operands : [part.guard];
    const [late, early] = [true, false].map((wanted) => guards.filter((guard) => isLate(guard, at) === wanted));
    const body: Consequent = late.length === 0 ? part.body : { kind: 'if', condition: conjoin(late), then: part.body };
    const shared = hoister.neededBy([...forTiming, ...at.path]);
    const variables = [...shared.variables, ...part.variables];
    const conditions = [...shared.conditions, ...at.path, ...early];
    for (const inner of splitFirings(body, hoister.fork(), { ...at, path: [] })) {
      further.push({
        ...inner,
        variables: [...variables, ...inner.variables],
        conditions: [...conditions, ...inner.conditions],
      });
    }
    return NOTHING;
  };

  const consequent = convert(effect, site);
  const parts = [{ variables: hoister.variables, conditions: hoister.conditions, consequent }, ...further];
  return further.length > 0 ? parts.filter((part) => !isEmpty(part.consequent)) : parts;
}

function isEmpty(consequent: Consequent): boolean {
  return consequent.kind !== 'literal' && consequent.kind !== 'choice' && branchesOf(consequent).every(isEmpty);
}

/** Whether what is read depends on one of the variables. */
function readsFor(node: Node, names: ReadonlySet<string>): boolean {
  if (!readsStates(node) || !mentions(node, names)) return false;
  return (
    ['atom', 'value', 'call', 'aggregate', 'forall', 'exists'].includes(node.kind) ||
    childrenOf(node).some((child) => readsFor(child, names))
  );
}

/** Whether the effect is, or holds, a `forall` that reads a state for each of its bindings. */
function firesByItself(effect: Consequent): boolean {
  if (branchesOf(effect).some(firesByItself)) return true;
  if (effect.kind !== 'each') return false;
  const own = new Set(effect.variables.map(({ name }) => name));
  return boundsOf(effect.variables).some(readsStates) || nodesOfConsequent(effect).some((node) => readsFor(node, own));
}
