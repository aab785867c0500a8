import { firstAfter, type Track, type Window } from './track.js';

export type Point = [number, number];

/** A window of time, laid over `width` pixels. */
export interface Ruler extends Window {
  readonly width: number;
  /** The width within which only the extremes of a curve are kept. */
  readonly grain: number;
}

/** A value that lasts this many pixels is drawn as the step it is. Narrower ones are joined into a curve. */
const STEP_WIDTH = 6;
const THINNEST_BAR = 0.75;

/** A curve of which a quarter or more of the values make steps is all steps, since a mixture would look like a fault. */
function isStepped(track: Track, { from, to, width }: Ruler): boolean {
  const [first, last] = [firstAfter(track, from), Math.min(track.end.length - 1, firstAfter(track, to))];
  if (last - first > width) return false;
  let steps = 0;
  for (let row = first; row <= last; row++)
    if ((track.end[row] - track.start[row]) * width >= STEP_WIDTH * (to - from)) steps++;
  return 4 * steps > last - first;
}

/**
 * The unbroken stretches of a curve, as points (pixel, value). Each grain keeps its lowest and its highest value, so
 * that the points are bounded by the width and no peak is lost.
 */
export function thinCurve(track: Track, ruler: Ruler, values: Float64Array = track.value): Point[][] {
  const { from, to, width, grain } = ruler;
  const { start, end } = track;
  const scale = width / (to - from);
  const pixel = (time: number): number => Math.min(width, Math.max(0, (time - from) * scale));
  const stepWidth = isStepped(track, ruler) ? 0 : STEP_WIDTH;
  const stretches: Point[][] = [];
  let points: Point[] = [];
  for (let row = firstAfter(track, from); row < start.length && start[row] < to; row++) {
    const left = pixel(start[row]);
    const grainEnd = Math.min(to, from + (left + grain) / scale);
    let [lowest, highest] = [row, row];
    while (row + 1 < start.length && start[row + 1] < grainEnd) {
      row++;
      if (values[row] < values[lowest]) lowest = row;
      if (values[row] > values[highest]) highest = row;
    }
    const [first, second] = lowest < highest ? [lowest, highest] : [highest, lowest];
    points.push([pixel(start[first]), values[first]]);
    if (second !== first) points.push([pixel(start[second]), values[second]]);
    const [lastLeft, right] = [pixel(start[row]), pixel(end[row])];
    const breaks = !(start[row + 1] < to) || pixel(start[row + 1]) - right > grain / 2;
    if (breaks || right - lastLeft >= stepWidth) {
      if (second !== row) points.push([lastLeft, values[row]]);
      points.push([Math.max(right, points[0][0] + THINNEST_BAR), values[row]]);
    }
    if (breaks) {
      stretches.push(points);
      points = [];
    }
  }
  return stretches;
}

/** The pixel ranges in which an atom has one truth value. None is too thin to see, and those that touch are one. */
export function thinBars(track: Track, { from, to, width }: Ruler, truth: number): Point[] {
  const scale = width / (to - from);
  const bars: Point[] = [];
  const add = (start: number, end: number): void => {
    if (Math.min(end, to) <= Math.max(start, from)) return;
    const left = Math.min(width - THINNEST_BAR, Math.max(0, (start - from) * scale));
    const right = Math.max(left + THINNEST_BAR, Math.min(width, (end - from) * scale));
    const last = bars.at(-1);
    if (last && left <= last[1]) last[1] = Math.max(last[1], right);
    else bars.push([left, right]);
  };
  const fillsGaps = Object.is(track.otherwise, truth);
  let reached = track.span.from;
  for (let row = firstAfter(track, from); row < track.start.length && reached < to; row++) {
    if (fillsGaps) add(reached, track.start[row]);
    if (Object.is(track.value[row], truth)) add(track.start[row], track.end[row]);
    reached = track.end[row];
  }
  if (fillsGaps) add(reached, track.span.to);
  return bars;
}

/** The least, the greatest and the mean of many curves, in each of `count` equal parts of the window. */
export function envelope(tracks: readonly Track[], { from, to }: Window, count: number): Track {
  const lower = new Float64Array(count).fill(Infinity);
  const upper = new Float64Array(count).fill(-Infinity);
  const [sums, weights] = [new Float64Array(count), new Float64Array(count)];
  const scale = count / (to - from);
  for (const track of tracks) {
    const { start, end, value } = track;
    for (let row = firstAfter(track, from); row < start.length && start[row] < to; row++) {
      const left = Math.max(0, (start[row] - from) * scale);
      const right = Math.min(count, (end[row] - from) * scale);
      const level = value[row];
      for (let part = left | 0; part < right; part++) {
        const weight = (right < part + 1 ? right : part + 1) - (left > part ? left : part);
        if (level < lower[part]) lower[part] = level;
        if (level > upper[part]) upper[part] = level;
        sums[part] += level * weight;
        weights[part] += weight;
      }
    }
  }
  const filled = Float64Array.from(weights.keys()).filter((part) => weights[part] > 0);
  return {
    ...tracks[0],
    start: filled.map((part) => from + part / scale),
    end: filled.map((part) => from + (part + 1) / scale),
    value: filled.map((part) => sums[part] / weights[part]),
    band: { lower: filled.map((part) => lower[part]), upper: filled.map((part) => upper[part]) },
  };
}
