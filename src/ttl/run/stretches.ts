import { countBelow } from '../../trace/rows.js';
import { OPEN } from './zone.js';

/** A set of times, as intervals with the bounds of a zone. */
export class Stretches {
  lows: number[] = [];
  highs: number[] = [];
  private isSorted = true;

  get length(): number {
    return this.lows.length;
  }

  clear(): void {
    if (this.lows.length > 0) this.lows.length = this.highs.length = 0;
    this.isSorted = true;
  }

  add(low: number, high: number): void {
    const last = this.lows.length - 1;
    if (last >= 0 && low < this.lows[last]) this.isSorted = false;
    else if (last >= 0 && low <= this.highs[last] + OPEN) {
      if (high > this.highs[last]) this.highs[last] = high;
      return;
    }
    this.lows.push(low);
    this.highs.push(high);
  }

  lastHas(low: number, high: number): boolean {
    const last = this.lows.length - 1;
    return last >= 0 && this.lows[last] <= low && high <= this.highs[last];
  }

  /** Puts the intervals in order, and joins those that touch. */
  settle(): this {
    if (this.isSorted) return this;
    // The union depends only on where intervals open and where they close, so the two can be sorted apart.
    const [lows, highs] = [Float64Array.from(this.lows).sort(), Float64Array.from(this.highs).sort()];
    this.clear();
    lows.forEach((low, i) => this.add(low, highs[i]));
    return this;
  }

  /** Fills `gaps` with the times from `low` to `high` that this settled set lacks. */
  complement(low: number, high: number, gaps: Stretches): Stretches {
    gaps.clear();
    let from = low;
    for (let i = 0; i < this.lows.length && this.lows[i] <= high; i++) {
      if (this.lows[i] > from) gaps.add(from, this.lows[i] - OPEN);
      from = Math.max(from, this.highs[i] + OPEN);
    }
    if (from <= high) gaps.add(from, high);
    return gaps;
  }

  /** The first interval of this settled set that reaches `time`. */
  firstReaching(time: number): number {
    return countBelow(this.highs, this.highs.length, time);
  }
}
