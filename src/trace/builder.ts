import { fail, warning, type Diagnostic } from '../core/diagnostic.js';
import { TermTable } from '../core/term-table.js';
import { argsOf, formatTerm, nameOf, signature, type Atom } from '../core/term.js';
import type { Resolution, Time } from '../core/time.js';
import { areSurelyApart, DraftTable, isAtomByAtom, sortDraft } from './draft.js';
import { compareTables, slotOfRow, slotsOfRows } from './rows.js';
import { extentOf, resolutionOf } from './span.js';
import { FALSE, TRUE, TRUTHS, UNKNOWN, type Truth } from './table.js';
import { Trace, type TraceData } from './trace.js';

/** Without a span, the trace spans its intervals. Without `closed`, every atom is open. */
export type TraceDetails = Partial<Omit<TraceData, 'terms' | 'tables'>>;

export interface BuilderOptions {
  /** The file that the intervals come from, for messages. */
  readonly file?: string;
  readonly terms?: TermTable;
  readonly onWarning?: (warning: Diagnostic) => void;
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
      const hasDefaults = draft.table.has(FALSE) || draft.table.has(UNKNOWN);
      // Rows that cannot contradict any other need not be sorted before they are dropped.
      if (hasDefaults && isAtomByAtom(draft.table)) dropDefaults(draft, empty);
      sortDraft(draft, this.terms);
      if (!areSurelyApart(draft.table)) this.merge(draft, empty);
      if (hasDefaults) dropDefaults(draft, empty);
      if (this.options.file !== undefined) draft.table.origin = { file: this.options.file, lines: draft.lines };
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

function dropDefaults(draft: DraftTable, trace: Trace): void {
  const { table } = draft;
  const isClosed = trace.isClosedState(table.name, table.arity);
  let kept = 0;
  for (let row = 0; row < table.length; row++) {
    const truth = table.truth[row];
    if (truth !== TRUE && truth === (isClosed || trace.isClosed(trace.atomOf(table, row)) ? FALSE : UNKNOWN)) continue;
    if (kept !== row) draft.move(row, kept);
    kept++;
  }
  table.length = kept;
}
