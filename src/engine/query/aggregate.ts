import { FIRST_SYMBOL, type TermTable } from '../../core/term-table.js';
import type { AggregateName } from '../../model/formula.js';
import type { Cells } from '../store/cells.js';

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

function compareRecords(terms: TermTable, data: Float64Array, first: number, second: number, keys: number): number {
  for (let i = 0; i < keys; i++) {
    const a = data[first + i];
    const b = data[second + i];
    if (a === b) continue;
    if (a < FIRST_SYMBOL || b < FIRST_SYMBOL) return a < b ? -1 : 1;
    return terms.compare(a, b);
  }
  return 0;
}

/** Folds the records from `base` to `end`, whose last cell is the value. Some folds need at least one record. */
type Fold = (data: Float64Array, base: number, end: number, width: number) => number;

const sum: Fold = (data, base, end, width) => {
  let total = 0;
  for (let at = base + width - 1; at < end; at += width) total += data[at];
  return total;
};

const product: Fold = (data, base, end, width) => {
  let total = 1;
  for (let at = base + width - 1; at < end; at += width) total *= data[at];
  return total;
};

/** The position of the first record with the greatest value, or with `sign` -1 the least. */
function extreme(data: Float64Array, base: number, end: number, width: number, sign: number): number {
  let best = base;
  for (let at = base + width; at < end; at += width) {
    if (sign * data[at + width - 1] > sign * data[best + width - 1]) best = at;
  }
  return best;
}

export const FOLDS: Record<AggregateName, { readonly fold: Fold; readonly needsOne: boolean }> = {
  sum: { fold: sum, needsOne: false },
  product: { fold: product, needsOne: false },
  count: { fold: (_, base, end, width) => (end - base) / width, needsOne: false },
  avg: { fold: (data, base, end, width) => sum(data, base, end, width) / ((end - base) / width), needsOne: true },
  min: { fold: (data, base, end, width) => data[extreme(data, base, end, width, -1) + width - 1], needsOne: true },
  max: { fold: (data, base, end, width) => data[extreme(data, base, end, width, 1) + width - 1], needsOne: true },
  argmin: { fold: (data, base, end, width) => data[extreme(data, base, end, width, -1)], needsOne: true },
  argmax: { fold: (data, base, end, width) => data[extreme(data, base, end, width, 1)], needsOne: true },
};
