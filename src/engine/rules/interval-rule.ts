import { copyInto } from '../../core/columns.js';
import type { Sleeper } from '../agenda.js';
import type { CompiledIntervalRule } from '../query/compile-rule.js';
import type { Support } from '../query/support.js';
import type { Runtime } from '../runtime.js';
import type { Stage } from '../stages.js';
import { Cells, NO_FLOATS, type Rows } from '../store/cells.js';
import { FrozenNowAlarm } from '../traps/frozen-now.js';
import type { LostValueAlarm } from '../traps/lost-value.js';
import { Batches } from './batches.js';
import { Consequence } from './consequence.js';
import type { Gate } from './gate.js';
import { Timing } from './timing.js';
import { Watch, type Listener } from './watch.js';

/** What is kept for each binding that holds. */
const [SINCE, DUE, DELAY, DURATION, PHASE, FIELDS] = [0, 1, 2, 3, 4, 5];
/** A binding waits until it has held for g, and then fires. A recursion retracts it, to see if it is derived again. */
const [WAITING, FIRED, RETRACTED, OVER] = [0, 1, 2, 3];

/** Going over to batches and back costs a pass each way, so a rule that has had to go back waits longer each time. */
const MOST_PATIENCE = 16;

/** The leads-to rule: follows each binding from when it starts to hold until it stops. */
export class IntervalRule implements Stage, Listener, Sleeper {
  rank = 0;
  readonly watch: Watch;
  readonly consequence: Consequence;
  readonly timing: Timing;
  gate: Gate | undefined = undefined;
  lostValues: LostValueAlarm | undefined = undefined;
  private readonly runtime: Runtime;
  private readonly batches: Batches | undefined;
  private readonly frozenNow: FrozenNowAlarm | undefined;
  /** Where all firings are alike and none is instantaneous, those of one instant are emitted together. */
  private readonly inBulk: boolean;
  private readonly starting = new Cells();
  private readonly ending = new Cells();
  /** The list for the bindings that begin in this run, if they all come due together. */
  private cohort: Rows | undefined = undefined;
  private fields = NO_FLOATS;
  private lastRun = -Infinity;
  /** How many runs in a row would have suited batches, and how many must before the rule goes over to them. */
  private suitedRuns = 0;
  private patience = 0;

  constructor(support: Support, rule: CompiledIntervalRule) {
    const runtime = (this.runtime = support.runtime);
    this.consequence = new Consequence(support, rule.consequent);
    this.timing = new Timing(this.consequence, rule);
    this.watch = new Watch(this.consequence.context, rule.condition, this);
    const alike = this.timing.fixed && !rule.usesMoment;
    this.inBulk = alike && !this.timing.mayBeInstant;
    const batchable =
      alike &&
      this.timing.duration >= this.timing.needed &&
      !runtime.options.onFiring &&
      this.consequence.states.every((state) => !state.persistent);
    this.batches = batchable ? new Batches(runtime, this.watch, this.consequence, this.timing) : undefined;
    this.frozenNow = rule.usesMoment ? FrozenNowAlarm.for(this.consequence) : undefined;
  }

  run(): void {
    if (this.gate?.opens() === false) return;
    const { batches, watch, runtime } = this;
    const allFired = runtime.now - this.lastRun >= this.timing.needed;
    const wide = watch.isWide(batches?.active ? batches.size : watch.bindings.size);
    this.lastRun = runtime.now;
    this.cohort = undefined;
    this.suitedRuns = wide && allFired ? this.suitedRuns + 1 : 0;
    if (batches && this.suitedRuns > this.patience) {
      if (!batches.active) this.handOver(batches.begin());
      batches.next();
      return this.emitGathered();
    }
    if (batches?.active) {
      batches.stop((cells, offset, since, coveredUntil) => this.adopt(cells, offset, since, coveredUntil));
      this.patience = Math.min(this.patience + 1, MOST_PATIENCE);
    }
    watch.update(wide);
    this.emitGathered();
  }

  began(row: number): void {
    const { timing, watch } = this;
    if (!timing.fixed) timing.choose(watch.bindings.data, row * watch.width);
    if (!this.inBulk || timing.needed === 0) return this.wait(row, this.runtime.now);
    this.note(row, this.runtime.now);
    (this.cohort ??= this.runtime.alarmsAt(this.runtime.now + timing.needed, this)).push(row);
  }

  /** The time has come at which the bindings in these rows, if they are still there, have held for g. */
  alarm(rows: Rows): void {
    const { fields } = this;
    const { now } = this.runtime;
    for (let i = 0; i < rows.length; i++) {
      const at = rows.data[i] * FIELDS;
      if (fields[at + PHASE] === WAITING && fields[at + DUE] === now) this.fire(rows.data[i]);
    }
    this.emitGathered();
  }

  ended(row: number): void {
    const { fields, runtime } = this;
    const at = row * FIELDS;
    const phase = fields[at + PHASE];
    if (phase === FIRED) {
      if (this.inBulk) this.gather(row, this.ending);
      else this.emit(row, runtime.now + fields[at + DELAY] + fields[at + DURATION], false);
    } else if (phase === WAITING) {
      const offset = row * this.watch.width;
      this.lostValues?.cutShort(
        this.watch.bindings.data,
        offset,
        fields[at + SINCE],
        fields[at + DUE] + fields[at + DELAY],
      );
    }
    if (phase !== WAITING) this.frozenNow?.held(fields[at + SINCE], fields[at + DUE]);
    if (runtime.options.onFiring) this.report(row, runtime.now);
    fields[at + PHASE] = OVER;
  }

  confirmed(row: number): void {
    const { fields, watch } = this;
    if (fields[row * FIELDS + PHASE] !== RETRACTED) return;
    fields[row * FIELDS + PHASE] = FIRED;
    this.consequence.resume(watch.bindings.data, row * watch.width, fields[row * FIELDS + SINCE]);
  }

  /** Takes back an effect that lasts only as long as its antecedent, so that it cannot support itself. */
  retract(row: number): void {
    const { fields } = this;
    const at = row * FIELDS;
    if (fields[at + PHASE] !== FIRED || fields[at + DELAY] + fields[at + DURATION] > 0) return;
    this.emit(row, this.runtime.now, false);
    fields[at + PHASE] = RETRACTED;
  }

  /** Reports the firings that are still going on when the run ends. */
  finish(end: number): void {
    if (this.runtime.options.onFiring) this.watch.eachRow((row) => this.report(row, end));
    const { frozenNow, fields } = this;
    if (frozenNow)
      this.watch.eachRow((row) => frozenNow.held(fields[row * FIELDS + SINCE], fields[row * FIELDS + DUE]));
  }

  private wait(row: number, since: number): void {
    const { runtime } = this;
    const due = since + this.timing.needed;
    this.note(row, since);
    if (due === runtime.now) this.fire(row);
    else runtime.alarmsAt(due, this).push(row);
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
    if (this.inBulk) this.gather(row, this.starting);
    else this.emit(row, this.runtime.now + this.fields[row * FIELDS + DELAY], true);
  }

  private gather(row: number, list: Cells): void {
    const { bindings, width } = this.watch;
    list.append(bindings.data, row * width, width);
  }

  private emitGathered(): void {
    const { consequence, timing } = this;
    const start = this.runtime.now + timing.delay;
    if (this.starting.length > 0) consequence.emitAll(this.starting, start, true);
    if (this.ending.length > 0) consequence.emitAll(this.ending, start + timing.duration, false);
  }

  private emit(row: number, tick: number, starting: boolean): void {
    const { bindings, width } = this.watch;
    this.consequence.emit(bindings.data, row * width, this.fields[row * FIELDS + SINCE], tick, starting);
  }

  /** Ends every binding here, and lists it as one that held before the first batch. */
  private handOver(held: Cells): void {
    this.watch.eachRow((row) => {
      this.gather(row, held);
      this.ended(row);
    });
    this.watch.bindings.clear();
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
