import { and, conjuncts, exists, freeVariables, type Goal, type OrderGoal } from '../logic/goal.js';
import { folded, linearOf, minus, plus, type Linear } from '../logic/linear.js';
import { isFiniteDomain, isKnown, type Var } from '../logic/value.js';

/** `exists u: t < u <= z + 1 and works at u`: a time that lies between two others, and says nothing else of them. */
export interface Between {
  readonly time: Var;
  readonly low: Side;
  readonly high: Side;
  /** What has to hold at the time. */
  readonly state: Goal;
}

export interface Side {
  /** At most one open time, plus an offset. */
  readonly bound: Linear;
  readonly isStrict: boolean;
  /** A comparison with an absent offset is false, so its negation bounds nothing. */
  readonly negated: boolean;
}

/** Nothing unless the goal, or what it negates, has that shape, and at least one of the two times is open. */
export function betweenOf(goal: Goal, bound: ReadonlySet<Var>): Between | undefined {
  const found = goal.kind === 'not' ? goal.body : goal;
  if (found.kind !== 'exists' || freeVariables(found).some((each) => !each.isTime && !bound.has(each)))
    return undefined;
  const parts = conjuncts(found.body);
  for (const time of found.variables.filter(({ isTime }) => isTime)) {
    const isLink = (part: Goal): part is OrderGoal =>
      part.kind === 'order' && part.sum.times.length === 2 && freeVariables(part).includes(time);
    const links = parts.filter(isLink);
    const [low, high] = [-1, 1].map((sign) => links.flatMap((link) => sideOf(link, time, sign, bound) ?? [])[0]);
    if (links.length !== 2 || !low || !high) continue;
    const ends = [low, high].map((side) => side.bound.times[0]?.[0]);
    const state = exists(
      found.variables.filter((each) => each !== time),
      ...parts.filter((part) => !isLink(part)),
    );
    const isApart = ends[0] !== ends[1] && !ends.some((end) => found.variables.includes(end));
    if (isApart && freeVariables(state).every((each) => each === time || bound.has(each)))
      return { time, low, high, state };
  }
  return undefined;
}

/** The bound from above, for a sign of 1, or from below, that an order puts on a time. */
function sideOf(
  { operator, sum, negated = false }: OrderGoal,
  time: Var,
  sign: number,
  bound: ReadonlySet<Var>,
): Side | undefined {
  const factor = negated ? -sign : sign;
  const fits = sum.times.every(([each, own]) => own === (each === time ? factor : -factor));
  if (operator === '=' || !fits || !isKnown(sum.rest, bound)) return undefined;
  const other = factor > 0 ? minus(linearOf(time), sum) : plus(linearOf(time), sum);
  return { bound: folded(other, (each) => bound.has(each)), isStrict: (operator === '<') !== negated, negated };
}

/** Of some times that need only have a value, gives each that lies between two others a quantifier, for `betweenOf`. */
export function withBetweens(goal: Goal, loose: readonly Var[], bound: ReadonlySet<Var>): Goal {
  return loose.reduce((whole, time) => {
    const parts = conjuncts(whole);
    const about = parts.filter((part) => freeVariables(part).includes(time));
    const own = exists([time], ...about);
    const terms = freeVariables(own).filter(({ isTime }) => !isTime);
    const isBetween =
      betweenOf(own, new Set([...bound, ...terms])) &&
      terms.every((term) => term.domain && isFiniteDomain(term.domain));
    return isBetween ? and(...parts.filter((part) => !about.includes(part)), own) : whole;
  }, goal);
}
