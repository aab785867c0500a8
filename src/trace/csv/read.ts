import { narrowBytes } from '../../core/decode.js';
import { isWorkbook } from '../../core/table-file.js';
import type { TraceReadOptions } from '../options.js';
import type { Trace } from '../trace.js';
import { accountOf } from './account.js';
import { findHeader } from './header.js';
import { warnOfLookalikes } from './lookalikes.js';
import { readList } from './read-list.js';
import { readTable } from './read-table.js';
import { reshaped } from './reshape.js';
import { Sheet } from './sheet.js';
import { readWorkbook, type WorkbookSheet } from './workbook.js';

/** The traces in a file of intervals, a table or an event log. The header tells which it is. */
export function readCsv(content: Uint8Array, file: string, given: TraceReadOptions = {}): Trace[] {
  const { bytes, options, workbook } = asText(content, file, given);
  const turned = reshaped(bytes, file, options);
  const header = findHeader(turned?.bytes ?? bytes, file, options);
  const sheet = new Sheet({ ...header, tool: turned?.tool ?? header.tool }, options);
  const traces = header.layout === 'table' ? readTable(sheet) : readList(sheet);
  const states = new Set(traces.flatMap(({ data }) => data.tables.map(({ name }) => name)));
  for (const names of [[...states], sheet.terms.symbols]) warnOfLookalikes(sheet, names);
  options.onReading?.(accountOf(sheet, traces, workbook, turned !== undefined));
  return traces;
}

/** A text file or a workbook's sheet as bytes for a `Scanner`, with the options to read them by. */
export function asText(
  content: Uint8Array,
  file: string,
  options: TraceReadOptions,
): { bytes: Uint8Array; options: TraceReadOptions; workbook?: WorkbookSheet } {
  if (!isWorkbook(file)) return { bytes: narrowBytes(content), options };
  const workbook = readWorkbook(content, file, options);
  return { bytes: workbook.bytes, options: { ...options, delimiter: ',', decimal: 'point' }, workbook };
}
