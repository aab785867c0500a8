import { atomsIn, freeVariables } from '../logic/goal.js';
import type { Planned } from '../plan/step.js';
import { BindingCache, type Machine, type Step } from './machine.js';
import { Stretches } from './stretches.js';
import { OPEN } from './zone.js';

/** Compiles the plan of a subformula, with what is to be done for each of its solutions. */
export type Inner = (onSolution: Step) => Step;

/** Work that is not worth remembering. */
const TRIFLE = 24;

/**
 * A subformula whose terms are all bound, as a test: it leaves the times at which it has a solution or, if it is
 * negated, those at which it has none.
 */
export function compileSubformula(step: Planned, inner: Inner, machine: Machine, next: Step): Step {
  const free = freeVariables(step.goal);
  const dimensions = free.filter((each) => !step.bound.has(each)).map((time) => machine.dimensionOf(time));
  const inputs = free.filter((each) => step.bound.has(each));
  const isNegated = step.goal.kind === 'not';
  if (dimensions.length === 0)
    return timeless(inner, isNegated, new BindingCache(machine.slots, inputs), machine, next);
  if (dimensions.length > 1) return lackingAnywhere(inner, dimensions, machine, next);

  const [dimension] = dimensions;
  const rows = atomsIn(step.goal).reduce((sum, { name, args }) => sum + machine.world.sizeOf(name, args.length), 0);
  const meter = { spent: 0 };
  const direct = (isNegated ? lacking : having)(inner, dimension, meter, machine, next);
  const whole = wholeTimeline(inner, isNegated, dimension, machine);
  const visit = visitor(dimension, machine, next);
  const cache = new BindingCache<{ spent: number; times?: Stretches }>(machine.slots, inputs);
  // Once searches under one binding have cost as much as one pass over the trace, that pass is made and kept.
  return () => {
    const known = cache.size > 0 ? cache.get() : undefined;
    if (known && known.spent > rows)
      return visit((known.times ??= cache.set({ ...known, times: whole() }, 1).times as Stretches));
    const isStopped = direct();
    if (meter.spent > TRIFLE) (known ?? cache.set({ spent: 0 }, 8)).spent += meter.spent;
    return isStopped;
  };
}

function timeless(inner: Inner, isNegated: boolean, cache: BindingCache<boolean>, machine: Machine, next: Step): Step {
  const { zone } = machine;
  const [search, saved] = [inner(() => true), zone.copy()];
  return () => {
    let isFound = cache.size > 0 ? cache.get() : undefined;
    if (isFound === undefined) {
      const before = machine.work;
      zone.save(saved);
      isFound = search();
      zone.restore(saved);
      if (machine.work - before > TRIFLE) cache.set(isFound, 8);
    }
    return isFound !== isNegated && next();
  };
}

/** The part of one dimension that the solutions so far have not covered from either side. */
class Uncovered {
  low = 0.5;
  high = 0.5;

  /** Tells whether the interval reached a side. */
  cover(low: number, high: number): boolean {
    if (low <= this.low) this.low = Math.max(this.low, high + OPEN);
    else if (high >= this.high) this.high = Math.min(this.high, low - OPEN);
    else return false;
    return true;
  }
}

/** Passes on each solution's times as it is found, and stops once they cover the range. */
function having(inner: Inner, dimension: number, meter: { spent: number }, machine: Machine, next: Step): Step {
  const { zone } = machine;
  const [saved, left] = [zone.copy(), new Uncovered()];
  let isStopped = false;
  const search = inner(() => {
    const low = Math.max(zone.low(dimension), left.low);
    const high = Math.min(zone.high(dimension), left.high);
    if (low > high) return false;
    left.cover(low, high);
    zone.restore(saved);
    meter.spent += machine.work;
    isStopped = zone.confine(dimension, low, high) && next();
    meter.spent -= machine.work;
    return isStopped || left.low > left.high;
  });
  return () => {
    zone.save(saved);
    left.low = zone.low(dimension);
    left.high = zone.high(dimension);
    isStopped = false;
    meter.spent = -machine.work;
    search();
    meter.spent += machine.work;
    return isStopped;
  };
}

function lacking(inner: Inner, dimension: number, meter: { spent: number }, machine: Machine, next: Step): Step {
  const { zone } = machine;
  const [saved, left, found, gaps] = [zone.copy(), new Uncovered(), new Stretches(), new Stretches()];
  const visit = visitor(dimension, machine, next);
  const search = inner(() => {
    if (!left.cover(zone.low(dimension), zone.high(dimension))) found.add(zone.low(dimension), zone.high(dimension));
    return left.low > left.high;
  });
  return () => {
    const before = machine.work;
    zone.save(saved);
    left.low = zone.low(dimension);
    left.high = zone.high(dimension);
    found.clear();
    const isCovered = search();
    meter.spent = machine.work - before;
    if (isCovered) return false;
    zone.restore(saved);
    if (found.length === 0) return zone.confine(dimension, left.low, left.high) && next();
    return visit(found.settle().complement(left.low, left.high, gaps));
  };
}

function wholeTimeline(inner: Inner, isNegated: boolean, dimension: number, machine: Machine): () => Stretches {
  const { zone } = machine;
  let found = new Stretches();
  let search: Step | undefined;
  return () => {
    const saved = zone.copy();
    found = new Stretches();
    search ??= inner(() => {
      found.add(zone.low(dimension), zone.high(dimension));
      return false;
    });
    machine.start(search);
    zone.restore(machine.everywhere);
    found.settle();
    const times = isNegated ? found.complement(zone.low(dimension), zone.high(dimension), new Stretches()) : found;
    zone.restore(saved);
    return times;
  };
}

/** Goes on with each interval of a set that the zone overlaps. */
function visitor(dimension: number, machine: Machine, next: Step): (times: Stretches) => boolean {
  const { zone } = machine;
  const saved = zone.copy();
  return (times) => {
    const high = zone.high(dimension);
    zone.save(saved);
    for (let i = times.firstReaching(zone.low(dimension)); i < times.length && times.lows[i] <= high; i++) {
      machine.work++;
      if (zone.confine(dimension, times.lows[i], times.highs[i]) && next()) return true;
      zone.restore(saved);
    }
    return false;
  };
}

/** A negation about several times: each solution is cut out of what is left of the zone. */
function lackingAnywhere(inner: Inner, dimensions: readonly number[], machine: Machine, next: Step): Step {
  const { zone } = machine;
  let left: Float64Array[] = [];
  const search = inner(() => {
    const [solution, regions] = [zone.copy(), left];
    left = [];
    for (const region of regions) zone.split(region, solution, dimensions, left);
    machine.work += regions.length;
    return left.length === 0;
  });
  return () => {
    left = [zone.copy()];
    search();
    return left.some((region) => {
      zone.restore(region);
      return next();
    });
  };
}
