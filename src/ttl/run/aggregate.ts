import { FIRST_SYMBOL, isUsableNumber, type Code } from '../../core/term-table.js';
import { countBelow } from '../../trace/rows.js';
import { freeVariables, type AggregateGoal } from '../logic/goal.js';
import { variable } from '../logic/value.js';
import type { Planned } from '../plan/step.js';
import { TimelineCache } from './timeline-cache.js';
import { BindingCache, type Machine, type Step } from './machine.js';
import { Solutions } from './solutions.js';
import { compileStatistic, Mean } from './statistics.js';
import type { Inner } from './subformula.js';
import { compileMatcher, compileValue } from './values.js';
import { OPEN } from './zone.js';

/** Gathers an aggregate's bindings, splits the zone wherever they change, and binds the result in each part. */
export function compileAggregate(
  goal: AggregateGoal,
  { bound, inner: plans = [] }: Planned,
  inner: Inner,
  machine: Machine,
  next: Step,
): Step {
  const { zone, slots } = machine;
  const free = freeVariables(goal).filter((each) => each !== goal.result);
  const dimensions = free.filter((each) => !bound.has(each)).map((time) => machine.dimensionOf(time));
  const matches = compileMatcher(variable(goal.result), new Set(bound), machine);
  const emit = (result: Code): boolean => !Number.isNaN(result) && matches(result) && next();
  const oncePerBinding = (compute: () => Code): Step => {
    const cache = new BindingCache<Code>(slots, free);
    return () => emit(cache.get() ?? cache.set(compute(), 8));
  };
  const statistic = dimensions.length === 0 && compileStatistic(goal, plans[0], inner);
  if (statistic) return oncePerBinding(statistic);

  const [dimension = 0] = dimensions;
  const width = goal.variables.length;
  const [found, value] = [new Solutions(width, 1), compileValue(goal.value, machine)];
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
  const sign = goal.operator === 'max' ? 1 : goal.operator === 'min' ? -1 : 0;
  const fold = (rows: number[]): Code => foldRows(goal, found, rows, machine);

  if (dimensions.length === 0) {
    return oncePerBinding(() => {
      gather();
      return fold(found.all());
    });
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
    sweep(
      found,
      zone.low(dimension),
      zone.high(dimension),
      sign === 0 ? new AllRows(found) : new BestRow(found, sign),
      (low, high, rows) => {
        lows.push(low);
        highs.push(high);
        results.push(fold(rows));
      },
    );
    return { length: lows.length, lows, highs, results };
  };
  const timelines = new TimelineCache(
    goal,
    free.filter((each) => bound.has(each)),
    machine,
    levels,
  );
  return () => {
    const [before, low, high] = [machine.meter.work, zone.low(dimension), zone.high(dimension)];
    const kept = timelines.whole();
    const { length, lows, highs, results } = kept ?? levels();
    if (!kept) timelines.spend(machine.meter.work - before);
    zone.save(saved);
    for (let i = countBelow(highs, length, low); i < length && lows[i] <= high; i++) {
      if (zone.confine(dimension, lows[i], highs[i]) && emit(results[i])) return true;
      zone.restore(saved);
    }
    return false;
  };
}

/** The rows that count at some time of a sweep. */
interface ActiveRows {
  add(row: number): void;
  /** Drops those that end before a time, and gives those that count then. */
  from(time: number): number[];
}

class AllRows implements ActiveRows {
  private rows: number[] = [];

  constructor(private readonly found: Solutions) {}

  add(row: number): void {
    this.rows.push(row);
  }

  from(time: number): number[] {
    return (this.rows = this.rows.filter((row) => this.found.high(row) >= time));
  }
}

/** Keeps only rows that no other both outlasts and exceeds, best first. So a running peak is linear, in any window. */
class BestRow implements ActiveRows {
  private readonly rows: number[] = [];
  private readonly highs: number[] = [];
  private first = 0;

  constructor(
    private readonly found: Solutions,
    private readonly sign: number,
  ) {}

  add(row: number): void {
    const { rows, highs, found, sign } = this;
    const [high, value] = [found.high(row), sign * found.get(row, 0)];
    let from = Math.max(this.first, countBelow(highs, highs.length, high));
    if (from < rows.length && sign * found.get(rows[from], 0) >= value) return;
    const to = highs[from] === high ? from + 1 : from;
    while (from > this.first && sign * found.get(rows[from - 1], 0) <= value) from--;
    rows.splice(from, to - from, row);
    highs.splice(from, to - from, high);
  }

  from(time: number): number[] {
    while (this.highs[this.first] < time) this.first++;
    return this.rows.slice(this.first, this.first + 1);
  }
}

/** Visits each stretch from `from` to `to` over which the same rows count. */
function sweep(
  found: Solutions,
  from: number,
  to: number,
  active: ActiveRows,
  visit: (low: number, high: number, rows: number[]) => void,
): void {
  const waiting = found.all().sort((a, b) => Math.sign(found.low(a) - found.low(b)));
  for (let low = from, i = 0; low <= to && low < Infinity;) {
    while (i < waiting.length && found.low(waiting[i]) <= low) active.add(waiting[i++]);
    const rows = active.from(low);
    const beforeNext = i < waiting.length ? found.low(waiting[i]) - OPEN : to;
    const high = rows.reduce((least, row) => Math.min(least, found.high(row)), beforeNext);
    visit(low, high, rows);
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
  { operator, variables, result, isInRule }: AggregateGoal,
  found: Solutions,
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
  if (!isUsableNumber(total)) return machine.environment.notFinite.note(undefined);
  if (operator !== 'avg') return total + 0;
  const mean = new Mean();
  for (const row of distinct) mean.add(valueOf(row), 1);
  return isInRule ? total / distinct.length + 0 : mean.of(distinct.length);
}
