import { abridgedList, counted, shortened } from '../core/text.js';
import type { ColumnReading, Reading } from './options.js';
import { columnsOf } from './text-width.js';

const LAYOUTS = { intervals: 'intervals', table: 'a table', events: 'an event log' };
const DELIMITERS: Record<string, string> = { ',': 'commas', ';': 'semicolons', '\t': 'tabs', ' ': 'spaces' };
/** Of the states of a wide table, only so many are listed. */
const MOST_STATES = 60;

/** How a file was read, as `leadsto lint` prints it. */
export function formatReading(reading: Reading): string {
  const { layout, isObserved, tool, sheet, delimiter = '', headerRow, isTurned, columns, leftOut, flags } = reading;
  const source =
    sheet === undefined ? `${DELIMITERS[delimiter] ?? delimiter} between cells` : `sheet ${shortened(sheet)}`;
  const header = isTurned ? 'turned so that time runs down' : headerRow ? `header in row ${headerRow}` : 'no header';
  const hidden = new Set(columns.filter(({ role }) => role === 'state').slice(MOST_STATES));
  const shown = columns.filter((column) => !hidden.has(column));
  const lines = [
    `Layout: ${LAYOUTS[layout]}${isObserved ? ' of observations' : ''}${tool ? `, as ${tool} writes it` : ''} (${source}, ${header})`,
    `Read: ${counted(reading.traces, 'trace')}, time ${reading.time}`,
    ...(layout === 'table' ? [] : [`States: ${abridgedList(reading.states, 20) || 'none'}`]),
    'Columns:',
    ...aligned(shown.map((column) => [String(column.position), shortened(column.title), meaningOf(column)])),
    ...(hidden.size > 0 ? [`  and ${counted(hidden.size, 'more state')}`] : []),
    ...leftOut.map(
      ({ cause, rows, firstRow }) =>
        `Left out: ${counted(rows, 'row')} ${cause} (${rows > 1 ? 'the first is ' : ''}row ${firstRow})`,
    ),
    'To read it otherwise:',
    ...aligned(flags.map(({ flag, effect }) => [shortened(flag), shortened(effect, 120)])),
  ];
  return lines.join('\n');
}

function meaningOf({ role, state, holds, cause }: ColumnReading): string {
  if (role === 'ignore') return `left out: ${cause}`;
  return [role, state && shortened(state)].filter(Boolean).join(' ') + (holds ? `, with ${holds}` : '');
}

function aligned(rows: readonly string[][]): string[] {
  const widths = rows[0].map((_, i) => rows.reduce((most, row) => Math.max(most, columnsOf(row[i])), 0));
  return rows.map((row) =>
    `  ${row.map((cell, i) => cell + ' '.repeat(widths[i] - columnsOf(cell))).join('  ')}`.trimEnd(),
  );
}
