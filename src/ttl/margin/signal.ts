import { countBelow, orderOfValues } from '../../trace/rows.js';
import { OPEN } from '../run/zone.js';

/** A margin that changes in steps. Times are the bounds of a zone, and each step lasts up to the next. */
export class Signal {
  length = 0;
  readonly starts: number[] = [];
  readonly values: number[] = [];
  /** For the time to spare before a deadline: the margin is then a step's value plus the time, up to this much. */
  ceiling = -Infinity;

  /** A later step replaces one that starts at the same time. */
  step(start: number, value: number): void {
    if (this.length > 0 && this.starts[this.length - 1] === start) this.length--;
    if (this.length > 0 && this.values[this.length - 1] === value) return;
    this.starts[this.length] = start;
    this.values[this.length++] = value;
  }

  stepAt(time: number): number {
    return Math.max(0, countBelow(this.starts, this.length, time + OPEN / 2) - 1);
  }

  endOf(step: number): number {
    return step + 1 < this.length ? this.starts[step + 1] - OPEN : Infinity;
  }
}

/** Gathers stretches of time with a value each, and gives the greatest value at every time. */
export class Envelope {
  private length = 0;
  private isDisjoint = true;
  private readonly lows: number[] = [];
  private readonly highs: number[] = [];
  private readonly values: number[] = [];

  add(low: number, high: number, value: number): void {
    const at = this.length++;
    if (at > 0 && low <= this.highs[at - 1]) this.isDisjoint = false;
    this.lows[at] = low;
    this.highs[at] = high;
    this.values[at] = value;
  }

  /** Fills a signal, with -∞ where nothing lies, and starts afresh. */
  drainInto(signal: Signal): Signal {
    signal.length = 0;
    signal.step(-Infinity, -Infinity);
    if (!this.isDisjoint) this.sweep(signal);
    for (let i = 0; this.isDisjoint && i < this.length; i++) {
      signal.step(this.lows[i], this.values[i]);
      signal.step(this.highs[i] + OPEN, -Infinity);
    }
    this.length = 0;
    this.isDisjoint = true;
    return signal;
  }

  /** Moves through time with the stretches that have begun in a heap. One that has ended leaves when it is on top. */
  private sweep(signal: Signal): void {
    const { length, lows, highs, values } = this;
    const order = orderOfValues(Float64Array.from(lows.slice(0, length)), length);
    const heap = new Int32Array(length + 1);
    let size = 0;
    for (let next = 0, time = lows[order[0]]; time < Infinity;) {
      for (; next < length && lows[order[next]] <= time; next++) {
        const added = order[next];
        // What is higher and lasts as long leaves the newcomer no time on top.
        if (size > 0 && values[heap[1]] >= values[added] && highs[heap[1]] >= highs[added]) continue;
        let at = ++size;
        for (; at > 1 && values[heap[at >> 1]] < values[added]; at >>= 1) heap[at] = heap[at >> 1];
        heap[at] = added;
      }
      while (size > 0 && highs[heap[1]] < time) {
        const moved = heap[size--];
        let at = 1;
        for (let child = 2; child <= size; at = child, child *= 2) {
          if (child < size && values[heap[child + 1]] > values[heap[child]]) child++;
          if (values[heap[child]] <= values[moved]) break;
          heap[at] = heap[child];
        }
        heap[at] = moved;
      }
      signal.step(time, size > 0 ? values[heap[1]] : -Infinity);
      time = Math.min(next < length ? lows[order[next]] : Infinity, size > 0 ? highs[heap[1]] + OPEN : Infinity);
    }
  }
}
