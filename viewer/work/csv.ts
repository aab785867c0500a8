import { firstAfter, withValue, type Track, type Window } from '../../src/figure/track.js';
import { writeTraces, type Atom, type Trace } from '../../src/index.js';
import { TraceBuilder } from '../../src/trace/builder.js';

export interface Excerpt {
  readonly trace: Trace;
  readonly tracks: readonly Track[];
}

/** The interval CSV of some tracks of each run, within a window. */
export function csvOf(excerpts: readonly Excerpt[], { from, to }: Window): string {
  const parts = excerpts.flatMap(({ trace, tracks }) => {
    const { name, closed, open, resolution } = trace.data;
    const [start, end] = [Math.max(from, trace.start), Math.min(to, trace.end)].map((time) => resolution.round(time));
    if (start >= end) return [];
    const builder = new TraceBuilder();
    for (const track of tracks) {
      for (let row = firstAfter(track, start); track.start[row] < end; row++) {
        const value = track.value[row];
        const truth = track.numeric || value === 1 ? 'true' : value === 0 ? 'false' : 'unknown';
        builder.add(
          withValue(track.atom, value) as Atom,
          Math.max(start, track.start[row]),
          Math.min(end, track.end[row]),
          truth,
        );
      }
    }
    return [builder.build({ name: excerpts.length > 1 ? name : undefined, closed, open, start, end, resolution })];
  });
  return writeTraces('view.csv', parts);
}
