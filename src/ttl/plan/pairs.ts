import {
  and,
  canPin,
  conjuncts,
  exists,
  freeVariables,
  goalsIn,
  isComparisonOfValues,
  not,
  or,
  type ExistsGoal,
  type Goal,
} from '../logic/goal.js';
import { linearOf } from '../logic/linear.js';
import { isFiniteDomain, type Var } from '../logic/value.js';
import { openTimesOf, type Knowledge } from './step.js';

// Rewritings for a formula about two times, so that the search for the second does not go through all the rows again
// for each row of the first.

/** A number that was read at another time, and so is another one on nearly every visit. */
function isLevel(variable: Var, bound: ReadonlySet<Var>): boolean {
  return bound.has(variable) && !(variable.domain && isFiniteDomain(variable.domain));
}

function comparesLevel(goal: Goal, bound: ReadonlySet<Var>): boolean {
  return goalsIn(goal).some(
    (part) => part.kind === 'compare' && freeVariables(part).some((each) => isLevel(each, bound)),
  );
}

function isNear(time: Var, { bound, anchored }: Knowledge): boolean {
  return bound.has(time) || anchored.has(time);
}

/** The look-ups of a comparison that need no other times than these, and no earlier look-up that does. */
function lookUpsAt(isAllowed: (time: Var) => boolean, { variables, body }: ExistsGoal): Goal[] {
  const waiting = new Set<Var>();
  return conjuncts(body)
    .slice(0, -1)
    .filter((part) => {
      const free = freeVariables(part);
      if (free.every((each) => !waiting.has(each) && (!each.isTime || variables.includes(each) || isAllowed(each))))
        return true;
      for (const each of free) if (variables.includes(each)) waiting.add(each);
      return false;
    });
}

/** Whether a goal negates a comparison with a time that no row has narrowed, and can start on what is known. */
export function unfoldsAtOnce(goal: Goal, known: Knowledge): boolean {
  if (goal.kind !== 'not' || goal.body.kind !== 'exists' || !goal.body.isFunctional) return false;
  if (openTimesOf(goal, known.bound).every((time) => isNear(time, known))) return false;
  const readsTrace = (part: Goal): boolean => freeVariables(part).some((each) => each.isTime && isNear(each, known));
  return comparesLevel(goal, known.bound) || lookUpsAt((time) => isNear(time, known), goal.body).some(readsTrace);
}

/**
 * `not (x at t <= x at u)`: a value is absent, or it is there and the rest fails. That turns one negation about several
 * times into scans, and negations about one. The values at times that are known already are read first.
 */
export function unfolded(goal: ExistsGoal, known: Knowledge, alongside: readonly Goal[]): Goal {
  const parts = conjuncts(goal.body);
  const far = openTimesOf(goal, known.bound).filter((time) => !isNear(time, known));
  const next = far.find((time) => time === known.focus) ?? far[0];
  const candidates = [(time: Var) => isNear(time, known), (time: Var) => isNear(time, known) || time === next];
  const first = candidates.map((isAllowed) => lookUpsAt(isAllowed, goal)).find(({ length }) => length > 0) ?? [
    parts[0],
  ];
  const own = goal.variables.filter((each) => freeVariables(and(...first)).includes(each));
  const [absent, rest] = [not(exists(own, ...first)), parts.filter((part) => !first.includes(part))];
  if (rest.length === 0) return and(absent, ...alongside);
  const variables = goal.variables.filter((each) => !own.includes(each));
  const fails = not(
    variables.length > 0 ? { kind: 'exists', variables, body: and(...rest), isFunctional: true } : and(...rest),
  );
  return or(exists(own, ...first, fails, ...alongside), and(absent, ...alongside));
}

/** The goals that are about one open time alone, and that neither pin it nor compare a level. */
function goalsAbout(time: Var, pending: readonly Goal[], bound: ReadonlySet<Var>): Goal[] {
  return pending.filter((goal) => {
    const open = openTimesOf(goal, bound);
    return (
      goal.kind !== 'order' &&
      open.length === 1 &&
      open[0] === time &&
      !canPin(goal, time) &&
      !comparesLevel(goal, bound)
    );
  });
}

/**
 * Where values at a further time are compared with a level, one scan that gives them all, in place of some goals. Its
 * rows can then be skipped by that comparison. For several goals, it goes through the episodes of their conjunction.
 */
export function scanForLevel(
  time: Var,
  pending: readonly Goal[],
  { bound }: Knowledge,
): { scan: Goal; replaces: Goal[] } | undefined {
  const replaces = goalsAbout(time, pending, bound).filter(
    (goal) => !freeVariables(goal).some((each) => isLevel(each, bound)),
  );
  const body = and(...replaces);
  const isAwaited = (goal: Goal): boolean =>
    isComparisonOfValues(goal) &&
    comparesLevel(goal, bound) &&
    freeVariables(goal).every((each) => bound.has(each) || freeVariables(body).includes(each));
  if (replaces.length === 0 || !pending.some(isAwaited)) return undefined;
  if (body.kind === 'atom') return { scan: body, replaces };
  return {
    scan: { kind: 'episode', timeline: { time, body }, at: linearOf(time), where: 'within', outputs: {} },
    replaces,
  };
}

/** Several goals that leave only a further time open. As one test, the times at which they all hold can be kept. */
export function groupAbout(
  time: Var,
  pending: readonly Goal[],
  { bound, anchored, grouped }: Knowledge,
): Goal[] | undefined {
  if (time === grouped || ![...anchored, ...bound].some(({ isTime }) => isTime)) return undefined;
  const group = goalsAbout(time, pending, bound).filter((goal) =>
    freeVariables(goal).every((each) => each === time || bound.has(each)),
  );
  return group.length > 1 && !pending.some((goal) => canPin(goal, time)) ? group : undefined;
}

/** A comparison with a level that has a quantifier of its own, which hides it from `scanForLevel`. */
export function hidesLevel(goal: Goal, { bound }: Knowledge): boolean {
  return goal.kind === 'exists' && !!goal.isFunctional && comparesLevel(goal, bound);
}
