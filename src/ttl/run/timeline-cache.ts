import { atomsIn, type Goal } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import { BindingCache, type Machine } from './machine.js';

/** Work that is not worth remembering. */
export const CHEAP_WORK = 24;

/**
 * A subformula is searched afresh for each stretch of time that it is asked about. Once those searches have cost as
 * much as one pass over all times, that pass is made and kept, which bounds the cost by a multiple of the trace's size.
 */
export class TimelineCache<Whole extends { readonly length: number }> {
  private readonly cache: BindingCache<{ spent: number; whole?: Whole }>;
  private readonly rows: number;
  /** What a pass costs under one binding. The first pass tells. */
  private pass?: number;
  private spent = 0;
  /** Look-ups are paid for by costly searches, so that cheap ones need none. */
  private lookUps = 0;

  constructor(
    goal: Goal,
    inputs: readonly Var[],
    private readonly machine: Machine,
    private readonly makePass: () => Whole,
  ) {
    this.cache = new BindingCache(machine.slots, inputs);
    this.rows = atomsIn(goal).reduce((sum, { name, args }) => sum + machine.world.sizeOf(name, args.length), 0);
  }

  /** The result for all times under the present binding, if that is worth having. */
  whole(): Whole | undefined {
    if (this.lookUps <= 0) return undefined;
    this.lookUps--;
    const known = this.cache.get();
    if (!known) return undefined;
    if (!known.whole && (this.pass === undefined ? this.spent > this.rows : known.spent > this.pass)) {
      const { zone, meter } = this.machine;
      const { work } = meter;
      const saved = zone.copy();
      zone.restore(this.machine.everywhere);
      known.whole = this.makePass();
      zone.restore(saved);
      this.cache.set(known, known.whole.length);
      this.pass = meter.work - work;
    }
    if (known.whole) this.lookUps += CHEAP_WORK;
    return known.whole;
  }

  /** Notes the cost of a search under the present binding. */
  spend(work: number): void {
    if (work <= CHEAP_WORK) return;
    (this.cache.get() ?? this.cache.set({ spent: 0 }, 8)).spent += work;
    this.spent += work;
    this.lookUps += Math.ceil(work / CHEAP_WORK);
  }
}
