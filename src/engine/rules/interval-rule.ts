import type { IntervalTiming, Rule } from '../../model/model.js';
import { copyInto } from '../../trace/table.js';
import { temporary } from '../query/goal.js';
import { Draft, Lowering } from '../query/lower.js';
import type { Support } from '../query/support.js';
import type { Runtime } from '../runtime.js';
import type { Stage } from '../stages.js';
import type { Cells } from '../store/cells.js';
import type { State } from '../store/state.js';
import { Batches } from './batches.js';
import { Consequence } from './consequence.js';
import { LostValueAlarm } from './lost-value.js';
import { Timing } from './timing.js';
import { Watch, type Listener } from './watch.js';

/** What is kept for each binding that holds. */
const [SINCE, DUE, DELAY, DURATION, PHASE, FIELDS] = [0, 1, 2, 3, 4, 5];
/** A binding waits until it has held for g, and then fires. A recursion retracts it, to see if it is derived again. */
const [WAITING, FIRED, RETRACTED, OVER] = [0, 1, 2, 3];

/** The leads-to rule: follows each binding from when it starts to hold until it stops. */
export class IntervalRule implements Stage, Listener {
  rank = 0;
  readonly watch: Watch;
  readonly consequence: Consequence;
  readonly timing: Timing;
  private readonly runtime: Runtime;
  private readonly batches: Batches | undefined;
  private readonly lostValues: LostValueAlarm | undefined;
  private fields = new Float64Array(0);
  private lastRun = -Infinity;

  constructor(
    support: Support,
    private readonly id: number,
    rule: Rule,
    timing: IntervalTiming,
    stepCounter: () => State,
  ) {
    const runtime = (this.runtime = support.runtime);
    const lowering = new Lowering(runtime, rule.span);
    const draft = new Draft();
    const { scope, slots } = lowering.declare(rule.variables, new Map(), draft);
    lowering.require(rule.antecedent, true, scope, draft);
    if (timing.eachStep) {
      slots.push(temporary());
      draft.goals.push({ kind: 'lookup', state: stepCounter(), args: slots.slice(-1) });
    }
    this.consequence = new Consequence(support, rule, slots, lowering, scope);
    this.timing = new Timing(this.consequence, timing, lowering, scope);
    this.watch = new Watch(this.consequence.context, slots, draft.goals, this);
    const batchable =
      this.timing.fixed &&
      this.timing.duration >= this.timing.needed &&
      !lowering.usesMoment &&
      !runtime.options.onFiring &&
      this.consequence.states.every((state) => !state.persistent);
    this.batches = batchable ? new Batches(runtime, this.watch, this.consequence, this.timing) : undefined;
    this.lostValues = LostValueAlarm.for(this.consequence, this.watch);
  }

  run(): void {
    const { batches, watch, runtime } = this;
    const allFired = runtime.now - this.lastRun >= this.timing.needed;
    const wide = watch.isWide(batches?.active ? batches.size : watch.bindings.size);
    this.lastRun = runtime.now;
    if (batches && wide && allFired) {
      if (!batches.active) this.handOver(batches.begin());
      batches.next();
      return;
    }
    if (batches?.active)
      batches.stop((cells, offset, since, coveredUntil) => this.adopt(cells, offset, since, coveredUntil));
    watch.update(wide);
  }

  began(row: number): void {
    const { timing, watch } = this;
    timing.choose(watch.bindings.data, row * watch.width);
    this.wait(row, this.runtime.now);
  }

  /** The time has come at which the binding in this row, if it is still there, has held for g. */
  alarm(row: number): void {
    const at = row * FIELDS;
    if (this.fields[at + PHASE] === WAITING && this.fields[at + DUE] === this.runtime.now) this.fire(row);
  }

  ended(row: number): void {
    const { fields, runtime } = this;
    const at = row * FIELDS;
    const phase = fields[at + PHASE];
    if (phase === FIRED) this.emit(row, runtime.now + fields[at + DELAY] + fields[at + DURATION], false);
    if (phase === WAITING) {
      const offset = row * this.watch.width;
      this.lostValues?.cutShort(
        this.watch.bindings.data,
        offset,
        fields[at + SINCE],
        fields[at + DUE] + fields[at + DELAY],
      );
    }
    if (runtime.options.onFiring) this.report(row, runtime.now);
    fields[at + PHASE] = OVER;
  }

  confirmed(row: number): void {
    if (this.fields[row * FIELDS + PHASE] === RETRACTED) this.fire(row);
  }

  /** Takes back the effects that last only as long as their antecedent, so that none can support itself. */
  retract(): void {
    const { fields } = this;
    this.watch.startRound();
    this.watch.eachRow((row) => {
      const at = row * FIELDS;
      if (fields[at + PHASE] !== FIRED || fields[at + DELAY] + fields[at + DURATION] > 0) return;
      this.emit(row, this.runtime.now, false);
      fields[at + PHASE] = RETRACTED;
    });
  }

  /** Reports the firings that are still going on when the run ends. */
  finish(end: number): void {
    if (this.runtime.options.onFiring) this.watch.eachRow((row) => this.report(row, end));
  }

  private wait(row: number, since: number): void {
    const { runtime } = this;
    const due = since + this.timing.needed;
    this.note(row, since);
    if (due === runtime.now) this.fire(row);
    else runtime.setAlarm(due, this.id, row);
  }

  private note(row: number, since: number): void {
    const { timing } = this;
    const at = row * FIELDS;
    if (at >= this.fields.length)
      this.fields = copyInto(new Float64Array(this.watch.bindings.capacity * FIELDS), this.fields);
    const { fields } = this;
    fields[at + SINCE] = since;
    fields[at + DUE] = since + timing.needed;
    fields[at + DELAY] = timing.delay;
    fields[at + DURATION] = timing.duration;
    fields[at + PHASE] = WAITING;
  }

  private fire(row: number): void {
    this.fields[row * FIELDS + PHASE] = FIRED;
    this.emit(row, this.runtime.now + this.fields[row * FIELDS + DELAY], true);
  }

  private emit(row: number, tick: number, starting: boolean): void {
    const { bindings, width } = this.watch;
    this.consequence.emit(bindings.data, row * width, this.fields[row * FIELDS + SINCE], tick, starting);
  }

  /** Ends every binding here, and lists it as one that held before the first batch. */
  private handOver(held: Cells): void {
    const { bindings, width } = this.watch;
    this.watch.eachRow((row) => {
      for (let i = 0; i < width; i++) held.push(bindings.data[row * width + i]);
      this.ended(row);
    });
    bindings.clear();
  }

  /** Takes a binding back from a batch. One that has fired carries on where the batch's effect stops. */
  private adopt(cells: Float64Array, offset: number, since: number, coveredUntil: number | undefined): void {
    const { bindings } = this.watch;
    const row = bindings.intern(cells, offset);
    if (bindings.count[row] > 0) return;
    bindings.count[row] = 1;
    if (coveredUntil === undefined) return this.wait(row, since);
    this.note(row, since);
    this.fields[row * FIELDS + PHASE] = FIRED;
    this.emit(row, coveredUntil, true);
  }

  private report(row: number, until: number): void {
    const [since, due, delay, duration] = this.fields.subarray(row * FIELDS);
    const effect = due <= until ? { delay, start: due + delay, end: until + delay + duration } : undefined;
    this.consequence.report(this.watch.bindings.data, row * this.watch.width, { since, until, effect });
  }
}
