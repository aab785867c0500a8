import type { Runtime } from '../runtime.js';
import { Cells } from '../store/cells.js';
import { endStartedEffects, replaceEffects, startEffects } from '../store/effects.js';
import { Relation } from '../store/relation.js';
import type { Consequence } from './consequence.js';
import type { Timing } from './timing.js';
import type { Watch } from './watch.js';

interface Batch {
  since: number;
  /** Set once the batch has held for g. */
  effects: Cells | undefined;
  /** With h = g, the effects of the batch before end just as these start. */
  readonly replaces: Cells | undefined;
}

/**
 * Fires all of a rule's bindings together, without following any of them. With a fixed delay and h >= g, cutting an
 * interval into pieces of at least g leaves its effect the same. So while the rule's inputs change no more often than
 * every g, each stretch between two changes can be a firing of its own.
 */
export class Batches {
  active = false;
  private batch: Batch | undefined = undefined;
  private bindings = new Cells();
  /** The bindings of the stretch before, needed if this one turns out shorter than g. */
  private earlier = new Cells();
  private readonly isInstant: boolean;
  private readonly spare: Cells[] = [];

  constructor(
    private readonly runtime: Runtime,
    private readonly watch: Watch,
    private readonly consequence: Consequence,
    private readonly timing: Timing,
  ) {
    this.isInstant = timing.needed + timing.delay + timing.duration === 0;
  }

  get size(): number {
    return this.bindings.length / this.watch.width;
  }

  /** Gives the list for the bindings that held until now. */
  begin(): Cells {
    this.active = true;
    this.bindings.length = 0;
    return this.bindings;
  }

  /** Ends the present stretch, which has lasted g, and starts the next. */
  next(): void {
    const { runtime, timing } = this;
    if (this.isInstant && this.batch?.effects) return this.renew(this.batch, this.batch.effects);
    const ending = this.batch?.effects;
    this.batch = undefined;
    [this.earlier, this.bindings] = [this.bindings, this.earlier];
    this.bindings.length = 0;
    this.watch.solve(this.bindings);
    const replaces = this.bindings.length > 0 && timing.duration === timing.needed ? ending : undefined;
    if (!replaces) this.close(ending, runtime.now);
    if (this.bindings.length === 0) return;
    const batch = (this.batch = { since: runtime.now, effects: undefined, replaces });
    this.at(runtime.now + timing.needed, () => this.batch === batch && this.fire(batch));
  }

  /** The same where nothing waits, as in a definition: the new effects take the place of the old at once. */
  private renew(batch: Batch, old: Cells): void {
    const { runtime, bindings, consequence } = this;
    bindings.length = 0;
    this.watch.solve(bindings);
    const effects = (batch.effects = this.spare.pop() ?? new Cells());
    batch.since = runtime.now;
    consequence.effects(bindings.data, 0, bindings.length, 0, 0, effects);
    replaceEffects(runtime.states, old, effects, consequence.source);
    this.recycle(old);
  }

  /** Hands each binding back, with the tick up to which its effect is provided for, if it has fired. */
  stop(adopt: (cells: Float64Array, offset: number, since: number, coveredUntil: number | undefined) => void): void {
    const { batch, bindings, earlier, runtime, timing } = this;
    const { width } = this.watch;
    this.active = false;
    this.batch = undefined;
    if (!batch) return;
    const lasted = runtime.now - batch.since >= timing.needed;
    if (lasted) this.close(batch.effects, runtime.now);
    else this.close(batch.replaces, batch.since);
    const coveredUntil = (lasted ? runtime.now : batch.since) + timing.delay + timing.duration;
    const heldBefore = new Relation(width);
    for (let at = 0; !lasted && at < earlier.length; at += width) heldBefore.intern(earlier.data, at);
    for (let at = 0; at < bindings.length; at += width) {
      const fired = lasted || heldBefore.find(bindings.data, at) >= 0;
      adopt(bindings.data, at, batch.since, fired ? coveredUntil : undefined);
    }
  }

  private fire(batch: Batch): void {
    const { runtime, bindings, consequence } = this;
    const start = runtime.now + this.timing.delay;
    if (start >= runtime.end) return;
    const effects = (batch.effects = this.spare.pop() ?? new Cells());
    consequence.effects(bindings.data, 0, bindings.length, 0, 0, effects);
    const { replaces } = batch;
    this.at(start, () => {
      if (!replaces) return startEffects(runtime.states, effects);
      replaceEffects(runtime.states, replaces, effects, consequence.source);
      this.recycle(replaces);
    });
  }

  /** Ends the effects of a stretch that lasted until a tick. */
  private close(effects: Cells | undefined, until: number): void {
    if (!effects) return;
    this.at(until + this.timing.delay + this.timing.duration, () => {
      endStartedEffects(this.runtime.states, effects, this.consequence.source);
      this.recycle(effects);
    });
  }

  private recycle(effects: Cells): void {
    effects.length = 0;
    this.spare.push(effects);
  }

  private at(tick: number, task: () => void): void {
    if (tick === this.runtime.now) task();
    else this.runtime.schedule(tick, task);
  }
}
