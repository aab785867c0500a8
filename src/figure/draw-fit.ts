import { extent, group as groupBy, groups, line, max, min } from 'd3';
import type { FittedCurve, FittedObservation, ModelFit } from '../analysis/fit/result.js';
import { fail } from '../core/diagnostic.js';
import { requireRanges, type AxisOptions, type Range } from './axis-options.js';
import { leftAxisWidth, valueScale, verticalTicks, type Scale } from './axis.js';
import { frame } from './frame.js';
import { heading, lineSwatch, SWATCH_WIDTH } from './heading.js';
import {
  CHART_WIDTH,
  drawSheet,
  PAGE_WIDTH,
  sideBySide,
  stacked,
  themeOf,
  titled,
  type Body,
  type SheetOptions,
} from './sheet.js';
import { element, path, segmentPath } from './svg.js';
import { strokeOf, type Theme } from './theme.js';

export interface FitChartOptions extends SheetOptions, AxisOptions {
  /** Draw only these. */
  readonly participants?: readonly string[];
}

type Timed = FittedObservation & { readonly time: number };

/** What the panels of one state share, so that participants can be compared. */
interface Scales {
  readonly values: Range;
  readonly residuals: Range;
}

const NARROWEST_PANEL = 160;
const LABEL_ROOM = 15;
/** Participants whose values span less than this share of everyone's would look flat on a common axis. */
const LEAST_SHARE = 0.1;

function dot(x: number, y: number, isHeldOut: boolean, radius: number, theme: Theme): string {
  const paint = isHeldOut ? { fill: theme.paper, stroke: theme.series[1], 'stroke-width': 1 } : { fill: theme.ink };
  return element('circle', { cx: x, cy: y, r: radius, ...paint });
}

function scalesOf(observations: readonly Timed[], curves: readonly FittedCurve[]): Scales {
  const values = [...observations.map(({ observed }) => observed), ...curves.flatMap((curve) => curve.values)];
  const reach = max(observations, ({ residual }) => Math.abs(residual ?? 0)) || 1;
  return {
    values: [min(values, (value) => value) ?? 0, max(values, (value) => value) ?? 1],
    residuals: [-reach, reach],
  };
}

/** The data and the curve, above the residuals. */
function panel(
  observations: readonly Timed[],
  curves: readonly FittedCurve[],
  scales: Scales,
  xRange: Range,
  options: FitChartOptions,
  width: number,
  stretch: number,
): Body {
  const theme = themeOf(options);
  const height = Math.min(190, 0.45 * width) * stretch;
  const heights = [height, Math.max(30, 0.3 * height)];
  const ticks = [
    valueScale(scales.values, heights[0], options.yRange),
    valueScale(scales.residuals, heights[1]),
  ].flatMap(verticalTicks);
  const shared = { width, theme, xRange, left: LABEL_ROOM + leftAxisWidth(ticks) };
  const shown = observations.filter(({ time }) => time >= xRange[0] && time <= xRange[1]);
  const radius = Math.max(0.8, Math.min(2.3, width / 95, (0.45 * width) / shown.length));
  const dots = (x: Scale, y: Scale, field: 'observed' | 'residual'): string =>
    shown
      .map((each) => (each[field] === null ? '' : dot(x(each.time), y(each[field]), each.heldOut, radius, theme)))
      .join('');
  const curve = (x: Scale, y: Scale, { times, values }: FittedCurve): string => {
    const shape = line<number>(
      (time) => x(time),
      (_, i) => y(values[i] ?? 0),
    ).defined((time, i) => values[i] !== null && time >= xRange[0] && time <= xRange[1]);
    return path(shape.digits(1)(times) ?? '', strokeOf(theme, 0));
  };
  const above = frame(
    {
      ...shared,
      height: heights[0],
      values: scales.values,
      yRange: options.yRange,
      yLabel: options.yLabel ?? observations[0].state,
      sharesAxis: true,
    },
    (x, y) => curves.map((each) => curve(x, y, each)).join('') + dots(x, y, 'observed'),
  );
  const below = frame(
    {
      ...shared,
      left: above.left,
      height: heights[1],
      values: scales.residuals,
      yLabel: 'residual',
      xLabel: options.xLabel ?? 'time',
    },
    (x, y) => {
      const stems = shown.map(({ time, residual }) => segmentPath(x(time), y(0), x(time), y(residual ?? 0)));
      return (
        path(segmentPath(x.range()[0], y(0), x.range()[1], y(0)) + stems.join(''), {
          stroke: theme.axis,
          'stroke-width': 0.7,
        }) + dots(x, y, 'residual')
      );
    },
  );
  return stacked([above, below], 3);
}

/** For each participant and state, the data, the fitted curve and the residuals. */
export function drawFit(fit: Pick<ModelFit, 'observations' | 'curves'>, options: FitChartOptions = {}): string {
  requireRanges(options);
  const theme = themeOf(options);
  const timed = fit.observations.filter(
    (each): each is Timed =>
      each.time !== undefined && (options.participants?.includes(each.participant ?? '') ?? true),
  );
  if (timed.length === 0) fail('nothing-to-draw', 'The fit has no observations over time to draw.');
  const keyOf = ({ participant, state }: FittedCurve | Timed): string => `${participant}\n${state}`;
  const curves = groupBy(fit.curves, keyOf);
  const panels = groups(
    timed,
    ({ participant }) => participant,
    ({ state }) => state,
  ).flatMap(([participant, states]) =>
    states.map(([state, observations]) => ({
      participant,
      state,
      observations,
      curves: curves.get(keyOf(observations[0])) ?? [],
    })),
  );
  const common = new Map(
    groups(panels, ({ state }) => state).map(([state, all]) => [
      state,
      scalesOf(
        all.flatMap((each) => each.observations),
        all.flatMap((each) => each.curves),
      ),
    ]),
  );
  const [first = 0, last = 1] = extent([
    ...timed.map(({ time }) => time),
    ...panels.flatMap((each) => each.curves.map(({ times }) => times[0])),
  ]);
  const xRange = options.xRange ?? (first < last ? [first, last] : [first - 1, last + 1]);
  const legend = [
    { label: 'observed', swatch: dot(SWATCH_WIDTH - 4, 0, false, 2.3, theme) },
    ...(timed.some(({ heldOut }) => heldOut)
      ? [{ label: 'held out', swatch: dot(SWATCH_WIDTH - 4, 0, true, 2.3, theme) }]
      : []),
    { label: 'fitted', swatch: lineSwatch(strokeOf(theme, 0)) },
  ];
  const widthOf = ([low, high]: Range): number => high - low;
  return drawSheet(options, panels.length > 1 ? PAGE_WIDTH : CHART_WIDTH, (width, stretch) => {
    const least =
      panels.length > 6 ? NARROWEST_PANEL : panels.length === 4 ? 2 * NARROWEST_PANEL : 1.3 * NARROWEST_PANEL;
    const grid = sideBySide(panels, width, least, (each, room) => {
      const [own, all] = [scalesOf(each.observations, each.curves), common.get(each.state) as Scales];
      const scales = widthOf(own.values) < LEAST_SHARE * widthOf(all.values) ? own : all;
      return titled(
        heading(each.participant, [], room, 0),
        panel(each.observations, each.curves, scales, xRange, options, room, stretch),
      );
    });
    return titled(heading(undefined, legend, width, 0), grid);
  });
}
