import type { Code } from '../../core/term-table.js';
import { argsOf, formatTerm, makeAtom, nameOf, signature, type Atom } from '../../core/term.js';
import { shortened } from '../../core/text.js';
import { resolutionOf } from '../span.js';
import { orderOfValues } from '../rows.js';
import { FALSE, TRUE, UNKNOWN } from '../table.js';
import type { Trace } from '../trace.js';
import { FIRST_COLUMN, Grids, LINE, TIME, type Grid } from './grids.js';
import { Recording } from './recording.js';
import type { Sheet } from './sheet.js';
import { StateNames } from './state-names.js';
import { Sightings, syntaxOf, ValueReader } from './values.js';

interface Column {
  readonly cell: number;
  readonly key: Atom;
  readonly sightings: Sightings;
  hasValues?: boolean;
}

/** A row for each time and a column for each state. */
export function readTable(sheet: Sheet): Trace[] {
  const names = new StateNames(sheet.options);
  const values = new ValueReader(sheet);
  const { titles, others, roles, subjects } = sheet.header;
  const columns = others.map((cell): Column => ({
    cell,
    key: names.atomOfHeader(titles[cell], syntaxOf(sheet)),
    sightings: new Sightings(),
  }));
  const headerLine = sheet.scanner.line;
  const grids = new Grids(sheet, FIRST_COLUMN + columns.length);
  while (sheet.next()) {
    const grid = grids.ofRow();
    const at = grid.add();
    const { cells } = grid;
    cells[at + TIME] = sheet.times.read(roles.start);
    cells[at + LINE] = sheet.scanner.line;
    for (let i = 0; i < columns.length; i++)
      cells[at + FIRST_COLUMN + i] = values.read(columns[i].cell, columns[i].sightings);
  }
  settleKinds(columns, values, names, subjects.length);
  refuseTwins(sheet, columns, headerLine);
  return grids.byTrace().map((ofTrace, i) => {
    const recording = new Recording(sheet, sheet.traceNames[i]);
    const times = ofTrace.map(({ cells, width, length }) =>
      Float64Array.from({ length }, (_, row) => cells[row * width + TIME]),
    );
    if (times.length === 0) return recording.build({ start: 0, end: 0 });
    sheet.times.place(times);
    const spans = ofTrace.map((grid, k) => new TableRows(sheet, grid, columns, values).addTo(recording, times[k]));
    return recording.build(
      spans.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) })),
    );
  });
}

/** A column of 0 and 1 holds truth values, unless another column of its state holds values. */
function settleKinds(columns: readonly Column[], values: ValueReader, names: StateNames, subjects: number): void {
  const stateOf = ({ key }: Column): string => signature(nameOf(key), argsOf(key).length);
  for (const column of columns) {
    const { key, sightings } = column;
    column.hasValues = values.hasValues(
      sightings,
      formatTerm(key),
      names.hasValues(nameOf(key), subjects + argsOf(key).length),
    );
  }
  const valued = new Set(columns.filter(({ hasValues }) => hasValues).map(stateOf));
  for (const column of columns) column.hasValues ??= valued.has(stateOf(column));
}

function refuseTwins(sheet: Sheet, columns: readonly Column[], line: number): void {
  const cells = new Map<string, number>();
  for (const { key, hasValues, cell } of columns) {
    const id = `${hasValues} ${formatTerm(key)}`;
    const twin = cells.get(id);
    if (twin !== undefined) {
      const cause = `columns ${twin + 1} and ${cell + 1} are both ${shortened(formatTerm(key))}`;
      sheet.refuse('duplicate-column', cause, 'Rename or remove one of them.', line);
    }
    cells.set(id, cell);
  }
}

class TableRows {
  private readonly columns: readonly Column[];
  /** The position in the grid of each row that is kept, in order of time. */
  private readonly rows: number[] = [];
  /** The time of each of those rows, and then the end of the last. */
  private readonly times: number[] = [];

  constructor(
    private readonly sheet: Sheet,
    private readonly grid: Grid,
    columns: readonly Column[],
    private readonly values: ValueReader,
  ) {
    this.columns = columns.map(({ key, ...rest }) => ({
      ...rest,
      key: makeAtom(nameOf(key), [...grid.subject, ...argsOf(key)]),
    }));
  }

  /** Takes the time of each row, and gives the span of them all. */
  addTo(recording: Recording, all: Float64Array): { start: number; end: number } {
    this.order(all);
    this.columns.forEach((column, i) => this.addColumn(recording, column, FIRST_COLUMN + i));
    return { start: this.times[0], end: this.times[this.times.length - 1] };
  }

  private order(all: Float64Array): void {
    const { sheet, rows, times } = this;
    const { width, length } = this.grid;
    const order = orderOfValues(all, length);
    const resolution = resolutionOf(all[order[0]], all[order[length - 1]], [all]);
    for (const row of order) {
      const time = resolution.round(all[row]);
      if (time === times.at(-1)) this.join(rows[rows.length - 1], row * width, time);
      else rows[times.push(time) - 1] = row * width;
    }
    const [before, last] = [times.at(-2), times[times.length - 1]];
    const alone = Math.max(last, sheet.options.span?.end ?? last + 1);
    times.push(before === undefined ? alone : resolution.round(last + (last - before)));
  }

  /** Two rows of one time may fill in each other's missing cells. */
  private join(kept: number, other: number, time: number): void {
    const { cells } = this.grid;
    this.columns.forEach(({ key, hasValues, cell }, i) => {
      const [was, is] = [cells[kept + FIRST_COLUMN + i], cells[other + FIRST_COLUMN + i]];
      if (Number.isNaN(was)) cells[kept + FIRST_COLUMN + i] = is;
      if (Number.isNaN(was) || Number.isNaN(is) || this.meaning(was, hasValues) === this.meaning(is, hasValues)) return;
      const [first, second] = [was, is].map((code) => shortened(formatTerm(this.sheet.terms.decode(code))));
      const cause = `${formatTerm(key)} is ${second} here but ${first} in row ${cells[kept + LINE]}, both at time ${time}`;
      const title = this.sheet.header.titles[cell];
      const isName = hasValues && typeof this.sheet.terms.decode(is) === 'string';
      const asArgument = isName ? `If ${title} says whom a row is about, add --column "${title}=argument".` : undefined;
      const hints = [this.sheet.runColumnHint(), asArgument].filter(Boolean).join(' ');
      this.sheet.refuse('contradiction', cause, hints || undefined, cells[other + LINE]);
    });
  }

  private meaning(code: Code, hasValues: boolean | undefined): number {
    return hasValues ? code : this.values.truthOf(code);
  }

  private addColumn(recording: Recording, { key, hasValues }: Column, offset: number): void {
    const { rows, times } = this;
    const { cells } = this.grid;
    const codes = argsOf(key).map((arg) => this.sheet.terms.encode(arg));
    const last = codes.length;
    const draft = recording.builder.draft(nameOf(key), hasValues ? last + 1 : last);
    const meaningAt = (row: number): number => this.meaning(cells[rows[row] + offset], hasValues);
    let isOpen = this.sheet.options.keepFalse ?? false;
    for (let from = 0, to = 1; from < rows.length; from = to++) {
      const meaning = meaningAt(from);
      while (to < rows.length && meaningAt(to) === meaning) to++;
      if (Number.isNaN(meaning)) continue;
      if (hasValues) codes[last] = meaning;
      // An atom that is never true would vanish from a closed world.
      else isOpen ||= meaning === UNKNOWN || (meaning === FALSE && to - from === rows.length);
      draft.add(codes, times[from], times[to], hasValues ? TRUE : meaning, cells[rows[from] + LINE]);
    }
    if (hasValues) recording.valued.add(signature(nameOf(key), last + 1));
    else if (isOpen) recording.open.push(key);
  }
}
