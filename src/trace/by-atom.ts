import { FIRST_SYMBOL, type TermTable } from '../core/term-table.js';
import { formatName, formatTerm } from '../core/term.js';
import { gather, orderOfValues } from './rows.js';
import type { Table } from './table.js';
import type { Trace } from './trace.js';

/**
 * A table's rows in the order of their atoms, and those of one atom in order of start. A value that changes at every
 * step makes as many atoms as rows, so this sorts column by column and never compares two rows.
 */
export function orderByAtom({ args, length }: Table, terms: TermTable): Int32Array {
  let order: Int32Array = new Int32Array(length).map((_, row) => row);
  for (const column of args.toReversed()) {
    const keys = inTermOrder(gather(new Float64Array(length), column, order), terms);
    order = gather(new Int32Array(length), order, orderOfValues(keys, length));
  }
  return order;
}

/** Exchanges the codes of names and compounds among themselves, so that codes compare as their terms do. */
function inTermOrder(codes: Float64Array, terms: TermTable): Float64Array {
  const symbols = new Set<number>();
  for (let i = 0; i < codes.length; i++) if (codes[i] >= FIRST_SYMBOL) symbols.add(codes[i]);
  if (symbols.size < 2) return codes;
  const ascending = Float64Array.from(symbols).sort();
  const keys = new Map([...symbols].sort((a, b) => terms.compare(a, b)).map((code, i) => [code, ascending[i]]));
  return codes.map((code) => (code < FIRST_SYMBOL ? code : (keys.get(code) as number)));
}

/** `formatTerm` of each row's atom, without making the atom. */
export function atomTexts(trace: Trace, table: Table): (row: number) => string {
  const opening = `${formatName(table.name)}(`;
  if (table.arity === 0 || opening.startsWith("'")) return (row) => formatTerm(trace.atomOf(table, row));
  const texts = new Map<number, string>();
  const textOf = (code: number): string => {
    if (code < FIRST_SYMBOL) return String(code);
    if (!texts.has(code)) texts.set(code, formatTerm(trace.data.terms.decode(code)));
    return texts.get(code) as string;
  };
  return (row) => {
    let text = opening + textOf(table.args[0][row]);
    for (let i = 1; i < table.arity; i++) text += `,${textOf(table.args[i][row])}`;
    return `${text})`;
  };
}
