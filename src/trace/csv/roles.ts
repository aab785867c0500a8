import { ROLES, type Layout, type Role, type TraceReadOptions } from '../options.js';
import type { Scanner } from './scanner.js';
import { BIDS, SYSTEM_DYNAMICS, toolOf, type Tool } from './tools.js';
import {
  CODED_HEADERS,
  EVENT_HEADERS,
  HEADERS,
  isMissing,
  isOnlyTruth,
  isRowNameHeader,
  keyOf,
  NOTE_HEADERS,
  NUMBER_LIKE,
  PERSON_HEADER,
  statusOf,
  TIME_LIKE,
} from './words.js';

type SingleRole = Exclude<Role, 'argument' | 'parameter' | 'ignore'>;

export interface Header {
  /** Stands on the header's row, or before the first row if there is no header. */
  readonly scanner: Scanner;
  readonly layout: Layout;
  readonly titles: readonly string[];
  /** The column that has each role. A row's time is its `start` in every layout. */
  readonly roles: Partial<Record<SingleRole, number>> & { readonly start: number };
  /** The columns with no role, other than row names and notes. In a table they are the states. */
  readonly others: readonly number[];
  /** The columns that say whom a row is about. */
  readonly subjects: readonly number[];
  /** The columns that hold a parameter of their row's trace. */
  readonly parameters?: readonly number[];
  /** By column: the role that a flag gives it. */
  readonly flagged?: readonly (Role | undefined)[];
  readonly tool?: Tool;
  readonly isMissing?: boolean;
  /** A table of facts has no times, and its `start` is only its first column. */
  readonly isTimeless?: boolean;
}

/** A row that may be the header. */
export interface Candidate {
  /** Stands on that row. */
  readonly scanner: Scanner;
  readonly titles: readonly string[];
  readonly firstRow: readonly string[];
}

const CLOCK_LIKE = /^\d{1,2}:\d\d/;
const STATUS_HEADER = /^(status|(behaviou?r|event)?type|lifecycle(transition)?|transition)$/;
const ROLE_HEADERS = new Set(Object.values(HEADERS).flat());

/** What a row means as the header, if it names the columns of a layout. */
export function interpret(candidate: Candidate, options: TraceReadOptions): Header | undefined {
  const { titles, flagged, positions } = applyFlags(candidate.titles, options);
  const header = assignRoles({ ...candidate, titles }, flagged, options);
  const time = header?.roles.start ?? -1;
  if (!positions.has(time) || !TIME_LIKE.test(candidate.titles[time]) || countsColumns(candidate.titles)) return header;
  // A time stands where the header of the times would, so this is the first row of a file without a header.
  const names = titles.map((title, i) => (positions.has(i) && !flagged[i] ? title : `column ${i + 1}`));
  const rows = assignRoles({ ...candidate, titles: names, firstRow: candidate.titles }, flagged, options);
  return rows && { ...rows, isMissing: true };
}

/** The columns that a flag speaks of: by position, by their very header, or by one that is like it. */
export function columnsNamed(name: string, titles: readonly string[], options: TraceReadOptions): number[] {
  if (/^\d+$/.test(name) && arePositions(titles, options)) return [Number(name) - 1];
  const where = (test: (title: string) => boolean): number[] => [...titles.keys()].filter((i) => test(titles[i]));
  const exact = where((title) => title === name);
  return exact.length > 0 ? exact : where((title) => keyOf(title) === keyOf(name));
}

/** Numbers in flags count columns from 1, unless the header has those very numbers. */
function arePositions(titles: readonly string[], { columns = {} }: TraceReadOptions): boolean {
  const numbers = Object.keys(columns).filter((name) => /^\d+$/.test(name));
  const isHeader =
    countsColumns(titles) ||
    titles.some((title) => ROLE_HEADERS.has(keyOf(title)) || (title in columns && !numbers.includes(title)));
  if (isHeader && numbers.every((name) => titles.includes(name))) return false;
  return numbers.every((name) => Number(name) >= 1 && Number(name) <= titles.length);
}

/** The header `0,1,2` or `1,2,3`, which programs write for columns without names. */
function countsColumns(titles: readonly string[]): boolean {
  const numbers = titles[0] === '' ? titles.slice(1) : titles;
  return numbers.length > 2 && [0, 1].some((first) => numbers.every((title, i) => title === String(first + i)));
}

function applyFlags(
  written: readonly string[],
  options: TraceReadOptions,
): { titles: string[]; flagged: (Role | undefined)[]; positions: Set<number> } {
  const titles = [...written];
  const flagged: (Role | undefined)[] = written.map(() => undefined);
  const positions = new Set<number>();
  for (const [name, meaning] of Object.entries(options.columns ?? {})) {
    for (const column of columnsNamed(name, written, options)) {
      flagged[column] = ROLES.find((role) => role === meaning);
      if (!flagged[column]) titles[column] = meaning;
      if (name === String(column + 1) && arePositions(written, options)) positions.add(column);
    }
  }
  return { titles, flagged, positions };
}

function assignRoles(
  candidate: Candidate,
  flagged: readonly (Role | undefined)[],
  options: TraceReadOptions,
): Header | undefined {
  const { scanner, titles, firstRow } = candidate;
  const keys = titles.map(keyOf);
  const status = flagged.includes('status') ? flagged.indexOf('status') : statusColumn(candidate, keys, flagged);
  const tool = titles.length > 1 ? toolOf([...keys, ...marksOf(candidate, keys, status)]) : undefined;
  const given = withToolRoles(tool, keys, flagged, scanner);
  const find = (role: keyof typeof HEADERS, headers: readonly string[] = HEADERS[role]): number | undefined => {
    if (given.includes(role)) return given.indexOf(role);
    if (tool?.hasReporters || (tool?.isSystemDynamics && role !== 'time' && role !== 'trace')) return undefined;
    return headers.map((key) => keys.findIndex((each, i) => each === key && !given[i])).find((i) => i >= 0);
  };
  const below = (column: number | undefined): string => firstRow[column ?? -1] ?? '';
  const holdsAtoms = (column: number | undefined): boolean =>
    column !== undefined &&
    !isOnlyTruth(below(column)) &&
    (given[column] === 'atom' || !NUMBER_LIKE.test(below(column)));

  const [atom, start, end, duration, time, date] = (['atom', 'start', 'end', 'duration', 'time', 'date'] as const).map(
    (role) => find(role),
  );
  const isObserved = options.readAs === 'observations';
  let layout = options.readAs === 'observations' ? undefined : options.readAs;
  const event = find('atom', layout === 'events' || status !== undefined ? HEADERS.atom : EVENT_HEADERS);
  const hasIntervals = (atom !== undefined || tool === BIDS) && (end ?? duration) !== undefined && !isObserved;
  const isLong = find('value') !== undefined && holdsAtoms(atom);
  if (tool?.hasTiers && !given.includes('atom')) layout ??= 'table';
  // A table may have states called name, start and stop.
  if (hasIntervals && (time === undefined || (holdsAtoms(atom) && !isOnlyTruth(below(end))))) layout ??= 'intervals';
  layout ??= holdsAtoms(event) || isLong || status !== undefined ? 'events' : 'table';

  // A start without an end is more often a slip in the header than the time of an event.
  const isOnset =
    isObserved ||
    (layout === 'events' && (options.readAs !== undefined || keys[start ?? -1] === 'onset' || given.includes('start')));
  const hasTiers =
    layout === 'table' &&
    (tool?.hasTiers || options.readAs === 'table' || flagged.includes('end')) &&
    (time ?? date) === undefined &&
    end !== undefined;
  const moment = layout === 'intervals' || hasTiers ? (start ?? time) : (time ?? (isOnset ? start : undefined) ?? date);
  if (moment === undefined || (layout === 'intervals' && !hasIntervals)) return undefined;
  const person = isObserved ? keys.findIndex((key, i) => PERSON_HEADER.test(key) && !given[i]) : -1;
  const roles: Header['roles'] = {
    start: moment,
    trace: find('trace') ?? (person >= 0 ? person : isObserved ? repeatingId(candidate, keys, given) : undefined),
    date: date !== moment && CLOCK_LIKE.test(below(moment)) ? date : undefined,
    ...(layout !== 'table' && { atom: layout === 'events' ? (event ?? atom) : atom }),
    ...(layout === 'events' && status !== undefined
      ? { status }
      : layout !== 'table' && (tool !== BIDS || given.includes('value')) && { value: find('value') }),
    ...(hasTiers && !isObserved && { end }),
    ...(layout === 'intervals' && { end, duration: end === undefined ? duration : undefined }),
  };
  const where = (test: (column: number) => boolean): number[] => [...keys.keys()].filter(test);
  const subjects = where((column) => given[column] === 'argument');
  const parameters = where(
    (column) =>
      given[column] === 'parameter' ||
      (!!tool?.hasReporters && !given[column] && column > keys.indexOf('runnumber') && column < moment),
  );
  const taken = new Set([...Object.values(roles), ...subjects, ...parameters]);
  const isAside = (column: number): boolean =>
    given[column] === 'ignore' ||
    NOTE_HEADERS.has(keys[column]) ||
    ((layout === 'intervals' || hasTiers) && column === duration) ||
    isRowNameHeader(titles[column], column < moment);
  const others = where((column) => !taken.has(column) && !isAside(column));
  const header = { scanner, layout, titles, roles, others, subjects, parameters, flagged, tool };
  if (layout !== 'table') return roles.atom === undefined && tool !== BIDS ? undefined : header;
  const isAlone = titles.length === 1 && scanner.delimiter === ','.charCodeAt(0) && /^time$/i.test(titles[0]);
  if (titles.length === 1 && !isAlone) return undefined;
  return { ...header, tool: tool ?? (/\.tab$/i.test(scanner.file) ? SYSTEM_DYNAMICS : undefined) };
}

/** What tells tools apart, besides their headers. */
function marksOf({ scanner, titles }: Candidate, keys: readonly string[], status: number | undefined): string[] {
  const has = (role: 'atom' | 'time'): boolean => keys.some((key) => HEADERS[role].includes(key));
  const marks = {
    '<run number>': titles.some((title) => /^\[run number\]$/i.test(title)),
    '<status>': status !== undefined,
    '<no time>': !has('time'),
    '<no atom or time>': !has('atom') && !has('time'),
    '<events file>': /(^|[_/\\])events\.tsv$/i.test(scanner.file),
  };
  return Object.entries(marks).flatMap(([mark, isThere]) => (isThere ? [mark] : []));
}

/** Flags come first, both for a column and for a role. */
function withToolRoles(
  tool: Tool | undefined,
  keys: readonly string[],
  flagged: readonly (Role | undefined)[],
  scanner: Scanner,
): (Role | undefined)[] {
  const given = [...flagged];
  const gaps = (column: number): number => scanner.sample(column).filter(isMissing).length;
  for (const [pattern, role] of tool?.columns ?? []) {
    const fitting = [...keys.keys()].filter((i) => !given[i] && pattern.test(keys[i]) && (keys[i] !== '' || i === 0));
    if (role === 'ignore' || role === 'argument') for (const i of fitting) given[i] = role;
    else if (fitting.length > 0 && !given.includes(role)) given[fitting.sort((a, b) => gaps(a) - gaps(b))[0]] = role;
  }
  return given;
}

/** A column that says whether its row starts or stops an atom. */
function statusColumn(
  { scanner }: Candidate,
  keys: readonly string[],
  flagged: readonly (Role | undefined)[],
): number | undefined {
  if (!flagged.includes('atom') && !keys.some((key) => CODED_HEADERS.includes(key))) return undefined;
  return [...keys.keys()].find((column) => {
    if (flagged[column] || !STATUS_HEADER.test(keys[column])) return false;
    if (keys[column].startsWith('lifecycle')) return true;
    const cells = scanner.sample(column).filter((cell) => !isMissing(cell) && keyOf(cell) !== keys[column]);
    const said = new Set(cells.map(statusOf));
    if (said.has('start') && said.has('stop')) return true;
    return !said.has(undefined) && (said.has('point') || said.has('start'));
  });
}

/** A column `id` numbers the rows, or, if it repeats itself, the participants. */
export function repeatingId(
  { scanner }: Pick<Candidate, 'scanner'>,
  keys: readonly string[],
  given: readonly (Role | undefined)[] = [],
): number | undefined {
  const column = keys.indexOf('id');
  const cells = column < 0 || given[column] ? [] : scanner.sample(column).filter((cell) => !isMissing(cell));
  return new Set(cells).size < cells.length ? column : undefined;
}
