import { FIRST_SYMBOL, type TermTable } from '../../core/term-table.js';
import { OPEN } from './zone.js';

/** Solutions, each a binding with an interval of one time, and any further numbers that go with it. */
export class Solutions {
  length = 0;
  private cells = new Float64Array(64);
  private readonly width: number;

  constructor(
    private readonly keys: number,
    extras = 0,
  ) {
    this.width = 2 + keys + extras;
  }

  /** Adds one, whose keys and extras are then to be `set`. */
  add(low: number, high: number): number {
    const at = this.length * this.width;
    if (at + this.width > this.cells.length) {
      const larger = new Float64Array(2 * (at + this.width));
      larger.set(this.cells);
      this.cells = larger;
    }
    this.cells[at] = low;
    this.cells[at + 1] = high;
    return this.length++;
  }

  /** As `add`, for solutions without keys: one that goes on from the last only lengthens that. */
  extend(low: number, high: number): void {
    const last = this.length - 1;
    if (last < 0 || low < this.low(last) || low > this.high(last) + OPEN) this.add(low, high);
    else if (high > this.high(last)) this.cells[last * this.width + 1] = high;
  }

  set(row: number, column: number, value: number): void {
    this.cells[row * this.width + 2 + column] = value;
  }

  get(row: number, column: number): number {
    return this.cells[row * this.width + 2 + column];
  }

  low(row: number): number {
    return this.cells[row * this.width];
  }

  high(row: number): number {
    return this.cells[row * this.width + 1];
  }

  all(): number[] {
    const rows: number[] = [];
    for (let row = 0; row < this.length; row++) rows.push(row);
    return rows;
  }

  /** By binding, in the order of terms. */
  compare(a: number, b: number, terms: TermTable): number {
    for (let column = 0; column < this.keys; column++) {
      const left = this.get(a, column);
      const right = this.get(b, column);
      if (left === right) continue;
      return left >= FIRST_SYMBOL && right >= FIRST_SYMBOL ? terms.compare(left, right) : left < right ? -1 : 1;
    }
    return 0;
  }

  /** One row for each binding and maximal interval, by binding and then by time. It is the earliest of those joined. */
  merged(terms: TermTable): number[] {
    const sorted = this.all().sort((a, b) => this.compare(a, b, terms) || Math.sign(this.low(a) - this.low(b)));
    const kept: number[] = [];
    for (const row of sorted) {
      const last = kept[kept.length - 1];
      if (last === undefined || this.compare(last, row, terms) !== 0 || this.low(row) > this.high(last) + OPEN)
        kept.push(row);
      else this.cells[last * this.width + 1] = Math.max(this.high(last), this.high(row));
    }
    return kept;
  }
}
