import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { Meter } from './meter.js';
import { BLOCK, type KeyIndex, type Relation, type RowOrder } from './relation.js';
import { Skipper, type ColumnFilter } from './skipper.js';

/** About how many rows can be passed over in the time of one look-up by hash. */
const COST_OF_HASHING = 12;

/** Finds the rows of a relation that have given arguments and overlap a window, in order of start. */
export class Cursor {
  /** The wanted arguments, each as a column of one row. */
  readonly key: readonly Float64Array[];
  /** Rows that end at or before `low`, or start after `high`, are skipped. */
  low = 0.5;
  high = 0.5;
  private readonly index: KeyIndex;
  private order: RowOrder;
  private at = 0;
  private to = 0;
  private passed = 0;
  /** Rows that the filter has tested, in all searches. */
  private tested = 0;
  /** Up to this position, the filter has found that some row may pass. */
  private filtered = 0;
  private skipper: Skipper | undefined = undefined;
  /** A sweep through time goes on from where the last search of the same bucket found its first row. */
  private lastFrom = -1;
  private lastLow = 0.5;
  private lastFirst = 0;

  constructor(
    readonly relation: Relation,
    positions: readonly number[],
    private readonly truths: number,
    private readonly meter: Meter,
  ) {
    this.index = relation.index(positions);
    this.order = relation.byTime;
    this.key = positions.map(() => new Float64Array(1));
  }

  get share(): number {
    return this.at / Math.max(1, this.to);
  }

  /** Starts a search, once `key`, `low` and `high` are set. */
  open(): void {
    const { index } = this;
    this.meter.enter(this);
    if (this.passed > COST_OF_HASHING && this.key.length > 0) index.waste(this.passed - COST_OF_HASHING);
    this.passed = this.filtered = 0;
    let from = 0;
    this.to = this.relation.length;
    if (index.order !== undefined) {
      if (this.order !== index.order) this.lastFrom = -1;
      this.order = index.order;
      const bucket = index.bucketOf(this.key, 0);
      from = index.offsets[bucket];
      this.to = index.offsets[bucket + 1];
    }
    if (this.to - from <= 2) {
      this.at = from;
      return;
    }
    const resumed = from === this.lastFrom && this.low >= this.lastLow ? this.lastFirst : from;
    this.at = this.lastFirst = this.order.firstEndingAfter(resumed, this.to, this.low);
    this.lastFrom = from;
    this.lastLow = this.low;
  }

  /** The greatest number in a column among the rows that are left or, with a sign of -1, the least. NaN if none. */
  extreme(column: Float64Array, sign: number): number {
    let best = -Infinity;
    if (this.key.length > 0) {
      for (let row = this.next(); row >= 0; row = this.next())
        if (sign * column[row] > best && column[row] < FIRST_SYMBOL) best = sign * column[row];
    } else {
      const { start, end, truth, length } = this.relation;
      const { low, high, truths } = this;
      let row = this.at;
      for (; row < length && start[row] <= high; row++) {
        const value = sign * column[row];
        if (value > best && end[row] > low && (truths >> truth[row]) & 1 && column[row] < FIRST_SYMBOL) best = value;
      }
      this.meter.work += row - this.at;
    }
    return best === -Infinity ? NaN : sign * best + 0;
  }

  /** The next row that may pass a filter. Once the same rows are gone through again and again, it skips whole blocks. */
  nextPassing(filter: ColumnFilter): number {
    const { columns, length } = this.relation;
    const { inputs } = filter;
    if (this.filtered === 0) filter.prepare();
    for (;;) {
      if (this.at >= this.filtered) {
        if (this.tested > length) {
          if (this.skipper?.order !== this.order) this.skipper = new Skipper(this.order, filter);
          this.at = this.skipper.firstThatMayPass(this.at, this.to, this.high);
        }
        this.filtered = (this.at | (BLOCK - 1)) + 1;
      }
      const row = this.next();
      if (row < 0) return row;
      this.tested++;
      for (let i = 0; i < inputs.length; i++)
        inputs[i].range.low = inputs[i].range.high = columns[inputs[i].position][row];
      if (filter.mayPass()) return row;
    }
  }

  /** The next row, or -1. */
  next(): number {
    const { start, end, truth } = this.relation;
    const { columns } = this.index;
    const { rows } = this.order;
    const { key, to } = this;
    let passed = 0;
    let found = -1;
    let at = this.at;
    for (; at < to && found < 0; at++, passed++) {
      const row = rows === undefined ? at : rows[at];
      if (start[row] > this.high) break;
      if (end[row] <= this.low) {
        at = this.order.firstEndingAfter(at + 1, to, this.low) - 1;
        continue;
      }
      let i = 0;
      while (i < columns.length && columns[i][row] === key[i][0]) i++;
      if (i === columns.length && (this.truths >> truth[row]) & 1) found = row;
    }
    this.at = at;
    this.passed += found < 0 ? passed : passed - 1;
    this.meter.work += passed;
    return found;
  }
}
