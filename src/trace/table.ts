import { copyInto } from '../core/columns.js';
import type { Code } from '../core/term-table.js';
import type { Time } from '../core/time.js';

export type Truth = 'true' | 'false' | 'unknown';

/** A table's `truth` column holds positions in this list. */
export const TRUTHS: readonly Truth[] = ['true', 'false', 'unknown'];
export const TRUE = 0;
export const FALSE = 1;
export const UNKNOWN = 2;

/**
 * The history of one state, in typed columns. A row is a maximal interval of one ground atom, within the trace's span.
 * Rows are in order of start. No row repeats its atom's default: false in the closed world, and unknown outside it.
 * Columns may be longer than `length`.
 */
export class Table {
  length = 0;
  args: Float64Array[];
  start: Float64Array;
  end: Float64Array;
  truth: Uint8Array;
  /** Of a table that was read from a file: the line that each row stood on, or 0. */
  declare origin?: { readonly file: string; readonly lines: Int32Array };

  constructor(
    readonly name: string,
    readonly arity: number,
    capacity: number = 8,
  ) {
    this.args = [];
    for (let i = 0; i < arity; i++) this.args.push(new Float64Array(capacity));
    this.start = new Float64Array(capacity);
    this.end = new Float64Array(capacity);
    this.truth = new Uint8Array(capacity);
  }

  /** Adds a row whose arguments are the codes from `offset` on, and gives its number. */
  append(codes: ArrayLike<Code>, offset: number, start: Time, end: Time, truth: number): number {
    if (this.length === this.start.length) this.reserve(Math.max(8, this.length * 2));
    const row = this.length++;
    for (let i = 0; i < this.arity; i++) this.args[i][row] = codes[offset + i];
    this.start[row] = start;
    this.end[row] = end;
    this.truth[row] = truth;
    return row;
  }

  has(truth: number): boolean {
    return this.truth.subarray(0, this.length).includes(truth);
  }

  /** Takes over the room of a table that is no longer needed. This one must be empty. */
  takeColumnsOf({ args, start, end, truth }: Table): void {
    [this.args, this.start, this.end, this.truth] = [args, start, end, truth.fill(TRUE)];
  }

  /** Makes room for this many rows in all. */
  reserve(capacity: number): void {
    this.args = this.args.map((column) => copyInto(new Float64Array(capacity), column));
    this.start = copyInto(new Float64Array(capacity), this.start);
    this.end = copyInto(new Float64Array(capacity), this.end);
    this.truth = copyInto(new Uint8Array(capacity), this.truth);
  }
}
