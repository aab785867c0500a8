import { FIRST_SYMBOL } from '../../core/term-table.js';
import { WHOLE_TIMES, type Grid } from '../data/grid.js';
import type { Var } from '../logic/value.js';
import type { Limit } from '../plan/limits.js';
import type { Machine } from './machine.js';
import { compileValue } from './values.js';

export function gridOf(counter: Var, machine: Machine): Grid {
  return counter.grid === 'pieces' ? machine.environment.pieces() : WHOLE_TIMES;
}

/** Sets a window to the times of the grid that the limits leave, or a little more: the comparisons still decide. */
export function compileLimits(
  limits: readonly Limit[],
  grid: Grid,
  machine: Machine,
): (window: { low: number; high: number }) => void {
  const tick = machine.resolution.fromTicks(1);
  const bounds = limits.map(({ side, of, value }) => ({
    isLow: side === 'low',
    of,
    value: compileValue(value, machine),
  }));
  return (window) => {
    window.low = -Infinity;
    window.high = Infinity;
    for (let i = 0; i < bounds.length; i++) {
      const { isLow, of, value } = bounds[i];
      const bound = value.read();
      let time = isLow ? bound - tick : bound + tick;
      if (of === 'number') {
        time = grid.timeOf(isLow ? Math.floor(bound) : Math.ceil(bound));
        if (Number.isNaN(time)) time = bound < 0 ? -Infinity : Infinity;
      } else if (of === 'end' && isLow) time = grid.timeOf(grid.firstFrom(time) - 1);
      if (!(bound < FIRST_SYMBOL)) continue;
      if (isLow && time > window.low) window.low = time;
      if (!isLow && time < window.high) window.high = time;
    }
  };
}
