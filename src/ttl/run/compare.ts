import { FIRST_SYMBOL, type Code } from '../../core/term-table.js';
import type { Comparison } from '../../model/formula.js';
import type { CompareGoal, OrderGoal } from '../logic/goal.js';
import { folded, scaled } from '../logic/linear.js';
import { isKnown, isTimed, type Value, type Var } from '../logic/value.js';
import type { Machine, Step } from './machine.js';
import { compileMatcher, compileTicks, compileValue, rounded, type Evaluator } from './values.js';
import { OPEN } from './zone.js';

/** Each is false of what is absent, and the orders are false of what is no number. */
const TESTS: Record<Comparison, (a: Code, b: Code) => boolean> = {
  '=': (a, b) => a === b,
  '!=': (a, b) => a < b || a > b,
  '<': (a, b) => a < b && b < FIRST_SYMBOL,
  '<=': (a, b) => a <= b && b < FIRST_SYMBOL,
  '>': (a, b) => a > b && a < FIRST_SYMBOL,
  '>=': (a, b) => a >= b && a < FIRST_SYMBOL,
};

export function compileCompare(goal: CompareGoal, bound: ReadonlySet<Var>, machine: Machine, next: Step): Step {
  if (!isKnown(goal.left, bound)) return compileEquation(goal.left, goal.right, bound, machine, next);
  if (!isKnown(goal.right, bound)) return compileEquation(goal.right, goal.left, bound, machine, next);
  const [left, right] = [goal.left, goal.right].map((side): Evaluator => {
    const value = compileValue(side, machine);
    return isTimed(goal.left) || isTimed(goal.right) ? rounded(value, machine) : value;
  });
  const [test, wanted] = [TESTS[goal.operator], !goal.negated];
  const { notFinite } = machine.setting;
  if (!notFinite.isExcused) return () => test(left(), right()) === wanted && next();
  return () => {
    const before = notFinite.count;
    return (test(left(), right()) || notFinite.count > before) === wanted && next();
  };
}

function compileEquation(pattern: Value, known: Value, bound: ReadonlySet<Var>, machine: Machine, next: Step): Step {
  const [matches, value] = [compileMatcher(pattern, new Set(bound), machine), compileValue(known, machine)];
  return () => {
    const code = value();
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
      slots[id] = resolution.fromTicks(0 - Math.sign(factor) * offset());
      return next();
    };
  }
  if (!goal.negated) {
    const isEquation = goal.operator === '=';
    return () => {
      const ticks = offset();
      return !Number.isNaN(ticks) && below(ticks, margin) && (!isEquation || above(ticks, 0)) && next();
    };
  }
  const saved = zone.copy();
  return () => {
    const ticks = offset();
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
    const ticks = value();
    slots[time.id] = resolution.fromTicks(ticks);
    return !Number.isNaN(ticks) && zone.confine(dimension, ticks, ticks) && next();
  };
}
