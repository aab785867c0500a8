import { warning, type Diagnostic } from '../../core/diagnostic.js';
import { anyAtomOf, formatPattern, isGround } from '../../core/pattern.js';
import { formatTerm, nameOf, argsOf, type Atom } from '../../core/term.js';
import { atomTexts } from '../by-atom.js';
import type { TraceWriteOptions } from '../options.js';
import { canonicalTables, groupRows } from '../rows.js';
import { FALSE, TRUTHS, UNKNOWN } from '../table.js';
import type { Trace } from '../trace.js';

/** The header and the rows of the interval layout. A term's text never starts as a formula does. */
export function* intervalRows(
  traces: readonly Trace[],
  names: readonly string[] | undefined,
  file: string,
  { onWarning }: TraceWriteOptions,
): Generator<string[]> {
  yield ['atom', 'start', 'end', 'value', ...(names ? ['trace'] : [])];
  const losses = new Map<string, Diagnostic>();
  for (const [i, trace] of traces.entries()) {
    let [first, last] = [Infinity, -Infinity];
    for (const table of canonicalTables(trace.data.tables, trace.data.terms)) {
      const textOf = atomTexts(trace, table);
      const { start, end, truth } = table;
      for (let row = 0; row < table.length; row++) {
        if (truth[row] === UNKNOWN) continue;
        if (start[row] < first) first = start[row];
        if (end[row] > last) last = end[row];
        const cells = [textOf(row), String(start[row]), String(end[row]), TRUTHS[truth[row]]];
        if (names) cells.push(names[i]);
        yield cells;
      }
    }
    const subject = names ? `the trace ${names[i]}` : 'the trace';
    if (onWarning && !trace.data.observed && !losses.has('span') && (first !== trace.start || last !== trace.end)) {
      const rows = first < last ? `its rows only from ${first} to ${last}` : 'it has no rows';
      const message = `${subject} lasts from ${trace.start} to ${trace.end}, but ${rows}: interval CSV loses the rest`;
      const suggestion = `Read it back with --span ${trace.start}:${trace.end}, or write .jsonl.`;
      losses.set('span', warning('csv-loses-span', message, { file, suggestion }));
    }
    const atom = onWarning && !losses.has('unknown') ? atomWithLostUnknown(trace) : undefined;
    if (atom !== undefined) {
      const message = `${formatTerm(atom)} is unknown for a part of ${subject}, which interval CSV will show as false`;
      const flag = trace.isClosed(atom) ? 'Use --layout table' : openingHint(trace, nameOf(atom), argsOf(atom).length);
      losses.set('unknown', warning('csv-loses-unknown', message, { file, suggestion: `${flag}, or write .jsonl.` }));
    }
  }
  for (const loss of losses.values()) onWarning?.(loss);
}

/** How to read a file back so that a state is unknown where it has no row. */
export function openingHint({ data: { closed } }: Trace, name: string, arity: number): string {
  return `Read it back with --open "${closed.length === 0 ? '_' : formatPattern(anyAtomOf(name, arity))}"`;
}

/** An atom that is unknown at some time, and has no false row to tell a reader so. */
function atomWithLostUnknown(trace: Trace): Atom | undefined {
  for (const table of trace.data.tables) {
    const isClosed = trace.isClosedState(table.name, table.arity);
    if (isClosed && !table.has(UNKNOWN)) continue;
    for (const rows of groupRows(table, table.arity, trace.data.terms)) {
      if (rows.some((row) => table.truth[row] === FALSE)) continue;
      const atom = trace.atomOf(table, rows[0]);
      const isThroughout = table.start[rows[0]] === trace.start && table.end[rows[0]] === trace.end;
      if (rows.some((row) => table.truth[row] === UNKNOWN) || (!isThroughout && !trace.isClosed(atom))) return atom;
    }
  }
  const named = (trace.data.open ?? []).filter(isGround) as Atom[];
  return named.find((atom) => !trace.table(nameOf(atom), argsOf(atom).length));
}
