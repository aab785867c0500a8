import { FIRST_SYMBOL, type TermTable } from '../../core/term-table.js';
import type { Cells } from './cells.js';

const FEW = 24;

/**
 * Puts the records from `base` on in the order of terms, and drops repeats. A record is a binding and then `extra`
 * cells that follow from it. Joins mostly deliver them in order already.
 */
export function putInOrder(terms: TermTable, cells: Cells, base: number, width: number, extra: number): void {
  const { data, length } = cells;
  const keys = width - extra;
  let at = base + width;
  while (at < length && compareRecords(terms, data, at - width, at, keys) < 0) at += width;
  if (at >= length) return;
  if (length - base <= FEW * width) return insertInOrder(terms, cells, base, at, width, keys);
  const records = data.slice(base, length);
  const order = Array.from({ length: records.length / width }, (_, i) => i * width);
  order.sort((a, b) => compareRecords(terms, records, a, b, keys));
  at = base;
  order.forEach((from, i) => {
    if (i > 0 && compareRecords(terms, records, order[i - 1], from, keys) === 0) return;
    for (let cell = 0; cell < width; cell++) data[at++] = records[from + cell];
  });
  cells.length = at;
}

/** The records before `from` are in order already. */
function insertInOrder(terms: TermTable, cells: Cells, base: number, from: number, width: number, keys: number): void {
  const { data, length } = cells;
  let end = from;
  for (let next = from; next < length; next += width) {
    let place = end;
    let order = 1;
    while (place > base && (order = compareRecords(terms, data, place - width, next, keys)) > 0) place -= width;
    if (order === 0) continue;
    for (let cell = 0; cell < width; cell++) {
      const moved = data[next + cell];
      for (let at = end + cell; at > place + cell; at -= width) data[at] = data[at - width];
      data[place + cell] = moved;
    }
    end += width;
  }
  cells.length = end;
}

export function compareRecords(
  terms: TermTable,
  data: Float64Array,
  first: number,
  second: number,
  keys: number,
): number {
  for (let i = 0; i < keys; i++) {
    const a = data[first + i];
    const b = data[second + i];
    if (a === b) continue;
    if (a < FIRST_SYMBOL || b < FIRST_SYMBOL) return a < b ? -1 : 1;
    return terms.compare(a, b);
  }
  return 0;
}
