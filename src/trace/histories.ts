import { FIRST_SYMBOL } from '../core/term-table.js';
import { makeAtom, signature, type Atom } from '../core/term.js';
import { groupRows } from './rows.js';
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
