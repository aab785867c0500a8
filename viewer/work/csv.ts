import { cutTrace, filterTrace, patternOf, writeTraces, type Atom, type Trace } from '../../src/internal.js';

/** The interval CSV of some series, by their atoms, within a window. */
export function csvOf(traces: readonly Trace[], atoms: readonly Atom[], start: number, end: number): string {
  const patterns = atoms.map(patternOf);
  const parts = traces
    .filter((trace) => trace.start < end && trace.end > start)
    .map((trace) => filterTrace(cutTrace(trace, { start, end }), patterns));
  return [...writeTraces('view.csv', parts)].join('');
}
