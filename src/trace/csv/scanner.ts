import { decodeNarrow } from '../../core/decode.js';
import { fail, LeadstoError } from '../../core/diagnostic.js';

const [TAB, LINE_FEED, RETURN, END_OF_FILE, SPACE, QUOTE, APOSTROPHE, OPEN, CLOSE, BACKSLASH] = [
  9, 10, 13, 26, 32, 34, 39, 40, 41, 92,
];
const [OPEN_LIST, CLOSE_LIST] = [91, 93];
const SAMPLED_ROWS = 200;

/**
 * Splits CSV into rows, and gives each cell as a range of the file's bytes, without its quotes and outer spaces.
 * csv-parse makes a string of every cell, which alone takes several times as long as reading and checking a trace does.
 */
export class Scanner {
  from = new Uint32Array(16);
  to = new Uint32Array(16);
  count = 0;
  /** The line on which the row starts. */
  line = 0;
  private rowStart = 0;
  private at = 0;
  private nextLine = 1;
  private readonly length: number;

  constructor(
    readonly bytes: Uint8Array,
    readonly delimiter: number,
    readonly file: string,
  ) {
    this.length = bytes.at(-1) === END_OF_FILE ? bytes.length - 1 : bytes.length;
  }

  /** A scanner for looking ahead, whose next row is this one's current row. */
  fork(): Scanner {
    const other = new Scanner(this.bytes, this.delimiter, this.file);
    other.at = this.rowStart;
    other.line = other.nextLine = Math.max(1, this.line);
    return other;
  }

  /** A scanner for looking ahead, whose next row is this one's next row. */
  ahead(): Scanner {
    return Object.assign(new Scanner(this.bytes, this.delimiter, this.file), { at: this.at, nextLine: this.nextLine });
  }

  /** `next` for looking ahead. A quote that never closes is reported when the rows are read. */
  tryNext(): boolean {
    try {
      return this.next(true);
    } catch (thrown) {
      if (thrown instanceof LeadstoError) return false;
      throw thrown;
    }
  }

  /** The cells of a column in the next few rows. */
  sample(column: number): string[] {
    const cells: string[] = [];
    for (const rows = this.ahead(); cells.length < SAMPLED_ROWS && rows.tryNext();) cells.push(rows.text(column));
    return cells;
  }

  /** Whether a column has two different texts below this row, besides empty cells and the header's. */
  varies(column: number): boolean {
    const texts = new Set(['', this.text(column)]);
    const known = texts.size;
    for (const rows = this.ahead(); texts.size < known + 2 && rows.tryNext();)
      if (rows.count > 1) texts.add(rows.text(column));
    return texts.size === known + 2;
  }

  /** Whether the file stops in this row, without a line end. */
  get isUnended(): boolean {
    return this.at > this.length;
  }

  /** Where the next row starts. */
  get position(): number {
    return this.at;
  }

  /** For a reader that has split the next row, which has one line, by itself. */
  passRow(count: number, end: number): void {
    this.rowStart = this.at;
    this.line = this.nextLine++;
    this.count = count;
    this.at = end;
  }

  next(keepBrackets: boolean = false): boolean {
    const { bytes, delimiter, length } = this;
    let at = this.at;
    if (at >= length) return false;
    this.rowStart = at;
    this.line = this.nextLine++;
    this.count = 0;
    for (; ; at++) {
      while (bytes[at] === SPACE || (bytes[at] === TAB && delimiter !== TAB)) at++;
      const afterQuoted = bytes[at] === QUOTE ? this.quoted(at) : -1;
      if (afterQuoted >= 0) at = afterQuoted;
      else {
        const from = at;
        if (keepBrackets) at = this.skipBrackets(at);
        for (; at < length; at++) {
          const byte = bytes[at];
          if (byte === delimiter || byte === LINE_FEED || byte === RETURN) break;
        }
        this.push(from, at);
      }
      if (at >= length || bytes[at] !== delimiter) break;
    }
    // A Windows line end that was converted once more is \r\r\n.
    if (bytes[at] === RETURN && bytes[at + 1] === RETURN && bytes[at + 2] === LINE_FEED) at++;
    this.at = bytes[at] === RETURN && bytes[at + 1] === LINE_FEED ? at + 2 : at + 1;
    return true;
  }

  /** Splits the row again, keeping `mood(kim,0.7)` in one cell although it has no quotes. */
  keepBrackets(): void {
    this.at = this.rowStart;
    this.nextLine = this.line;
    this.next(true);
  }

  isQuoted(cell: number): boolean {
    return this.bytes[this.from[cell] - 1] === QUOTE;
  }

  /** The last cell that is not empty, or -1. */
  lastFilled(): number {
    let cell = this.count - 1;
    while (cell >= 0 && this.from[cell] >= this.to[cell]) cell--;
    return cell;
  }

  /** Adds empty cells up to this number. */
  pad(count: number): void {
    while (this.count < count) this.push(0, 0);
  }

  text(cell: number): string {
    if (cell >= this.count) return '';
    const text = this.slice(this.from[cell], this.to[cell]);
    // ="007" is how programs keep a spreadsheet from changing a text.
    return text.startsWith('="') && text.endsWith('"') ? text.slice(2, -1) : text;
  }

  /** The text of a part of a cell. */
  slice(from: number, to: number): string {
    return decodeNarrow(this.bytes.subarray(from, to)).replaceAll('""', '"').trim();
  }

  texts(): string[] {
    return Array.from({ length: this.count }, (_, cell) => this.text(cell));
  }

  /** Takes a quoted cell and gives the position after it, or -1 if the quotes are only a part of its text. */
  private quoted(opening: number): number {
    const { bytes, delimiter, length } = this;
    let lines = 0;
    let closing = opening + 1;
    for (; closing < length; closing++) {
      const byte = bytes[closing];
      if (byte > QUOTE) continue;
      if (byte === QUOTE && bytes[closing + 1] !== QUOTE) break;
      if (byte === QUOTE || (byte === RETURN && bytes[closing + 1] === LINE_FEED)) closing++;
      if (byte === LINE_FEED || byte === RETURN) lines++;
    }
    // Most programs that write tabs quote nothing, so a quote that runs on into the cells of other rows is text.
    if (delimiter === TAB && lines > 0 && (closing >= length || bytes.subarray(opening, closing).includes(TAB)))
      return -1;
    if (closing >= length) this.unclosed();
    let at = closing + 1;
    while (bytes[at] !== delimiter && (bytes[at] === SPACE || bytes[at] === TAB)) at++;
    if (at < length && bytes[at] !== delimiter && bytes[at] !== LINE_FEED && bytes[at] !== RETURN) return -1;
    this.nextLine += lines;
    let from = opening + 1;
    while (bytes[from] === SPACE) from++;
    this.push(from, closing);
    return at;
  }

  /** The position of the first delimiter outside brackets and single quotes, or `from` if they do not close. */
  private skipBrackets(from: number): number {
    const { bytes, delimiter, length } = this;
    let [at, depth, isQuoted] = [from, 0, false];
    for (; at < length && bytes[at] !== LINE_FEED && bytes[at] !== RETURN; at++) {
      const byte = bytes[at];
      if (byte === APOSTROPHE && (isQuoted || depth > 0 || at === from)) isQuoted = !isQuoted;
      else if (isQuoted) at += Number(byte === BACKSLASH);
      else if (byte === delimiter && depth <= 0) break;
      else depth += Number(byte === OPEN || byte === OPEN_LIST) - Number(byte === CLOSE || byte === CLOSE_LIST);
      if (at - from > 4096) return from;
    }
    return depth === 0 && !isQuoted ? at : from;
  }

  private push(from: number, end: number): void {
    let to = end;
    while (to > from && this.bytes[to - 1] <= SPACE) to--;
    if (this.count === this.from.length) this.grow();
    this.from[this.count] = from;
    this.to[this.count++] = to;
  }

  private grow(): void {
    const { from, to } = this;
    (this.from = new Uint32Array(from.length * 2)).set(from);
    (this.to = new Uint32Array(to.length * 2)).set(to);
  }

  private unclosed(): never {
    return fail('unclosed-quote', `a quote that opens in row ${this.line} is never closed`, {
      file: this.file,
      line: this.line,
      suggestion: 'Close it. If this is the last row, the file may be truncated.',
    });
  }
}
