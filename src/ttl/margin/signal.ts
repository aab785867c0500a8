import { copyInto } from '../../core/columns.js';
import { countBelow, orderOfValues } from '../../trace/rows.js';
import { OPEN } from '../run/zone.js';

const ROOM = 8;

/** A margin that changes in steps. Times are the bounds of a zone, and each step lasts up to the next. */
export class Signal {
  length = 0;
  starts: Float64Array = new Float64Array(ROOM);
  values: Float64Array = new Float64Array(ROOM);
  /** For the time to spare before a deadline: the margin is then a step's value plus the time, up to this much. */
  ceiling = -Infinity;
  /** Reading tends to move on through time, so each search starts where the last one ended. */
  private hint = 0;

  /** Empties it, and makes room for this many steps. */
  reset(room: number): void {
    if (room > this.starts.length) [this.starts, this.values] = [new Float64Array(room), new Float64Array(room)];
    this.starts[0] = this.values[0] = -Infinity;
    this.length = 1;
    this.hint = 0;
  }

  /** A later step replaces one that starts at the same time. */
  step(start: number, value: number): void {
    const { starts, values } = this;
    const at = starts[this.length - 1] === start ? this.length - 1 : this.length;
    if (at > 0 && values[at - 1] === value) return void (this.length = at);
    starts[at] = start;
    values[at] = value;
    this.length = at + 1;
  }

  stepAt(time: number): number {
    const { starts, length } = this;
    for (let at = this.hint, tries = 0; tries < 4 && starts[at] <= time; at++, tries++)
      if (at + 1 === length || starts[at + 1] > time) return (this.hint = at);
    return (this.hint = Math.max(0, countBelow(starts, length, time + OPEN / 2) - 1));
  }

  endOf(step: number): number {
    return step + 1 < this.length ? this.starts[step + 1] - OPEN : Infinity;
  }
}

/** Gathers stretches of time with a value each, and gives the greatest value at every time. */
export class Envelope {
  private length = 0;
  /** No stretch starts or ends before an earlier one does, as when a window slides along a trace. */
  private isSliding = true;
  private lows: Float64Array = new Float64Array(ROOM);
  private highs: Float64Array = new Float64Array(ROOM);
  private values: Float64Array = new Float64Array(ROOM);
  private waiting = new Int32Array(ROOM);

  add(low: number, high: number, value: number): void {
    const at = this.length++;
    if (at === this.lows.length) this.grow();
    const { lows, highs } = this;
    if (at > 0 && (low < lows[at - 1] || high < highs[at - 1])) this.isSliding = false;
    lows[at] = low;
    highs[at] = high;
    this.values[at] = value;
  }

  /** Fills a signal, with -∞ where nothing lies, and starts afresh. */
  drainInto(signal: Signal): Signal {
    signal.reset(2 * this.length + 1);
    if (this.waiting.length <= this.length) this.waiting = new Int32Array(this.lows.length + 1);
    if (this.isSliding) this.slide(signal);
    else this.sweep(signal);
    this.length = 0;
    this.isSliding = true;
    return signal;
  }

  private grow(): void {
    [this.lows, this.highs, this.values] = [this.lows, this.highs, this.values].map((column) =>
      copyInto(new Float64Array(4 * column.length), column),
    );
  }

  /** The stretches that have begun wait in a queue of falling values. A newcomer outlasts all that are no higher. */
  private slide(signal: Signal): void {
    const { length, lows, highs, values, waiting } = this;
    for (let next = 0, head = 0, tail = 0; next <= length; next++) {
      const time = next < length ? lows[next] : Infinity;
      while (head < tail && highs[waiting[head]] < time) {
        const end = highs[waiting[head++]] + OPEN;
        signal.step(end, head < tail ? values[waiting[head]] : -Infinity);
      }
      if (next === length) return;
      while (head < tail && values[waiting[tail - 1]] <= values[next]) tail--;
      waiting[tail++] = next;
      if (head === tail - 1) signal.step(time, values[next]);
    }
  }

  /** The stretches that have begun wait in a heap. One that has ended leaves when it is on top. */
  private sweep(signal: Signal): void {
    const { length, lows, highs, values, waiting: heap } = this;
    const order = orderOfValues(lows, length);
    let size = 0;
    for (let next = 0, time = lows[order[0]]; time < Infinity;) {
      for (; next < length && lows[order[next]] <= time; next++) {
        const added = order[next];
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
