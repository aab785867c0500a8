import { FIRST_SYMBOL } from '../../core/term-table.js';
import { Cursor } from '../data/cursor.js';
import { WHOLE_TIMES, type Grid } from '../data/grid.js';
import type { AtomGoal } from '../logic/goal.js';
import { folded } from '../logic/linear.js';
import { isKnown, type Value, type Var } from '../logic/value.js';
import type { Limit } from '../plan/limits.js';
import { counterOf, type Planned } from '../plan/step.js';
import type { Machine, Step } from './machine.js';
import { compileMatcher, compileTicks, compileValue, roundTime, type Matcher, type Operand } from './values.js';
import { OPEN } from './zone.js';

/** Goes through the rows that agree with what is bound, and binds the other arguments from each. */
export class Scanner {
  readonly positions: number[] = [];
  private readonly keys: Operand[] = [];
  private readonly copies: { position: number; slot: number }[] = [];
  private readonly patterns: { position: number; matches: Matcher }[] = [];
  private readonly slots: Float64Array;

  constructor(args: readonly Value[], bound: ReadonlySet<Var>, machine: Machine) {
    this.slots = machine.slots;
    const seen = new Set(bound);
    const others = args.flatMap((arg, position) => {
      if (isKnown(arg, bound)) {
        this.positions.push(position);
        this.keys.push(compileValue(arg, machine));
      } else if (arg.kind === 'variable' && !seen.has(arg.variable)) {
        seen.add(arg.variable);
        this.copies.push({ position, slot: arg.variable.id });
      } else return [position];
      return [];
    });
    for (const position of others)
      this.patterns.push({ position, matches: compileMatcher(args[position], seen, machine) });
  }

  open(cursor: Cursor): void {
    const { keys } = this;
    for (let i = 0; i < keys.length; i++) cursor.key[i][0] = keys[i].read();
    cursor.open();
  }

  /** The next row that matches, or -1. */
  next(cursor: Cursor): number {
    const { copies, patterns, slots } = this;
    const { columns } = cursor.relation;
    for (;;) {
      const row = cursor.next();
      if (row < 0) return row;
      for (let i = 0; i < copies.length; i++) slots[copies[i].slot] = columns[copies[i].position][row];
      let i = 0;
      while (i < patterns.length && patterns[i].matches(columns[patterns[i].position][row])) i++;
      if (i === patterns.length) return row;
    }
  }
}

interface Scan {
  readonly scanner: Scanner;
  /** Nothing where the trace has no such state. */
  readonly cursorOf: () => Cursor | undefined;
  readonly machine: Machine;
  readonly next: Step;
}

export function compileAtom(goal: AtomGoal, { bound, limits }: Planned, machine: Machine, next: Step): Step {
  const scanner = new Scanner(goal.args, bound, machine);
  const scan = { scanner, cursorOf: cursors(goal, scanner, machine), machine, next };
  const counter = counterOf(goal.moment, bound);
  if (counter) return scanGrid(scan, counter, limits ?? []);
  const { times, rest } = folded(goal.moment.time, (time) => bound.has(time));
  if (times.length === 0) return scanInstant(scan, compileValue(rest, machine));
  return scanRange(scan, machine.dimensionOf(times[0][0]), compileTicks(rest, machine));
}

function cursors(goal: AtomGoal, { positions }: Scanner, machine: Machine): () => Cursor | undefined {
  const byTrace = new Map<number, Cursor | undefined>();
  const cursorIn = (trace: number): Cursor | undefined => {
    if (!byTrace.has(trace)) {
      const relation = machine.world.run(trace)?.relation(goal.name, goal.args.length);
      byTrace.set(trace, relation && new Cursor(relation, positions, goal.truths, machine.meter));
    }
    return byTrace.get(trace);
  };
  if (goal.moment.trace.kind === 'code') {
    const only = cursorIn(goal.moment.trace.code);
    return () => only;
  }
  const trace = compileValue(goal.moment.trace, machine);
  const last = Float64Array.of(NaN);
  let cursor: Cursor | undefined;
  return () => {
    const current = trace.read();
    if (current !== last[0]) cursor = cursorIn((last[0] = current));
    return cursor;
  };
}

function scanInstant({ scanner, cursorOf, machine, next }: Scan, time: Operand): Step {
  const { zone } = machine;
  const saved = zone.copy();
  return () => {
    const cursor = cursorOf();
    if (cursor === undefined) return false;
    cursor.low = cursor.high = roundTime(time.read(), machine);
    if (!(cursor.low < FIRST_SYMBOL)) return false;
    scanner.open(cursor);
    zone.save(saved);
    while (scanner.next(cursor) >= 0) {
      if (next()) return true;
      zone.restore(saved);
    }
    return false;
  };
}

/** The atom is asked about at a time variable plus an offset: each row narrows that variable. */
function scanRange({ scanner, cursorOf, machine, next }: Scan, dimension: number, offset: Operand): Step {
  const { zone, resolution } = machine;
  const saved = zone.copy();
  return () => {
    const cursor = cursorOf();
    const shift = offset.read();
    if (cursor === undefined || Number.isNaN(shift)) return false;
    cursor.low = resolution.fromTicks(Math.floor(zone.low(dimension)) + shift);
    cursor.high = resolution.fromTicks(Math.floor(zone.high(dimension)) + shift);
    scanner.open(cursor);
    zone.save(saved);
    const { start, end } = cursor.relation;
    for (let row = scanner.next(cursor); row >= 0; row = scanner.next(cursor)) {
      const low = resolution.toTicks(start[row]) - shift;
      if (zone.confine(dimension, low, resolution.toTicks(end[row]) - shift - OPEN) && next()) return true;
      zone.restore(saved);
    }
    return false;
  };
}

/** The atom is asked about at a classic time that is not yet bound: each row gives the numbered times within it. */
function scanGrid({ scanner, cursorOf, machine, next }: Scan, counter: Var, limits: readonly Limit[]): Step {
  const { zone, slots } = machine;
  const grid = gridOf(counter, machine);
  const narrow = compileLimits(limits, grid, machine);
  const saved = zone.copy();
  return () => {
    const cursor = cursorOf();
    if (cursor === undefined) return false;
    narrow(cursor);
    scanner.open(cursor);
    zone.save(saved);
    const { start, end } = cursor.relation;
    for (let row = scanner.next(cursor); row >= 0; row = scanner.next(cursor)) {
      for (let number = grid.firstFrom(Math.max(start[row], cursor.low)); ; number++) {
        const time = grid.timeOf(number);
        if (!(time < end[row] && time <= cursor.high)) break;
        slots[counter.id] = number;
        machine.meter.work++;
        if (next()) return true;
        zone.restore(saved);
      }
    }
    return false;
  };
}

export function gridOf(counter: Var, machine: Machine): Grid {
  return counter.grid === 'pieces' ? machine.setting.pieces() : WHOLE_TIMES;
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
      if (of === 'number') time = grid.timeOf(isLow ? Math.floor(bound) : Math.ceil(bound));
      else if (of === 'end' && isLow) time = grid.timeOf(grid.firstFrom(time) - 1);
      if (!(bound < FIRST_SYMBOL)) continue;
      if (isLow && time > window.low) window.low = time;
      if (!isLow && time < window.high) window.high = time;
    }
  };
}
