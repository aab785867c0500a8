import type { AtomGoal } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import { counterOf, type Planned } from '../plan/step.js';
import { compileLimits, gridOf } from './limits.js';
import type { Machine, Step } from './machine.js';
import { Scan } from './scan.js';

/**
 * Goes through the numbered times at which an atom holds and `isWanted` agrees, from the earliest or from the latest.
 * It stops at the first for which `goesOn` fails, since that would fail for all the others too.
 */
export function compileWhile(
  goal: AtomGoal,
  { bound, limits = [], direction }: Planned,
  [isWanted, goesOn]: readonly Step[],
  machine: Machine,
  next: Step,
): Step {
  const { slots, zone, world } = machine;
  const counter = counterOf(goal.moment, bound) as Var;
  const grid = gridOf(counter, machine);
  const narrow = compileLimits(limits, grid, machine);
  const [window, part, saved] = [{ low: 0, high: 0 }, { low: 0, high: 0 }, zone.copy()];
  const found: number[] = [];
  const scan = new Scan(goal, bound, machine, () => (isWanted() && found.push(slots[counter.id]), false));
  const toPart = (cursor: typeof part): void => void Object.assign(cursor, part);

  return () => {
    narrow(window);
    let first = grid.firstFrom(Math.max(window.low, world.start));
    let last = grid.firstFrom(Math.min(window.high, world.end));
    while (last >= first && !(grid.timeOf(last) <= window.high)) last--;
    zone.save(saved);
    // Rows can be read only forwards, so they are taken in parts that double.
    for (let size = 4; first <= last; size *= 2) {
      const from = direction === 'backwards' ? Math.max(first, last - size + 1) : first;
      const to = Math.min(last, from + size - 1);
      if (direction === 'backwards') last = from - 1;
      else first = to + 1;
      part.low = grid.timeOf(from);
      part.high = grid.timeOf(to);
      found.length = 0;
      scan.overGrid(counter.id, grid, toPart);
      if (direction === 'backwards') found.reverse();
      for (const number of found) {
        slots[counter.id] = number;
        if (!goesOn()) return false;
        zone.restore(saved);
        if (next()) return true;
        zone.restore(saved);
      }
    }
    return false;
  };
}
