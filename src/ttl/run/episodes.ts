import { Cursor } from '../data/cursor.js';
import { Relation } from '../data/relation.js';
import { freeVariables, type EpisodeGoal } from '../logic/goal.js';
import { folded } from '../logic/linear.js';
import { FAR, variable, type Var } from '../logic/value.js';
import type { Planned } from '../plan/step.js';
import { BindingCache, type Machine, type Step } from './machine.js';
import { Solutions } from './solutions.js';
import { Scanner } from './scanner.js';
import type { Inner } from './subformula.js';
import { compileTicks } from './values.js';
import { OPEN } from './zone.js';

/** The episodes of a timeline, and perhaps its gaps, in order of start. Times are in ticks. */
interface Segments {
  readonly cursor: Cursor;
  readonly low: Float64Array;
  readonly high: Float64Array;
  /** The time in episodes before each gap or episode. */
  readonly total: Float64Array;
}

export function compileEpisode(
  goal: EpisodeGoal,
  { bound, later }: Planned,
  inner: Inner,
  machine: Machine,
  next: Step,
): Step {
  const { zone, slots, resolution } = machine;
  const free = freeVariables(goal.timeline.body).filter((each) => each !== goal.timeline.time);
  const unbound = free.filter((each) => !bound.has(each));
  const cache = new BindingCache<Segments>(
    slots,
    free.filter((each) => bound.has(each)),
  );
  const build = segmentBuilder(goal, unbound, inner);
  const scanner = new Scanner(unbound.map(variable), bound, machine, later);
  const write = outputWriter(goal, bound, machine);
  const { times, rest } = folded(goal.at, (time) => bound.has(time));
  const time: Var | undefined = times[0]?.[0];
  const [dimension, offset, saved] = [time ? machine.dimensionOf(time) : 0, compileTicks(rest, machine), zone.copy()];
  const [isStart, isAfter] = [goal.where === 'start', goal.where === 'after'];
  const isEdge = isStart || goal.where === 'end';

  return () => {
    const shift = offset.read();
    if (Number.isNaN(shift)) return false;
    let segments = cache.get();
    if (!segments) cache.set((segments = build()), 64 + segments.low.length);
    const { cursor } = segments;
    cursor.low = Math.floor(zone.low(dimension)) + shift - 1;
    cursor.high = Math.ceil(zone.high(dimension)) + shift;
    scanner.open(cursor);
    zone.save(saved);
    for (let row = scanner.next(cursor); row >= 0; row = scanner.next(cursor)) {
      let low = segments.low[row];
      let high = segments.high[row];
      if (isAfter) {
        low = Math.floor(low) + OPEN;
        high = Math.ceil(high);
      } else if (isEdge) low = high = isStart ? Math.floor(low) : Math.ceil(high);
      if (isEdge && time) slots[time.id] = resolution.fromTicks(low - shift);
      if (zone.confine(dimension, low - shift, high - shift) && write(segments, row) && next()) return true;
      zone.restore(saved);
    }
    return false;
  };
}

function segmentBuilder(goal: EpisodeGoal, unbound: readonly Var[], inner: Inner): () => Segments {
  const { machine } = inner;
  const { zone, slots } = machine;
  const dimension = machine.dimensionOf(goal.timeline.time);
  const found = new Solutions(unbound.length);
  const search = inner.compile(() => {
    if (unbound.length === 0) found.extend(zone.low(dimension), zone.high(dimension));
    else {
      const row = found.add(zone.low(dimension), zone.high(dimension));
      for (let i = 0; i < unbound.length; i++) found.set(row, i, slots[unbound[i].id]);
    }
    return false;
  });
  return () => {
    found.length = 0;
    search();
    const rows = found.merged(machine.world.terms);
    if (unbound.length > 0) rows.sort((a, b) => Math.sign(found.low(a) - found.low(b)));
    const columns = unbound.map((_, i) => filled(rows.length, (k) => found.get(rows[k], i)));
    const lows = filled(rows.length, (k) => found.low(rows[k]));
    const highs = filled(rows.length, (k) => found.high(rows[k]));
    const [low, high] = goal.withGaps ? withGaps(lows, highs, machine.resolution.toTicks(FAR)) : [lows, highs];
    const total = new Float64Array(low.length);
    for (let row = 1; goal.withGaps && row < low.length; row++) {
      total[row] = total[row - 1] + (row % 2 === 0 ? Math.ceil(high[row - 1]) - Math.floor(low[row - 1]) : 0);
    }
    const relation = new Relation(
      low.length,
      columns,
      filled(low.length, (i) => Math.floor(low[i])),
      filled(low.length, (i) => Math.ceil(high[i])),
      new Uint8Array(low.length),
    );
    return { cursor: new Cursor(relation, [], 1, machine.meter), low, high, total };
  };
}

/** Several times quicker than `Float64Array.from`. */
function filled(length: number, valueAt: (i: number) => number): Float64Array {
  const column = new Float64Array(length);
  for (let i = 0; i < length; i++) column[i] = valueAt(i);
  return column;
}

/** The gaps take the even places, and the episodes the odd ones. */
function withGaps(lows: Float64Array, highs: Float64Array, far: number): Float64Array[] {
  const length = 2 * lows.length + 1;
  return [
    filled(length, (i) => (i % 2 ? lows[i >> 1] : i === 0 ? -Infinity : highs[(i >> 1) - 1] + OPEN)),
    filled(length, (i) => (i % 2 ? highs[i >> 1] : i === length - 1 ? 1e9 * far : lows[i >> 1] - OPEN)),
  ];
}

/** Binds the outputs that are asked for, or compares those that an equation has bound already. */
function outputWriter(
  { outputs }: EpisodeGoal,
  bound: ReadonlySet<Var>,
  { slots, resolution }: Machine,
): (segments: Segments, row: number) => boolean {
  const readers: Record<keyof typeof outputs, (segments: Segments, row: number) => number> = {
    start: ({ low }, row) => Math.max(-FAR, resolution.fromTicks(Math.floor(low[row]))),
    end: ({ high }, row) => Math.min(FAR, resolution.fromTicks(Math.ceil(high[row]))),
    inside: (_, row) => row % 2,
    count: (_, row) => row >> 1,
    total: ({ total }, row) => resolution.fromTicks(total[row]),
  };
  const wanted = Object.entries(outputs).map(([name, output]) => ({
    id: output.id,
    isBound: bound.has(output),
    read: readers[name as keyof typeof outputs],
  }));
  return (segments, row) => {
    for (const { id, isBound, read } of wanted) {
      if (!isBound) slots[id] = read(segments, row);
      else if (slots[id] !== read(segments, row)) return false;
    }
    return true;
  };
}
