import { copyInto } from '../../core/columns.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import { formatTerm } from '../../core/term.js';
import type { Sleeper } from '../agenda.js';
import { putInOrder } from '../store/order.js';
import { widthOf, type Computation, type Query } from '../query/compile.js';
import type { CompiledSampledRule } from '../query/compile-rule.js';
import type { Support } from '../query/support.js';
import type { Runtime } from '../runtime.js';
import type { Stage } from '../stages.js';
import { Cells, NO_FLOATS, Rows } from '../store/cells.js';
import { Consequence } from './consequence.js';
import type { Gate } from './gate.js';
import { Watch, type Listener } from './watch.js';

interface Linked {
  readonly query: Query;
  readonly period: Computation | undefined;
  /** Gives the delay and the duration. */
  readonly timing: Computation;
}

/** A rule that reads the state at instants: when its trigger becomes true, and then on a clock if it has one. */
export class SampledRule implements Stage, Listener, Sleeper {
  rank = 0;
  readonly watch: Watch;
  readonly consequence: Consequence;
  gate: Gate | undefined = undefined;
  private readonly runtime: Runtime;
  private linked: Linked | undefined = undefined;
  private started = false;
  /** For each binding of the trigger, the tick of its next sample. */
  private nextSample = NO_FLOATS;
  private readonly due = new Rows();
  private readonly found = new Cells();
  private readonly results = new Float64Array(2);

  constructor(
    support: Support,
    private readonly rule: CompiledSampledRule,
  ) {
    this.runtime = support.runtime;
    this.consequence = new Consequence(support, rule.consequent);
    this.watch = new Watch(this.consequence.context, rule.condition, this);
  }

  link(): Linked {
    const { antecedent, period, times } = this.rule;
    const { context } = this.consequence;
    return { query: antecedent(context), period: period?.(context), timing: times(context) };
  }

  run(): void {
    const { watch, due, runtime } = this;
    if (!this.started || (watch.isDisturbed && this.gate?.opens() !== false)) {
      watch.update(watch.isWide(watch.bindings.size));
    }
    this.started = true;
    for (let i = 0; i < due.length; i++) if (this.nextSample[due.data[i]] === runtime.now) this.sample(due.data[i]);
    due.length = 0;
  }

  began(row: number): void {
    if (row >= this.nextSample.length)
      this.nextSample = copyInto(new Float64Array(this.watch.bindings.capacity), this.nextSample);
    this.nextSample[row] = this.runtime.now;
    this.due.push(row);
  }

  ended(row: number): void {
    this.nextSample[row] = NaN;
  }

  /** Clocks tick. The samples wait until the instant has settled. */
  alarm(rows: Rows): void {
    for (let i = 0; i < rows.length; i++) this.due.push(rows.data[i]);
    this.runtime.stages.wake(this);
  }

  private sample(row: number): void {
    const { runtime, found, results } = this;
    const linked = (this.linked ??= this.link());
    const { data } = this.watch.bindings;
    const offset = row * this.watch.width;
    let period = 0;
    this.nextSample[row] = NaN;
    if (linked.period) {
      linked.period(data, offset, runtime.time, 0, results);
      const ticks = this.positiveTicks('period', results[0], data, offset, this.watch.condition.slots.length);
      period = runtime.resolution.fromTicks(ticks);
      this.nextSample[row] = runtime.now + ticks;
      runtime.alarmsAt(runtime.now + ticks, this).push(row);
    }
    const width = widthOf(this.consequence.slots);
    found.length = 0;
    linked.query(data, offset, found, period);
    if (runtime.options.onFiring) putInOrder(runtime.terms, found, 0, width, 0);
    for (let at = 0; at < found.length; at += width) this.fire(linked, at, period);
  }

  private fire(linked: Linked, offset: number, period: number): void {
    const { runtime, consequence, results } = this;
    const { now } = runtime;
    const { data } = this.found;
    const count = consequence.slots.length;
    linked.timing(data, offset, runtime.time, period, results);
    const delay = this.positiveTicks('delay', results[0], data, offset, count);
    const start = now + delay;
    const end = consequence.transient ? start + this.positiveTicks('duration', results[1], data, offset, count) : start;
    consequence.emit(data, offset, now, start, true, period);
    consequence.emit(data, offset, now, end, false, period);
    if (runtime.options.onFiring)
      consequence.report(data, offset, { since: now, until: now, effect: { delay, start, end }, period });
  }

  private positiveTicks(what: string, time: number, cells: Float64Array, offset: number, bound: number): number {
    const ticks = this.runtime.resolution.toTicks(time);
    if (ticks > 0 && time < FIRST_SYMBOL) return ticks;
    const cause = `the ${what} is ${formatTerm(this.runtime.terms.decode(time))}`;
    this.consequence.refuse(cells, offset, 'bad-timing', cause, `A sampled rule's ${what} must be above 0.`, bound);
  }
}
