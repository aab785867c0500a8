import type { Code } from '../../core/term-table.js';
import { argsOf, formatTerm, makeAtom, nameOf, signature } from '../../core/term.js';
import { shortened } from '../../core/text.js';
import { orderOfValues } from '../rows.js';
import { extentOf, resolutionOf } from '../span.js';
import { FALSE, TRUE, UNKNOWN } from '../table.js';
import type { Trace } from '../trace.js';
import { blame, nameColumns, settleColumns, type Column } from './columns.js';
import { END, FIRST_COLUMN, Grids, LINE, TIME, type Grid } from './grids.js';
import { Recording } from './recording.js';
import type { Sheet } from './sheet.js';
import { StateNames } from './state-names.js';
import { TimeReader } from './times.js';
import { ValueReader } from './values.js';

const NINE = 57;

/** A row for each time and a column for each state. */
export function readTable(sheet: Sheet): Trace[] {
  const names = new StateNames(sheet.options);
  const values = new ValueReader(sheet);
  const times = new TimeReader(sheet);
  const columns = nameColumns(sheet, names);
  const grids = readRows(sheet, columns, values, times);
  settleColumns(sheet, columns, values, names);
  const hasEnds = sheet.header.roles.end !== undefined;
  const traces = grids.byTrace().map((ofTrace, i) => {
    const recording = new Recording(sheet, i);
    if (ofTrace.length === 0) return recording.build({ start: 0, end: 0 });
    const starts = ofTrace.map((grid) => grid.column(TIME));
    const ends = hasEnds ? ofTrace.map((grid) => grid.column(END)) : [];
    recording.place(times, [...starts, ...ends]);
    const spans = ofTrace.map((grid, k) =>
      new TableRows(sheet, grid, columns, values).addTo(recording, starts[k], ends[k]),
    );
    return recording.build(extentOf(spans));
  });
  sheet.warnOfMergedRows();
  return traces;
}

function readRows(sheet: Sheet, columns: readonly Column[], values: ValueReader, times: TimeReader): Grids {
  const { scanner } = sheet;
  const { start, end } = sheet.header.roles;
  const width = FIRST_COLUMN + columns.length;
  const grids = new Grids(sheet, width);
  const lacksFirstTime = new Set<Grid>();
  while (sheet.next()) {
    const grid = grids.ofRow();
    const at = grid.add();
    const { cells } = grid;
    // Stella writes Initial or Final for the time of its first or last row, which is one step from the next.
    const word = scanner.bytes[scanner.from[start]] > NINE ? scanner.text(start) : '';
    if (word === 'Final' && grid.length > 2)
      cells[at + TIME] = 2 * cells[at - width + TIME] - cells[at - 2 * width + TIME];
    else if (word === 'Initial' && grid.length === 1) lacksFirstTime.add(grid);
    else cells[at + TIME] = times.read(start);
    if (grid.length === 3 && lacksFirstTime.has(grid)) cells[TIME] = 2 * cells[width + TIME] - cells[at + TIME];
    if (end !== undefined) cells[at + END] = times.readEnd(cells[at + TIME]);
    cells[at + LINE] = scanner.line;
    for (let i = 0; i < columns.length; i++) {
      try {
        cells[at + FIRST_COLUMN + i] = values.read(columns[i].cell, columns[i].sightings);
      } catch (thrown) {
        blame(columns[i], thrown);
      }
    }
  }
  return grids;
}

class TableRows {
  /** Each with the place of its cell in a row of the grid. */
  private readonly columns: readonly (Column & { readonly offset: number })[];
  /** The position in the grid of each row that is kept, in order of time. */
  private readonly rows: number[] = [];
  private readonly starts: number[] = [];
  private ends: number[] = [];

  constructor(
    private readonly sheet: Sheet,
    private readonly grid: Grid,
    columns: readonly Column[],
    private readonly values: ValueReader,
  ) {
    const isAboutNobody = grid.subject.length < sheet.header.subjects.length;
    this.columns = columns
      .map((column, i) => ({
        ...column,
        key: makeAtom(nameOf(column.key), [...(column.hasSubject ? grid.subject : []), ...argsOf(column.key)]),
        offset: FIRST_COLUMN + i,
      }))
      .filter(({ fault, hasSubject }) => !fault && !(hasSubject && isAboutNobody));
  }

  /** Takes the time of each row, and its end if the rows have one. Gives the start and the end of them all. */
  addTo(recording: Recording, starts: Float64Array, ends: Float64Array | undefined): Float64Array {
    if (ends) {
      starts.forEach((start, row) => (this.rows[this.starts.push(start) - 1] = row * this.grid.width));
      this.ends = [...ends];
    } else this.order(starts);
    const isEachByItself = ends !== undefined || recording.isObserved;
    for (const column of this.columns) this.addColumn(recording, column, isEachByItself);
    const { start, end } = extentOf(
      ends ? [starts, ends] : [Float64Array.of(this.starts[0], this.ends.at(-1) as number)],
    );
    return Float64Array.of(start, end);
  }

  private order(all: Float64Array): void {
    const { sheet, rows, starts } = this;
    const { width, length } = this.grid;
    const order = orderOfValues(all, length);
    const resolution = resolutionOf(all[order[0]], all[order[length - 1]], [all]);
    for (const row of order) {
      const time = resolution.round(all[row]);
      if (time === starts.at(-1)) this.join(rows[rows.length - 1], row * width, time);
      else rows[starts.push(time) - 1] = row * width;
    }
    const [before, last] = [starts.at(-2), starts[starts.length - 1]];
    const alone = Math.max(last, sheet.options.span?.end ?? last + 1);
    this.ends = starts.slice(1);
    this.ends.push(before === undefined ? alone : resolution.round(last + (last - before)));
  }

  /** Two rows of one time may fill in each other's missing cells. */
  private join(kept: number, other: number, time: number): void {
    const { cells } = this.grid;
    for (const { key, hasValues, cell, offset } of this.columns) {
      const [was, is] = [cells[kept + offset], cells[other + offset]];
      if (Number.isNaN(was)) cells[kept + offset] = is;
      if (Number.isNaN(was) || Number.isNaN(is) || this.meaning(was, hasValues) === this.meaning(is, hasValues))
        continue;
      const [first, second] = [was, is].map((code) => shortened(formatTerm(this.sheet.terms.decode(code))));
      const cause = `${formatTerm(key)} is ${second} here but ${first} in row ${cells[kept + LINE]}, both at time ${time}`;
      const title = this.sheet.header.titles[cell];
      const isName = hasValues && typeof this.sheet.terms.decode(is) === 'string';
      const asArgument = isName ? `If ${title} says whom a row is about, add --column "${title}=argument".` : undefined;
      const hints = [this.sheet.groupHint(), asArgument].filter(Boolean).join(' ');
      this.sheet.refuse('contradiction', cause, hints || undefined, cells[other + LINE]);
    }
  }

  private meaning(code: Code, hasValues: boolean | undefined): number {
    return hasValues ? code : this.values.truthOf(code);
  }

  /** Equal cells in successive rows are one interval, unless each row stands by itself. */
  private addColumn(
    recording: Recording,
    { key, hasValues, offset }: TableRows['columns'][number],
    isEachByItself: boolean,
  ): void {
    const { rows, starts, ends, sheet } = this;
    const { cells } = this.grid;
    const codes = argsOf(key).map((arg) => sheet.terms.encode(arg));
    const last = codes.length;
    const draft = recording.builder.draft(nameOf(key), hasValues ? last + 1 : last);
    const isConstant =
      sheet.header.tool?.isSystemDynamics &&
      !isEachByItself &&
      rows.every((row, i) => i === 0 || Number.isNaN(cells[row + offset]));
    const meaningAt = (row: number): number => this.meaning(cells[rows[isConstant ? 0 : row] + offset], hasValues);
    let isOpen = (sheet.options.keepFalse ?? false) || recording.isObserved;
    for (let from = 0, to = 1; from < rows.length; from = to++) {
      const meaning = meaningAt(from);
      while (!isEachByItself && to < rows.length && meaningAt(to) === meaning) to++;
      if (Number.isNaN(meaning) || (isEachByItself && !hasValues && meaning === UNKNOWN)) continue;
      if (hasValues) codes[last] = meaning;
      // An atom that is never true would vanish from a closed world.
      else isOpen ||= meaning === UNKNOWN || (meaning === FALSE && to - from === rows.length);
      draft.add(codes, starts[from], ends[to - 1], hasValues ? TRUE : meaning, cells[rows[from] + LINE]);
    }
    if (hasValues) recording.valued.add(signature(nameOf(key), last + 1));
    else if (isOpen) recording.open.push(key);
  }
}
