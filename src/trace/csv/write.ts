import { stringify } from 'csv-stringify/browser/esm/sync';
import { warning } from '../../core/diagnostic.js';
import { markFor, textCell } from '../cells.js';
import type { TraceWriteOptions } from '../options.js';
import { distinctNames } from '../queries.js';
import type { Trace } from '../trace.js';
import { intervalRows } from './write-intervals.js';
import { tableRows } from './write-table.js';

const CELLS_AT_A_TIME = 8192;

/** The text of a CSV file, in pieces. What the layout cannot hold is reported to `onWarning`. */
export function* writeCsv(
  traces: readonly Trace[],
  file: string,
  delimiter: string,
  options: TraceWriteOptions,
): Iterable<string> {
  const names = traces.length > 1 ? distinctNames(traces).map(textCell) : undefined;
  const rows = (options.layout === 'table' ? tableRows : intervalRows)(traces, names, file, options);
  if (traces.some(({ data }) => data.observed?.length)) {
    const suggestion = 'Write it with --layout table and read it back with --read-as observations, or write .jsonl.';
    if (options.layout !== 'table')
      options.onWarning?.(
        warning('csv-loses-observations', 'observations are written as brief intervals', { file, suggestion }),
      );
  }
  yield markFor(names ?? []) || markFor(namesIn(traces));
  let batch: string[][] = [];
  for (const row of rows) {
    if (batch.push(row) * row.length < CELLS_AT_A_TIME) continue;
    yield stringify(batch, { delimiter });
    batch = [];
  }
  yield stringify(batch, { delimiter });
}

function* namesIn(traces: readonly Trace[]): Generator<string> {
  for (const { tables } of traces.map(({ data }) => data)) for (const { name } of tables) yield name;
  for (const table of new Set(traces.map(({ data }) => data.terms))) yield* table.symbols;
}
