import { max, min } from 'd3';
import { studentCritical } from '../experiment/statistics.js';
import { countBelow } from '../trace/rows.js';
import type { Track } from './track.js';

export const BAND_LABELS = {
  ci: '95% confidence interval of the mean',
  sd: 'mean ± standard deviation',
  range: 'least to greatest',
};

export type BandKind = keyof typeof BAND_LABELS;

export const CONFIDENCE = 0.95;

/** Every time at which one of the tracks can change, in order. */
function changeTimes(tracks: readonly Track[]): Float64Array {
  const lists = tracks.flatMap(({ start, end, span }) => [start, end, [span.from, span.to]]);
  const times = new Float64Array(lists.reduce((count, list) => count + list.length, 0));
  let filled = 0;
  for (const list of lists) {
    times.set(list, filled);
    filled += list.length;
  }
  return times.sort().filter((time, i) => time !== times[i - 1]);
}

/** The values that runs have between neighbouring times, summed up by Welford's method. */
function momentsBetween(
  tracks: readonly Track[],
  times: Float64Array,
): Record<'n' | 'mean' | 'squares' | 'low' | 'high', Float64Array> {
  const column = (initial: number): Float64Array => new Float64Array(times.length).fill(initial);
  const [n, mean, squares, low, high] = [0, 0, 0, Infinity, -Infinity].map(column);
  for (const track of tracks) {
    let piece = countBelow(times, times.length, track.span.from);
    const addUntil = (time: number, value: number): void => {
      for (; times[piece] < time; piece++) {
        // An atom counts towards the share of runs wherever the run goes on, and a number only where it has a value.
        if (Number.isNaN(value) && track.numeric) continue;
        const level = value || 0;
        const step = level - mean[piece];
        mean[piece] += step / ++n[piece];
        squares[piece] += step * (level - mean[piece]);
        low[piece] = Math.min(low[piece], level);
        high[piece] = Math.max(high[piece], level);
      }
    };
    track.start.forEach((start, row) => {
      addUntil(start, track.otherwise);
      addUntil(track.end[row], track.value[row]);
    });
    addUntil(track.span.to, track.otherwise);
  }
  return { n, mean, squares, low, high };
}

/** A number's mean over runs, with its band; or the share of runs in which an atom holds. */
export function meanOver(tracks: readonly Track[], kind: BandKind): Track {
  const times = changeTimes(tracks);
  const { n, mean, squares, low, high } = momentsBetween(tracks, times);
  const pieces = Float64Array.from(n.keys()).filter((piece) => n[piece] > 0);
  const margin = (piece: number): number => {
    if (n[piece] < 2) return 0;
    const deviation = Math.sqrt(squares[piece] / (n[piece] - 1));
    return kind === 'sd' ? deviation : (studentCritical(CONFIDENCE, n[piece] - 1) * deviation) / Math.sqrt(n[piece]);
  };
  const edge = (extremes: Float64Array, side: number): Float64Array =>
    pieces.map((piece) => (kind === 'range' ? extremes[piece] : mean[piece] + side * margin(piece)));
  return {
    atom: tracks[0].atom,
    numeric: true,
    start: pieces.map((piece) => times[piece]),
    end: pieces.map((piece) => times[piece + 1]),
    value: pieces.map((piece) => mean[piece]),
    otherwise: NaN,
    isObserved:
      tracks.some(({ isObserved }) => isObserved) &&
      tracks.every((track) => track.isObserved || track.start.length === 0),
    span: { from: min(tracks, ({ span }) => span.from) as number, to: max(tracks, ({ span }) => span.to) as number },
    band: tracks[0].numeric ? { lower: edge(low, -1), upper: edge(high, 1) } : undefined,
  };
}

/** Runs of one repeat share their seed, so a confidence interval counts their mean as one observation. */
export function meanOfRepeats(repeats: readonly (readonly Track[])[], kind: BandKind): Track {
  if (kind !== 'ci' || !repeats[0][0].numeric) return meanOver(repeats.flat(), kind);
  const independent = repeats.map((runs) => (runs.length === 1 ? runs[0] : meanOver(runs, 'range')));
  return meanOver(independent, kind);
}
