// Traces as bytes that open many times sooner than JSON. They are no stored format, and are not checked when read:
// they travel in the viewer's page, beside the code that reads them.
import { decodeText } from '../../core/decode.js';
import { TermTable } from '../../core/term-table.js';
import { Resolution } from '../../core/time.js';
import { Translator } from '../../core/translator.js';
import { joined } from '../native/lines.js';
import { canonicalTables } from '../rows.js';
import { Table } from '../table.js';
import { Trace, type Replay, type TraceData } from '../trace.js';
import { ColumnReader, ColumnWriter } from './columns.js';

/** All of a trace but its columns, which follow the line of JSON that holds this. */
interface Heading extends Omit<TraceData, 'resolution' | 'terms' | 'tables' | 'replay'> {
  readonly decimals: number;
  readonly tables: readonly Pick<Table, 'name' | 'arity' | 'length'>[];
  readonly terms: { readonly size: number; readonly symbols: readonly string[] };
  readonly replay?: Omit<Replay, 'inputs'> & { readonly inputs: readonly Heading[] };
}

/** No text starts so, in any encoding. */
const MARK = Uint8Array.of(0, 0, 0, 0, 0x89, 0x4c, 0x54, 0x50);
const LINE_FEED = 10;

export function isPacked(bytes: Uint8Array): boolean {
  return MARK.every((byte, i) => bytes[i] === byte);
}

export function packTraces(traces: readonly Trace[]): Uint8Array {
  const writer = new ColumnWriter();
  const headings = traces.map((trace) => pack(trace, writer));
  return joined([MARK, new TextEncoder().encode(`${JSON.stringify(headings)}\n`), writer.bytes]);
}

export function unpackTraces(bytes: Uint8Array): Trace[] {
  const lineEnd = bytes.indexOf(LINE_FEED);
  const headings: Heading[] = JSON.parse(decodeText(bytes.subarray(MARK.length, lineEnd)));
  const reader = new ColumnReader(bytes.subarray(lineEnd + 1));
  return headings.map((heading) => unpack(heading, reader));
}

function pack(
  { data: { resolution, terms: own, tables: all, replay, ...rest } }: Trace,
  writer: ColumnWriter,
): Heading {
  // A reader's table may hold terms from parts of a file that were left out, and those must not travel.
  const terms = new TermTable();
  const translator = new Translator(own, terms);
  const tables = Array.from(canonicalTables(all, own), ({ name, arity, length, args, start, end, truth }) => {
    for (const column of args) writer.write(column.subarray(0, length).map((code) => translator.translate(code)));
    writer.write(start.subarray(0, length));
    writer.write(end.subarray(0, length), start);
    writer.write(new Float64Array(truth.subarray(0, length)));
    return { name, arity, length };
  });
  const { size, symbols, offsets, parts } = terms.copy();
  writer.write(new Float64Array(offsets));
  writer.write(parts);
  return {
    ...{ ...rest, decimals: resolution.decimals, tables, terms: { size, symbols } },
    replay: replay && {
      ...replay,
      inputs: replay.inputs.map((input) => pack(input.with({ replay: undefined }), writer)),
    },
  };
}

function unpack({ decimals, tables: shapes, terms, replay, ...rest }: Heading, reader: ColumnReader): Trace {
  const tables = shapes.map(({ name, arity, length }) => {
    const args = Array.from({ length: arity }, () => reader.read(length));
    const start = reader.read(length);
    const end = reader.read(length, start);
    const truth = new Uint8Array(reader.read(length));
    return Object.assign(new Table(name, arity, 0), { length, args, start, end, truth });
  });
  const offsets = new Int32Array(reader.read(terms.size + 1));
  const parts = reader.read(offsets[terms.size]);
  return new Trace({
    ...{ ...rest, resolution: new Resolution(decimals), tables, terms: TermTable.from({ ...terms, offsets, parts }) },
    replay: replay && { ...replay, inputs: replay.inputs.map((input) => unpack(input, reader)) },
  });
}
