import { hashOfRow } from '../../trace/rows.js';

export const BLOCK_BITS = 3;
export const BLOCK = 1 << BLOCK_BITS;

/** Rows of arguments, each with an interval, in order of start. */
export class Relation {
  private readonly indexes = new Map<string, KeyIndex>();
  readonly byTime: RowOrder;

  constructor(
    readonly length: number,
    readonly columns: readonly Float64Array[],
    readonly start: Float64Array,
    readonly end: Float64Array,
    readonly truth: Uint8Array,
  ) {
    this.byTime = new RowOrder(this, undefined);
  }

  index(positions: readonly number[]): KeyIndex {
    const name = positions.join();
    let index = this.indexes.get(name);
    if (!index) this.indexes.set(name, (index = new KeyIndex(this, positions)));
    return index;
  }
}

/** The rows in some order, and a way to skip those that have ended. */
export class RowOrder {
  /** A binary tree over blocks of rows, of the latest end in each. */
  private latest?: Float64Array;
  /** Such trees of the least and the greatest value, by column. */
  private readonly extremes: [least: Float64Array, greatest: Float64Array][] = [];

  constructor(
    private readonly relation: Relation,
    /** Absent for the relation's own order. */
    readonly rows: Int32Array | undefined,
  ) {}

  /** The first position from `from` on whose row ends after `time`, or `to`. */
  firstEndingAfter(from: number, to: number, time: number): number {
    const { rows } = this;
    const { end } = this.relation;
    for (let at = from, walked = 0; at < to; at++) {
      if (++walked > BLOCK && (at & (BLOCK - 1)) === 0) at = this.firstBlockEndingAfter(at >> BLOCK_BITS, time) * BLOCK;
      if (at < to && end[rows === undefined ? at : rows[at]] > time) return at;
    }
    return to;
  }

  private firstBlockEndingAfter(block: number, time: number): number {
    const latest = (this.latest ??= this.buildTree(this.relation.end, 1));
    const leaves = latest.length >> 1;
    let node = leaves + block;
    while (latest[node] <= time) {
      while (node & 1) node >>= 1;
      if (node++ === 0) return leaves;
    }
    while (node < leaves) node = latest[2 * node] > time ? 2 * node : 2 * node + 1;
    return node - leaves;
  }

  /** The trees of a column's least and greatest values. */
  extremesOf(position: number): readonly [least: Float64Array, greatest: Float64Array] {
    const column = this.relation.columns[position];
    return (this.extremes[position] ??= [this.buildTree(column, -1), this.buildTree(column, 1)]);
  }

  startAt(at: number): number {
    return this.relation.start[this.rows === undefined ? at : this.rows[at]];
  }

  /** The greatest value under each node or, with a sign of -1, the least. */
  private buildTree(column: Float64Array, sign: number): Float64Array {
    const { rows } = this;
    const { length } = this.relation;
    const leaves = powerOfTwoFor(length / BLOCK);
    const tree = new Float64Array(2 * leaves).fill(-sign * Infinity);
    for (let at = 0; at < length; at++) {
      const leaf = leaves + (at >> BLOCK_BITS);
      const value = column[rows === undefined ? at : rows[at]];
      if (sign * value > sign * tree[leaf]) tree[leaf] = value;
    }
    for (let node = leaves - 1; node > 0; node--)
      tree[node] = sign * Math.max(sign * tree[2 * node], sign * tree[2 * node + 1]);
    return tree;
  }
}

/** The rows by a hash of some of their arguments. It is built only once searching by time has wasted as much work. */
export class KeyIndex {
  readonly columns: readonly Float64Array[];
  order?: RowOrder;
  /** Where each bucket starts in the order. Rows of other keys may share a bucket. */
  offsets = new Int32Array(0);
  private wasted = 0;

  constructor(
    private readonly relation: Relation,
    positions: readonly number[],
  ) {
    this.columns = positions.map((position) => relation.columns[position]);
  }

  bucketOf(columns: readonly Float64Array[], row: number): number {
    return hashOfRow(columns, row) & (this.offsets.length - 2);
  }

  waste(rows: number): void {
    this.wasted += rows;
    if (!this.order && this.wasted > 2 * this.relation.length) this.build();
  }

  private build(): void {
    const { length } = this.relation;
    const offsets = (this.offsets = new Int32Array(powerOfTwoFor(length) + 1));
    const buckets = new Int32Array(length);
    for (let row = 0; row < length; row++) buckets[row] = this.bucketOf(this.columns, row);
    for (let row = 0; row < length; row++) offsets[buckets[row]]++;
    for (let bucket = 1; bucket < offsets.length; bucket++) offsets[bucket] += offsets[bucket - 1];
    const rows = new Int32Array(length);
    for (let row = length - 1; row >= 0; row--) rows[--offsets[buckets[row]]] = row;
    this.order = new RowOrder(this.relation, rows);
  }
}

function powerOfTwoFor(count: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, count)));
}
