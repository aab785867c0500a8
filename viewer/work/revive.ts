import { TermTable } from '../../src/core/term-table.js';
import { Resolution } from '../../src/core/time.js';
import { Table } from '../../src/trace/table.js';
import { Trace, type TraceData } from '../../src/trace/trace.js';

/** The traces of one file share their terms, and go on sharing them. */
const termTables = new WeakMap<object, TermTable>();

/** A trace from its data, which lost its classes in passing between the page and the worker. */
export function revive(data: TraceData): Trace {
  const { resolution, terms, tables, replay } = data;
  if (!termTables.has(terms)) termTables.set(terms, TermTable.from(terms));
  return new Trace({
    ...data,
    resolution: new Resolution(resolution.decimals),
    terms: termTables.get(terms) as TermTable,
    tables: tables.map((table) => Object.assign(new Table(table.name, table.arity, 0), table)),
    replay: replay && { ...replay, inputs: replay.inputs.map((input) => revive(input.data)) },
  });
}

/** The memory behind the columns of some traces, each piece once. */
export function buffersOf(traces: Iterable<TraceData>): ArrayBufferLike[] {
  const columns = [...traces].flatMap(({ tables, terms }) => [
    ...tables.flatMap(({ args, start, end, truth }) => [...args, start, end, truth]),
    terms.offsets,
    terms.parts,
  ]);
  return [...new Set(columns.map(({ buffer }) => buffer))];
}
