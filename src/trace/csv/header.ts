import { fail, LeadstoError } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { abridgedList, shortened } from '../../core/text.js';
import type { Layout, Role, TraceReadOptions } from '../options.js';
import { Scanner } from './scanner.js';
import {
  COUNTER_HEADERS,
  EVENT_HEADERS,
  HEADERS,
  isMissing,
  isOnlyTruth,
  isRowNameHeader,
  keyOf,
  NOTE_HEADERS,
} from './words.js';

type Roles = Partial<Record<Exclude<Role, 'argument' | 'ignore'>, number>>;

export interface Header {
  /** Stands on the header's row. */
  readonly scanner: Scanner;
  readonly layout: Layout;
  readonly titles: readonly string[];
  /** The column that has each role. A row's time is its `start` in every layout. */
  readonly roles: Roles & { readonly start: number };
  /** The columns with no role, other than row names and notes. In a table they are the states. */
  readonly others: readonly number[];
  /** In a table, the columns that say whom a row is about. */
  readonly subjects: readonly number[];
}

interface Candidate {
  readonly scanner: Scanner;
  readonly titles: readonly string[];
  readonly firstRow: readonly string[];
}

const DELIMITERS = [',', ';', '\t', '|', ' '];
/** How far down a header may stand, below titles and notes. */
const SEARCHED_ROWS = 200;
const TIME_LIKE = /^[-+−]?[.,]?\d|^[a-z]{3,9}\.?,? \w+,? \d|inf$/i;
const CLOCK_LIKE = /^\d{1,2}:\d\d/;
const NUMBER_LIKE = /^[-+−]?[\d.,]+$/;

const NEEDED: Record<Layout, string> = {
  intervals: 'atom, start and end',
  table: 'time and one for each state',
  events: 'time and atom',
};

/** The first row, under any delimiter, that names the columns of a layout; for choice, one with a time below it. */
export function findHeader(bytes: Uint8Array, file: string, options: TraceReadOptions): Header {
  let best: { header: Header; rank: number } | undefined;
  let widest: Candidate | undefined;
  let counter: string | undefined;
  for (const delimiter of options.delimiter ? [options.delimiter] : DELIMITERS) {
    const isLastResort = delimiter === ' ' && !options.delimiter;
    if (isLastResort && best) break;
    for (const candidate of candidates(new Scanner(bytes, delimiter.charCodeAt(0), file))) {
      if (best && best.rank <= candidate.scanner.line) break;
      if (!widest || (!isLastResort && candidate.titles.length > widest.titles.length)) widest = candidate;
      const header = interpret(candidate, options);
      if (!header && !isLastResort) counter ??= counterOf(candidate, options);
      if (!header) continue;
      const isSure = header.layout === 'intervals' || TIME_LIKE.test(candidate.firstRow[header.roles.start] ?? '');
      const rank = candidate.scanner.line + (isSure ? 0 : bytes.length);
      if ((isSure || !isLastResort) && (!best || rank < best.rank)) best = { header, rank };
    }
  }
  if (!best) {
    if (counter === undefined) return refuse(widest, bytes, file, options);
    return findHeader(bytes, file, { ...options, columns: { ...options.columns, [counter]: 'time' } });
  }
  best.header.scanner.next(true);
  check(best.header, options);
  return best.header;
}

/** A column such as `Day`, if it is the only one of its kind, holds a number, and no column hints at intervals. */
function counterOf({ titles, firstRow }: Candidate, { columns = {} }: TraceReadOptions): string | undefined {
  const keys = titles.map(keyOf);
  const given = Object.keys(columns).map(keyOf);
  const counters = [...keys.keys()].filter(
    (i) => COUNTER_HEADERS.has(keys[i].replace(/s$/, '')) && !given.includes(keys[i]),
  );
  const hasBounds = keys.some((key) => HEADERS.start.includes(key) || HEADERS.end.includes(key));
  const isSure = titles.length > 1 && counters.length === 1 && !hasBounds && !Object.values(columns).includes('time');
  return isSure && NUMBER_LIKE.test(firstRow[counters[0]] ?? '') ? titles[counters[0]] : undefined;
}

function* candidates(scanner: Scanner): Generator<Candidate> {
  let previous: Omit<Candidate, 'firstRow'> | undefined;
  try {
    for (let rows = 0; rows < SEARCHED_ROWS && scanner.next(true);) {
      const cells = scanner.texts();
      if (cells.every(isMissing)) continue;
      rows++;
      if (previous) yield withRowNames({ ...previous, firstRow: cells }, scanner);
      previous = { scanner: scanner.fork(), titles: cells };
    }
  } catch (thrown) {
    // A quote that never closes is reported when the rows are read.
    if (!(thrown instanceof LeadstoError)) throw thrown;
  }
  if (previous) yield { ...previous, firstRow: [] };
}

/** R's write.table gives its row names, which are quoted numbers, no cell in the header. */
function withRowNames(candidate: Candidate, firstRow: Scanner): Candidate {
  const { titles, firstRow: cells } = candidate;
  const hasRowNames = cells.length === titles.length + 1 && /^\d+$/.test(cells[0]) && firstRow.isQuoted(0);
  return hasRowNames ? { ...candidate, titles: ['', ...titles] } : candidate;
}

function interpret({ scanner, titles, firstRow }: Candidate, options: TraceReadOptions): Header | undefined {
  const keys = titles.map(keyOf);
  const given = new Map(Object.entries(options.columns ?? {}).map(([title, role]) => [keyOf(title), role]));
  const find = (role: keyof Roles, headers: readonly string[] = HEADERS[role]): number | undefined => {
    const named = [...given].filter(([, each]) => each === role).map(([key]) => key);
    const key = [...named, ...headers.filter((each) => !given.has(each))].find((each) => keys.includes(each));
    return key === undefined ? undefined : keys.indexOf(key);
  };
  const below = (column: number | undefined): string => firstRow[column ?? -1] ?? '';
  const holdsAtoms = (column: number | undefined): boolean =>
    column !== undefined && !isOnlyTruth(below(column)) && !NUMBER_LIKE.test(below(column));

  const [atom, start, end, duration, time, date] = (['atom', 'start', 'end', 'duration', 'time', 'date'] as const).map(
    (role) => find(role),
  );
  const event = find('atom', options.readAs === 'events' ? HEADERS.atom : EVENT_HEADERS);
  const hasIntervals = atom !== undefined && (end ?? duration) !== undefined;
  const isLong = find('value') !== undefined && holdsAtoms(atom);
  let layout = options.readAs;
  // A table may have states called name, start and stop.
  if (hasIntervals && (time === undefined || (holdsAtoms(atom) && !isOnlyTruth(below(end))))) layout ??= 'intervals';
  layout ??= holdsAtoms(event) || isLong ? 'events' : 'table';

  // A start without an end is more often a slip in the header than the time of an event.
  const isOnset = layout === 'events' && (options.readAs !== undefined || keys[start ?? -1] === 'onset');
  const moment = layout === 'intervals' ? (start ?? time) : (time ?? (isOnset ? start : undefined) ?? date);
  if (moment === undefined || (layout === 'intervals' && !hasIntervals)) return undefined;
  const roles: Header['roles'] = {
    start: moment,
    trace: find('trace'),
    date: date !== moment && CLOCK_LIKE.test(below(moment)) ? date : undefined,
    ...(layout !== 'table' && { atom: layout === 'events' ? (event ?? atom) : atom, value: find('value') }),
    ...(layout === 'intervals' && { end, duration: end === undefined ? duration : undefined }),
  };
  const subjects = [...keys.keys()].filter((column) => given.get(keys[column]) === 'argument');
  const taken = new Set([...Object.values(roles), ...subjects]);
  const isAside = (column: number): boolean =>
    given.get(keys[column]) === 'ignore' ||
    NOTE_HEADERS.has(keys[column]) ||
    (layout === 'intervals' && column === duration) ||
    isRowNameHeader(titles[column], column < moment);
  const others = [...titles.keys()].filter((column) => !taken.has(column) && !isAside(column));
  if (layout === 'table') {
    const isAlone = titles.length === 1 && scanner.delimiter === DELIMITERS[0].charCodeAt(0);
    return titles.length > 1 || (isAlone && /^time$/i.test(titles[0]))
      ? { scanner, layout, titles, roles, others, subjects }
      : undefined;
  }
  return roles.atom === undefined ? undefined : { scanner, layout, titles, roles, others, subjects };
}

function check(
  { scanner: { file, line }, titles, roles, layout, subjects }: Header,
  { columns = {} }: TraceReadOptions,
): void {
  if (subjects.length > 0 && layout !== 'table') {
    const message = `only a table takes an argument from a column, and this file holds ${layout}`;
    fail('bad-usage', message, { file, line, suggestion: 'Write each atom in full, as in enters(ann).' });
  }
  const keys = titles.map(keyOf);
  for (const title of Object.keys(columns).filter((each) => !keys.includes(keyOf(each)))) {
    const suggestion = didYouMean(title, titles) ?? `Its columns are ${abridgedList(titles)}.`;
    fail('unknown-column', `the header in row ${line} has no column ${shortened(title)}`, { file, line, suggestion });
  }
  for (const column of Object.values(roles)) {
    const twin = keys.lastIndexOf(keys[column]);
    if (column === undefined || twin === column) continue;
    const message = `columns ${column + 1} and ${twin + 1} of the header in row ${line} are both ${shortened(titles[column])}`;
    fail('duplicate-column', message, { file, line, suggestion: 'Rename or remove one of them.' });
  }
}

function refuse(widest: Candidate | undefined, bytes: Uint8Array, file: string, options: TraceReadOptions): never {
  const opening = String.fromCharCode(...bytes.subarray(0, 512));
  if (opening.startsWith('PK\x03\x04') || opening.startsWith('\xd0\xcf\x11\xe0'))
    fail('not-csv', 'this is a workbook or an archive, not text', { file, suggestion: 'Save it as CSV.' });
  if (opening.includes('\0')) fail('not-csv', 'this is not a text file', { file });
  if (!widest) fail('empty-file', 'the file is empty', { file });
  const { titles, scanner } = widest;
  const needed = options.readAs ? NEEDED[options.readAs] : Object.values(NEEDED).join('; or ');
  const slips = titles.map((title) => didYouMean(keyOf(title), ['atom', 'start', 'end', 'time', 'event']));
  return fail('no-header', `no row names the columns of a trace: row ${scanner.line} has ${abridgedList(titles)}`, {
    file,
    line: scanner.line,
    notes: [{ message: `The header needs these columns: ${needed}.` }],
    suggestion: slips.find(Boolean) ?? 'Add such a header, or say what a column holds, as in --column step=time.',
  });
}
