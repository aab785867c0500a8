import { fail, warning } from '../../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit } from '../../core/limits.js';
import { isGround } from '../../core/pattern.js';
import { argsOf, formatTerm, nameOf, quoteName, signature, type Atom, type Term } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import type { TraceWriteOptions } from '../options.js';
import { areObservations } from '../queries.js';
import { compareTables } from '../rows.js';
import { groupHistories, historiesOf, type History } from '../histories.js';
import { TRUE, TRUTHS } from '../table.js';
import type { Trace } from '../trace.js';
import { isMissing, isReservedHeader, truthOfWord } from './words.js';
import { openingHint } from './write-intervals.js';

interface Column {
  readonly key: Atom;
  readonly hasValues: boolean;
  /** By the position of the trace. */
  readonly histories: (History | undefined)[];
}

/** The header and the rows of the table layout. An empty cell is an unknown truth, or no value. */
export function* tableRows(
  traces: readonly Trace[],
  names: readonly string[] | undefined,
  file: string,
  options: TraceWriteOptions,
): Generator<string[]> {
  const columns = columnsOf(traces);
  const times = traces.map(rowTimes);
  checkSize(columns.length, times, file, options);
  warnOfOpenValues(traces, columns, file, options);
  yield ['time', ...columns.map(({ key }) => headerOf(key)), ...(names ? ['trace'] : [])];
  const valueTexts = columns.map((column) => column.hasValues && valueWriter(column, traces));
  for (const [i, trace] of traces.entries()) {
    const cells = columns.map((column, j) => cellReader(trace, column, column.histories[i], valueTexts[j]));
    for (const time of times[i])
      yield [String(time), ...cells.map((cellAt) => cellAt(time)), ...(names?.slice(i, i + 1) ?? [])];
  }
}

/** A state has a column for each key if it has values in every trace, and a column for each atom otherwise. */
function columnsOf(traces: readonly Trace[]): Column[] {
  const states = traces
    .flatMap((trace, i) => trace.data.tables.map((table) => ({ i, table, histories: historiesOf(trace, table) })))
    .sort((a, b) => compareTables(a.table, b.table));
  const signatureOf = ({ table }: (typeof states)[number]): string => signature(table.name, table.arity);
  const byAtom = new Set(states.filter(({ histories }) => histories[0]?.hasValues === false).map(signatureOf));
  const open = traces.flatMap(({ data }) => (data.open ?? []).filter(isGround) as Atom[]);
  for (const atom of open) byAtom.add(signature(nameOf(atom), argsOf(atom).length));
  const columns = new Map<string, Column>();
  const columnOf = (key: Atom, hasValues: boolean): Column => {
    const id = `${hasValues} ${formatTerm(key)}`;
    if (!columns.has(id)) columns.set(id, { key, hasValues, histories: [] });
    return columns.get(id) as Column;
  };
  for (const state of states) {
    const { i, table } = state;
    const isRegrouped = byAtom.has(signatureOf(state)) && state.histories[0]?.hasValues;
    for (const history of isRegrouped ? groupHistories(traces[i], table, false) : state.histories)
      columnOf(history.key, history.hasValues).histories[i] = history;
  }
  for (const atom of open) columnOf(atom, false);
  return [...columns.values()];
}

/**
 * Every time of change. A reader takes the last row to last as long as the one before it, so rows are added to fit.
 * Observations need only their own rows.
 */
function rowTimes(trace: Trace): Time[] {
  const { start, end, resolution, tables } = trace.data;
  if (start === end) return [];
  if (areObservations(trace))
    return [...new Set(tables.flatMap((table) => [...table.start.subarray(0, table.length)]))].sort((a, b) => a - b);
  const changes = new Set([start]);
  for (const table of tables)
    for (let row = 0; row < table.length; row++) changes.add(table.start[row]).add(table.end[row]);
  changes.delete(end);
  const times = Array.from(Float64Array.from(changes).sort());
  const [before, last, final] = [times.at(-2) ?? NaN, times.at(-1) as Time, end].map((time) =>
    resolution.toTicks(time),
  );
  if (final - last === last - before) return times;
  const usual = last - before || resolution.ticksPerUnit;
  const step = 2 * usual <= final - last ? usual : Math.floor((final - last) / 2) || 0.5;
  return [
    ...times,
    ...[final - 2 * step, final - step].filter((tick) => tick > last).map((tick) => resolution.fromTicks(tick)),
  ];
}

/** Reads a column's cells at times that only go forward. */
function cellReader(
  trace: Trace,
  { key }: Column,
  history: History | undefined,
  valueText: ((value: Term) => string) | false,
): (time: Time) => string {
  const otherwise = valueText || !trace.isClosed(key) ? '' : 'false';
  if (!history) return () => otherwise;
  const { table, rows } = history;
  let next = 0;
  return (time) => {
    while (next < rows.length && table.end[rows[next]] <= time) next++;
    const row = rows[next];
    if (next === rows.length || table.start[row] > time) return otherwise;
    if (valueText) return valueText(trace.data.terms.decode(table.args[table.arity - 1][row]));
    return TRUTHS[table.truth[row]].replace('unknown', '');
  };
}

/** Writes values so that they are read as values: 1 and 0 alone would be truth values, and so would yes and no. */
function valueWriter({ histories }: Column, traces: readonly Trace[]): (value: Term) => string {
  let [hasNumbers, hasOnlyBits] = [false, true];
  histories.forEach((history, i) => {
    const { table, rows } = history as History;
    for (const row of rows) {
      const value = traces[i].data.terms.decode(table.args[table.arity - 1][row]);
      hasNumbers ||= typeof value === 'number';
      hasOnlyBits &&= value === 0 || value === 1;
    }
  });
  return (value) => {
    if (typeof value === 'number') return hasOnlyBits ? `${value}.0` : String(value);
    if (typeof value === 'object') return inPrefixForm(value);
    return hasNumbers || isMissing(value) || truthOfWord(value) !== undefined ? quoteName(value) : formatTerm(value);
  };
}

/** `1/2` and `10:30` would become a date and a time in a spreadsheet. */
function inPrefixForm(atom: Atom): string {
  const text = formatTerm(atom);
  return /^\d/.test(text) ? withQuotedName(atom) : text;
}

function headerOf(key: Atom): string {
  const text = formatTerm(key);
  const isPlain = text.startsWith(nameOf(key)) || nameOf(key) === '|';
  return isPlain && !isReservedHeader(text) ? text : withQuotedName(key);
}

function withQuotedName(atom: Atom): string {
  const args = argsOf(atom).map(formatTerm).join(',');
  return `${quoteName(nameOf(atom))}${args && `(${args})`}`;
}

function checkSize(columns: number, times: readonly Time[][], file: string, { limits }: TraceWriteOptions): void {
  const rows = times.reduce((sum, { length }) => sum + length, 0);
  const megabytes = limits?.fileSize ?? DEFAULT_LIMITS.fileSize;
  if ((rows * columns * 'false,'.length) / 1e6 <= megabytes) return;
  fail('file-too-large', `A table of ${rows} rows and ${columns} columns would take more than ${megabytes} MB.`, {
    file,
    suggestion: `Keep fewer atoms with --only, or use the interval layout. ${raiseLimit('fileSize')}`,
  });
}

function warnOfOpenValues(
  traces: readonly Trace[],
  columns: readonly Column[],
  file: string,
  options: TraceWriteOptions,
): void {
  const isOpen = (history: History | undefined, i: number): boolean =>
    history !== undefined &&
    history.table.truth[history.rows[0]] === TRUE &&
    !traces[i].isClosed(traces[i].atomOf(history.table, history.rows[0]));
  const column = columns.find(({ hasValues, histories }) => hasValues && histories.some(isOpen));
  if (!column) return;
  const hint = openingHint(traces[0], nameOf(column.key), argsOf(column.key).length + 1);
  const message = `the values that ${formatTerm(column.key)} does not have are unknown, which a table will show as false`;
  options.onWarning?.(warning('csv-loses-unknown', message, { file, suggestion: `${hint}, or write .jsonl.` }));
}
