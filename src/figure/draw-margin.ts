import { extent } from 'd3';
import type { MarginStep } from '../ttl/margin/over-time.js';
import { requireRanges, type AxisOptions, type Range } from './axis-options.js';
import { curve, dots } from './curve-shapes.js';
import { frame } from './frame.js';
import { heading, lineSwatch } from './heading.js';
import { CHART_WIDTH, drawSheet, stacked, themeOf, type SheetOptions } from './sheet.js';
import { element, group, path, segmentPath } from './svg.js';
import { strokeOf } from './theme.js';
import type { Track, Window } from './track.js';

/** One property's margin over time, in each run. */
export interface MarginPanel {
  readonly property: string;
  readonly runs: readonly (readonly MarginStep[])[];
}

function trackOf(steps: readonly MarginStep[], span: Window): Track {
  const [start, end, value] = (['from', 'to', 'margin'] as const).map((key) =>
    Float64Array.from(steps, (step) => step[key]),
  );
  return { atom: 'margin', numeric: true, start, end, value, otherwise: NaN, span };
}

/** A chart for each property, with a curve for each run and the side on which it fails tinted, as an SVG document. */
export function drawMargins(
  panels: readonly MarginPanel[],
  names: readonly string[],
  span: Window,
  options: SheetOptions & AxisOptions,
): string {
  requireRanges(options);
  const { xRange = [span.from, span.to], yRange, xLabel = 'time', yLabel = 'margin' } = options;
  const [[from, to], theme] = [xRange, themeOf(options)];
  const legend = names.length > 1 ? names.map((label, i) => ({ label, swatch: lineSwatch(strokeOf(theme, i)) })) : [];
  return drawSheet(options, CHART_WIDTH, (width, stretch) => {
    const charts = panels.map(({ property, runs }, k) => {
      const shown = runs.flat().filter((step) => step.to >= from && step.from <= to);
      const values = extent([0, ...shown.map(({ margin }) => margin)]) as Range;
      const height = (panels.length > 1 ? 120 : 170) * stretch;
      const body = frame({ width, height, theme, xRange, values, yRange, xLabel, yLabel, left: 44 }, (x, y) => {
        const [left, right] = x.range();
        const [ruler, zero] = [{ from, to, width: right - left, grain: 0.5 }, Math.max(0, Math.min(height, y(0)))];
        const lines = runs.map((steps, i) => {
          const [instants, stretches] = [true, false].map((isInstant) =>
            trackOf(
              steps.filter((step) => (step.from === step.to) === isInstant),
              span,
            ),
          );
          const stroke = strokeOf(theme, i);
          return curve(stretches, ruler, y, stroke) + dots(instants, ruler, y, { fill: stroke.stroke });
        });
        const below = {
          y: zero,
          width: ruler.width,
          height: height - zero,
          fill: theme.series[1],
          'fill-opacity': 0.1,
        };
        const level = path(segmentPath(0, zero, ruler.width, zero), { stroke: theme.axis });
        return group(left, 0, element('rect', below) + level + lines.join(''));
      });
      const head = heading(property, k === 0 ? legend : [], width, body.left);
      return stacked([{ height: head.height, draw: () => head.content }, body], 0);
    });
    return stacked(charts);
  });
}
