import { freeVariables } from '../logic/goal.js';
import type { Plan, Planned } from '../plan/step.js';
import { TimelineCache, CHEAP_WORK } from './timeline-cache.js';
import { BindingCache, type Machine, type Step } from './machine.js';
import { Stretches } from './stretches.js';
import { OPEN } from './zone.js';

/** The plan of a subformula, and the machine that it runs in. */
export interface Inner {
  readonly machine: Machine;
  /** Gives the search, which calls `onSolution` as a step calls the next. */
  compile(onSolution: Step, part?: Plan): Step;
}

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
  const meter = { spent: 0 };
  const direct = (isNegated ? lacking : having)(inner, dimension, meter, machine, next);
  const timelines = new TimelineCache(step.goal, inputs, machine, wholeTimeline(inner, isNegated, dimension, machine));
  const visit = visitor(dimension, machine, next);
  return () => {
    const times = timelines.whole();
    if (times) return visit(times);
    const isStopped = direct();
    timelines.spend(meter.spent);
    return isStopped;
  };
}

function timeless(inner: Inner, isNegated: boolean, cache: BindingCache<boolean>, machine: Machine, next: Step): Step {
  const search = inner.compile(() => true);
  return () => {
    let isFound = cache.size > 0 ? cache.get() : undefined;
    if (isFound === undefined) {
      const before = machine.meter.work;
      isFound = search();
      if (machine.meter.work - before > CHEAP_WORK) cache.set(isFound, 8);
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
  const search = inner.compile(() => {
    const low = Math.max(zone.low(dimension), left.low);
    const high = Math.min(zone.high(dimension), left.high);
    if (low > high) return false;
    left.cover(low, high);
    zone.restore(saved);
    meter.spent += machine.meter.work;
    isStopped = zone.confine(dimension, low, high) && next();
    meter.spent -= machine.meter.work;
    return isStopped || left.low > left.high;
  });
  return () => {
    zone.save(saved);
    left.low = zone.low(dimension);
    left.high = zone.high(dimension);
    isStopped = false;
    meter.spent = -machine.meter.work;
    search();
    meter.spent += machine.meter.work;
    return isStopped;
  };
}

function lacking(inner: Inner, dimension: number, meter: { spent: number }, machine: Machine, next: Step): Step {
  const { zone } = machine;
  const [saved, left, found, gaps] = [zone.copy(), new Uncovered(), new Stretches(), new Stretches()];
  const visit = visitor(dimension, machine, next);
  const search = inner.compile(() => {
    if (!left.cover(zone.low(dimension), zone.high(dimension))) found.add(zone.low(dimension), zone.high(dimension));
    return left.low > left.high;
  });
  return () => {
    const before = machine.meter.work;
    zone.save(saved);
    left.low = zone.low(dimension);
    left.high = zone.high(dimension);
    found.clear();
    const isCovered = search();
    meter.spent = machine.meter.work - before;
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
    const [low, high] = [zone.low(dimension), zone.high(dimension)];
    found = new Stretches();
    search ??= inner.compile(() => {
      found.add(zone.low(dimension), zone.high(dimension));
      return false;
    });
    search();
    return isNegated ? found.settle().complement(low, high, new Stretches()) : found.settle();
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
      machine.meter.work++;
      if (zone.confine(dimension, times.lows[i], times.highs[i]) && next()) return true;
      zone.restore(saved);
    }
    return false;
  };
}

/**
 * A negation about several times: each solution is cut out of what is left of the zone. Once solutions have stopped
 * cutting anything, the search starts again within what is left, which may spare it most of the trace.
 */
function lackingAnywhere(inner: Inner, dimensions: readonly number[], machine: Machine, next: Step): Step {
  const { zone } = machine;
  let left: Float64Array[] = [];
  let patience = 0;
  const search = inner.compile(() => {
    const [solution, regions] = [zone.copy(), left];
    left = [];
    const cut = regions.filter((region) => zone.split(region, solution, dimensions, left));
    machine.meter.work += regions.length;
    patience += cut.length > 0 ? 1 : -1;
    return left.length === 0 || patience < 0;
  });
  return () => {
    const pending = [zone.copy()];
    for (let region = pending.pop(); region; region = pending.pop()) {
      zone.restore(region);
      [left, patience] = [[region], 0];
      if (search()) pending.push(...left.reverse());
      else if (left.some((part) => (zone.restore(part), next()))) return true;
    }
    return false;
  };
}
