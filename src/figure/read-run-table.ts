import { sort } from 'd3';
import { narrowBytes } from '../core/decode.js';
import { fail, LeadstoError } from '../core/diagnostic.js';
import { shortened } from '../core/parse-term.js';
import { textOfCell } from '../trace/cells.js';
import type { Header } from '../trace/csv/roles.js';
import { Scanner } from '../trace/csv/scanner.js';
import { Sheet } from '../trace/csv/sheet.js';
import { isMissing, isOnlyTruth, isRowNameHeader, keyOf, truthOfWord } from '../trace/csv/words.js';
import type { TraceReadOptions } from '../trace/options.js';
import { TRUE } from '../trace/table.js';
import { isNumeric, type RunRow, type RunTable } from './run-table.js';

export type RunTableOptions = Pick<TraceReadOptions, 'delimiter' | 'decimal' | 'onWarning'>;

interface Cell {
  readonly text: string;
  /** NaN if the text is no number. */
  readonly number: number;
  readonly line: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down the header may stand, below titles and notes. */
const SEARCHED_ROWS = 200;
/** The columns that the experiment names itself, in whatever case a person has left them. */
const OWN_TITLES = ['run', 'variant', 'repeat', 'seed', 'status', 'vacuous', 'message'];
const GROUPED_BY_POINTS = /^-?\d{1,3}(\.\d{3}){2,}$/;
const DECIMAL_POINT = /^-?(0\.\d+|\d+\.(\d{1,2}|\d{4,}))(e[-+]?\d+)?$/i;

/** Reads an experiment's runs.csv, as it was written or as a spreadsheet has saved it since. */
export function parseRunTable(content: string | Uint8Array, file: string, options: RunTableOptions = {}): RunTable {
  const bytes = narrowBytes(typeof content === 'string' ? new TextEncoder().encode(content) : content);
  const sheet = new Sheet(findHeader(bytes, file, options), options);
  const { titles, others, roles } = sheet.header;
  const remarks: RunRow[] = [];
  const cells = readCells(sheet, remarks);
  refuseLostPoints(sheet, [...cells.values()].flat());
  const columns = [...cells].map(([i, column]) => [titles[i], plainTexts(column, i > roles.start)] as const);
  const rows = columns[0][1].map((_, row) => ({
    ...remarks[row],
    ...Object.fromEntries(columns.map(([name, texts]) => [name, texts[row]])),
  }));
  // Where a parameter has one of these names, the experiment's own column has an underscore after it.
  const [run, repeat] = ['run', 'repeat'].map((name) => (titles.includes(`${name}_`) ? `${name}_` : name));
  const isVaried = (name: string): boolean =>
    name !== run && name !== repeat && rows.some((row) => row[name] !== rows[0][name]);
  const titlesOf = (wanted: (column: number) => boolean): string[] => others.filter(wanted).map((i) => titles[i]);
  return {
    parameters: titlesOf((i) => i < roles.start).filter(isVaried),
    outcomes: titlesOf((i) => i > titles.indexOf('status')),
    // Names are drawn in the experiment's order, however the rows have been sorted.
    rows: rows.every((row) => isNumeric(row[run] ?? '')) ? sort(rows, (row) => Number(row[run])) : rows,
  };
}

/** The first row, under any delimiter, that names a seed and a status. */
function findHeader(bytes: Uint8Array, file: string, { delimiter }: RunTableOptions): Header {
  for (const sign of delimiter ? [delimiter] : DELIMITERS) {
    const scanner = new Scanner(bytes, sign.charCodeAt(0), file);
    const titles = findTitles(scanner);
    if (titles) return headerFrom(scanner, titles);
  }
  return fail('not-a-run-table', 'This is not the table of an experiment: it has no seed and status columns.', {
    file,
    suggestion: "Name the experiment's folder, or its runs.csv. Save a workbook as CSV first.",
  });
}

function findTitles(scanner: Scanner): string[] | undefined {
  try {
    while (scanner.line < SEARCHED_ROWS && scanner.next()) {
      const written = scanner.texts().map(textOfCell);
      const titles = written.map((title) => {
        const key = title.toLowerCase();
        return OWN_TITLES.includes(key) && !written.includes(key) ? key : title;
      });
      if (titles.includes('seed') && titles.includes('status')) return titles;
    }
  } catch (thrown) {
    // Under the wrong delimiter, a quote may never close.
    if (!(thrown instanceof LeadstoError)) throw thrown;
  }
  return undefined;
}

/** The seed stands in for a trace's time: it is the number that every row of data has. */
function headerFrom(scanner: Scanner, titles: readonly string[]): Header {
  const { file, line } = scanner;
  const [seed, status] = [titles.indexOf('seed'), titles.indexOf('status')];
  if (status < seed) {
    fail('not-a-run-table', 'The columns have been moved, so parameters cannot be told from measures.', {
      file,
      line,
      suggestion: 'Put the parameters first, then seed and status, then the measures and properties.',
    });
  }
  const repeated = titles.find((title, i) => title !== '' && titles.indexOf(title) < i);
  if (repeated !== undefined) {
    const suggestion = 'Rename or remove one of them.';
    fail('duplicate-column', `Two columns are both ${shortened(repeated)}.`, { file, line, suggestion });
  }
  // A measure may have the name of a remark, which then comes after it.
  const message = titles.findLastIndex((title) => keyOf(title) === 'message');
  const vacuous = keyOf(titles[message - 1] ?? '') === 'vacuous' ? message - 1 : titles.indexOf('vacuous');
  const others = [...titles.keys()].filter(
    (i) => ![seed, message, vacuous].includes(i) && !isRowNameHeader(titles[i], false),
  );
  return { scanner, layout: 'table', titles, roles: { start: seed }, others, subjects: [] };
}

/** The cells of each column that is used. Each run's `vacuous` and `message`, where it has them, go to `remarks`. */
function readCells(sheet: Sheet, remarks: RunRow[]): Map<number, Cell[]> {
  const { scanner, numbers, header } = sheet;
  const columns = new Map(sheet.usedColumns.map((column): [number, Cell[]] => [column, []]));
  const [status, variant] = [header.titles.indexOf('status'), header.titles.indexOf('variant')];
  const remarked = [...header.titles.keys()].filter((i) => i > status && !columns.has(i) && header.titles[i] !== '');
  while (sheet.next()) {
    if (!/^(ok|error)$/i.test(scanner.text(status))) {
      const cause = `this is no run: its status is "${shortened(scanner.text(status))}", not ok or error`;
      sheet.refuse('not-a-run-table', cause, 'Remove totals and notes from among the runs.');
    }
    const texts = remarked.map((column) => [keyOf(header.titles[column]), textOfCell(scanner.text(column))]);
    remarks.push(Object.fromEntries(texts.filter(([, text]) => text !== '')));
    for (const [column, cells] of columns) {
      const text = textOfCell(scanner.text(column)).normalize();
      const quick = column === variant ? NaN : numbers.quick(column);
      const number =
        Number.isNaN(quick) && column !== variant
          ? numbers.parse(text.replace(/[！-～]/g, (wide) => wide.normalize('NFKC')))
          : quick;
      cells.push({ text, number, line: scanner.line });
    }
  }
  return columns;
}

/** A spreadsheet that expects decimal commas leaves 0.25 alone, and saves 1.2345678 as 12.345.678. */
function refuseLostPoints(sheet: Sheet, cells: readonly Cell[]): void {
  const grouped = cells.find(({ text }) => GROUPED_BY_POINTS.test(text));
  const decimal = grouped && cells.find(({ text }) => DECIMAL_POINT.test(text));
  if (!grouped || !decimal) return;
  sheet.refuse(
    'ambiguous-number',
    `${grouped.text} has points between thousands, but ${decimal.text} in row ${decimal.line} has a decimal point`,
    'A spreadsheet may have taken decimal points for thousands. Run the experiment again to write the table anew.',
    grouped.line,
  );
}

/** A column as the experiment writes it. One cell may be a name such as `sand` or `None`, so the whole column decides. */
function plainTexts(cells: readonly Cell[], isResult: boolean): string[] {
  const isNumber = ({ number }: Cell): boolean => !Number.isNaN(number);
  const filled = cells.filter(({ text }) => !isMissing(text));
  const ifFilled = (plain: (text: string) => string): string[] =>
    cells.map(({ text }) => (!isMissing(text) ? plain(text) : isResult ? '' : text));
  if (filled.length > 0 && filled.every(({ text }) => isOnlyTruth(text)))
    return ifFilled((text) => String(truthOfWord(text) === TRUE));
  if (isResult && filled.every(({ text }) => /^(holds|fails|ok|error)$/i.test(text)))
    return ifFilled((text) => text.toLowerCase());
  const hasGaps = isResult && filled.some(isNumber);
  return cells.map((cell) => (isNumber(cell) ? String(cell.number) : hasGaps && isMissing(cell.text) ? '' : cell.text));
}
