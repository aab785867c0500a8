import { freeVariables, type AtomGoal, type Goal } from '../logic/goal.js';
import { isKnown, type Var } from '../logic/value.js';
import { betweenOf, type Side } from './between.js';
import { unfoldsAtOnce } from './pairs.js';
import { counterOf, openTimesOf, type Knowledge } from './step.js';

/** The most rows that a state has in any of the traces. */
export interface Sizes {
  sizeOf(name: string, arity: number): number;
}

/** Goals are tried cheapest first. Between NARROW and WIDE lie the scans, by the rows that they are likely to give. */
const COST = { free: 0, narrow: 5, traces: 8, scan: 10, wide: 1e9, afterFocus: 2e9, sort: 1e10, hopeless: 1e13 };

/** The time that the search is for goes first, since the search through the others can then be cut short. */
export function costOf(goal: Goal, pending: readonly Goal[], known: Knowledge, sizes: Sizes): number {
  const { bound, anchored, focus } = known;
  const cost = ownCost(goal, known, sizes);
  if (!focus || bound.has(focus) || anchored.has(focus) || goal.kind === 'order') return cost;
  const isAboutFocus = (part: Goal): boolean =>
    part.kind !== 'order' && openTimesOf(part, bound).length === 1 && openTimesOf(part, bound)[0] === focus;
  const opensOther = openTimesOf(goal, bound).some((time) => time !== focus && !anchored.has(time));
  return opensOther && pending.some(isAboutFocus) ? COST.afterFocus + cost : cost;
}

export function isScan(cost: number): boolean {
  return cost >= COST.scan;
}

function ownCost(goal: Goal, known: Knowledge, sizes: Sizes): number {
  const between = betweenOf(goal, known.bound);
  if (between) {
    const isNear = ({ bound }: Side): boolean => bound.times.every(([time]) => known.anchored.has(time));
    return isNear(between.low) || isNear(between.high) ? COST.narrow + 1 : COST.wide + 1;
  }
  if (unfoldsAtOnce(goal, known)) return COST.narrow + 2;
  const unbound = freeVariables(goal).filter((each) => !known.bound.has(each));
  const isNarrow = (each: Var): boolean =>
    known.anchored.has(each) || (goal.kind === 'aggregate' && each === goal.result);
  switch (goal.kind) {
    case 'compare':
    case 'order':
      return COST.free;
    case 'atom':
    case 'episode':
    case 'member':
      return unbound.length === 0 && goal.kind === 'member' ? COST.free : costOfOpening(goal, known, sizes);
    default: {
      if (unbound.every(isNarrow)) return COST.narrow;
      const opening = costOfOpening(goal, known, sizes);
      const isTest = unbound.every(({ isTime }) => isTime) || goal.kind === 'aggregate';
      return isTest ? Math.min(opening, COST.wide) : opening;
    }
  }
}

/** The cost of the best way into a goal that binds something. */
function costOfOpening(goal: Goal, known: Knowledge, sizes: Sizes): number {
  const within = (part: Goal): number => costOfOpening(part, known, sizes);
  switch (goal.kind) {
    case 'and':
      return goal.parts.reduce((least, part) => Math.min(least, within(part)), COST.hopeless);
    case 'or':
      return goal.parts.reduce((sum, part) => sum + within(part), 0);
    case 'exists':
      return within(goal.body);
    case 'atom':
      return costOfScan(goal, known, sizes);
    case 'episode':
      return goal.at.times.every(([time]) => known.bound.has(time) || known.anchored.has(time))
        ? COST.narrow
        : COST.scan;
    case 'compare': {
      const isEquation = goal.operator === '=' && !goal.negated;
      return isEquation && isKnown(goal.left, known.bound) !== isKnown(goal.right, known.bound) ? 1 : COST.hopeless;
    }
    case 'member':
      if (goal.value.kind === 'variable' && goal.value.variable.declaration?.sort.kind === 'trace') return COST.traces;
      return COST.sort + (goal.domain.kind === 'listed' ? goal.domain.codes.length : COST.wide);
    case 'clock':
      return COST.narrow;
    default:
      return COST.hopeless;
  }
}

function costOfScan({ name, args, moment }: AtomGoal, { bound, anchored }: Knowledge, sizes: Sizes): number {
  const unbound = args.filter((arg) => !isKnown(arg, bound)).length;
  const isNarrow =
    !counterOf(moment, bound) && moment.time.times.every(([time]) => bound.has(time) || anchored.has(time));
  if (isNarrow && isKnown(moment.time.rest, bound)) return COST.narrow - 4 / (1 + unbound);
  return COST.scan + sizes.sizeOf(name, args.length) ** ((unbound + 1) / (args.length + 1));
}
