import { countBelow } from '../../trace/rows.js';
import { freeVariables, type Goal } from '../logic/goal.js';
import { FAR, type Var } from '../logic/value.js';
import type { Between, Side } from '../plan/between.js';
import type { Machine, Step } from './machine.js';
import { Stretches } from './stretches.js';
import type { Inner } from './subformula.js';
import { TimelineCache } from './timeline-cache.js';
import { compileTicks } from './values.js';
import { addBounds, OPEN } from './zone.js';

/**
 * Whether a state holds at some time from L to H depends only on the first of its stretches that reaches L. So the
 * stretches near either time split the pairs (L, H) into a few convex parts, and no pair has to be tried.
 */
export function compileBetween(between: Between, isNegated: boolean, inner: Inner, machine: Machine, next: Step): Step {
  const { zone, meter } = machine;
  const [low, high] = [compileSide(between.low, 1, machine), compileSide(between.high, -1, machine)];
  const [i, j] = [low.dimension, high.dimension];
  const stretchesWithin = compileStretches(between.time, between.state, inner, machine);
  const saved = zone.copy();
  return () => {
    // L is x[i] + a, and H is x[j] + b.
    const [a, b] = [low.offset(), high.offset()];
    const width = addBounds(-a, b);
    if (isNegated) {
      zone.save(saved);
      if (zone.limit(j, i, -width - OPEN) && next()) return true;
      zone.restore(saved);
    }
    if (!zone.limit(i, j, width)) return false;
    zone.save(saved);
    const [earliestL, earliestH] = [Math.floor(zone.low(i) + a) - 1, Math.floor(zone.low(j) + b) - 1];
    const [latestL, latestH] = [Math.ceil(zone.high(i) + a) + 1, Math.ceil(zone.high(j) + b) + 1];
    const times = stretchesWithin(earliestL, latestH);
    const { lows, highs, length } = times;
    const first = Math.max(times.firstReaching(earliestL), countBelow(lows, length, earliestH) - 1);
    for (let k = first; k <= length && (k === first || highs[k - 1] <= latestL); k++) {
      if (!isNegated && (k === length || lows[k] > latestH)) break;
      meter.work++;
      zone.restore(saved);
      // The first part also takes each L that an earlier stretch reaches, since all of those start before H.
      const isFirstReaching =
        (k === length || zone.limit(i, 0, addBounds(highs[k], -a))) &&
        (k === (isNegated ? 0 : first) || zone.limit(0, i, -addBounds(highs[k - 1], -a) - OPEN));
      if (!isFirstReaching) continue;
      const reach = addBounds(k === length ? -Infinity : -lows[k], b);
      if ((isNegated ? zone.limit(j, 0, -reach - OPEN) : zone.limit(0, j, reach)) && next()) return true;
    }
    return false;
  };
}

/** The sign is 1 for the lower side. An offset is in ticks, and lies inside a strict bound. */
function compileSide(
  { bound, isStrict, negated }: Side,
  sign: number,
  machine: Machine,
): { dimension: number; offset(): number } {
  const ticks = compileTicks(bound.rest, machine);
  return {
    dimension: bound.times.length > 0 ? machine.dimensionOf(bound.times[0][0]) : 0,
    offset() {
      const offset = ticks.read();
      return Number.isNaN(offset) ? (negated ? -sign : sign) * FAR : offset + (isStrict ? sign * OPEN : 0);
    },
  };
}

/** Gives at least those times of a range at which the state holds. It leaves the zone to be restored. */
export function compileStretches(
  time: Var,
  state: Goal,
  inner: Inner,
  machine: Machine,
): (from: number, to: number) => Stretches {
  const { zone, meter } = machine;
  const dimension = machine.dimensionOf(time);
  let found = new Stretches();
  const search = inner.compile(() => {
    found.add(zone.low(dimension), zone.high(dimension));
    return false;
  });
  const find = (from: number, to: number): Stretches => {
    found = new Stretches();
    zone.restore(machine.everywhere);
    if (zone.confine(dimension, from, to)) search();
    return found.settle();
  };
  const inputs = freeVariables(state).filter((each) => each !== time);
  const timelines = new TimelineCache(state, inputs, machine, () => find(-Infinity, Infinity));
  return (from, to) => {
    const whole = timelines.whole();
    if (whole) return whole;
    const before = meter.work;
    const part = find(from, to);
    timelines.spend(meter.work - before);
    return part;
  };
}
