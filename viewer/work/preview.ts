import { dsvFormat, greatest } from 'd3';
import { decodeText } from '../../src/core/decode.js';
import type { TraceReadOptions } from '../../src/index.js';
import { asText } from '../../src/trace/csv/read.js';
import { READING_FLAGS } from '../../src/trace/reading-flags.js';
import type { GivenFile } from './workspace.js';

const PREVIEW = { rows: 6, searched: 200, bytes: 1 << 16 };

/** It throws if the text of a flag is wrong. */
export function readingOptionsOf({ flags = {}, columns }: Pick<GivenFile, 'flags' | 'columns'>): TraceReadOptions {
  const given = READING_FLAGS.filter(({ name }) => flags[name]);
  return given.reduce<TraceReadOptions>((options, { name, read }) => ({ ...options, ...read(flags[name], options) }), {
    columns,
  });
}

/** The top of a table as it is written: from its header or, if it could not be read, from its first row of full width. */
export function firstRows(
  { name, bytes }: GivenFile,
  given: Pick<TraceReadOptions, 'delimiter' | 'sheet'>,
  headerRow?: number,
): string[][] {
  const { bytes: narrow, options } = asText(bytes, name, given);
  const text = decodeText(narrow.subarray(0, PREVIEW.bytes));
  const signs = options.delimiter ? [options.delimiter] : [',', ';', '\t', '|'];
  const tables = signs.map((sign) => dsvFormat(sign).parseRows(text).slice(0, PREVIEW.searched));
  const widthOf = (rows: string[][]): number => rows.map((row) => row.length).sort((a, b) => a - b)[rows.length >> 1];
  const rows = greatest(tables, widthOf) ?? [];
  const top = headerRow ? headerRow - 1 : rows.findIndex((row) => row.length >= widthOf(rows));
  return rows.slice(top, top + PREVIEW.rows);
}
