import { and, bothTrends, freeVariables, type Goal, type Trend } from '../logic/goal.js';
import { variablesOfValue, type Value, type Var } from '../logic/value.js';
import { counterOf, openTimesOf, type Knowledge, type Planned } from './step.js';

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

/** The goal that goes through a listed sort, if there is a nearest time once its variable is bound. */
export function agentForNearest(pending: readonly Goal[], known: Knowledge): Goal | undefined {
  return pending.find((goal) => {
    if (goal.kind !== 'member' || goal.domain.kind !== 'listed' || goal.value.kind !== 'variable') return false;
    const { variable } = goal.value;
    return !known.bound.has(variable) && nearestOf(pending, { ...known, bound: new Set([...known.bound, variable]) });
  });
}

/**
 * The same for the numbered times that a scan binds. Of the goals that it makes ready, `monotone` are searches which,
 * once they fail for one number, fail for all the later ones or for all the earlier ones.
 */
export function monotoneAfter(
  { goal, bound, binds }: Planned,
  others: readonly Goal[],
): { direction: Planned['direction']; monotone: Goal[]; tests: Goal[] } | undefined {
  const counter = goal.kind === 'atom' && binds.length === 1 && counterOf(goal.moment, bound);
  if (!counter) return undefined;
  const ready = others.filter((each) => {
    const unbound = freeVariables(each).filter((one) => !bound.has(one));
    return unbound.length === 1 && unbound[0] === counter;
  });
  const searches = ready.filter(({ kind }) => kind !== 'compare');
  const trend = searches.map((each) => trendOf(each, counter)).find(Boolean);
  if (!trend) return undefined;
  const monotone = searches.filter((each) => trendOf(each, counter) === trend);
  const tests = ready.filter((each) => !monotone.includes(each));
  return { direction: trend > 0 ? 'backwards' : 'forwards', monotone, tests };
}

export function trendOf(goal: Goal, time: Var): Trend {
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
    case 'compare': {
      if (goal.operator === '=' || goal.operator === '!=') return NaN;
      const growth = bothTrends(growthOf(goal.left, time), 0 - growthOf(goal.right, time));
      return goal.operator.startsWith('>') === !goal.negated ? growth : 0 - growth;
    }
    default:
      return NaN;
  }
}

/** 1 if a value never falls as a numbered time grows, and -1 if it never rises. */
function growthOf(value: Value, counter: Var): Trend {
  if (!variablesOfValue(value).includes(counter)) return 0;
  if (!counter.grid) return NaN;
  if (value.kind === 'variable' || (value.kind === 'piece' && value.args[0].kind === 'variable')) return 1;
  if (value.kind !== 'builtin' || (value.name !== '+' && value.name !== '-')) return NaN;
  const [a, b] = value.args.map((arg) => growthOf(arg, counter));
  return bothTrends(a, value.name === '+' ? b : 0 - b);
}
