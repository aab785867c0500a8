import { copyInto } from '../core/columns.js';

/** Up to this many entries, a heap alone is quickest. */
const FEW = 64;
const NONE = -1;

/**
 * Numbered entries in the order of their ticks. Those that are due soon are in a heap. The others wait in a ring of
 * buckets, one for each stretch of `width` ticks, so that the cost of an entry does not grow with their number.
 */
export class TickQueue {
  /** The tick of the first entry. */
  first = Infinity;
  private size = 0;
  private ticks = new Float64Array(8);
  /** For an entry in a bucket, the next one there. */
  private next = new Int32Array(8);
  private heap = new Int32Array(8);
  private heapSize = 0;
  private buckets = new Int32Array(0);
  private width = 0;
  /** The last stretch that has gone into the heap, and the tick at which it ends. */
  private stretch = 0;
  private horizon = Infinity;
  /** The work that a better width would have saved, less an allowance for each entry. */
  private waste = 0;

  /** The entry must not be in the queue. Numbers should be reused, since each up to the highest takes room. */
  add(entry: number, tick: number): void {
    if (entry >= this.ticks.length) this.grow(2 * entry);
    this.ticks[entry] = tick;
    this.size++;
    if (tick < this.horizon) {
      this.rise(entry);
      if (this.heapSize > FEW) this.waste += 8;
    } else {
      this.putInBucket(entry);
      if (this.heapSize === 0) this.refill();
    }
    if (tick < this.first) this.first = tick;
  }

  take(): number {
    const { heap, ticks } = this;
    const entry = heap[0];
    const size = --this.heapSize;
    const last = heap[size];
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && ticks[heap[child + 1]] < ticks[heap[child]]) child++;
      if (ticks[heap[child]] >= ticks[last]) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    this.size--;
    if (this.waste > 0) this.waste -= 4;
    if (this.size > 0 && (size === 0 || this.isWasteful)) this.refill();
    this.first = this.size > 0 ? ticks[heap[0]] : Infinity;
    return entry;
  }

  private get isWasteful(): boolean {
    return this.waste > 16 * (this.size + FEW) || (this.buckets.length === 0 && this.size > FEW && this.waste > 0);
  }

  private rise(entry: number): void {
    const { heap, ticks } = this;
    let at = this.heapSize++;
    for (; at > 0 && ticks[heap[(at - 1) >> 1]] > ticks[entry]; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = entry;
  }

  private putInBucket(entry: number): void {
    const bucket = Math.floor(this.ticks[entry] / this.width) & (this.buckets.length - 1);
    this.next[entry] = this.buckets[bucket];
    this.buckets[bucket] = entry;
  }

  /** Goes on to the next stretch in which something is due. */
  private refill(): void {
    const { buckets, next, ticks } = this;
    while (!this.isWasteful) {
      const bucket = ++this.stretch & (buckets.length - 1);
      const horizon = (this.horizon = (this.stretch + 1) * this.width);
      let entry = buckets[bucket];
      buckets[bucket] = NONE;
      this.waste++;
      for (let following; entry !== NONE; entry = following) {
        following = next[entry];
        if (ticks[entry] < horizon) {
          this.rise(entry);
          if (this.heapSize > FEW) this.waste += 8;
        } else {
          next[entry] = buckets[bucket];
          buckets[bucket] = entry;
          this.waste++;
        }
      }
      if (this.heapSize > 0) return;
    }
    this.rearrange();
  }

  /** Chooses a width at which the earlier half of the entries come one or two to a bucket. */
  private rearrange(): void {
    const entries = Array.from(this.heap.subarray(0, this.heapSize));
    for (const head of this.buckets) for (let at = head; at !== NONE; at = this.next[at]) entries.push(at);
    const ticks = Float64Array.from(entries, (entry) => this.ticks[entry]).sort();
    const half = entries.length >> 1;
    const isFew = entries.length <= FEW;
    // A power of two divides every tick exactly.
    this.width = 2 ** Math.ceil(Math.log2(1 + (ticks[half] - ticks[0]) / (half + 1)));
    this.buckets = new Int32Array(isFew ? 0 : 2 ** (32 - Math.clz32(entries.length))).fill(NONE);
    this.stretch = Math.floor(ticks[0] / this.width);
    this.horizon = isFew ? Infinity : (this.stretch + 1) * this.width;
    this.heapSize = this.waste = 0;
    for (const entry of entries) {
      if (this.ticks[entry] < this.horizon) this.rise(entry);
      else this.putInBucket(entry);
    }
  }

  private grow(capacity: number): void {
    this.ticks = copyInto(new Float64Array(capacity), this.ticks);
    this.next = copyInto(new Int32Array(capacity), this.next);
    this.heap = copyInto(new Int32Array(capacity), this.heap);
  }
}
