import { fail, warning } from '../../core/diagnostic.js';
import { TermTable } from '../../core/term-table.js';
import type { Term } from '../../core/term.js';
import { shortened } from '../../core/text.js';
import { textOfCell } from '../cells.js';
import type { ColumnReading, TraceReadOptions } from '../options.js';
import { ByteCache } from '../byte-cache.js';
import { NumberReader } from './numbers.js';
import { repeatingId, type Header } from './roles.js';
import type { Scanner } from './scanner.js';
import { identifierOf } from './state-names.js';
import { ACTIVITY_HEADER } from './tools.js';
import { isMissing, isGroupHeader, keyOf, NUMBER_LIKE, PERSON_HEADER, TIME_LIKE, TOTAL } from './words.js';

const [HASH, NINE, SPACE] = [35, 57, 32];

/** The rows of a CSV file below its header, with what every layout needs to read them. */
export class Sheet {
  readonly scanner: Scanner;
  readonly terms = new TermTable();
  readonly numbers: NumberReader;
  /** The columns whose cells are read. */
  readonly usedColumns: readonly number[];
  /** The names in the trace column, in the order in which they first come. */
  readonly traceNames: string[] = [];
  /** By the number of the trace. */
  readonly parameters: Record<string, Term>[] = [];
  readonly headerLine: number;
  /** For the account of the reading: what the columns of states became, and the rows that were left out, by cause. */
  readonly readings = new Map<number, Omit<ColumnReading, 'position' | 'title'>>();
  readonly leftOut = new Map<string, { count: number; line: number }>();
  /** Stands on the header. */
  private readonly top: Scanner;
  private readonly hasParameters: boolean;
  private lastShort = { line: -1, count: 0 };
  private readonly traceNumbers: ByteCache<number>;
  /** In a table of facts: whether the first cell shows that its row holds data. Without it a network loads in twice the time. */
  private readonly plainNames?: ByteCache<boolean>;
  private readonly warned = new Set<string>();
  /** The columns up to the last that has a title. */
  private readonly width: number;

  constructor(
    readonly header: Header,
    readonly options: TraceReadOptions,
  ) {
    const { scanner, roles, layout, others, titles } = header;
    this.scanner = scanner;
    this.headerLine = scanner.line;
    this.top = scanner.fork();
    if (!header.isMissing) this.top.next(true);
    this.hasParameters = !!header.parameters?.length;
    this.width = titles.findLastIndex((title) => title !== '') + 1;
    this.usedColumns = [...Object.values(roles), ...(layout === 'table' ? others : [])].filter((i) => i !== undefined);
    const numbers = new Map<string, number>();
    this.traceNumbers = new ByteCache(scanner.bytes, () => {
      const name = textOfCell(scanner.text(roles.trace as number));
      if (name === '') this.refuse('missing-trace', 'the name of its trace is missing');
      if (!numbers.has(name)) numbers.set(name, this.traceNames.push(name) - 1);
      return numbers.get(name) as number;
    });
    const isPlain = (text: string): boolean =>
      !isMissing(text) && !TOTAL.test(text) && keyOf(text) !== keyOf(titles[roles.start]);
    if (header.isTimeless) this.plainNames = new ByteCache(scanner.bytes, () => isPlain(scanner.text(roles.start)));
    this.numbers = new NumberReader(this);
  }

  /** Moves to the next row of data, which then has a cell for every column. */
  next(): boolean {
    const { scanner, width } = this;
    const time = this.header.roles.start;
    while (scanner.next()) {
      if (scanner.count !== width && !this.fit()) continue;
      const first = scanner.bytes[scanner.from[time]];
      const startsWithDigit = first <= NINE && first >= NINE - 9 && scanner.to[time] > scanner.from[time];
      const isData = startsWithDigit || this.plainNames?.get(scanner.from[time], scanner.to[time]);
      if ((isData && scanner.bytes[scanner.from[0]] !== HASH) || !this.isAside()) return true;
    }
    return false;
  }

  /** The position of this row's trace among `traceNames`, or 0 in a file of one trace. */
  traceNumber(): number {
    const cell = this.header.roles.trace;
    const number = cell === undefined ? 0 : this.traceNumbers.get(this.scanner.from[cell], this.scanner.to[cell]);
    if (this.hasParameters) this.readParameters(number);
    return number;
  }

  /** A tool keeps a run's parameters the same, so only the columns that a flag names are read in every row. */
  private readParameters(trace: number): void {
    const { titles, parameters = [], flagged = [] } = this.header;
    const isFirst = !this.parameters[trace];
    const known = (this.parameters[trace] ??= {});
    for (const cell of parameters) {
      if (!isFirst && !flagged[cell]) continue;
      const [name, text] = [identifierOf(titles[cell]), this.scanner.text(cell).replace(/^"(.*)"$/s, '$1')];
      this.readings.set(cell, { role: 'parameter', state: name });
      if (text === '') continue;
      const number = this.numbers.parse(text);
      const value = Number.isNaN(number)
        ? text.replace(/^(TRUE|FALSE|True|False)$/, (word) => word.toLowerCase())
        : number;
      if (Object.hasOwn(known, name) && known[name] !== value)
        this.refuse(
          'contradiction',
          `the parameter ${name} is ${shortened(text)} here, but ${known[name]} above in the same trace`,
          this.groupHint(),
        );
      known[name] = value;
    }
  }

  /** A scanner for looking through the rows from the first. */
  firstRows(): Scanner {
    return this.top.ahead();
  }

  /** How to have a column such as `participant` taken for the trace's name, if there is one. */
  groupHint(): string | undefined {
    const title = this.header.titles[this.groupColumn(isGroupHeader)];
    return title && `If each ${title} is a trace of its own, add --column "${title}=trace".`;
  }

  /** The rows of several people that never share a time contradict nothing, and would be merged unnoticed. */
  warnOfMergedRows(): void {
    const isLog = this.header.titles.some((title) => ACTIVITY_HEADER.test(keyOf(title)));
    const column = this.groupColumn(
      (title) => PERSON_HEADER.test(keyOf(title)) || (isLog && /[ _]id$|[a-z]I[dD]$| I[dD]$/.test(title)),
    );
    if (column < 0 || this.options.readAs === 'table' || this.header.subjects.length > 0 || !this.top.varies(column))
      return;
    const title = this.header.titles[column];
    const suggestion = `Add --column "${title}=trace" for a trace of each, or --column "${title}=argument" for states of each.`;
    this.warnOnce(
      'merged-rows',
      `the rows of every ${shortened(title)} are read as one series`,
      suggestion,
      this.headerLine,
    );
  }

  private groupColumn(isGroup: (title: string) => boolean): number {
    const { roles, titles, flagged = [], subjects } = this.header;
    if (roles.trace !== undefined) return -1;
    const column = titles.findIndex((title, i) => isGroup(title) && !flagged[i] && !subjects.includes(i));
    return column >= 0 ? column : (repeatingId({ scanner: this.top }, titles.map(keyOf), flagged) ?? -1);
  }

  /** Counts the row as left out, and warns of the first of its kind. `kind` follows the words "a row". */
  leaveOut(code: string, kind: string, suggestion?: string): true {
    const { count = 0, line = this.scanner.line } = this.leftOut.get(kind) ?? {};
    this.leftOut.set(kind, { count: count + 1, line });
    this.warnOnce(code, `a row ${kind} is left out`, suggestion);
    return true;
  }

  refuse(code: string, cause: string, suggestion?: string, line: number = this.scanner.line): never {
    return fail(code, `row ${line}: ${cause}`, { file: this.scanner.file, line, suggestion });
  }

  warnOnce(code: string, cause: string, suggestion?: string, line: number = this.scanner.line): void {
    if (this.warned.has(code)) return;
    this.warned.add(code);
    this.options.onWarning?.(warning(code, `row ${line}: ${cause}`, { file: this.scanner.file, line, suggestion }));
  }

  /** Brings a row to the header's width, and tells whether it holds data. */
  private fit(): boolean {
    const { scanner, width } = this;
    const { titles } = this.header;
    const extra = (): number => scanner.lastFilled() + 1 - titles.length;
    if (scanner.count > width) scanner.keepBrackets();
    if (scanner.count >= width && extra() <= 0) return true;
    if (this.isAside()) return false;
    if (extra() > 0) {
      const sign =
        scanner.delimiter === SPACE ? 'a space' : String.fromCharCode(scanner.delimiter).replace('\t', 'a tab');
      const suggestion = `Put double quotes around a cell that holds "${sign}".`;
      this.refuse(
        'extra-cells',
        `it has ${titles.length + extra()} cells, and the header ${titles.length}`,
        suggestion,
      );
    }
    // Where the row before was short too, the file leaves out empty cells.
    const isCut =
      scanner.isUnended &&
      !this.header.tool?.isSystemDynamics &&
      (this.lastShort.line !== scanner.line - 1 || this.lastShort.count > scanner.count);
    this.lastShort = { line: scanner.line, count: scanner.count };
    if (isCut && this.usedColumns.some((column) => column >= scanner.count)) {
      const cause = `the file stops in the middle of this row, at "${shortened(scanner.text(scanner.count - 1))}"`;
      this.refuse('truncated-trace', cause, 'The file may be truncated. Copy it again, or complete the row.');
    }
    scanner.pad(width);
    return true;
  }

  /** An empty row, a comment, the header again, as where files were joined, or a row of sums. */
  private isAside(): boolean {
    const { scanner, header, usedColumns } = this;
    if (scanner.lastFilled() < 0) return true;
    const first = scanner.text(0);
    if (/^#(?!\d|N\/?[A-Z]\b|[A-Z/0]+[!?])/.test(first) && !scanner.isQuoted(0)) return true;
    const isTitle = (column: number): boolean => keyOf(scanner.text(column)) === keyOf(header.titles[column]);
    if (usedColumns.every((column) => isMissing(scanner.text(column))) || usedColumns.every(isTitle)) return true;
    const time = scanner.text(header.roles.start);
    if (TIME_LIKE.test(time)) return false;
    if (TOTAL.test(time) || (isMissing(time) && TOTAL.test(scanner.texts().find(Boolean) ?? '')))
      return this.leaveOut('total-row', 'of totals');
    const mayLackTime = header.tool?.isRagged || this.options.readAs === 'observations';
    if (mayLackTime && !/\d/.test(time)) return this.leaveOut('untimed-row', 'without a time');
    const isSecondHeader =
      scanner.line === this.headerLine + 1 &&
      header.layout === 'table' &&
      header.others.length > 0 &&
      !header.isTimeless;
    // The unit of a pure number is 1.
    const isWords = !isMissing(time) && !scanner.texts().some((text) => NUMBER_LIKE.test(text) && text !== '1');
    return isSecondHeader && isWords && this.leaveOut('unit-row', 'of units or labels');
  }
}
