import { FIRST_SYMBOL, isUsableNumber, type Code } from '../../core/term-table.js';
import type { Cursor } from '../data/cursor.js';
import type { AggregateGoal, AtomGoal } from '../logic/goal.js';
import { soleVariable } from '../logic/linear.js';
import type { Plan } from '../plan/step.js';
import type { Machine, Step } from './machine.js';
import { Scan } from './scan.js';
import { Solutions } from './solutions.js';
import type { Inner } from './subformula.js';
import { compileValue } from './values.js';

// `peak of`, `lowest of` and `mean of`, over a window whose bounds are known.

/** A weighted mean that rounding cannot carry outside its values. */
export class Mean {
  total = 0;
  private lowest = Infinity;
  private highest = -Infinity;

  add(value: number, weight: number): void {
    this.total += value * weight;
    if (value < this.lowest) this.lowest = value;
    if (value > this.highest) this.highest = value;
  }

  of(weight: number): number {
    return Math.min(Math.max(this.total / weight, this.lowest), this.highest) + 0;
  }
}

/** A mean over stretches of time, which are in ticks. */
class TimeMean {
  private readonly mean = new Mean();
  private ticks = 0;

  constructor(private readonly machine: Machine) {}

  add(value: number, ticks: number): void {
    if (!(value < FIRST_SYMBOL && ticks > 0)) return;
    this.mean.add(value, this.machine.resolution.fromTicks(ticks));
    this.ticks += ticks;
  }

  result(): Code {
    if (!isUsableNumber(this.mean.total)) return this.machine.environment.notFinite.note(undefined);
    return this.ticks > 0 ? this.mean.of(this.machine.resolution.fromTicks(this.ticks)) : NaN;
  }
}

/** Nothing for an aggregate that has to be gathered binding by binding. */
export function compileStatistic(goal: AggregateGoal, plan: Plan, inner: Inner): (() => Code) | undefined {
  return compileColumnPass(goal, plan, inner) ?? (goal.operator === 'mean' ? compileMean(goal, inner) : undefined);
}

/** Where the value is that of one state, the rows need no binding: one loop goes down their column. */
function compileColumnPass({ operator, value }: AggregateGoal, plan: Plan, inner: Inner): (() => Code) | undefined {
  const [before, last] = [plan.steps.slice(0, -1), plan.steps.at(-1)];
  if (last?.goal.kind !== 'atom' || value.kind !== 'variable' || !['min', 'max', 'mean'].includes(operator))
    return undefined;
  const atom: AtomGoal = last.goal;
  const [time, level] = [soleVariable(atom.moment.time), atom.args.at(-1)];
  const isPlain =
    level?.kind === 'variable' &&
    level.variable === value.variable &&
    !level.variable.declaration &&
    last.binds.length === 1 &&
    before.every(({ goal }) => goal.kind === 'order');
  if (!isPlain || !time?.isTime || last.bound.has(time)) return undefined;
  const { machine } = inner;
  const [scan, dimension] = [new Scan(atom, last.bound, machine, () => true), machine.dimensionOf(time)];
  let result = NaN;
  const pass: Step = () => {
    const cursor = scan.openRange(dimension, 0);
    if (!cursor) return true;
    const column = cursor.relation.columns[atom.args.length - 1];
    const [from, to] = [Math.floor(machine.zone.low(dimension)), Math.ceil(machine.zone.high(dimension))];
    result =
      operator === 'mean'
        ? meanOfRows(cursor, column, from, to, machine)
        : cursor.extreme(column, operator === 'max' ? 1 : -1);
    return true;
  };
  const search = inner.compile(pass, { ...plan, steps: before });
  return () => {
    result = NaN;
    search();
    return result;
  };
}

function meanOfRows(cursor: Cursor, column: Float64Array, from: number, to: number, machine: Machine): Code {
  const { resolution } = machine;
  const { start, end } = cursor.relation;
  const mean = new TimeMean(machine);
  for (let row = cursor.next(); row >= 0; row = cursor.next())
    mean.add(column[row], Math.min(to, resolution.toTicks(end[row])) - Math.max(from, resolution.toTicks(start[row])));
  return mean.result();
}

function compileMean(goal: AggregateGoal, inner: Inner): () => Code {
  const { machine } = inner;
  const { zone } = machine;
  const [found, value] = [new Solutions(1), compileValue(goal.value, machine)];
  const dimension = machine.dimensionOf(goal.variables[0]);
  const search = inner.compile(() => {
    const number = value.read();
    if (number < FIRST_SYMBOL) found.set(found.add(zone.low(dimension), zone.high(dimension)), 0, number);
    return false;
  });
  return () => {
    found.length = 0;
    search();
    const mean = new TimeMean(machine);
    for (const row of found.merged(machine.world.terms).sort((a, b) => Math.sign(found.low(a) - found.low(b))))
      mean.add(found.get(row, 0), Math.ceil(found.high(row)) - Math.floor(found.low(row)));
    return mean.result();
  };
}
