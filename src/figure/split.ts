import { VALUE } from '../core/hints.js';
import { coverage, formatPattern, isPatternVariable, matches, type Pattern } from '../core/pattern.js';
import { makeAtom, type Term } from '../core/term.js';
import { gather, groupRows } from '../trace/rows.js';
import { FALSE, Table, TRUE, UNKNOWN } from '../trace/table.js';
import type { Trace } from '../trace/trace.js';
import { takeNumbers, type Route } from './take-numbers.js';
import { HOLE, type Track } from './track.js';

export interface Split {
  readonly tracks: readonly Track[];
  /** Some number had two values at one time, of which its track keeps the later. */
  readonly overlaps: boolean;
}

/** In the order of TRUTHS. */
const TRUTH_VALUES = [1, 0, NaN];

const FIRST_ROWS = 500;

const splits = new WeakMap<Table, Map<string, Split>>();

function cachedSplit(table: Table, key: string, compute: () => Split): Split {
  const known = splits.get(table) ?? new Map<string, Split>();
  splits.set(table, known);
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as Split;
}

/** A track for each ground atom. */
export function splitByAtom(trace: Trace, table: Table): Split {
  return cachedSplit(table, 'atom', () => split(trace, table));
}

/** A numeric track for the atoms that differ only in a number at their end, and a track for each other atom. */
export function splitByLastNumber(trace: Trace, table: Table): Split {
  if (table.arity === 0) return splitByAtom(trace, table);
  return cachedSplit(table, 'last', () => splitAtLast(trace, table));
}

/** Whether atoms that differ only in a number at their end ever hold together. The first rows usually settle it. */
export function hasOverlaps(trace: Trace, table: Table): boolean {
  const first = Object.assign(new Table(table.name, table.arity, 0), table, { length: FIRST_ROWS });
  if (table.arity > 0 && table.length > 10 * FIRST_ROWS && splitAtLast(trace, first).overlaps) return true;
  return splitByLastNumber(trace, table).overlaps;
}

function splitAtLast(trace: Trace, table: Table): Split {
  return split(trace, table, { column: table.arity - 1, route: (arity) => arity - 1 });
}

/** The tracks that a hint's pattern matches, with what its variables stand for. They are numeric if it has VALUE. */
export function matchTracks(trace: Trace, pattern: Pattern): { track: Track; bindings: Map<string, Term> }[] {
  const tables = trace.data.tables.filter((table) => coverage([pattern], table.name, table.arity) !== 'none');
  return tables
    .flatMap((table) => splitAtValue(trace, table, pattern).tracks)
    .flatMap((track) => {
      const bindings = new Map<string, Term>([[VALUE.variable, HOLE]]);
      if (!matches(pattern, track.atom, bindings)) return [];
      bindings.delete(VALUE.variable);
      return [{ track, bindings }];
    });
}

function argumentPatterns(pattern: Pattern): readonly Pattern[] {
  return typeof pattern === 'object' && !isPatternVariable(pattern) ? pattern.args : [];
}

/** The argument positions that lead to VALUE. */
function routeToValue(pattern: Pattern): number[] | undefined {
  if (typeof pattern === 'object' && isPatternVariable(pattern)) {
    return pattern.variable === VALUE.variable ? [] : undefined;
  }
  const routes = argumentPatterns(pattern).map(routeToValue);
  const first = routes.findIndex(Boolean);
  return first < 0 ? undefined : [first, ...(routes[first] as number[])];
}

function splitAtValue(trace: Trace, table: Table, pattern: Pattern): Split {
  const [column, ...route] = routeToValue(pattern) ?? [];
  if (column === undefined) return splitByAtom(trace, table);
  if (column === table.arity - 1 && route.length === 0) return splitByLastNumber(trace, table);
  return cachedSplit(table, formatPattern(pattern), () =>
    split(trace, table, { column, route: (_, depth) => route[depth] }),
  );
}

function split(trace: Trace, table: Table, place?: { column: number; route: Route }): Split {
  const { terms } = trace.data;
  const taken = place && takeNumbers(table.args[place.column].subarray(0, table.length), terms, place.route);
  const keys = new Table(table.name, table.arity, 0);
  keys.length = table.length;
  keys.args = taken ? table.args.with(place.column, taken.stems) : table.args;
  const span = { from: trace.start, to: trace.end };
  const isObserved = trace.isObserved(table.name, table.arity);
  const isAllTrue = !table.has(FALSE) && !table.has(UNKNOWN);
  // The tracks share three arrays, since thousands of small ones take longer to make than to fill.
  const [starts, ends, values] = [0, 1, 2].map(() => new Float64Array(table.length));
  let [filled, overlaps] = [0, false];
  const tracks = groupRows(keys, table.arity, terms).map((group): Track => {
    const codes = keys.args.map((column) => column[group[0]]);
    const args = codes.map((code, i) => (taken && i === place.column ? taken.stemAt(code) : terms.decode(code)));
    const atom = makeAtom(table.name, args);
    const numeric = taken !== undefined && !Number.isNaN(taken.numbers[group[0]]);
    const rows = numeric && !isAllTrue ? group.filter((row) => table.truth[row] === TRUE) : group;
    const [start, end, value] = [starts, ends, values].map((all) => all.subarray(filled, filled + rows.length));
    filled += rows.length;
    gather(start, table.start, rows);
    gather(end, table.end, rows);
    if (numeric) gather(value, taken.numbers, rows);
    else rows.forEach((row, i) => (value[i] = TRUTH_VALUES[table.truth[row]]));
    if (cutOverlaps(start, end)) overlaps = true;
    const otherwise = !numeric && !isObserved && trace.isClosed(atom) ? 0 : NaN;
    return { atom, numeric, start, end, value, span, otherwise, ...(isObserved && { isObserved }) };
  });
  return { tracks, overlaps };
}

/** Ends each interval no later than the next one starts, and tells whether any had to be cut. */
function cutOverlaps(start: Float64Array, end: Float64Array): boolean {
  let isCut = false;
  for (let i = 1; i < start.length; i++) {
    if (start[i] >= end[i - 1]) continue;
    end[i - 1] = start[i];
    isCut = true;
  }
  return isCut;
}
