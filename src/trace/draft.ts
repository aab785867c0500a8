import { copyInto } from '../core/columns.js';
import type { Code, TermTable } from '../core/term-table.js';
import type { Time } from '../core/time.js';
import { areEqualRows, canonicalOrder, compareRows, gather, selectRows, slotOfRow, slotsOfRows } from './rows.js';
import { Table } from './table.js';

/** A log has few rows at one time. Among this many, looking at each is quicker than sorting or hashing. */
const NEAR_ROWS = 16;

/** The intervals of one state as they were given, each with the line that it stood on, or 0. */
export class DraftTable {
  table: Table;
  lines = new Int32Array(8);

  constructor(name: string, arity: number) {
    this.table = new Table(name, arity);
  }

  add(codes: ArrayLike<Code>, start: Time, end: Time, truth: number, line: number): void {
    if (this.isFull) this.grow();
    this.lines[this.table.append(codes, 0, start, end, truth)] = line;
  }

  /** One row is kept spare, for `swap`. */
  get isFull(): boolean {
    return this.table.length + 1 >= this.lines.length;
  }

  /** `expected` is how many times as many rows the whole file seems to have. Room that stays unused costs no memory. */
  grow(expected: number = 2): void {
    const { length } = this.table;
    const capacity = Math.ceil(length * (length < 1024 ? 2 : Math.max(1.5, Math.min(expected * 1.05, 32))));
    this.table.reserve(capacity);
    this.lines = copyInto(new Int32Array(capacity), this.lines);
  }

  timeColumns(): [start: Float64Array, end: Float64Array] {
    const { start, end, length } = this.table;
    return [start.subarray(0, length), end.subarray(0, length)];
  }

  /** Makes this a draft of the state with one argument less, and gives the column that is left over. */
  removeLastColumn(): Float64Array {
    const { name, arity, args, start, end, truth, length } = this.table;
    this.table = Object.assign(new Table(name, arity - 1, 0), { args: args.slice(0, -1), start, end, truth, length });
    return args[arity - 1];
  }

  swap(a: number, b: number): void {
    const spare = this.table.length;
    this.move(a, spare);
    this.move(b, a);
    this.move(spare, b);
  }

  move(from: number, to: number): void {
    const { args, start, end, truth } = this.table;
    for (let i = 0; i < args.length; i++) args[i][to] = args[i][from];
    start[to] = start[from];
    end[to] = end[from];
    truth[to] = truth[from];
    this.lines[to] = this.lines[from];
  }
}

/** Puts the rows in order of start, and then of atom. */
export function sortDraft(draft: DraftTable, terms: TermTable): void {
  if (sortTies(draft, terms)) return;
  const order = canonicalOrder(draft.table, terms);
  if (!order) return;
  draft.table = selectRows(draft.table, order);
  draft.lines = gather(new Int32Array(order.length), draft.lines, order);
}

/** Sorts in place rows that are in order of start with few ties, as a log is, and tells whether they were such. */
function sortTies(draft: DraftTable, terms: TermTable): boolean {
  const { args, start, length } = draft.table;
  for (let row = 1; row < length; row++) {
    if (start[row - 1] > start[row]) return false;
    for (let at = row; at > 0 && start[at - 1] === start[at] && compareRows(args, terms, at - 1, at) > 0; at--) {
      if (row - at > NEAR_ROWS) return false;
      draft.swap(at - 1, at);
    }
  }
  return true;
}

/** Whether each atom's rows stand together, in order and without overlap, as in a `.tr` file. */
export function isAtomByAtom({ args, start, end, length }: Table): boolean {
  const firsts: number[] = [];
  for (let row = 0; row < length; row++) {
    if (row === 0 || !areEqualRows(args, row - 1, row)) firsts.push(row);
    else if (start[row] < end[row - 1]) return false;
  }
  const slots = slotsOfRows(args, [], firsts.length / 2);
  return firsts.every((row) => {
    const slot = slotOfRow(slots, args, row);
    if (slots[slot] !== 0) return false;
    slots[slot] = row + 1;
    return true;
  });
}

/** For rows in order of start: whether no two of one atom touch, as far as a look at near rows can tell. */
export function areSurelyApart({ args, start, end, length }: Table): boolean {
  for (let row = 0; row < length; row++) {
    for (let next = row + 1; next < length && start[next] <= end[row]; next++) {
      if (next - row > NEAR_ROWS || areEqualRows(args, row, next)) return false;
    }
  }
  return true;
}
