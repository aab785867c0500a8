import { line } from 'd3';
import type { Scale } from './axis.js';
import { path, type Attributes } from './svg.js';
import { thinCurve, type Point, type Ruler } from './thin.js';
import type { Track } from './track.js';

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
  return path(thinCurve(track, ruler).map(lineThrough(y)).join(''), stroke);
}

/** The area between a curve and the foot of its scale. */
export function areaUnder(track: Track, ruler: Ruler, y: Scale, fill: Attributes): string {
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
  if (!track.band) return '';
  const lower = thinCurve(track, ruler, track.band.lower);
  const outlines = thinCurve(track, ruler, track.band.upper).map((upper, i) => upper.concat(lower[i].reverse()));
  return path(outlines.map(lineThrough(y)).join(''), { fill: colour, 'fill-opacity': BAND_OPACITY });
}
