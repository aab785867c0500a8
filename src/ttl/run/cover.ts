import type { Var } from '../logic/value.js';
import { openTimesOf, type Planned } from '../plan/step.js';
import type { Machine, Step } from './machine.js';
import { Stretches } from './stretches.js';

/**
 * Cuts short a search that is only for the stretches of one time. Once a row has narrowed that time, the search through
 * the other times stops when its solutions cover the range, and starts again on what is left when they only repeat.
 */
export class Cover {
  private readonly dimension: number;
  private readonly covered = new Stretches();
  private isActive = false;
  private isStopped = false;
  private low = 0.5;
  private high = 0.5;
  private workAtStart = 0;
  private workAtGain = 0;

  /** Solutions that differ in one of `keys` are all wanted. */
  constructor(
    private readonly time: Var,
    private readonly keys: readonly Var[],
    private readonly machine: Machine,
  ) {
    this.dimension = machine.dimensionOf(time);
  }

  narrows({ goal, bound }: Planned): boolean {
    return goal.kind !== 'order' && openTimesOf(goal, bound).includes(this.time);
  }

  /** Whether a step may have many solutions that differ only in another time. */
  searchesOthers(step: Planned): boolean {
    const { goal, bound, isTest } = step;
    const isSearch = goal.kind !== 'order' && (goal.kind !== 'or' || !!isTest);
    return (
      isSearch &&
      this.keys.every((key) => bound.has(key)) &&
      openTimesOf(goal, bound).some((each) => each !== this.time)
    );
  }

  /** The step, with all that follows it, as one search. */
  around(search: Step): Step {
    const { zone, meter } = this.machine;
    const [saved, gaps] = [zone.copy(), new Stretches()];
    const pending: number[] = [];
    return () => {
      if (this.isActive) return search();
      this.isActive = true;
      this.isStopped = false;
      zone.save(saved);
      this.low = zone.low(this.dimension);
      this.high = zone.high(this.dimension);
      for (;;) {
        this.covered.clear();
        this.workAtStart = meter.work;
        if (search() && !this.isStopped && this.covered.length > 0) {
          this.covered.settle().complement(this.low, this.high, gaps);
          for (let i = gaps.length - 1; i >= 0; i--) pending.push(gaps.highs[i], gaps.lows[i]);
        }
        if (this.isStopped || pending.length === 0) break;
        this.low = pending.pop() as number;
        this.high = pending.pop() as number;
        zone.restore(saved);
        zone.confine(this.dimension, this.low, this.high);
      }
      this.isActive = false;
      if (this.isStopped) pending.length = 0;
      return this.isStopped;
    };
  }

  /** The last step, which hands each solution on. */
  last(onSolution: Step): Step {
    const { zone, meter } = this.machine;
    const { covered, dimension } = this;
    return () => {
      if (!this.isActive) return onSolution();
      const low = zone.low(dimension);
      const high = zone.high(dimension);
      if (covered.lastHas(low, high)) return meter.work - this.workAtGain >= this.workAtGain - this.workAtStart;
      this.workAtGain = meter.work;
      if (low > this.low || high < this.high) covered.add(low, high);
      else covered.clear();
      this.isStopped = onSolution();
      return this.isStopped || covered.length === 0 || covered.lastHas(this.low, this.high);
    };
  }
}
