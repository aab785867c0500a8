import { hashWith } from '../core/columns.js';
import { FIRST_SYMBOL, type TermTable } from '../core/term-table.js';
import { Table } from './table.js';

export function hashOfRow(columns: readonly Float64Array[], row: number): number {
  let hash = 0;
  for (let i = 0; i < columns.length; i++) hash = hashWith(hash, columns[i][row]);
  return hash;
}

export function areEqualRows(columns: readonly Float64Array[], a: number, b: number): boolean {
  for (let i = 0; i < columns.length; i++) if (columns[i][a] !== columns[i][b]) return false;
  return true;
}

/** The slot, in a hash table of row numbers plus one, that holds a row equal to this one, or else is free for it. */
export function slotOfRow(slots: Int32Array, columns: readonly Float64Array[], row: number): number {
  const mask = slots.length - 1;
  let slot = hashOfRow(columns, row) & mask;
  while (slots[slot] !== 0 && !areEqualRows(columns, slots[slot] - 1, row)) slot = (slot + 1) & mask;
  return slot;
}

/** A hash table with room for `rows`, which all differ, and as many again; or for `room` rows. */
export function slotsOfRows(columns: readonly Float64Array[], rows: readonly number[], room: number = 0): Int32Array {
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(Math.max(64, 4 * rows.length, 4 * room))));
  for (const row of rows) slots[slotOfRow(slots, columns, row)] = row + 1;
  return slots;
}

/** The rows of a table that agree in their first `width` arguments: groups in term order, and rows in order of start. */
export function groupRows(table: Table, width: number, terms: TermTable): Int32Array[] {
  const columns = table.args.slice(0, width);
  const groupOf = new Int32Array(table.length);
  const sizes = numberGroups(columns, groupOf);
  const rows = new Int32Array(table.length);
  let taken = 0;
  const places = Int32Array.from(sizes, (size) => (taken += size) - size);
  const groups = sizes.map((size, group) => rows.subarray(places[group], places[group] + size));
  deal(groupOf, places, rows);
  return groups.sort((a, b) => compareRows(columns, terms, a[0], b[0]));
}

/** Fills in each row's group, numbered as they first appear, and gives the groups' sizes. */
function numberGroups(columns: readonly Float64Array[], groupOf: Int32Array): number[] {
  const firsts: number[] = [];
  const sizes: number[] = [];
  let slots = slotsOfRows(columns, firsts);
  for (let row = 0, group = -1; row < groupOf.length; row++) {
    // Atoms that change at every step come round in the same order, so the next group is tried before any hashing.
    if (++group === firsts.length || !areEqualRows(columns, firsts[group], row)) {
      const slot = slotOfRow(slots, columns, row);
      if (slots[slot] !== 0) group = groupOf[slots[slot] - 1];
      else {
        slots[slot] = row + 1;
        group = firsts.push(row) - 1;
        sizes.push(0);
        if (firsts.length * 2 > slots.length) slots = slotsOfRows(columns, firsts);
      }
    }
    groupOf[row] = group;
    sizes[group]++;
  }
  return sizes;
}

function deal(groupOf: Int32Array, places: Int32Array, rows: Int32Array): void {
  for (let row = 0; row < groupOf.length; row++) rows[places[groupOf[row]]++] = row;
}

export function compareRows(columns: readonly Float64Array[], terms: TermTable, a: number, b: number): number {
  for (let i = 0; i < columns.length; i++) {
    const left = columns[i][a];
    const right = columns[i][b];
    if (left === right) continue;
    if (left >= FIRST_SYMBOL && right >= FIRST_SYMBOL) return terms.compare(left, right);
    return left < right ? -1 : 1;
  }
  return 0;
}

/** The rows by start and then by atom, so that equal traces are written alike. Nothing if they are in that order. */
export function canonicalOrder(table: Table, terms: TermTable): Int32Array | undefined {
  const { args, start, length } = table;
  const compare = (a: number, b: number): number => start[a] - start[b] || compareRows(args, terms, a, b);
  let row = 1;
  while (row < length && (start[row - 1] < start[row] || compare(row - 1, row) <= 0)) row++;
  if (row >= length) return undefined;
  const order = orderOfValues(start, length);
  for (let from = 0, to = 1; from < length; from = to++) {
    while (to < length && start[order[to]] === start[order[from]]) to++;
    if (to - from > 1) sortPart(order, from, to, compare);
  }
  return order;
}

/** The positions of the first `length` values, from the least to the greatest, with ties left in order. */
export function orderOfValues(values: Float64Array, length: number): Int32Array {
  const order = new Int32Array(length);
  let isSorted = true;
  for (let i = 0; i < length; i++) {
    order[i] = i;
    if (i > 0 && values[i - 1] > values[i]) isSorted = false;
  }
  if (isSorted) return order;
  return sortByBits(values.slice(0, length), order);
}

/** A radix sort, a byte at a time. It is several times quicker than sorting the floats and looking each one up. */
function sortByBits(keys: Float64Array, rows: Int32Array): Int32Array {
  const bytes = new Uint8Array(keys.buffer);
  for (let i = 0; i < keys.length; i++) {
    // With these bits turned, the bytes of floats are in the order of their values.
    const isNegative = (keys[i] += 0) < 0;
    if (isNegative) for (let at = 8 * i; at < 8 * i + 8; at++) bytes[at] ^= 255;
    else bytes[8 * i + 7] ^= 128;
  }
  let [order, spare]: Int32Array[] = [rows, new Int32Array(rows.length)];
  const digits = new Uint8Array(keys.length);
  for (let byte = 0; byte < 8; byte++) {
    const places = new Int32Array(257);
    for (let i = 0; i < digits.length; i++) places[(digits[i] = bytes[8 * i + byte]) + 1]++;
    if (places.includes(digits.length)) continue;
    for (let digit = 1; digit < 256; digit++) places[digit] += places[digit - 1];
    for (let i = 0; i < order.length; i++) spare[places[digits[order[i]]]++] = order[i];
    [order, spare] = [spare, order];
  }
  return order;
}

/** How many of the first `length` values, which are in order, are less than `value`. */
export function countBelow(sorted: ArrayLike<number>, length: number, value: number): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sortPart(order: Int32Array, from: number, to: number, compare: (a: number, b: number) => number): void {
  if (to - from > 12) return order.set(Array.from(order.subarray(from, to)).sort(compare), from);
  for (let i = from + 1; i < to; i++) {
    const row = order[i];
    let j = i;
    for (; j > from && compare(order[j - 1], row) > 0; j--) order[j] = order[j - 1];
    order[j] = row;
  }
}

export function gather<Column extends Float64Array | Int32Array | Uint8Array>(
  into: Column,
  column: Column,
  rows: ArrayLike<number>,
): Column {
  for (let i = 0; i < rows.length; i++) into[i] = column[rows[i]];
  return into;
}

/** A new table of these rows, in this order. */
export function selectRows(table: Table, rows: ArrayLike<number>): Table {
  const selected = new Table(table.name, table.arity, rows.length);
  selected.length = rows.length;
  table.args.forEach((column, i) => gather(selected.args[i], column, rows));
  gather(selected.start, table.start, rows);
  gather(selected.end, table.end, rows);
  gather(selected.truth, table.truth, rows);
  return selected;
}

export function compareTables(a: Table, b: Table): number {
  return a.name === b.name ? a.arity - b.arity : a.name < b.name ? -1 : 1;
}

/** The tables that have rows, by name, each in canonical order. */
export function* canonicalTables(tables: readonly Table[], terms: TermTable): Generator<Table> {
  for (const table of tables.filter(({ length }) => length > 0).sort(compareTables)) {
    const order = canonicalOrder(table, terms);
    yield order ? selectRows(table, order) : table;
  }
}
