import { isGround, type Pattern } from '../../core/pattern.js';
import type { Term } from '../../core/term.js';
import { selectRows } from '../../trace/rows.js';
import type { Table } from '../../trace/table.js';
import { textTimeline } from '../../trace/text-timeline.js';
import type { Trace } from '../../trace/trace.js';
import type { View } from '../result.js';

const MOST_ROWS = 12;

/** A text timeline of only the atoms and the window that matter. */
export function timelineOf(view: View, trace: Trace, width: number): string {
  const { from, to, atoms } = view;
  const tables = trace.data.tables.map((table) => candidates(table, view, trace)).filter(({ length }) => length > 0);
  return textTimeline(trace.with({ tables }), { from, to, only: atoms, width, maxRows: MOST_ROWS });
}

/** Comparing codes leaves few rows of a long trace to be matched as terms. */
function candidates(table: Table, { atoms, from, to }: View, trace: Trace): Table {
  const argsOf = (atom: Pattern): readonly Pattern[] | undefined =>
    atom === table.name
      ? []
      : typeof atom === 'object' && 'name' in atom && atom.name === table.name
        ? atom.args
        : undefined;
  const rows = new Set<number>();
  for (const args of atoms.map(argsOf)) {
    if (args?.length !== table.arity) continue;
    const positions = args.flatMap((arg, i) => (isGround(arg) ? [i] : []));
    const columns = positions.map((i) => table.args[i]);
    const codes = Float64Array.from(positions, (i) => trace.data.terms.find(args[i] as Term) ?? NaN);
    const { start, end, length } = table;
    for (let row = firstEndingAfter(end, length, from); row < length && start[row] < to; row++) {
      if (end[row] <= from) continue;
      let i = 0;
      while (i < columns.length && columns[i][row] === codes[i]) i++;
      if (i === columns.length) rows.add(row);
    }
  }
  return selectRows(table, Int32Array.from(rows).sort());
}

function firstEndingAfter(end: Float64Array, length: number, time: number): number {
  let row = 0;
  while (row < length && end[row] <= time) row++;
  return row;
}
