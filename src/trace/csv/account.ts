import { signature } from '../../core/term.js';
import { formatMoment, sharedCalendar } from '../calendar.js';
import { SECONDS_IN, type ColumnReading, type Reading, type Role } from '../options.js';
import type { Trace } from '../trace.js';
import type { Sheet } from './sheet.js';
import { columnFlag, isGroupHeader, keyOf, NOTE_HEADERS, PERSON_HEADER } from './words.js';
import type { WorkbookSheet } from './workbook.js';

/** How a sheet was read, once it has been. */
export function accountOf(
  sheet: Sheet,
  traces: readonly Trace[],
  workbook: WorkbookSheet | undefined,
  isTurned: boolean,
): Reading {
  const { header, scanner, options } = sheet;
  const columns = header.titles.flatMap((title, i) => {
    const column = columnReading(sheet, i);
    return title === '' && column.role === 'ignore' && i > 0 ? [] : [{ position: i + 1, title, ...column }];
  });
  const states = traces.flatMap(({ data }) => data.tables.map(({ name, arity }) => signature(name, arity)));
  return {
    file: scanner.file,
    ...(workbook
      ? { sheet: workbook.name, sheets: workbook.names }
      : { delimiter: String.fromCharCode(scanner.delimiter) }),
    tool: header.tool?.name,
    layout: header.layout,
    isObserved: options.readAs === 'observations',
    headerRow: header.isMissing || isTurned ? undefined : sheet.headerLine,
    isTurned,
    columns,
    traces: traces.length,
    states: [...new Set(states)],
    time: timeOf(sheet, traces),
    leftOut: [...sheet.leftOut].map(([cause, { count, line }]) => ({ cause, rows: count, firstRow: line })),
    flags: flagsFor(sheet, traces, columns, workbook),
  };
}

function columnReading(sheet: Sheet, column: number): Omit<ColumnReading, 'position' | 'title'> {
  const { roles, layout, subjects, parameters = [], flagged = [], titles, others } = sheet.header;
  const role = (Object.keys(roles) as (keyof typeof roles)[]).find((each) => roles[each] === column);
  const known = sheet.readings.get(column);
  if (known) return known;
  if (role) return { role: role === 'start' && layout !== 'intervals' && roles.end === undefined ? 'time' : role };
  if (subjects.includes(column)) return { role: 'argument' };
  if (parameters.includes(column)) return { role: 'parameter' };
  const isNotes = NOTE_HEADERS.has(keyOf(titles[column]));
  const cause = flagged[column]
    ? 'as asked'
    : isNotes
      ? 'notes'
      : others.includes(column)
        ? 'it has no role'
        : 'not a state';
  return { role: 'ignore', cause };
}

function timeOf({ options: { timeUnit = 'seconds' } }: Sheet, traces: readonly Trace[]): string {
  const [start, end] = [
    traces.reduce((a, b) => Math.min(a, b.start), Infinity),
    traces.reduce((a, b) => Math.max(a, b.end), -Infinity),
  ];
  const calendar = traces[0]?.data.calendar;
  if (!calendar) return `${start} to ${end}`;
  const isShared = sharedCalendar(traces.map(({ data }) => data.calendar));
  return `${start} to ${end}, in ${timeUnit} from ${isShared ? formatMoment(calendar, 0) : "each trace's earliest time"}`;
}

function flagsFor(
  { header, options }: Sheet,
  traces: readonly Trace[],
  columns: readonly ColumnReading[],
  workbook: WorkbookSheet | undefined,
): Reading['flags'] {
  const flags: [flag: string, effect: string][] = [];
  const named = ({ title, position }: ColumnReading, role: Role): string =>
    columnFlag(header.isMissing || !title ? String(position) : title, role);
  if (workbook && workbook.names.length > 1)
    flags.push(['--sheet NAME', `reads another of ${workbook.names.join(', ')}`]);
  const group = columns.find(({ title, role }) => isGroupHeader(title) && (role === 'state' || role === 'ignore'));
  if (group && header.roles.trace === undefined)
    flags.push([named(group, 'trace'), `makes a trace of each ${group.title}`]);
  const whom = group ?? columns.find(({ role, title }) => role === 'trace' && PERSON_HEADER.test(keyOf(title)));
  if (whom) flags.push([named(whom, 'argument'), `makes each ${whom.title} an argument of the states`]);
  if (header.layout !== 'intervals' && options.readAs !== 'observations' && header.roles.status === undefined)
    flags.push(['--read-as observations', 'makes each row a measurement at an instant']);
  const truths = columns.find(({ holds }) => holds === 'truth values');
  if (truths)
    flags.push([`--valued ${truths.state?.replace(/\(.*/, '')}`, 'reads its cells as values, not as true and false']);
  if (header.layout === 'events' || header.tool?.hasLabels)
    flags.push(['--event-duration TIME', 'sets how long an event lasts']);
  if (traces[0]?.data.calendar) {
    flags.push(['--time-unit UNIT', `counts in ${Object.keys(SECONDS_IN).join(', ')}`]);
    flags.push(['--time-origin TIME', 'sets time 0']);
  }
  flags.push(['--column HEADER=ROLE', 'gives a column another role; HEADER may be its position']);
  return flags.map(([flag, effect]) => ({ flag, effect }));
}
