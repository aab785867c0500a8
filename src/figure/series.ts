import { group } from 'd3';
import { argsOf, formatTerm, signature, type Atom } from '../core/term.js';
import type { Table } from '../trace/table.js';
import type { Trace } from '../trace/trace.js';
import { hasOverlaps, splitByAtom, splitByLastNumber } from './split.js';
import { HOLE, isConstant, labelOf, sortByAtom, type Track } from './track.js';

/** One atom or number, with its track in each run. */
export interface Series {
  readonly key: string;
  readonly atom: Atom;
  readonly label: string;
  readonly numeric: boolean;
  readonly tracks: readonly Track[];
}

const NOTHING = new Float64Array(0);
/** A number deep inside an atom, as in `goes(floor(2))`, is more likely a name unless it changes this often. */
const CHANGES_OF_A_NESTED_NUMBER = 6;

function emptyTrack(trace: Trace, { atom, numeric }: Pick<Track, 'atom' | 'numeric'>): Track {
  const otherwise = !numeric && trace.isClosed(atom) ? 0 : NaN;
  const span = { from: trace.start, to: trace.end };
  return { atom, numeric, start: NOTHING, end: NOTHING, value: NOTHING, otherwise, span };
}

/** Pairs the tracks of several runs by their atoms, in order of name. */
export function gatherSeries(traces: readonly Trace[], tracksOf: (trace: Trace) => readonly Track[]): Series[] {
  const found = new Map<string, Track[]>();
  traces.forEach((trace, run) => {
    for (const track of tracksOf(trace)) {
      const key = formatTerm(track.atom);
      if (!found.has(key)) found.set(key, []);
      (found.get(key) as Track[])[run] = track;
    }
  });
  const series = [...found].map(([key, some]): Series => {
    const example = some.find(Boolean) as Track;
    const tracks = traces.map((trace, run) => some[run] ?? emptyTrack(trace, example));
    return { key, atom: example.atom, label: labelOf(example.atom), numeric: example.numeric, tracks };
  });
  return sortByAtom(series, ({ atom }) => atom);
}

/** The series of an atom that no run records. */
export function absentSeries(traces: readonly Trace[], atom: Atom): Series {
  return gatherSeries(traces, (trace) => [emptyTrack(trace, { atom, numeric: false })])[0];
}

/** Whether a state's last number is a value over time, rather than part of the atom's name. */
function holdsNumbers(trace: Trace, table: Table): boolean {
  const { valued } = trace.data;
  const declared = valued?.includes(signature(table.name, table.arity));
  if (valued?.length && !declared) return false;
  if (hasOverlaps(trace, table)) return false;
  const numbers = splitByLastNumber(trace, table).tracks.filter((track) => track.numeric);
  const isValue = (track: Track): boolean =>
    track.value.length >= (argsOf(track.atom).at(-1) === HOLE ? 1 : CHANGES_OF_A_NESTED_NUMBER);
  return numbers.length === 0 || numbers.some(isValue);
}

/** Everything in the runs: a series for each number that has one value at a time, and for each other atom. */
export function allSeries(traces: readonly Trace[], wanted: (table: Table) => boolean = () => true): Series[] {
  const stateOf = (table: Table): string => signature(table.name, table.arity);
  const parts = traces.flatMap((trace) => trace.data.tables.filter(wanted).map((table) => ({ trace, table })));
  const numeric = new Set<string>();
  for (const [state, tables] of group(parts, ({ table }) => stateOf(table))) {
    if (tables.every(({ trace, table }) => holdsNumbers(trace, table))) numeric.add(state);
  }
  return gatherSeries(traces, (trace) =>
    trace.data.tables
      .filter(wanted)
      .flatMap((table) => (numeric.has(stateOf(table)) ? splitByLastNumber : splitByAtom)(trace, table).tracks),
  );
}

export function neverChanges(series: Series): boolean {
  return series.tracks.every(isConstant);
}

/** When an atom is first true, or a number first has a value, in any run. */
export function firstHolds({ tracks, numeric }: Series): number {
  const times = tracks.map((track) => track.start[numeric ? 0 : track.value.indexOf(1)] ?? Infinity);
  return times.reduce((a, b) => Math.min(a, b), Number.MAX_VALUE);
}
