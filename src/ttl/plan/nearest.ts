import { and, bothTrends, freeVariables, goalsIn, type Goal, type Trend } from '../logic/goal.js';
import { variablesOfValue, type Var } from '../logic/value.js';
import { openTimesOf, type Knowledge } from './step.js';

/**
 * In `closes at z and duration of works from t to z < 2`, a later z can only make the comparison fail. So for each t,
 * the earliest z at which the state holds is the only one to try. This finds such a time, its state and the other goals.
 */
export function nearestOf(
  pending: readonly Goal[],
  { bound, anchored, kept }: Knowledge,
): { time: Var; isLatest: boolean; state: Goal; rest: Goal[] } | undefined {
  if (!kept) return undefined;
  const isNear = (each: Var): boolean => each.isTime && (bound.has(each) || anchored.has(each));
  for (const time of openTimesOf(and(...pending), bound)) {
    if (kept.includes(time) || anchored.has(time)) continue;
    const about = pending.filter((goal) => freeVariables(goal).includes(time));
    const own = about.filter((goal) =>
      freeVariables(goal).every((each) => each === time || (bound.has(each) && !each.isTime)),
    );
    const links = about.filter((goal) => !own.includes(goal));
    const trend = links.map((goal) => trendOf(goal, time)).reduce(bothTrends, 0);
    if (own.length === 0 || !trend || !links.some((goal) => freeVariables(goal).some(isNear))) continue;
    const rest = pending.filter((goal) => !own.includes(goal));
    return { time, isLatest: trend > 0, state: and(...own), rest };
  }
  return undefined;
}

/** A disjunction such as `u != t` or `abs(u - t) < 5`, whose parts put two times differently. Each is planned apart. */
export function pullsBothWays(goal: Goal): boolean {
  if (goal.kind !== 'or') return false;
  const times = freeVariables(goal).filter(({ isTime }) => isTime);
  if (times.length < 2) return false;
  if (goalsIn(goal).every(({ kind }) => kind === 'or' || kind === 'and' || kind === 'order')) return true;
  return times.some((time) => [1, -1].every((trend) => goal.parts.some((part) => trendOf(part, time) === trend)));
}

function trendOf(goal: Goal, time: Var): Trend {
  if (!freeVariables(goal).includes(time)) return 0;
  switch (goal.kind) {
    case 'and':
    case 'or':
      return goal.parts.map((part) => trendOf(part, time)).reduce(bothTrends, 0);
    case 'not':
      return 0 - trendOf(goal.body, time);
    case 'exists':
      return goal.trends?.get(time) ?? trendOf(goal.body, time);
    case 'order': {
      if (goal.operator === '=' || variablesOfValue(goal.sum.rest).includes(time)) return NaN;
      const factor = goal.sum.times.find(([each]) => each === time)?.[1] ?? 0;
      return Math.sign(goal.negated ? factor : -factor);
    }
    default:
      return NaN;
  }
}
