import { fail, warning } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { INFIX, type Term } from '../../core/term.js';
import { abridgedList, shortened } from '../../core/text.js';
import { isLongInteger } from '../../core/parse-term.js';
import { ByteCache } from '../byte-cache.js';
import type { TraceReadOptions } from '../options.js';
import { TRUE } from '../table.js';
import { candidates, DELIMITERS, refuseBinary } from './header.js';
import { warnOfLookalikes } from './lookalikes.js';
import { asText } from './read.js';
import type { Candidate, Header } from './roles.js';
import { Scanner } from './scanner.js';
import { Sheet } from './sheet.js';
import { argumentOfCell, columnNameOf, folded } from './state-names.js';
import { syntaxOf } from './values.js';
import { isMissing, isOnlyTruth, NUMBER_LIKE, truthOfWord } from './words.js';

export interface FactColumn {
  /** For each row. An empty cell is nothing. */
  readonly cells: readonly (Term | undefined)[];
  /** The line of the file that each row stands on. */
  readonly lines: readonly number[];
}

export function readFactTable(content: Uint8Array, file: string, options: TraceReadOptions): FactTable {
  return new FactTable(content, file, options);
}

/** A table without times, such as one of people or of ties. Only the columns that are asked for are read. */
export class FactTable {
  private readonly bytes: Uint8Array;
  private readonly options: TraceReadOptions;
  private header?: Header;
  private readonly columns = new Map<number, FactColumn>();

  constructor(
    content: Uint8Array,
    readonly file: string,
    options: TraceReadOptions,
  ) {
    ({ bytes: this.bytes, options: this.options } = asText(content, file, options));
  }

  /** A header is matched without regard to case and spacing, and without its unit. */
  column(name: string): FactColumn {
    const header = (this.header ??= this.findHeader(name));
    const { titles, scanner } = header;
    const [position, twin] = positionsOf(name, titles);
    const place = { file: this.file, line: scanner.line || undefined };
    if (position === undefined) {
      const names = titles.filter(Boolean).map(columnNameOf);
      const suggestion = didYouMean(name, names) ?? `Its columns are ${abridgedList(names, 20)}.`;
      this.header = undefined;
      fail(
        'unknown-column',
        `${header.isMissing ? 'the table' : `the header in row ${scanner.line}`} has no column ${name}`,
        { ...place, suggestion },
      );
    }
    if (twin !== undefined) {
      const message = `columns ${position + 1} and ${twin + 1} of the header in row ${scanner.line} are both ${name}`;
      fail('duplicate-column', message, { ...place, suggestion: 'Rename or remove one of them.' });
    }
    if (!this.columns.has(position)) this.columns.set(position, this.read(header, position, name));
    return this.columns.get(position) as FactColumn;
  }

  /** The first row that has a column which is wanted, or else the widest. */
  private findHeader(wanted: string): Header {
    const { bytes, file, options } = this;
    refuseBinary(bytes, file);
    let best: { header: Header; rank: number } | undefined;
    for (const delimiter of options.delimiter ? [options.delimiter] : DELIMITERS) {
      const isLastResort = delimiter === ' ' && !options.delimiter;
      let widest = 0;
      for (const candidate of candidates(new Scanner(bytes, delimiter.charCodeAt(0), file))) {
        const header = this.headerOf(candidate);
        const filled = candidate.titles.filter(Boolean).length;
        const fits =
          candidate.firstRow.findLastIndex(Boolean) < candidate.titles.length && !/^#( |$)/.test(candidate.titles[0]);
        const named = Object.keys(options.columns ?? {}).every((each) => !(Number(each) > candidate.titles.length));
        const isIt =
          fits && named && positionsOf(wanted, header.titles).length > 0 && (!header.isMissing || filled >= widest);
        const rank = (isIt ? (isLastResort ? 1e6 : 2e6) : 0) + (isLastResort && !isIt ? 0 : filled);
        if (!best || rank > best.rank) best = { header, rank };
        widest = Math.max(widest, filled);
        if (isIt && filled > 1) break;
      }
    }
    return best?.header ?? fail('empty-file', 'the file is empty', { file });
  }

  /** With its first column named by position, a file has no header, unless the first row plainly is one. */
  private headerOf({ scanner, titles: written, firstRow }: Candidate): Header {
    const { columns = {} } = this.options;
    const isHeader = (title: string, i: number): boolean =>
      folded(title) === folded(columns[i + 1] ?? '\n') ||
      (NUMBER_LIKE.test(firstRow[i] ?? '') && !NUMBER_LIKE.test(title) && !isMissing(title));
    const lacksHeader = columns[1] !== undefined && written[0] !== '' && !written.some(isHeader);
    const titles = written.map((title, i) => columns[i + 1] ?? (lacksHeader ? `column ${i + 1}` : title));
    const [start = 0, ...others] = [...titles.keys()].filter((i) => titles[i] !== '');
    return {
      scanner,
      layout: 'table',
      titles,
      roles: { start },
      others,
      subjects: [],
      isMissing: lacksHeader,
      isTimeless: true,
    };
  }

  private read(header: Header, position: number, name: string): FactColumn {
    const scanner = header.scanner.fork();
    if (!header.isMissing) scanner.next(true);
    const sheet = new Sheet({ ...header, scanner }, this.options);
    const [cells, lines]: [(Term | undefined)[], number[]] = [[], []];
    const first: Partial<Record<'number' | 'text', { line: number; text: string }>> = {};
    const words = new ByteCache(scanner.bytes, () => {
      const text = scanner.text(position);
      const term = termOfCell(sheet, text, header.titles[position]);
      if (typeof term === 'string' && !/^['‘\d]/.test(text.replace(/^\d{1,15}(?!\d)/, '#')))
        first.text ??= { line: scanner.line, text };
      return term;
    });
    while (sheet.next()) {
      const number = sheet.numbers.quick(position);
      const cell =
        Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : words.get(scanner.from[position], scanner.to[position]);
      if (typeof cell === 'number') first.number ??= { line: scanner.line, text: scanner.text(position) };
      cells.push(cell);
      lines.push(scanner.line);
    }
    if (first.number && first.text) {
      const cause = `${name} is ${shortened(first.text.text)} here, but ${first.number.text} in row ${first.number.line}`;
      const suggestion =
        'Leave the cell of a missing number empty, and put a name that stands among numbers in single quotes.';
      sheet.refuse('mixed-values', cause, suggestion, first.text.line);
    }
    if (cells.every((cell) => cell === undefined)) {
      const cause = cells.length === 0 ? 'the table has no rows' : `every cell of ${name} is empty`;
      this.options.onWarning?.(warning('empty-column', `${cause}, so ${name} gives nothing`, { file: this.file }));
    }
    warnOfLookalikes(
      sheet,
      [...new Set(cells)].filter((cell) => typeof cell === 'string'),
    );
    return { cells, lines };
  }
}

function positionsOf(name: string, titles: readonly string[]): number[] {
  const where = (test: (title: string) => boolean): number[] => [...titles.keys()].filter((i) => test(titles[i]));
  const exact = where((title) => title === name);
  return exact.length > 0 ? exact : where((title) => title !== '' && folded(columnNameOf(title)) === folded(name));
}

function termOfCell(sheet: Sheet, text: string, title: string): Term | undefined {
  if (isMissing(text)) return undefined;
  const number = isLongInteger(text) ? NaN : sheet.numbers.parse(text);
  if (!Number.isNaN(number)) return number;
  // A spreadsheet saves true as TRUE, or in its own language.
  if (isOnlyTruth(text) && (text === text.toUpperCase() || /^(true|false)$/i.test(text)))
    return String(truthOfWord(text) === TRUE);
  const term = argumentOfCell(text, title, syntaxOf(sheet));
  // p-1 is a name here and no subtraction, and (5) is no 5: a spreadsheet means -5 by it.
  return typeof term === 'number' || (typeof term === 'object' && INFIX.has(term.name)) ? text : term;
}
