import { freeVariables, type Goal } from '../logic/goal.js';
import { folded, type Linear } from '../logic/linear.js';
import { isFiniteDomain, isKnown, areMatchable, valuesOfDomain, variablesOfValue, type Var } from '../logic/value.js';
import { limitsOn } from './limits.js';
import { counterOf, type Planned } from './step.js';

/** The times of a sum that are not pinned, if the rest of it is known. */
function openTimes(sum: Linear, bound: ReadonlySet<Var>): Linear['times'] | undefined {
  return isKnown(sum.rest, bound) ? folded(sum, (time) => bound.has(time)).times : undefined;
}

/** Whether a sum is a known number, or one time plus a known offset. */
export function isShiftedTime(sum: Linear, bound: ReadonlySet<Var>): boolean {
  const times = openTimes(sum, bound);
  return times !== undefined && (times.length === 0 || (times.length === 1 && times[0][1] === 1));
}

/** The step for a goal that holds no others, if enough is bound for it. `others` are the goals still to come. */
export function planLeaf(goal: Goal, bound: ReadonlySet<Var>, others: readonly Goal[]): Planned | undefined {
  const unbound = freeVariables(goal).filter((each) => !bound.has(each));
  const step = { goal, bound, binds: unbound };
  switch (goal.kind) {
    case 'compare': {
      const solves = (side: 'left' | 'right', other: 'left' | 'right'): boolean =>
        goal.operator === '=' && !goal.negated && areMatchable([goal[side]], bound) && isKnown(goal[other], bound);
      return unbound.length === 0 || solves('left', 'right') || solves('right', 'left') ? step : undefined;
    }
    case 'order': {
      const times = openTimes(goal.sum, bound);
      if (!times || times.length > 2 || (times.length === 2 && times[0][1] !== -times[1][1])) return undefined;
      return goal.operator === '=' && !goal.negated && times.length === 1 ? step : { ...step, binds: [] };
    }
    case 'atom': {
      const counter = counterOf(goal.moment, bound);
      if (!isKnown(goal.moment.trace, bound) || !areMatchable(goal.args, bound)) return undefined;
      const binds = [...new Set(goal.args.flatMap(variablesOfValue))].filter((each) => !bound.has(each));
      if (!counter) return isShiftedTime(goal.moment.time, bound) ? { ...step, binds } : undefined;
      return binds.includes(counter) ? undefined : { ...step, limits: limitsOn(counter, others, bound) };
    }
    case 'member': {
      if (unbound.length === 0) return step;
      if (goal.value.kind !== 'variable' || !valuesOfDomain(goal.domain).every((value) => isKnown(value, bound)))
        return undefined;
      const limits = limitsOn(goal.value.variable, others, bound);
      const isBounded = goal.domain.kind === 'integer' && new Set(limits.map(({ side }) => side)).size === 2;
      return isFiniteDomain(goal.domain) || isBounded ? { ...step, limits } : undefined;
    }
    default:
      return undefined;
  }
}
