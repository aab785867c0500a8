import { csvFormatRows } from 'd3';
import { firstAfter, withValue, type Track, type Window } from '../../src/figure/track.js';
import { writeTraces, type Atom, type Trace } from '../../src/index.js';
import { TraceBuilder } from '../../src/trace/builder.js';
import { markFor, textCell } from '../../src/trace/cells.js';

/** A track, and the stretch of it that is drawn. */
export interface Stretch extends Window {
  readonly track: Track;
}

function* rowsOf({ track, from, to }: Stretch): Generator<{ row: number; start: number; end: number }> {
  for (let row = firstAfter(track, from); track.start[row] < to; row++) {
    yield { row, start: Math.max(from, track.start[row]), end: Math.min(to, track.end[row]) };
  }
}

/** The interval CSV of some stretches of each run. */
export function csvOf(excerpts: readonly { trace: Trace; stretches: readonly Stretch[] }[]): string {
  const parts = excerpts.map(({ trace, stretches }) => {
    const { name, closed, open, resolution, start, end } = trace.data;
    const builder = new TraceBuilder();
    for (const { track, from, to } of stretches) {
      for (const { row, start, end } of rowsOf({ track, from: resolution.round(from), to: resolution.round(to) })) {
        const value = track.value[row];
        const truth = track.numeric || value === 1 ? 'true' : value === 0 ? 'false' : 'unknown';
        if (start < end) builder.add(withValue(track.atom, value) as Atom, start, end, truth);
      }
    }
    return builder.build({ name: excerpts.length > 1 ? name : undefined, closed, open, start, end, resolution });
  });
  return writeTraces('view.csv', parts);
}

/** The means of each condition, with their bands. An atom's mean is the share of runs in which it holds. */
export function meansCsvOf(means: readonly (Stretch & { condition: string; label: string })[]): string {
  const rows = means.flatMap((mean) => {
    const { value, band } = mean.track;
    const cellsOf = (row: number): unknown[] =>
      [value[row], band?.lower[row], band?.upper[row]].map((number) => (Number.isFinite(number) ? number : ''));
    return [...rowsOf(mean)].map(({ row, start, end }) =>
      [textCell(mean.condition), textCell(mean.label), start, end, ...cellsOf(row)].map(String),
    );
  });
  const text = `${csvFormatRows([['condition', 'atom', 'start', 'end', 'mean', 'low', 'high'], ...rows])}\n`;
  return markFor([text]) + text;
}
