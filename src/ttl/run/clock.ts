import type { ClockGoal } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import type { Machine, Step } from './machine.js';
import type { Inner } from './subformula.js';
import { compileTicks } from './values.js';

/** Goes through the ticks of a clock. One whose period is absent, or not positive, stops. */
export function compileClock(
  goal: ClockGoal,
  bound: ReadonlySet<Var>,
  inner: Inner,
  machine: Machine,
  next: Step,
): Step {
  const { zone, slots, resolution } = machine;
  const [from, to] = [compileTicks(goal.from, machine), compileTicks(goal.to, machine)];
  const [findPeriod, saved, { id }] = [inner.compile(() => true), zone.copy(), goal.time];
  const isBound = bound.has(goal.time);
  return () => {
    const [wanted, end] = [slots[id], to.read()];
    zone.save(saved);
    for (let tick = from.read(); tick < end;) {
      slots[id] = resolution.fromTicks(tick);
      machine.meter.work++;
      const period = findPeriod() ? resolution.toTicks(slots[goal.period.id]) : NaN;
      if (isBound && slots[id] === wanted) return next();
      if (!isBound && next()) return true;
      zone.restore(saved);
      tick += period > 0 ? period : Infinity;
    }
    slots[id] = wanted;
    return false;
  };
}
