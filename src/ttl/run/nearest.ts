import { countBelow } from '../../trace/rows.js';
import type { Goal } from '../logic/goal.js';
import type { Planned } from '../plan/step.js';
import { compileStretches } from './between.js';
import type { Machine, Step } from './machine.js';
import type { Inner } from './subformula.js';
import { addBounds, OPEN } from './zone.js';

/**
 * Goes through the stretches in which a state holds, from the earliest or from the latest. After each, it keeps only
 * those values of the other times that could not reach it, and so have yet to meet their nearest.
 */
export function compileNearest(
  { time, isLatest }: NonNullable<Planned['nearest']>,
  state: Goal,
  inner: Inner,
  machine: Machine,
  next: Step,
): Step {
  const { zone, meter } = machine;
  const { cells, size } = zone;
  const dimension = machine.dimensionOf(time);
  const stretchesWithin = compileStretches(time, state, inner, machine);
  const saved = zone.copy();

  /** Narrows the zone towards the values that keep the time beyond a bound, and tells whether there are any. */
  const keepBeyond = (bound: number): boolean => {
    let [count, other, limit] = [0, 0, 0];
    for (let i = 1; i < size; i++) {
      const reach = addBounds(
        isLatest ? cells[dimension * size + i] : cells[i * size + dimension],
        isLatest ? -bound : bound,
      );
      if (i !== dimension && (isLatest ? cells[i] : cells[i * size]) > reach)
        [count, other, limit] = [count + 1, i, -reach - OPEN];
    }
    // Where any of several times could do so, those values are no zone, and all are kept.
    return count === 1 ? zone.limit(isLatest ? other : 0, isLatest ? 0 : other, limit) : count > 0;
  };

  return () => {
    const [low, high] = [zone.low(dimension), zone.high(dimension)];
    zone.save(saved);
    const times = stretchesWithin(low, high);
    const { lows, highs, length } = times;
    const [first, last] = [times.firstReaching(low), countBelow(lows, length, high + OPEN) - 1];
    for (let k = isLatest ? last : first; k >= first && k <= last; k += isLatest ? -1 : 1) {
      meter.work++;
      zone.restore(saved);
      if (zone.confine(dimension, lows[k], highs[k]) && next()) return true;
      zone.restore(saved);
      if (!keepBeyond(isLatest ? lows[k] : highs[k])) return false;
      zone.save(saved);
    }
    return false;
  };
}
