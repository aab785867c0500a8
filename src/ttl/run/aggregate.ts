import { FIRST_SYMBOL, isUsableNumber, type Code } from '../../core/term-table.js';
import { countBelow } from '../../trace/rows.js';
import { freeVariables, type AggregateGoal } from '../logic/goal.js';
import { variable } from '../logic/value.js';
import type { Planned } from '../plan/step.js';
import { Keeper } from './keeper.js';
import { BindingCache, type Machine, type Step } from './machine.js';
import { Occasions } from './occasions.js';
import type { Inner } from './subformula.js';
import { compileMatcher, compileValue } from './values.js';
import { OPEN } from './zone.js';

/** Gathers an aggregate's bindings, splits the zone wherever they change, and binds the result in each part. */
export function compileAggregate(
  goal: AggregateGoal,
  { bound }: Planned,
  inner: Inner,
  machine: Machine,
  next: Step,
): Step {
  const { zone, slots } = machine;
  const free = freeVariables(goal).filter((each) => each !== goal.result);
  const dimensions = free.filter((each) => !bound.has(each)).map((time) => machine.dimensionOf(time));
  const [dimension = 0] = dimensions;
  const width = goal.variables.length;
  const [found, value] = [new Occasions(width, 1), compileValue(goal.value, machine)];
  const regions: Float64Array[] = [];
  const search = inner.compile(() => {
    const number = value.read();
    if (!(number < FIRST_SYMBOL)) return false;
    const row = found.add(zone.low(dimension), zone.high(dimension));
    for (let i = 0; i < width; i++) found.set(row, i, slots[goal.variables[i].id]);
    found.set(row, width, number);
    if (dimensions.length > 1) regions.push(zone.copy());
    return false;
  });
  const saved = zone.copy();
  const gather = (): void => {
    found.length = regions.length = 0;
    zone.save(saved);
    search();
    zone.restore(saved);
  };
  const matches = compileMatcher(variable(goal.result), new Set(bound), machine);
  const emit = (result: Code): boolean => !Number.isNaN(result) && matches(result) && next();
  const sign = goal.operator === 'max' ? 1 : goal.operator === 'min' ? -1 : 0;
  const outdoes = (a: number, b: number): boolean =>
    found.high(a) >= found.high(b) && sign * found.get(a, width) >= sign * found.get(b, width);
  const fold = (rows: number[]): Code => foldRows(goal, found, rows, machine);

  if (dimensions.length === 0) {
    const cache = new BindingCache<Code>(slots, free);
    return () => {
      const known = cache.get();
      if (known !== undefined) return emit(known);
      gather();
      return emit(cache.set(fold(found.all()), 8));
    };
  }
  if (dimensions.length > 1) {
    return () => {
      gather();
      return partition(regions, dimensions, machine).some(({ region, rows }) => {
        zone.restore(region);
        return emit(fold(rows));
      });
    };
  }
  const levels = (): { length: number; lows: number[]; highs: number[]; results: Code[] } => {
    gather();
    const [lows, highs, results]: number[][] = [[], [], []];
    sweep(found, zone.low(dimension), zone.high(dimension), sign === 0 ? undefined : outdoes, (low, high, rows) => {
      lows.push(low);
      highs.push(high);
      results.push(fold(rows));
    });
    return { length: lows.length, lows, highs, results };
  };
  const keeper = new Keeper(
    goal,
    free.filter((each) => bound.has(each)),
    machine,
    levels,
  );
  return () => {
    const [before, low, high] = [machine.meter.work, zone.low(dimension), zone.high(dimension)];
    const kept = keeper.whole();
    const { length, lows, highs, results } = kept ?? levels();
    if (!kept) keeper.spend(machine.meter.work - before);
    zone.save(saved);
    for (let i = countBelow(highs, length, low); i < length && lows[i] <= high; i++) {
      if (zone.confine(dimension, lows[i], highs[i]) && emit(results[i])) return true;
      zone.restore(saved);
    }
    return false;
  };
}

/**
 * Visits each stretch from `from` to `to` over which the same rows hold. A row that another
 * outdoes is left out, which keeps a running maximum linear.
 */
function sweep(
  found: Occasions,
  from: number,
  to: number,
  outdoes: ((a: number, b: number) => boolean) | undefined,
  visit: (low: number, high: number, rows: number[]) => void,
): void {
  const waiting = found.all().sort((a, b) => Math.sign(found.low(a) - found.low(b)));
  let active: number[] = [];
  for (let low = from, i = 0; low <= to && low < Infinity;) {
    while (i < waiting.length && found.low(waiting[i]) <= low) {
      const row = waiting[i++];
      if (outdoes && active.some((other) => outdoes(other, row))) continue;
      if (outdoes) active = active.filter((other) => !outdoes(row, other));
      active.push(row);
    }
    active = active.filter((row) => found.high(row) >= low);
    const beforeNext = i < waiting.length ? found.low(waiting[i]) - OPEN : to;
    const high = active.reduce((least, row) => Math.min(least, found.high(row)), beforeNext);
    visit(low, high, active);
    low = high + OPEN;
  }
}

/** The convex parts of the zone, each with the regions that hold it. */
function partition(
  regions: readonly Float64Array[],
  dimensions: readonly number[],
  { zone }: Machine,
): { region: Float64Array; rows: number[] }[] {
  return regions.reduce(
    (parts, cutter, row) =>
      parts.flatMap(({ region, rows }) => {
        const outside: Float64Array[] = [];
        const inside = zone.split(region, cutter, dimensions, outside);
        const rest = outside.map((each) => ({ region: each, rows }));
        return inside ? [{ region: inside, rows: [...rows, row] }, ...rest] : rest;
      }),
    [{ region: zone.copy(), rows: [] as number[] }],
  );
}

/** The aggregate over the distinct bindings among some rows, taken in the order of terms, or NaN if it is absent. */
function foldRows(
  { operator, variables, result }: AggregateGoal,
  found: Occasions,
  rows: number[],
  machine: Machine,
): Code {
  const valueOf = (row: number): number => found.get(row, variables.length);
  if (operator === 'min' || operator === 'max') {
    return rows.length === 0 ? NaN : rows.map(valueOf).reduce((a, b) => Math[operator](a, b));
  }
  const compare = (a: number, b: number): number => found.compare(a, b, machine.world.terms);
  const distinct = rows.sort(compare).filter((row, i) => i === 0 || compare(rows[i - 1], row) !== 0);
  if (operator === 'count') return distinct.length;
  if (distinct.length === 0) return operator === 'sum' ? 0 : operator === 'product' ? 1 : NaN;
  if (operator === 'argmin' || operator === 'argmax') {
    const sign = operator === 'argmax' ? 1 : -1;
    return found.get(
      distinct.reduce((best, row) => (sign * valueOf(row) > sign * valueOf(best) ? row : best)),
      0,
    );
  }
  const combine = (a: number, b: number): number => {
    if (operator === 'product') return a * b;
    return result.isTimed ? machine.resolution.round(a + b) : a + b;
  };
  const total = distinct.map(valueOf).reduce(combine);
  if (isUsableNumber(total)) return (operator === 'avg' ? total / distinct.length : total) + 0;
  machine.setting.notFinite.note(undefined);
  return NaN;
}
