import { fail } from '../core/diagnostic.js';
import { coverage, type Pattern } from '../core/pattern.js';
import { compareTerms, formatTerm, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import { PatternSet } from './pattern-set.js';
import { selectRows } from './rows.js';
import { TRUTHS, type Table, type Truth } from './table.js';
import type { Interval, Trace } from './trace.js';

/** The recorded intervals that cover a time, in the order of their atoms. */
function intervalsAt(trace: Trace, time: Time, patterns?: readonly Pattern[]): Interval[] {
  const wanted = patterns && new PatternSet(patterns);
  const found: Interval[] = [];
  for (const table of trace.data.tables) {
    if (patterns && coverage(patterns, table.name, table.arity) === 'none') continue;
    for (let row = 0; row < table.length && table.start[row] <= time; row++) {
      if (table.end[row] <= time) continue;
      const atom = trace.atomOf(table, row);
      if (wanted && !wanted.has(atom)) continue;
      found.push({ atom, start: table.start[row], end: table.end[row], truth: TRUTHS[table.truth[row]] });
    }
  }
  return found.sort((a, b) => compareTerms(a.atom, b.atom));
}

/** The atoms that are true at a time, in order. */
export function atomsAt(trace: Trace, time: Time, patterns?: readonly Pattern[]): Atom[] {
  return intervalsAt(trace, time, patterns).flatMap(({ atom, truth }) => (truth === 'true' ? [atom] : []));
}

/** The trace with only the atoms that match one of the patterns. */
export function filterTrace(trace: Trace, patterns: readonly Pattern[]): Trace {
  const wanted = new PatternSet(patterns);
  const tables = trace.data.tables.flatMap((table) => {
    const covered = coverage(patterns, table.name, table.arity);
    if (covered !== 'some') return covered === 'all' ? [table] : [];
    const rows: number[] = [];
    for (let row = 0; row < table.length; row++) if (wanted.has(trace.atomOf(table, row))) rows.push(row);
    return rows.length > 0 ? [selectRows(table, rows)] : [];
  });
  return trace.with({ tables });
}

/** The part of a trace that lies within a span. `file` is for messages. */
export function cutTrace(trace: Trace, span: { start?: Time; end?: Time } = {}, file?: string): Trace {
  const { resolution } = trace.data;
  const start = resolution.round(Math.max(trace.start, span.start ?? -Infinity));
  const end = resolution.round(Math.min(trace.end, span.end ?? Infinity));
  if (start >= end)
    fail('bad-span', `the trace lasts from ${trace.start} to ${trace.end}, outside the span given`, { file });
  const tables = trace.data.tables.map((table) => rowsWithin(table, start, end)).filter(({ length }) => length > 0);
  return trace.with({ start, end, tables });
}

/** The rows that reach into a stretch of time, cut to it. */
export function rowsWithin(table: Table, from: Time, to: Time): Table {
  const rows = new Int32Array(table.length);
  let [count, isCut] = [0, false];
  for (let row = 0; row < table.length; row++) {
    if (table.start[row] < to && table.end[row] > from) rows[count++] = row;
    isCut ||= table.start[row] < from || table.end[row] > to;
  }
  if (!isCut) return table;
  const cut = selectRows(table, rows.subarray(0, count));
  cut.start = cut.start.map((time) => Math.max(time, from));
  cut.end = cut.end.map((time) => Math.min(time, to));
  return cut;
}

/** A name for each trace: its own, or `trace1` and so on, with a number added where two are alike. */
export function distinctNames(traces: readonly Trace[]): string[] {
  const taken = new Set<string>();
  return traces.map((trace, i) => {
    const given = trace.name || `trace${i + 1}`;
    let name = given;
    for (let count = 2; taken.has(name); count++) name = `${given}_${count}`;
    taken.add(name);
    return name;
  });
}

export function countIntervals(trace: Trace): number {
  return trace.data.tables.reduce((sum, table) => sum + table.length, 0);
}

export interface Difference {
  readonly time: Time;
  /** Absent where one trace has begun or ended and the other has not. */
  readonly atom?: Atom;
  readonly left: Truth;
  readonly right: Truth;
}

/** The earliest time at which the spans, or the truth of an atom that either trace records, differ. */
export function firstDifference(left: Trace, right: Trace): Difference | undefined {
  const outside = { left: 'unknown', right: 'unknown' } as const;
  if (left.start !== right.start) return { time: Math.min(left.start, right.start), ...outside };
  const end = Math.min(left.end, right.end);
  let first: Difference | undefined;
  for (const { atom, sides } of histories(left, right)) {
    const found = firstDisagreement(atom, sides, [left, right], end);
    if (found && (!first || (found.time - first.time || compareTerms(atom, first.atom as Atom)) < 0)) first = found;
  }
  return first ?? (left.end === right.end ? undefined : { time: end, ...outside });
}

type Rows = { table?: Table; rows: number[] };

/** Each atom's rows in the two traces, one state at a time. */
function* histories(...traces: Trace[]): Generator<{ atom: Atom; sides: Rows[] }> {
  const [left, right] = traces;
  const states = [...left.data.tables, ...right.data.tables.filter(({ name, arity }) => !left.table(name, arity))];
  for (const { name, arity } of states) {
    const tables = traces.map((trace) => trace.table(name, arity));
    const atoms = new Map<string, { atom: Atom; sides: Rows[] }>();
    tables.forEach((table, side) => {
      for (let row = 0; table && row < table.length; row++) {
        const atom = traces[side].atomOf(table, row);
        const key = formatTerm(atom);
        const history = atoms.get(key) ?? { atom, sides: tables.map((each): Rows => ({ table: each, rows: [] })) };
        history.sides[side].rows.push(row);
        atoms.set(key, history);
      }
    });
    yield* atoms.values();
  }
}

function firstDisagreement(atom: Atom, sides: Rows[], traces: Trace[], end: Time): Difference | undefined {
  const next = [0, 0];
  for (let time = traces[0].start; time < end;) {
    let change = end;
    const [left, right] = sides.map(({ table, rows }, side) => {
      while (table && next[side] < rows.length && table.end[rows[next[side]]] <= time) next[side]++;
      const row = rows[next[side]];
      if (!table || row === undefined) return traces[side].defaultOf(atom);
      const hasBegun = table.start[row] <= time;
      change = Math.min(change, hasBegun ? table.end[row] : table.start[row]);
      return hasBegun ? TRUTHS[table.truth[row]] : traces[side].defaultOf(atom);
    });
    if (left !== right) return { time, atom, left, right };
    time = change;
  }
  return undefined;
}

/** Whether a trace holds nothing but observations. */
export function areObservations(trace: Trace): boolean {
  return !!trace.data.observed && trace.data.tables.every(({ name, arity }) => trace.isObserved(name, arity));
}
