import { constant, type Formula, type Variable } from '../../model/formula.js';
import type { Consequent } from '../../model/model.js';
import { childrenOf, type Node } from '../../model/walk.js';
import type { Effect } from './consequent.js';
import { boundsOf, mentions, readsStates } from './dependence.js';
import { hiding, oneIf, type Hoister, type Site } from './hoist.js';
import { conjoin } from './variables.js';

/** A consequent that reads no state, and what the antecedent must add for it. */
export interface Part {
  readonly variables: readonly Variable[];
  readonly conditions: readonly Formula[];
  readonly consequent: Consequent;
}

const NOTHING: Consequent = { kind: 'all', parts: [] };
const DRAWS: ReadonlySet<string> = new Set([':draw']);
/** Beside a weight of 1 this is never chosen, and beside 0 always. */
const LAST_RESORT = constant(1e-300);

/**
 * The first part is the rule itself. A `forall` that reads a state for each of its bindings is a further part, with
 * those variables among its own.
 */
export function partsOf(effect: Effect, hoister: Hoister, site: Site): Part[] {
  const further: Part[] = [];
  const forTiming = hoister.variables.map(({ name }): Node => ({ kind: 'variable', name }));

  const convert = (part: Effect, at: Site): Consequent => {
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

  const convertIf = (part: Effect & { kind: 'if' }, at: Site): Consequent => {
    const { condition, ...sites } = hoister.branches(part.condition, at);
    const { span } = part;
    const when = (guard: Formula, body: Consequent): Consequent => ({ kind: 'each', variables: [], guard, body, span });
    const then = convert(part.then, sites.then);
    if (!part.otherwise) return when(condition, then);
    const otherwise = convert(part.otherwise, sites.otherwise);
    if (!mentions(condition, DRAWS))
      return {
        kind: 'all',
        parts: [when(condition, then), when({ kind: 'not', operand: condition }, otherwise)],
        span,
      };
    // Written twice, the condition would draw twice.
    return {
      kind: 'choice',
      options: [
        { weight: oneIf(condition), body: then },
        { weight: LAST_RESORT, body: otherwise },
      ],
      span,
    };
  };

  const convertEach = (part: Effect & { kind: 'each' }, at: Site): Consequent => {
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
    const [late, early] = [true, false].map((isLate) => guards.filter((guard) => mentions(guard, at.late) === isLate));
    const body: Effect = late.length === 0 ? part.body : { kind: 'if', condition: conjoin(late), then: part.body };
    const shared = hoister.neededBy([...forTiming, ...at.path]);
    const variables = [...shared.variables, ...part.variables];
    const conditions = [...shared.conditions, ...at.path, ...early];
    for (const inner of partsOf(body, hoister.fork(), { ...at, path: [] })) {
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
  return consequent.kind === 'all'
    ? consequent.parts.every(isEmpty)
    : consequent.kind === 'each' && isEmpty(consequent.body);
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
function firesByItself(effect: Effect): boolean {
  if (effectsIn(effect).some(firesByItself)) return true;
  if (effect.kind !== 'each') return false;
  const own = new Set(effect.variables.map(({ name }) => name));
  return boundsOf(effect.variables).some(readsStates) || nodesOf(effect).some((node) => readsFor(node, own));
}

function effectsIn(effect: Effect): readonly Effect[] {
  switch (effect.kind) {
    case 'literal':
      return [];
    case 'all':
      return effect.parts;
    case 'each':
      return [effect.body];
    case 'if':
      return effect.otherwise ? [effect.then, effect.otherwise] : [effect.then];
    case 'choice':
      return effect.options.map(({ body }) => body);
  }
}

function nodesOf(effect: Effect): readonly Node[] {
  if (effect.kind === 'literal') return effect.atom.args;
  const weights = effect.kind === 'choice' ? effect.options.map(({ weight }) => weight) : [];
  const own = effect.kind === 'each' ? [effect.guard] : effect.kind === 'if' ? [effect.condition] : weights;
  return [...own, ...effectsIn(effect).flatMap(nodesOf)];
}
