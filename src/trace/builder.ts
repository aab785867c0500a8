import { fail, warning, type Diagnostic } from '../core/diagnostic.js';
import { TermTable, type Code } from '../core/term-table.js';
import { argsOf, formatTerm, nameOf, signature, type Atom } from '../core/term.js';
import { decimalsOf, Resolution, type Time } from '../core/time.js';
import { canonicalOrder, compareRows, compareTables, gather, selectRows, slotOfRow, slotsOfRows } from './rows.js';
import { copyInto, Table, TRUE, TRUTHS, type Truth } from './table.js';
import { Trace, type TraceData } from './trace.js';

/** Without a span, the trace spans its intervals. Without `closed`, every atom is open. */
export type TraceDetails = Partial<Omit<TraceData, 'terms' | 'tables'>>;

export interface BuilderOptions {
  /** The file that the intervals come from, for messages. */
  readonly file?: string;
  readonly terms?: TermTable;
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** The intervals of one state as they were given, each with the line that it stood on, or 0. */
export class DraftTable {
  table: Table;
  lines = new Int32Array(8);

  constructor(name: string, arity: number) {
    this.table = new Table(name, arity);
  }

  add(codes: ArrayLike<Code>, start: Time, end: Time, truth: number, line: number): void {
    if (this.isFull) this.grow();
    this.lines[this.table.append(codes, 0, start, end, truth)] = line;
  }

  /** One row is kept spare, for `swap`. */
  get isFull(): boolean {
    return this.table.length + 1 >= this.lines.length;
  }

  /** `expected` is how many times as many rows the whole file seems to have. Room that stays unused costs no memory. */
  grow(expected: number = 2): void {
    const { length } = this.table;
    const capacity = Math.ceil(length * (length < 1024 ? 2 : Math.max(1.5, Math.min(expected * 1.05, 32))));
    this.table.reserve(capacity);
    this.lines = copyInto(new Int32Array(capacity), this.lines);
  }

  timeColumns(): [start: Float64Array, end: Float64Array] {
    const { start, end, length } = this.table;
    return [start.subarray(0, length), end.subarray(0, length)];
  }

  /** Makes this a draft of the state with one argument less, and gives the column that is left over. */
  removeLastColumn(): Float64Array {
    const { name, arity, args, start, end, truth, length } = this.table;
    this.table = Object.assign(new Table(name, arity - 1, 0), { args: args.slice(0, -1), start, end, truth, length });
    return args[arity - 1];
  }

  swap(a: number, b: number): void {
    const spare = this.table.length;
    this.move(a, spare);
    this.move(b, a);
    this.move(spare, b);
  }

  move(from: number, to: number): void {
    const { args, start, end, truth } = this.table;
    for (let i = 0; i < args.length; i++) args[i][to] = args[i][from];
    start[to] = start[from];
    end[to] = end[from];
    truth[to] = truth[from];
    this.lines[to] = this.lines[from];
  }
}

/** Makes one trace of intervals that come in any order, and may touch, overlap or overshoot the span. */
export class TraceBuilder {
  readonly terms: TermTable;
  readonly drafts = new Map<string, DraftTable>();

  constructor(private readonly options: BuilderOptions = {}) {
    this.terms = options.terms ?? new TermTable();
  }

  add(atom: Atom, start: Time, end: Time, truth: Truth = 'true', line: number = 0): this {
    const codes = argsOf(atom).map((arg) => this.terms.encode(arg));
    this.draft(nameOf(atom), codes.length).add(codes, start, end, TRUTHS.indexOf(truth), line);
    return this;
  }

  /** For readers that have codes rather than atoms. */
  draft(name: string, arity: number): DraftTable {
    let draft = this.drafts.get(signature(name, arity));
    if (!draft) this.drafts.set(signature(name, arity), (draft = new DraftTable(name, arity)));
    return draft;
  }

  /** Takes over rows that a reader has gathered itself. */
  adopt(draft: DraftTable): void {
    const { name, arity, args, start, end, truth, length } = draft.table;
    const own = this.drafts.get(signature(name, arity));
    if (!own) this.drafts.set(signature(name, arity), draft);
    for (let row = 0; own && row < length; row++)
      own.add(
        args.map((column) => column[row]),
        start[row],
        end[row],
        truth[row],
        draft.lines[row],
      );
  }

  timeColumns(): Float64Array[] {
    return [...this.drafts.values()].flatMap((draft) => draft.timeColumns());
  }

  /** Fails where one atom has two truth values at one time. A builder builds once. */
  build(details: TraceDetails = {}): Trace {
    const { start, end } =
      details.start === undefined || details.end === undefined ? extentOf(this.timeColumns()) : details;
    const [from, to] = [details.start ?? (start as Time), details.end ?? (end as Time)];
    const resolution = details.resolution ?? resolutionOf(from, to, this.timeColumns());
    const span = { start: resolution.round(from), end: resolution.round(Math.max(from, to)), resolution };
    const empty = new Trace({ ...details, ...span, closed: details.closed ?? [], terms: this.terms, tables: [] });
    const tables = [...this.drafts.values()].map((draft) => {
      this.cut(draft, empty);
      sort(draft, this.terms);
      this.merge(draft, empty);
      dropDefaults(draft, empty);
      return draft.table;
    });
    return empty.with({ tables: tables.filter((table) => table.length > 0).sort(compareTables) });
  }

  private cut(draft: DraftTable, trace: Trace): void {
    const { table } = draft;
    const { start, end, resolution } = trace.data;
    let kept = 0;
    for (let row = 0; row < table.length; row++) {
      const from = Math.max(start, table.start[row]);
      const to = Math.min(end, table.end[row]);
      table.start[row] = resolution.round(from);
      table.end[row] = resolution.round(to);
      if (table.start[row] < table.end[row]) {
        if (kept !== row) draft.move(row, kept);
        kept++;
      } else if (from < to) this.warnOfBrevity(trace.atomOf(table, row), resolution, draft.lines[row]);
    }
    table.length = kept;
  }

  private warnOfBrevity(atom: Atom, { decimals }: Resolution, line: number): void {
    const message = `${formatTerm(atom)} is left out here: it lasts less than this trace's resolution of ${decimals} decimals`;
    this.options.onWarning?.(warning('too-brief', message, { file: this.options.file, line }));
  }

  /** Remembers only the intervals that a later one can still touch, so its hash table stays in the cache. */
  private merge(draft: DraftTable, trace: Trace): void {
    const { args, start, end, truth, length } = draft.table;
    const room = Math.min(length, 1024);
    let slots = slotsOfRows(args, [], room);
    let used = 0;
    let kept = 0;
    for (let row = 0; row < length; row++) {
      const slot = slotOfRow(slots, args, row);
      const last = slots[slot] - 1;
      if (last >= 0 && end[last] >= start[row] && truth[last] === truth[row]) {
        if (end[row] > end[last]) [end[last], draft.lines[last]] = [end[row], draft.lines[row]];
        continue;
      }
      if (last >= 0 && end[last] > start[row]) this.contradict(draft, trace, last, row);
      if (kept !== row) draft.move(row, kept);
      slots[slot] = ++kept;
      if (last < 0 && ++used * 2 > slots.length) {
        const live = rowsReaching(slots, end, start[row]);
        slots = slotsOfRows(args, live, room);
        used = live.length;
      }
    }
    draft.table.length = kept;
  }

  private contradict({ table, lines }: DraftTable, trace: Trace, earlier: number, later: number): never {
    const [first, second] = lines[earlier] <= lines[later] ? [earlier, later] : [later, earlier];
    const [was, is] = [first, second].map((row) => TRUTHS[table.truth[row]]);
    const both = lines[first] ? `${is} in row ${lines[second]} but ${was} in row ${lines[first]}` : `${was} and ${is}`;
    const message = `${formatTerm(trace.atomOf(table, later))} is ${both}, both at time ${table.start[later]}`;
    return fail('contradiction', message, { file: this.options.file, line: lines[second] || undefined });
  }
}

function rowsReaching(slots: Int32Array, end: Float64Array, time: Time): number[] {
  const rows: number[] = [];
  for (let slot = 0; slot < slots.length; slot++) {
    if (slots[slot] !== 0 && end[slots[slot] - 1] >= time) rows.push(slots[slot] - 1);
  }
  return rows;
}

function sort(draft: DraftTable, terms: TermTable): void {
  if (sortTies(draft, terms)) return;
  const order = canonicalOrder(draft.table, terms);
  if (!order) return;
  draft.table = selectRows(draft.table, order);
  draft.lines = gather(new Int32Array(order.length), draft.lines, order);
}

/** Sorts in place rows that are in order of start with few ties, as a log is, and tells whether they were such. */
function sortTies(draft: DraftTable, terms: TermTable): boolean {
  const { args, start, length } = draft.table;
  for (let row = 1; row < length; row++) {
    if (start[row - 1] > start[row]) return false;
    for (let at = row; at > 0 && start[at - 1] === start[at] && compareRows(args, terms, at - 1, at) > 0; at--) {
      if (row - at > 8) return false;
      draft.swap(at - 1, at);
    }
  }
  return true;
}

function dropDefaults(draft: DraftTable, trace: Trace): void {
  const { table } = draft;
  let kept = 0;
  for (let row = 0; row < table.length; row++) {
    if (table.truth[row] !== TRUE && TRUTHS[table.truth[row]] === trace.defaultOf(trace.atomOf(table, row))) continue;
    if (kept !== row) draft.move(row, kept);
    kept++;
  }
  table.length = kept;
}

/** From the least to the greatest finite time. */
export function extentOf(columns: readonly Float64Array[]): { start: Time; end: Time } {
  let [start, end] = [Infinity, -Infinity];
  for (const times of columns) {
    for (let row = 0; row < times.length; row++) {
      if (times[row] < start && times[row] > -Infinity) start = times[row];
      if (times[row] > end && times[row] < Infinity) end = times[row];
    }
  }
  return start <= end ? { start, end } : { start: 0, end: 0 };
}

/** A resolution for every decimal that was written, but not for the drift in a time such as 0.30000000000000004. */
export function resolutionOf(start: Time, end: Time, columns: readonly ArrayLike<Time>[]): Resolution {
  let resolution = Resolution.suiting(start, end);
  const finest = Resolution.suiting(start, end, [Number.MIN_VALUE]).decimals;
  for (const times of [[start, end], ...columns]) {
    for (let i = 0; i < times.length && resolution.decimals < finest; i++) {
      const time = times[i];
      if (resolution.round(time) === time || Number(time.toPrecision(14)) !== time) continue;
      if (decimalsOf(time) > resolution.decimals) resolution = Resolution.suiting(start, end, [time]);
    }
  }
  return resolution;
}
