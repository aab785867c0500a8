import type { Goal } from '../logic/goal.js';
import { builtin, isKnown, type Value, type Var } from '../logic/value.js';

/** A bound on a counted variable, or on the begin or the end of the piece that it numbers. */
export interface Limit {
  readonly side: 'low' | 'high';
  readonly of: 'number' | 'begin' | 'end';
  readonly value: Value;
  readonly isStrict?: boolean;
}

/** What comparisons such as `begin(u) - begin(t) =< 10` say about a variable that is about to be counted through. */
export function limitsOn(counter: Var, goals: readonly Goal[], bound: ReadonlySet<Var>): Limit[] {
  const isCounter = (value: Value): boolean => value.kind === 'variable' && value.variable === counter;

  const isolate = (value: Value, side: Limit['side'], other: Value): Limit[] => {
    if (!isKnown(other, bound)) return [];
    if (isCounter(value)) return [{ side, of: 'number', value: other }];
    if (value.kind === 'piece' && counter.grid === 'pieces' && isCounter(value.args[0])) {
      return [{ side, of: value.side, value: other }];
    }
    if (value.kind !== 'builtin' || (value.name !== '+' && value.name !== '-')) return [];
    const [a, b] = value.args;
    if (value.name === '+')
      return [...isolate(a, side, builtin('-', [other, b])), ...isolate(b, side, builtin('-', [other, a]))];
    return [...isolate(a, side, builtin('+', [other, b])), ...isolate(b, opposite(side), builtin('-', [a, other]))];
  };

  return goals.flatMap((goal) => {
    if (goal.kind !== 'compare' || goal.operator === (goal.negated ? '=' : '!=')) return [];
    const side = goal.operator.startsWith('<') === !goal.negated ? 'high' : 'low';
    const sides: Limit['side'][] = goal.operator === '=' || goal.operator === '!=' ? ['low', 'high'] : [side];
    // A negated comparison is also true of what is absent, as the begin of a piece that does not exist is.
    if (goal.negated && ![goal.left, goal.right].some(isCounter)) return [];
    const isStrict = sides.length === 1 && goal.operator.endsWith('=') === !!goal.negated;
    const limits = sides.flatMap((each) => [
      ...isolate(goal.left, each, goal.right),
      ...isolate(goal.right, opposite(each), goal.left),
    ]);
    return limits.map((limit) => ({ ...limit, isStrict }));
  });
}

function opposite(side: Limit['side']): Limit['side'] {
  return side === 'low' ? 'high' : 'low';
}
