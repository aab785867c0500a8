import { FIRST_SYMBOL } from '../core/term-table.js';
import { makeAtom, signature, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import { countBelow, gather, groupRows } from './rows.js';
import { TRUE, type Table } from './table.js';
import type { Trace } from './trace.js';

/** The rows of one atom, or of one state's values for one key. */
export interface History {
  /** The atom; for values, the atom without its last argument, such as `mood(kim)`. */
  readonly key: Atom;
  readonly table: Table;
  readonly rows: Int32Array;
  readonly hasValues: boolean;
}

/** The numbers that one key takes: `value[i]` on `[start[i], end[i])`, in order of start. */
export interface Series {
  readonly key: Atom;
  readonly start: Float64Array;
  readonly end: Float64Array;
  readonly value: Float64Array;
}

/** A series for each key of a state, taking the last argument as the value. Rows with no number there are left out. */
export function numericSeries(trace: Trace, table: Table): Series[] {
  if (table.arity === 0) return [];
  const values = table.args[table.arity - 1];
  return groupHistories(trace, table, true).flatMap(({ key, rows: all }) => {
    const rows = all.filter((row) => table.truth[row] === TRUE && values[row] < FIRST_SYMBOL);
    const pick = (column: Float64Array): Float64Array =>
      gather<Float64Array>(new Float64Array(rows.length), column, rows);
    return rows.length === 0 ? [] : [{ key, start: pick(table.start), end: pick(table.end), value: pick(values) }];
  });
}

export function valueAt({ start, end, value }: Series, time: Time): number | undefined {
  const next = countBelow(start, start.length, time);
  const i = start[next] === time ? next : next - 1;
  return i >= 0 && time < end[i] ? value[i] : undefined;
}

/**
 * A state's history by key if it has values, and by atom otherwise. Classic and recorded traces declare no values: there,
 * a last argument is taken for one if it is always a number, and the other arguments never have two at one time.
 */
export function historiesOf(trace: Trace, table: Table): History[] {
  if (mayHaveValues(trace, table)) {
    const histories = groupHistories(trace, table, true);
    if (histories.every(hasOneValueAtATime)) return histories;
  }
  return groupHistories(trace, table, false);
}

function mayHaveValues(trace: Trace, { name, arity, args, length }: Table): boolean {
  if (arity === 0) return false;
  if (trace.data.valued?.includes(signature(name, arity))) return true;
  return args[arity - 1].subarray(0, length).every((code) => code < FIRST_SYMBOL);
}

function hasOneValueAtATime({ table, rows }: History): boolean {
  return rows.every((row, i) => table.truth[row] === TRUE && (i === 0 || table.end[rows[i - 1]] <= table.start[row]));
}

export function groupHistories(trace: Trace, table: Table, hasValues: boolean): History[] {
  const { terms } = trace.data;
  const columns = hasValues ? table.args.slice(0, -1) : table.args;
  return groupRows(table, columns.length, terms).map((rows) => {
    const args = columns.map((column) => terms.decode(column[rows[0]]));
    return { key: makeAtom(table.name, args), table, rows, hasValues };
  });
}
