import { BLOCK, BLOCK_BITS, type RowOrder } from './relation.js';

interface Bounds {
  low: number;
  high: number;
}

/** A test of some columns, which can rule out many rows at once by their least and greatest values. */
export interface ColumnFilter {
  /** The bounds are to be set before `mayPass` is asked. */
  readonly inputs: readonly { readonly position: number; readonly range: Bounds }[];
  /** To be called as a search starts. */
  prepare(): void;
  mayPass(): boolean;
}

/** Skips the blocks of rows that a filter rules out. */
export class Skipper {
  private readonly columns: readonly { range: Bounds; least: Float64Array; greatest: Float64Array; skipped: Bounds }[];
  private readonly leaves: number;
  /** The blocks that the last search skipped. The next is much like it, and may skip them all by one test. */
  private skippedFrom = 0;
  private skippedTo = 0;

  constructor(
    readonly order: RowOrder,
    private readonly filter: ColumnFilter,
  ) {
    this.columns = filter.inputs.map(({ position, range }) => {
      const [least, greatest] = order.extremesOf(position);
      return { range, least, greatest, skipped: { low: Infinity, high: -Infinity } };
    });
    this.leaves = this.columns[0].least.length >> 1;
  }

  /** The first position from `from` on whose block may pass and starts by `time`, or `to`. */
  firstThatMayPass(from: number, to: number, time: number): number {
    const { leaves } = this;
    let block = from >> BLOCK_BITS;
    if (from >= to || this.order.startAt(from) > time) return to;
    if (block >= this.skippedFrom && block < this.skippedTo && !this.skippedMayPass()) block = this.skippedTo;
    else if (this.mayPass(leaves + block)) return from;
    else {
      this.skippedFrom = block;
      this.skip(leaves + block++, true);
    }
    for (let node = leaves + block; block * BLOCK < to && this.order.startAt(block * BLOCK) <= time;) {
      this.skippedTo = block;
      if (this.mayPass(node)) {
        if (node >= leaves) return block * BLOCK;
        node *= 2;
        continue;
      }
      this.skip(node, false);
      block += 1 << (Math.clz32(node) - Math.clz32(leaves));
      // On to the largest subtree that starts where this one ends.
      for (node++; (node & 1) === 0;) node >>= 1;
    }
    this.skippedTo = block;
    return to;
  }

  private mayPass(node: number): boolean {
    for (let i = 0; i < this.columns.length; i++) {
      const { range, least, greatest } = this.columns[i];
      range.low = least[node];
      range.high = greatest[node];
    }
    return this.filter.mayPass();
  }

  private skippedMayPass(): boolean {
    for (let i = 0; i < this.columns.length; i++) {
      const { range, skipped } = this.columns[i];
      range.low = skipped.low;
      range.high = skipped.high;
    }
    return this.filter.mayPass();
  }

  private skip(node: number, isFirst: boolean): void {
    for (let i = 0; i < this.columns.length; i++) {
      const { skipped, least, greatest } = this.columns[i];
      if (isFirst || least[node] < skipped.low) skipped.low = least[node];
      if (isFirst || greatest[node] > skipped.high) skipped.high = greatest[node];
    }
  }
}
