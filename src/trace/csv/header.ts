import { fail } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { abridgedList, shortened } from '../../core/text.js';
import type { Layout, TraceReadOptions } from '../options.js';
import { columnsNamed, interpret, type Candidate, type Header } from './roles.js';
import { Scanner } from './scanner.js';
import { ACTIVITY_HEADER, CASE_HEADER, toolOf } from './tools.js';
import { columnFlag, COUNTER_HEADERS, HEADERS, isMissing, keyOf, NUMBER_LIKE, TIME_LIKE } from './words.js';

export const DELIMITERS = [',', ';', '\t', '|', ' '];
/** With no words to go by, the signs that cannot stand in a number come first. */
const DELIMITERS_FOR_POSITIONS = ['\t', ';', '|', ',', ' '];
/** How far down a header may stand, below titles and notes. */
const SEARCHED_ROWS = 200;

const NEEDED: Record<Layout | 'observations', string> = {
  intervals: 'atom, start and end',
  table: 'time and one for each state',
  events: 'time and atom',
  observations: 'time and one for each state',
};

/** The first row, under any delimiter, that names the columns of a layout; for choice, one with a time below it. */
export function findHeader(bytes: Uint8Array, file: string, options: TraceReadOptions): Header {
  let best: { header: Header; written: readonly string[]; rank: number } | undefined;
  let widest: Candidate | undefined;
  let counter: string | undefined;
  const hasPositions = Object.keys(options.columns ?? {}).some((name) => /^\d+$/.test(name));
  const usual = hasPositions ? DELIMITERS_FOR_POSITIONS : DELIMITERS;
  for (const delimiter of options.delimiter ? [options.delimiter] : usual) {
    const isLastResort = delimiter === ' ' && !options.delimiter;
    if (isLastResort && best) break;
    for (const candidate of candidates(new Scanner(bytes, delimiter.charCodeAt(0), file))) {
      if (best && best.rank <= candidate.scanner.line) break;
      if (!widest || (!isLastResort && candidate.titles.length > widest.titles.length)) widest = candidate;
      const header = interpret(candidate, options);
      if (!header && !isLastResort) counter ??= counterOf(candidate, options);
      if (!header) continue;
      const hasTime = header.isMissing || TIME_LIKE.test(candidate.firstRow[header.roles.start] ?? '');
      const isSure = hasTime || header.tool?.isRagged || (header.layout === 'intervals' && !hasPositions);
      const rank = candidate.scanner.line + (isSure ? 0 : bytes.length);
      if ((isSure || !isLastResort) && (!best || rank < best.rank)) best = { header, written: candidate.titles, rank };
    }
  }
  if (!best) {
    if (counter === undefined) return refuse(widest, bytes, file, options);
    return findHeader(bytes, file, { ...options, columns: { ...options.columns, [counter]: 'time' } });
  }
  const { header, written } = best;
  check(header, written, options);
  return header.isMissing ? { ...header, scanner: header.scanner.fork() } : header;
}

/** A column such as `Day`, if it is the only one of its kind, holds a number, and no column hints at intervals. */
function counterOf({ scanner, titles, firstRow }: Candidate, { columns = {} }: TraceReadOptions): string | undefined {
  const keys = titles.map(keyOf);
  const given = Object.keys(columns).map(keyOf);
  const counters = [...keys.keys()].filter(
    (i) => COUNTER_HEADERS.has(keys[i].replace(/s$/, '')) && !given.includes(keys[i]),
  );
  const hasBounds = keys.some((key) => HEADERS.start.includes(key) || HEADERS.end.includes(key));
  // System dynamics tools put the time first, and their variables may have any name.
  const isFirst = counters[0] === 0 && (toolOf(keys)?.isSystemDynamics || /\.tab$/i.test(scanner.file));
  const isSure = titles.length > 1 && (isFirst || (counters.length === 1 && !hasBounds));
  const isFree = !Object.values(columns).includes('time');
  return isSure && isFree && NUMBER_LIKE.test(firstRow[counters[0]]?.replace(/^Initial$/, '0') ?? '')
    ? titles[counters[0]]
    : undefined;
}

export function* candidates(scanner: Scanner): Generator<Candidate> {
  let previous: Omit<Candidate, 'firstRow'> | undefined;
  for (let rows = 0; rows < SEARCHED_ROWS && scanner.tryNext();) {
    const cells = scanner.texts();
    if (cells.every(isMissing)) continue;
    rows++;
    if (previous) yield withRowNames({ ...previous, firstRow: cells }, scanner);
    previous = { scanner: scanner.fork(), titles: cells };
    previous.scanner.next(true);
  }
  if (previous) yield { ...previous, firstRow: [] };
}

/** R's write.table gives its row names, which are quoted numbers, no cell in the header. */
function withRowNames(candidate: Candidate, firstRow: Scanner): Candidate {
  const { titles, firstRow: cells } = candidate;
  const hasRowNames = cells.length === titles.length + 1 && /^\d+$/.test(cells[0]) && firstRow.isQuoted(0);
  return hasRowNames ? { ...candidate, titles: ['', ...titles] } : candidate;
}

function check(header: Header, written: readonly string[], options: TraceReadOptions): void {
  const { scanner, titles, roles, flagged = [], tool } = header;
  const { file, line } = scanner;
  for (const name of Object.keys(options.columns ?? {})) {
    if (columnsNamed(name, written, options).length > 0) continue;
    const suggestion = didYouMean(name, written) ?? `Its columns are ${abridgedList(written)}.`;
    fail('unknown-column', `the header in row ${line} has no column ${shortened(name)}`, { file, line, suggestion });
  }
  const keys = titles.map(keyOf);
  for (const column of Object.values(roles)) {
    if (column === undefined || tool?.hasReporters) continue;
    const twin = keys.findLastIndex((key, i) => key === keys[column] && flagged[i] === flagged[column]);
    if (twin === column) continue;
    const message = `columns ${column + 1} and ${twin + 1} of the header in row ${line} are both ${shortened(titles[column])}`;
    fail('duplicate-column', message, { file, line, suggestion: 'Rename or remove one of them.' });
  }
  const cases = keys.findIndex((key) => CASE_HEADER.test(key));
  const suggestion = caseLogHint(titles);
  if (!suggestion || header.layout !== 'table' || options.readAs || flagged[cases] || !scanner.varies(cases)) return;
  const message = `${shortened(titles[cases])} tells several cases apart, which would be merged if this were read as one table`;
  fail('several-cases', message, { file, line, suggestion });
}

function caseLogHint(titles: readonly string[]): string | undefined {
  const [cases, activity] = [CASE_HEADER, ACTIVITY_HEADER].map((sign) => titles.find((each) => sign.test(keyOf(each))));
  if (cases === undefined || activity === undefined) return undefined;
  return `For a trace of each case, add ${columnFlag(cases, 'trace')} ${columnFlag(activity, 'atom')}`;
}

export function refuseBinary(bytes: Uint8Array, file: string): void {
  const opening = String.fromCharCode(...bytes.subarray(0, 512));
  if (opening.startsWith('PK\x03\x04') || opening.startsWith('\xd0\xcf\x11\xe0'))
    fail('not-csv', 'this is a workbook or an archive, not text', { file, suggestion: 'Save it as CSV or .xlsx.' });
  if (opening.includes('\0')) fail('not-csv', 'this is not a text file', { file });
}

function refuse(widest: Candidate | undefined, bytes: Uint8Array, file: string, options: TraceReadOptions): never {
  refuseBinary(bytes, file);
  if (!widest) fail('empty-file', 'the file is empty', { file });
  const { titles, scanner } = widest;
  const needed = options.readAs ? NEEDED[options.readAs] : [...new Set(Object.values(NEEDED))].join('; or ');
  return fail('no-header', `no row names the columns of a trace: row ${scanner.line} has ${abridgedList(titles)}`, {
    file,
    line: scanner.line,
    notes: [{ message: `The header needs these columns: ${needed}.` }],
    suggestion: caseLogHint(titles) ?? headerHint(widest),
  });
}

function headerHint({ titles, firstRow }: Candidate): string {
  const times = [...titles.keys()].filter((i) => /^[-\d][\d.,:TZ +-]*$/.test(titles[i]));
  if (times.length > 0) {
    const label = titles.findIndex((title, i) => title !== '' && !times.includes(i));
    // ELAN may write each time in several ways.
    const [start, end] = times.filter((i) => titles[i].includes(':') === titles[times[0]].includes(':'));
    const roles = label < 0 ? { time: 0, NAME: 1 } : { atom: label, ...(end ? { start, end } : { time: start }) };
    const flags = Object.entries(roles)
      .map(([role, column]) => `--column ${column + 1}=${role}`)
      .join(' ');
    return `If the file has no header, name its columns by position, as in ${flags}`;
  }
  if (/^(|Unnamed: 0)$/.test(titles[0]) && TIME_LIKE.test(firstRow[0] ?? ''))
    return 'If the first column counts the steps, add --column 1=time';
  const counter = titles.findIndex((title) => COUNTER_HEADERS.has(keyOf(title).replace(/s$/, '')));
  if (counter >= 0 && titles.length > 1 && !NUMBER_LIKE.test(firstRow[counter] ?? ''))
    return `${titles[counter]} would be the time if a number stood right below it. To take it so anyway, add ${columnFlag(titles[counter], 'time')}`;
  const slip = titles.map((title) => didYouMean(keyOf(title), ['atom', 'start', 'end', 'time', 'event'])).find(Boolean);
  const asFacts = 'A table without times gives facts to a model: use "FILE" as NAME.';
  return slip ?? `Add such a header, or say what a column holds, as in --column step=time. ${asFacts}`;
}
