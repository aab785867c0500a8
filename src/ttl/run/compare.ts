import { FIRST_SYMBOL, type Code } from '../../core/term-table.js';
import type { Comparison } from '../../model/formula.js';
import type { CompareGoal, OrderGoal } from '../logic/goal.js';
import { folded, scaled } from '../logic/linear.js';
import { isKnown, isTimed, type Value, type Var } from '../logic/value.js';
import type { Machine, Step } from './machine.js';
import { compileMatcher, compileTicks, compileValue, roundTime } from './values.js';
import { OPEN } from './zone.js';

const OPERATORS: readonly Comparison[] = ['=', '!=', '<', '<=', '>', '>='];

/** False of what is absent. The orders are false of what is no number too. */
function test(operator: number, a: Code, b: Code): boolean {
  if (operator < 2) return operator === 0 ? a === b : a < b || a > b;
  if (!(a < FIRST_SYMBOL && b < FIRST_SYMBOL)) return false;
  return a === b ? (operator & 1) === 1 : a < b === operator < 4;
}

export function compileCompare(goal: CompareGoal, bound: ReadonlySet<Var>, machine: Machine, next: Step): Step {
  if (!isKnown(goal.left, bound)) return compileEquation(goal.left, goal.right, bound, machine, next);
  if (!isKnown(goal.right, bound)) return compileEquation(goal.right, goal.left, bound, machine, next);
  const [left, right] = [compileValue(goal.left, machine), compileValue(goal.right, machine)];
  const [operator, wanted] = [OPERATORS.indexOf(goal.operator), !goal.negated];
  const holds = (): boolean => test(operator, roundTime(left.read(), machine), roundTime(right.read(), machine));
  const isOfTimes = isTimed(goal.left) || isTimed(goal.right);
  const { notFinite } = machine.environment;
  if (notFinite.isExcused) {
    return () => {
      const before = notFinite.count;
      const isTrue = isOfTimes ? holds() : test(operator, left.read(), right.read());
      return (isTrue || notFinite.count > before) === wanted && next();
    };
  }
  if (isOfTimes) return () => holds() === wanted && next();
  return () => test(operator, left.read(), right.read()) === wanted && next();
}

function compileEquation(pattern: Value, known: Value, bound: ReadonlySet<Var>, machine: Machine, next: Step): Step {
  const [matches, value] = [compileMatcher(pattern, new Set(bound), machine), compileValue(known, machine)];
  return () => {
    const code = value.read();
    return !Number.isNaN(code) && matches(code) && next();
  };
}

/** `x[i] - x[j] + offset` is compared with 0, where either dimension may be the time zero. */
export function compileOrder(goal: OrderGoal, bound: ReadonlySet<Var>, machine: Machine, next: Step): Step {
  const { zone, slots, resolution } = machine;
  const unscaled = folded(goal.sum, (time) => bound.has(time));
  const { times, rest } = scaled(unscaled, 1 / Math.abs(unscaled.times[0]?.[1] ?? 1));
  const [i, j] = [1, -1].map((sign) => {
    const found = times.find(([, factor]) => Math.sign(factor) === sign);
    return found ? machine.dimensionOf(found[0]) : 0;
  });
  const offset = compileTicks(rest, machine);
  const margin = goal.operator === '<' ? OPEN : 0;
  const below = (ticks: number, by: number): boolean => zone.limit(i, j, -ticks - by);
  const above = (ticks: number, by: number): boolean => zone.limit(j, i, ticks - by);

  if (!goal.negated && goal.operator === '=' && times.length === 1) {
    const [[{ id }, factor]] = times;
    return () => {
      slots[id] = resolution.fromTicks(0 - Math.sign(factor) * offset.read());
      return next();
    };
  }
  if (!goal.negated) {
    const isEquation = goal.operator === '=';
    return () => {
      const ticks = offset.read();
      return !Number.isNaN(ticks) && below(ticks, margin) && (!isEquation || above(ticks, 0)) && next();
    };
  }
  const saved = zone.copy();
  return () => {
    const ticks = offset.read();
    if (Number.isNaN(ticks)) return next();
    if (goal.operator === '=') {
      zone.save(saved);
      if (below(ticks, OPEN) && next()) return true;
      zone.restore(saved);
    }
    return above(ticks, OPEN - margin) && next();
  };
}

/** Once a time is bound to a number, the zone has to agree. */
export function compilePin(time: Var, machine: Machine, next: Step): Step {
  const { zone, slots, resolution } = machine;
  const [dimension, value] = [machine.dimensionOf(time), compileTicks({ kind: 'variable', variable: time }, machine)];
  return () => {
    const ticks = value.read();
    slots[time.id] = resolution.fromTicks(ticks);
    return !Number.isNaN(ticks) && zone.confine(dimension, ticks, ticks) && next();
  };
}
