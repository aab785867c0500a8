// When a disjunction is better planned branch by branch, each with all the other goals.
import { and, freeVariables, goalsIn, or, subgoalsOf, type Goal } from '../logic/goal.js';
import { limitsOn } from './limits.js';
import { trendOf } from './nearest.js';
import { counterOf, type Choice, type Knowledge } from './step.js';

/** Each split doubles the plan. Beyond this many, going through a variable's default range is the lesser cost. */
export const MOST_SPLITS = 4;
const MOST_FORKS = 2;

/** Solves all the other goals within each branch of a disjunction. */
export function split(disjunction: Goal, pending: readonly Goal[]): Choice {
  const at = pending.indexOf(disjunction);
  return { pending: [or(...subgoalsOf(disjunction).map((part) => and(...pending.toSpliced(at, 1, part))))] };
}

/** Before going through all classic times: where each branch of a disjunction has rows or a limit for the time, fewer will do. */
export function splitRatherThanCount(goal: Goal, pending: readonly Goal[], { bound }: Knowledge): Choice | undefined {
  const counter = goal.kind === 'member' && goal.value.kind === 'variable' ? goal.value.variable : undefined;
  if (!counter?.grid || bound.has(counter)) return undefined;
  const narrows = (part: Goal): boolean => {
    if (part.kind === 'atom') return counterOf(part.moment, bound) === counter;
    if (part.kind === 'exists' || part.kind === 'and') return subgoalsOf(part).some(narrows);
    return limitsOn(counter, [part], bound).length > 0;
  };
  const splits = pending.filter((each) => each.kind === 'or');
  const found = splits.length <= MOST_SPLITS && splits.find((each) => subgoalsOf(each).every(narrows));
  return found ? split(found, pending) : undefined;
}

/** Before anything is planned, for a disjunction such as `u != t` or `abs(u - t) < 5`. */
export function splitByOrder(pending: readonly Goal[]): Choice | undefined {
  const forks = pending.length > 1 ? pending.filter(pullsBothWays) : [];
  return forks.length > 0 && forks.length <= MOST_FORKS ? split(forks[0], pending) : undefined;
}

/** Whether the parts of a disjunction put two times in different orders. */
function pullsBothWays(goal: Goal): boolean {
  if (goal.kind !== 'or') return false;
  const times = freeVariables(goal).filter(({ isTime }) => isTime);
  if (times.length < 2) return false;
  if (goalsIn(goal).every(({ kind }) => kind === 'or' || kind === 'and' || kind === 'order')) return true;
  return times.some((time) => [1, -1].every((trend) => goal.parts.some((part) => trendOf(part, time) === trend)));
}
