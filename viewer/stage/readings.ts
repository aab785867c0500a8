import { max } from 'd3';
import { formatNumber, type Series } from '../../src/figure/screen.js';
import { firstAfter, nextChange, valueAt, withoutValue, withValue, type Track } from '../../src/figure/track.js';
import type { Atom } from '../../src/index.js';
import type { App } from '../app.js';

/** `true`, `unknown` or `0.25`. */
export function readingOf(track: Track, time: number, exact: boolean = false): string {
  const value = valueAt(track, time);
  if (Number.isNaN(value)) return track.numeric ? 'no value' : 'unknown';
  if (!track.numeric) return value ? 'true' : 'false';
  return formatNumber(value, exact ? 17 : Math.abs(value) < 1e-4 ? 2 : 4);
}

/** A time with no more digits than one pixel can mean. */
export function roundedTime(time: number, pixel: number): number {
  return Number(time.toFixed(Math.max(0, Math.min(20, Math.ceil(-Math.log10(pixel))))));
}

/** The last time before `time` at which an interval starts or ends. */
export function lastChange(track: Track, time: number): number {
  const row = firstAfter(track, time);
  return (
    [track.start[row], track.end[row - 1], track.start[row - 1]].find((change) => change < time) ?? track.span.from
  );
}

/** The cursor's time. A trace does not hold its own end, so there it is the start of the last state on show. */
export function timeToAsk({ scene, time, shownTime }: App, ...others: Track[]): number {
  if (time === shownTime) return time;
  const tracks = [...scene.series().flatMap((series) => series.tracks), ...others];
  return max(tracks, (track) => lastChange(track, shownTime)) ?? scene.span().from;
}

/** Chooses an atom in the run at a position among those on show, and asks why it is as it is at the cursor. */
export function askAbout(app: App, { key, atom, tracks, numeric }: Series, position: number): void {
  const run = app.scene.runs()[position].id;
  const time = timeToAsk(app, tracks[position]);
  const value = valueAt(tracks[position], time);
  const asked = !numeric ? atom : Number.isNaN(value) ? withoutValue(atom) : (withValue(atom, value) as Atom);
  app.store.set((draft) => (draft.chosen = { key, run }));
  app.ask({ run, atom: asked, time });
}

/** The earliest time at which two runs differ in some series, and those that differ then. */
export function firstDifference(series: readonly Series[], a: number, b: number): { time: number; series: Series[] } {
  const first = { time: Infinity, series: [] as Series[] };
  for (const each of series) {
    const [left, right] = [each.tracks[a], each.tracks[b]];
    let time = Math.min(left.span.from, right.span.from);
    while (time <= first.time && time < Infinity && Object.is(valueAt(left, time), valueAt(right, time))) {
      time = Math.min(nextChange(left, time), nextChange(right, time));
    }
    if (time < first.time) Object.assign(first, { time, series: [each] });
    else if (time === first.time && time < Infinity) first.series.push(each);
  }
  return first;
}
