import { decimalsOf, Resolution, type Time } from '../core/time.js';

/** From the least to the greatest finite time. */
export function extentOf(columns: readonly Float64Array[]): { start: Time; end: Time } {
  let [start, end] = [Infinity, -Infinity];
  for (const times of columns) {
    for (let row = 0; row < times.length; row++) {
      if (times[row] < start && times[row] > -Infinity) start = times[row];
      if (times[row] > end && times[row] < Infinity) end = times[row];
    }
  }
  return start <= end ? { start, end } : { start: 0, end: 0 };
}

/** A resolution for every decimal that was written, but not for the drift in a time such as 0.30000000000000004. */
export function resolutionOf(start: Time, end: Time, columns: readonly ArrayLike<Time>[]): Resolution {
  let resolution = Resolution.suiting(start, end);
  const finest = Resolution.suiting(start, end, [Number.MIN_VALUE]).decimals;
  for (const times of [[start, end], ...columns]) {
    for (let i = 0; i < times.length && resolution.decimals < finest; i++) {
      const time = times[i];
      if (resolution.round(time) === time || Number(time.toPrecision(14)) !== time) continue;
      if (decimalsOf(time) > resolution.decimals) resolution = Resolution.suiting(start, end, [time]);
    }
  }
  return resolution;
}

/** One unit of time, or the shortest gap between two times if that is less, so that no event overlaps a later one. */
export function usualDuration(columns: readonly Float64Array[]): Time {
  if (columns.every((times) => times.every(Number.isInteger))) return 1;
  const { start, end } = extentOf(columns);
  const resolution = resolutionOf(start, end, columns);
  const all = new Float64Array(columns.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const times of columns) for (const time of times) all[filled++] = resolution.toTicks(time);
  all.sort();
  let gap = resolution.ticksPerUnit;
  for (let i = 1; i < all.length; i++) if (all[i] > all[i - 1]) gap = Math.min(gap, all[i] - all[i - 1]);
  return resolution.fromTicks(gap);
}
