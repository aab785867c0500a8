import { line } from 'd3';
import type { Scale } from './axis.js';
import { element, path, type Attributes } from './svg.js';
import { thinCurve, type Point, type Ruler } from './thin.js';
import { firstAfter, type Track } from './track.js';

function lineThrough(y: Scale): (points: Point[]) => string {
  // The scale is linear, and calling it for every point would take as long as all the rest.
  const [[low, high], [bottom, top]] = [y.domain(), y.range()];
  const slope = (top - bottom) / (high - low);
  const shape = line<Point>(
    (point) => point[0],
    (point) => bottom + (point[1] - low) * slope,
  ).digits(1);
  return (points) => shape(points) ?? '';
}

export function curve(track: Track, ruler: Ruler, y: Scale, stroke: Attributes): string {
  if (track.isObserved) return dots(track, ruler, y, { fill: stroke.stroke, 'fill-opacity': 0.85 });
  return path(thinCurve(track, ruler).map(lineThrough(y)).join(''), stroke);
}

/** A dot for each observation, at the height that `y` gives it, if any. Those that fall on one pixel are drawn once. */
export function dots(
  track: Track,
  { from, to, width }: Ruler,
  y: (value: number) => number,
  style: Attributes,
): string {
  const circles = new Map<string, string>();
  const r = track.start.length > width / 2 ? 1.2 : 2.3;
  for (let row = firstAfter(track, from); row < track.start.length && track.start[row] <= to; row++) {
    const [cx, cy] = [((track.start[row] - from) * width) / (to - from), y(track.value[row])];
    if (!Number.isNaN(cy)) circles.set(`${Math.round(cx)} ${Math.round(cy)}`, element('circle', { cx, cy, r }));
  }
  return circles.size > 0 ? element('g', style, [...circles.values()].join('')) : '';
}

/** The area between a curve and the foot of its scale. */
export function areaUnder(track: Track, ruler: Ruler, y: Scale, fill: Attributes): string {
  if (track.isObserved) return '';
  const [foot] = y.domain();
  const closed = thinCurve(track, ruler).map((points): Point[] => [
    [points[0][0], foot],
    ...points,
    [points[points.length - 1][0], foot],
  ]);
  return path(closed.map(lineThrough(y)).join(''), fill);
}

export const BAND_OPACITY = 0.2;

export function band(track: Track, ruler: Ruler, y: Scale, colour: string): string {
  if (!track.band || track.isObserved) return '';
  const lower = thinCurve(track, ruler, track.band.lower);
  const outlines = thinCurve(track, ruler, track.band.upper).map((upper, i) => upper.concat(lower[i].reverse()));
  return path(outlines.map(lineThrough(y)).join(''), { fill: colour, 'fill-opacity': BAND_OPACITY });
}
