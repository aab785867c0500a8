import type { TermTable } from '../../core/term-table.js';
import { canonicalTables } from '../rows.js';
import { FALSE, UNKNOWN, type Table } from '../table.js';
import type { Trace } from '../trace.js';
import { encodeColumn, type Column } from './columns.js';
import { BLOCK_ROWS, FORMAT, VERSION } from './schema.js';

/** The lines of a `.jsonl` file, each with its line end. Equal traces give equal bytes. */
export function* writeNative(traces: Iterable<Trace>): Iterable<string> {
  let lines = 1;
  yield `${JSON.stringify({ format: FORMAT, version: VERSION })}\n`;
  for (const trace of traces) {
    for (const record of recordsOf(trace, 'trace')) {
      lines++;
      yield `${JSON.stringify(record)}\n`;
    }
  }
  yield `${JSON.stringify({ type: 'end', lines: lines + 1 })}\n`;
}

function* recordsOf(trace: Trace, type: 'trace' | 'input'): Generator<object> {
  const { name, start, end, resolution, closed, open, valued, parameters, seed, hints, tables, terms } = trace.data;
  const replay = type === 'trace' ? trace.data.replay : undefined;
  yield {
    ...{ type, name, start, end, decimals: resolution.decimals, closed, open, valued, parameters, seed, hints },
    observed: trace.data.observed,
    calendar: trace.data.calendar,
    replay: replay && {
      settings: replay.settings,
      propertySettings: replay.propertySettings,
      until: replay.until,
      only: replay.only,
      sources: replay.sources.map((source) => ({ name: source.name, text: source.text })),
    },
  };
  for (const table of canonicalTables(tables, terms)) yield* recordsOfTable(table, terms);
  for (const input of replay?.inputs ?? []) yield* recordsOf(input, 'input');
}

function* recordsOfTable(table: Table, terms: TermTable): Generator<object> {
  yield { type: 'state', name: table.name, arity: table.arity, rows: table.length };
  for (let from = 0; from < table.length; from += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, table.length - from);
    const encode = (column: Float64Array): Column => encodeColumn(column.subarray(from, from + count), terms);
    const truths = table.truth.subarray(from, from + count);
    const isAllTrue = !truths.includes(FALSE) && !truths.includes(UNKNOWN);
    yield {
      ...{ type: 'rows', count, args: table.args.map(encode), start: encode(table.start), end: encode(table.end) },
      truth: isAllTrue ? undefined : encodeColumn(Float64Array.from(truths), terms),
    };
  }
}
