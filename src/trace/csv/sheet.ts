import { fail, warning } from '../../core/diagnostic.js';
import { TermTable } from '../../core/term-table.js';
import { shortened } from '../../core/text.js';
import { textOfCell } from '../cells.js';
import type { TraceReadOptions } from '../options.js';
import { ByteCache } from '../byte-cache.js';
import type { Header } from './header.js';
import { NumberReader } from './numbers.js';
import type { Scanner } from './scanner.js';
import { TimeReader } from './times.js';
import { isMissing, keyOf, RUN_HEADERS } from './words.js';

const [HASH, NINE, SPACE] = [35, 57, 32];

/** The rows of a CSV file below its header, with what every layout needs to read them. */
export class Sheet {
  readonly scanner: Scanner;
  readonly terms = new TermTable();
  readonly numbers: NumberReader;
  readonly times: TimeReader;
  /** The columns whose cells are read. */
  readonly usedColumns: readonly number[];
  /** The names in the trace column, in the order in which they first come. */
  readonly traceNames: string[] = [];
  private readonly top: Scanner;
  private readonly traceNumbers: ByteCache<number>;
  private readonly warned = new Set<string>();
  /** The columns up to the last that has a title. */
  private readonly width: number;

  constructor(
    readonly header: Header,
    readonly options: TraceReadOptions,
  ) {
    const { scanner, roles, layout, others, titles } = header;
    this.scanner = scanner;
    this.top = scanner.fork();
    this.width = titles.findLastIndex((title) => title !== '') + 1;
    this.usedColumns = [...Object.values(roles), ...(layout === 'table' ? others : [])].filter((i) => i !== undefined);
    const numbers = new Map<string, number>();
    this.traceNumbers = new ByteCache(scanner.bytes, () => {
      const name = textOfCell(scanner.text(roles.trace as number));
      if (name === '') this.refuse('missing-trace', 'the name of its trace is missing');
      if (!numbers.has(name)) numbers.set(name, this.traceNames.push(name) - 1);
      return numbers.get(name) as number;
    });
    this.numbers = new NumberReader(this);
    this.times = new TimeReader(this);
  }

  /** Moves to the next row of data, which then has a cell for every column. */
  next(): boolean {
    const { scanner, width } = this;
    const time = this.header.roles.start;
    while (scanner.next()) {
      if (scanner.count !== width && !this.fit()) continue;
      const first = scanner.bytes[scanner.from[time]];
      const startsWithDigit = first <= NINE && first >= NINE - 9 && scanner.to[time] > scanner.from[time];
      if ((startsWithDigit && scanner.bytes[scanner.from[0]] !== HASH) || !this.isAside()) return true;
    }
    return false;
  }

  /** The position of this row's trace among `traceNames`, or 0 in a file of one trace. */
  traceNumber(): number {
    const cell = this.header.roles.trace;
    return cell === undefined ? 0 : this.traceNumbers.get(this.scanner.from[cell], this.scanner.to[cell]);
  }

  /** A scanner for looking through the rows from the first. */
  firstRows(): Scanner {
    const ahead = this.top.fork();
    ahead.next(true);
    return ahead;
  }

  /** How to have a column such as `participant` taken for the trace's name, if there is one. */
  runColumnHint(): string | undefined {
    const { roles, titles } = this.header;
    const title = roles.trace === undefined ? titles.find((each) => RUN_HEADERS.has(keyOf(each))) : undefined;
    return title && `If each ${title} is a trace of its own, add --column "${title}=trace".`;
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
    if (scanner.isUnended && this.usedColumns.some((column) => column >= scanner.count)) {
      const cause = `the file stops in the middle of this row, at "${shortened(scanner.text(scanner.count - 1))}"`;
      this.refuse('truncated-trace', cause, 'The file may be truncated. Copy it again, or complete the row.');
    }
    scanner.pad(width);
    return true;
  }

  /** An empty row, a comment, or the header again, as where files were joined. */
  private isAside(): boolean {
    const { scanner, header, usedColumns } = this;
    if (scanner.lastFilled() < 0) return true;
    const first = scanner.text(0);
    if (/^#(?!\d|N\/?[A-Z]\b|[A-Z/0]+[!?])/.test(first) && !scanner.isQuoted(0)) return true;
    const isTitle = (column: number): boolean => keyOf(scanner.text(column)) === keyOf(header.titles[column]);
    return usedColumns.every((column) => isMissing(scanner.text(column))) || usedColumns.every(isTitle);
  }
}
