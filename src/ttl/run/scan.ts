import { FIRST_SYMBOL } from '../../core/term-table.js';
import { Cursor } from '../data/cursor.js';
import type { Grid } from '../data/grid.js';
import type { AtomGoal, Goal } from '../logic/goal.js';
import { folded } from '../logic/linear.js';
import type { Var } from '../logic/value.js';
import { counterOf, type Planned } from '../plan/step.js';
import { compileLimits, gridOf } from './limits.js';
import type { Machine, Step } from './machine.js';
import { Scanner } from './scanner.js';
import { compileTicks, compileValue, roundTime } from './values.js';
import type { Operand } from './operand.js';
import { OPEN } from './zone.js';

export function compileAtom(goal: AtomGoal, { bound, limits, later }: Planned, machine: Machine, next: Step): Step {
  const scan = new Scan(goal, bound, machine, next, later);
  const counter = counterOf(goal.moment, bound);
  if (counter) {
    const grid = gridOf(counter, machine);
    const narrow = compileLimits(limits ?? [], grid, machine);
    return () => scan.overGrid(counter.id, grid, narrow);
  }
  const { times, rest } = folded(goal.moment.time, (time) => bound.has(time));
  if (times.length === 0) {
    const time = compileValue(rest, machine);
    return () => scan.atInstant(time);
  }
  const [dimension, offset] = [machine.dimensionOf(times[0][0]), compileTicks(rest, machine)];
  return () => scan.overRange(dimension, offset);
}

/** The hot loops are methods, since V8 may leave a closure that has several instances unoptimised. */
export class Scan {
  private readonly scanner: Scanner;
  private readonly saved: Float64Array;
  private readonly trace: Operand;
  private readonly cursors = new Map<number, Cursor | undefined>();
  private lastTrace = NaN;
  private lastCursor: Cursor | undefined = undefined;

  constructor(
    private readonly goal: AtomGoal,
    bound: ReadonlySet<Var>,
    private readonly machine: Machine,
    private readonly next: Step,
    later?: readonly Goal[],
  ) {
    this.scanner = new Scanner(goal.args, bound, machine, later);
    this.saved = machine.zone.copy();
    this.trace = compileValue(goal.moment.trace, machine);
  }

  atInstant(time: Operand): boolean {
    const { scanner, saved, machine } = this;
    const cursor = this.cursor();
    if (cursor === undefined) return false;
    cursor.low = cursor.high = roundTime(time.read(), machine);
    if (!(cursor.low < FIRST_SYMBOL)) return false;
    scanner.open(cursor);
    machine.zone.save(saved);
    while (scanner.next(cursor) >= 0) {
      if (this.next()) return true;
      machine.zone.restore(saved);
    }
    return false;
  }

  /** Starts a search of the rows that a time, plus so many ticks, can lie in. */
  openRange(dimension: number, shift: number): Cursor | undefined {
    const { zone, resolution } = this.machine;
    const cursor = this.cursor();
    if (cursor === undefined || Number.isNaN(shift)) return undefined;
    cursor.low = resolution.fromTicks(Math.floor(zone.low(dimension)) + shift);
    cursor.high = resolution.fromTicks(Math.floor(zone.high(dimension)) + shift);
    this.scanner.open(cursor);
    return cursor;
  }

  /** The atom is asked about at a time variable plus an offset: each row narrows that variable. */
  overRange(dimension: number, offset: Operand): boolean {
    const { scanner, saved } = this;
    const { zone, resolution } = this.machine;
    const shift = offset.read();
    const cursor = this.openRange(dimension, shift);
    if (cursor === undefined) return false;
    zone.save(saved);
    const { start, end } = cursor.relation;
    for (let row = scanner.next(cursor); row >= 0; row = scanner.next(cursor)) {
      const low = resolution.toTicks(start[row]) - shift;
      if (zone.confine(dimension, low, resolution.toTicks(end[row]) - shift - OPEN) && this.next()) return true;
      zone.restore(saved);
    }
    return false;
  }

  /** The atom is asked about at a classic time that is not yet bound: each row gives the numbered times within it. */
  overGrid(slot: number, grid: Grid, narrow: (window: Cursor) => void): boolean {
    const { scanner, saved } = this;
    const { zone, slots, meter } = this.machine;
    const cursor = this.cursor();
    if (cursor === undefined) return false;
    narrow(cursor);
    scanner.open(cursor);
    zone.save(saved);
    const { start, end } = cursor.relation;
    for (let row = scanner.next(cursor); row >= 0; row = scanner.next(cursor)) {
      for (let number = grid.firstFrom(Math.max(start[row], cursor.low)); ; number++) {
        const time = grid.timeOf(number);
        if (!(time < end[row] && time <= cursor.high)) break;
        slots[slot] = number;
        meter.work++;
        if (this.next()) return true;
        zone.restore(saved);
      }
    }
    return false;
  }

  /** Nothing where the trace has no such state. */
  private cursor(): Cursor | undefined {
    if (this.trace.read() !== this.lastTrace) this.changeTrace();
    return this.lastCursor;
  }

  private changeTrace(): void {
    const { goal, machine, cursors } = this;
    const trace = (this.lastTrace = this.trace.read());
    if (!cursors.has(trace)) {
      const relation = machine.world.run(trace)?.relation(goal.name, goal.args.length);
      cursors.set(trace, relation && new Cursor(relation, this.scanner.positions, goal.truths, machine.meter));
    }
    this.lastCursor = cursors.get(trace);
  }
}
