import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeOfIndex } from '../../src/core/term-table.js';
import { readTraces } from '../../src/load/traces.js';
import { ColumnReader, ColumnWriter } from '../../src/trace/packed/columns.js';
import { isPacked, packTraces, unpackTraces } from '../../src/trace/packed/traces.js';
import { numbers, SEEDED, traces } from './arbitrary.js';
import { written } from './support.js';

const cells = fc.oneof(
  numbers,
  fc.maxSafeInteger(),
  fc.constantFrom(2 ** 52 - 1, 1 - 2 ** 52, 2 ** 52, Number.MIN_VALUE),
  fc.tuple(fc.maxSafeInteger(), fc.nat(13)).map(([whole, decimals]) => Number(`${whole}e-${decimals}`)),
  fc.nat(2 ** 31 - 1).map(codeOfIndex),
);

test('every value of a column comes back exactly', () => {
  const check = (rows) => {
    const [start, end] = [0, 1].map((i) => Float64Array.from(rows, (row) => row[i]));
    const writer = new ColumnWriter();
    writer.write(start);
    writer.write(end, start);
    const reader = new ColumnReader(writer.bytes);
    expect([reader.read(rows.length), reader.read(rows.length, start)]).toEqual([start, end]);
  };
  fc.assert(fc.property(fc.array(fc.tuple(cells, cells), { maxLength: 300, size: 'max' }), check), SEEDED);
});

test('a time with nine decimals takes less than half a float', () => {
  const writer = new ColumnWriter();
  writer.write(Float64Array.from({ length: 1000 }, (_, i) => Number((500 + i * 0.000123457).toFixed(9))));
  expect(writer.bytes.length).toBeLessThan(4000);
});

function survives(list) {
  expect(written('a.jsonl', unpackTraces(packTraces(list)))).toBe(written('a.jsonl', list));
}

test('packed traces come back as they were', () => {
  fc.assert(fc.property(fc.array(traces, { minLength: 1, maxLength: 3 }), survives), SEEDED);
});

test('so do their hints, models and inputs', () => {
  const stored = readFileSync(new URL('fixtures/version-1.jsonl', import.meta.url));
  survives(readTraces('a.jsonl', stored));
  expect([stored, packTraces([])].map(isPacked)).toEqual([false, true]);
});

test('no name travels from outside the span that was asked for', () => {
  const cut = readTraces('a.csv', 'atom,start,end\nseen(ann),0,2\nseen(hidden),5,6\n', { span: { start: 0, end: 3 } });
  const packed = Buffer.from(packTraces(cut));
  expect(['ann', 'hidden'].map((name) => packed.includes(name))).toEqual([true, false]);
});
