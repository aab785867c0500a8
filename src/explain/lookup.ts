import { bisector } from 'd3';
import { isGround, matches, WILDCARD, type Pattern } from '../core/pattern.js';
import type { Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import { Relation } from '../engine/store/relation.js';
import { TRUTHS, type Table } from '../trace/table.js';
import type { Interval, Trace } from '../trace/trace.js';

/** A table's rows that agree in some columns, in order of start, each with the latest end so far. */
interface Group {
  readonly rows: number[];
  readonly reach: Time[];
}

interface Grouping {
  readonly keys: Relation;
  readonly groups: Group[];
  /** How many of the table's rows it holds. */
  size: number;
}

/** Finds the intervals of a pattern at a time, through indexes that it makes as they are needed. */
export class Lookup {
  private readonly groupings = new Map<Table, Map<string, Grouping>>();

  constructor(readonly trace: Trace) {}

  /** The recorded intervals that hold the time. */
  at(pattern: Pattern, time: Time): Interval[] {
    const found = this.groupOf(pattern, time);
    if (!found) return [];
    const { table, rows, reach } = found;
    const started = countStarted(table, rows, time);
    const holding: number[] = [];
    for (let i = started - 1; i >= 0 && reach[i] > time; i--) if (table.end[rows[i]] > time) holding.push(rows[i]);
    return this.intervalsOf(table, holding.reverse(), pattern);
  }

  /** Of the intervals on which the pattern was true, the last that is over by the time. */
  last(pattern: Pattern, time: Time): Interval | undefined {
    const found = this.groupOf(pattern, time);
    if (!found) return undefined;
    const { table, rows, reach } = found;
    let last: Interval | undefined;
    for (let i = countStarted(table, rows, time) - 1; i >= 0; i--) {
      if (last && reach[i] <= last.end) break;
      const [each] = this.intervalsOf(table, [rows[i]], pattern);
      if (each?.truth === 'true' && each.end <= time && each.end > (last?.end ?? -Infinity)) last = each;
    }
    return last;
  }

  /** The starts and ends of the last few intervals that have started by the time. Nested holes match anything. */
  boundsUpTo(pattern: Pattern, time: Time, most: number): Time[] {
    const found = this.groupOf(pattern, time);
    if (!found) return [];
    const { table, rows } = found;
    const started = countStarted(table, rows, time);
    return rows.slice(Math.max(0, started - most), started).flatMap((row) => [table.start[row], table.end[row]]);
  }

  private intervalsOf(table: Table, rows: readonly number[], pattern: Pattern): Interval[] {
    return rows
      .map((row) => ({
        atom: this.trace.atomOf(table, row),
        start: table.start[row],
        end: table.end[row],
        truth: TRUTHS[table.truth[row]],
      }))
      .filter(({ atom }) => matches(pattern, atom));
  }

  private groupOf(pattern: Pattern, time: Time): (Group & { table: Table }) | undefined {
    const { name, args } = partsOfAtom(pattern);
    const table = this.trace.table(name, args.length);
    const columns = args.flatMap((arg, i) => (isGround(arg) ? [i] : []));
    const codes = columns.map((column) => this.trace.data.terms.find(args[column] as Term));
    if (!table || codes.includes(undefined)) return undefined;
    const { keys, groups } = this.groupingOf(table, columns, time);
    const row = keys.find(Float64Array.from(codes as number[]), 0);
    return row < 0 ? undefined : { table, ...groups[row] };
  }

  /** It holds at least the rows that have started by the time. */
  private groupingOf(table: Table, columns: readonly number[], time: Time): Grouping {
    const ofTable = this.groupings.get(table) ?? new Map<string, Grouping>();
    this.groupings.set(table, ofTable);
    let grouping = ofTable.get(columns.join());
    if (!grouping)
      ofTable.set(columns.join(), (grouping = { keys: new Relation(columns.length), groups: [], size: 0 }));
    const key = new Float64Array(columns.length);
    for (let row = grouping.size; row < table.length && table.start[row] <= time; grouping.size = ++row) {
      for (let i = 0; i < columns.length; i++) key[i] = table.args[columns[i]][row];
      const { rows, reach } = (grouping.groups[grouping.keys.intern(key, 0)] ??= { rows: [], reach: [] });
      rows.push(row);
      reach.push(Math.max(reach.at(-1) ?? -Infinity, table.end[row]));
    }
    return grouping;
  }
}

/** How many of some rows, which are in order of start, have started by a time. */
function countStarted({ start }: Table, rows: readonly number[], time: Time): number {
  return bisector((row: number) => start[row]).right(rows, time);
}

export function partsOfAtom(pattern: Pattern): { name: string; args: readonly Pattern[] } {
  return typeof pattern === 'object' && 'args' in pattern ? pattern : { name: String(pattern), args: [] };
}

export function atomPattern(name: string, args: readonly Pattern[]): Pattern {
  return args.length > 0 ? { name, args } : name;
}

/** `mood(ann, _)` for `mood(ann, 0.7)`. */
export function withAnyValue(atom: Pattern): Pattern {
  const { name, args } = partsOfAtom(atom);
  return { name, args: [...args.slice(0, -1), WILDCARD] };
}

/** `at(_, cell(_))` for `at(1, cell(2))`. */
export function withAnyNumbers(atom: Pattern): Pattern {
  if (typeof atom === 'number') return WILDCARD;
  return typeof atom === 'object' && 'args' in atom ? { name: atom.name, args: atom.args.map(withAnyNumbers) } : atom;
}
