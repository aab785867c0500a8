import { narrowBytes } from '../../core/decode.js';
import type { TraceReadOptions } from '../options.js';
import type { Trace } from '../trace.js';
import { findHeader } from './header.js';
import { warnOfLookalikes } from './lookalikes.js';
import { readList } from './read-list.js';
import { readTable } from './read-table.js';
import { Sheet } from './sheet.js';

/** The traces in a file of intervals, a table or an event log. The header tells which it is. */
export function readCsv(bytes: Uint8Array, file: string, options: TraceReadOptions = {}): Trace[] {
  const sheet = new Sheet(findHeader(narrowBytes(bytes), file, options), options);
  const traces = sheet.header.layout === 'table' ? readTable(sheet) : readList(sheet);
  warnOfLookalikes(sheet, traces);
  return traces;
}
