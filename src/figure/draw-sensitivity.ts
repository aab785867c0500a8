import { area, groups, line, max, min, nice, scaleLinear } from 'd3';
import type { SensitivityResult, SobolIndex } from '../analysis/sensitivity/result.js';
import { fail } from '../core/diagnostic.js';
import { requireRanges, type AxisOptions } from './axis-options.js';
import { AXIS_HEIGHT, bottomAxis, gridLines, horizontalTicks } from './axis.js';
import { BAND_OPACITY } from './curve-shapes.js';
import { frame } from './frame.js';
import { boxSwatch, heading, lineSwatch, type LegendEntry } from './heading.js';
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
import { group, heightOf, path, rectanglePath, segmentPath, text } from './svg.js';
import { SMALL, widest, wrap } from './text.js';
import { strokeOf, type Theme } from './theme.js';

export interface SensitivityChartOptions extends SheetOptions, AxisOptions {}

interface Bar {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

interface Row {
  readonly label: string;
  /** The total or the mean effect first. */
  readonly bars: readonly Bar[];
}

const BAR = 6;
const ROW_GAP = 5;

function barOf(value: number | null, low: number | null, high: number | null): Bar[] {
  return value === null ? [] : [{ value, low: low ?? value, high: high ?? value }];
}

/** The rows of each measure that has any, the greatest first, and chance last. */
function rowsOf({ measures, indices, effects }: SensitivityResult): [string, Row[]][] {
  const all = [
    ...indices.map((each) => ({
      ...each,
      bars: [...barOf(each.total, each.totalLow, each.totalHigh), ...barOf(each.first, each.firstLow, each.firstHigh)],
    })),
    ...effects.map((each) => ({ ...each, bars: barOf(each.muStar, each.muStarLow, each.muStarHigh) })),
  ];
  return measures.flatMap(({ measure, chance }): [string, Row[]][] => {
    const rows = all
      .filter((each) => each.measure === measure && each.bars.length > 0)
      .sort((a, b) => b.bars[0].value - a.bars[0].value)
      .map(({ name, bars }) => ({ label: name, bars }));
    return rows.length > 0
      ? [[measure, [...rows, ...(chance ? [{ label: '(chance)', bars: barOf(chance, null, null) }] : [])]]]
      : [];
  });
}

function barChart(
  rows: readonly Row[],
  isSobol: boolean,
  options: SensitivityChartOptions,
  width: number,
  stretch: number,
): Body {
  const theme = themeOf(options);
  const labels = rows.map(({ label }) => wrap(label, 0.45 * width, SMALL));
  const left = widest(labels.flat(), SMALL) + 6;
  const bars = rows.flatMap((row) => row.bars);
  const thickness = (isSobol ? BAR : 1.5 * BAR) * stretch;
  const pitch =
    Math.max(thickness * rows[0].bars.length, max(labels, (lines) => heightOf(lines, SMALL)) as number) + ROW_GAP;
  const reach = [
    Math.min(0, min(bars, ({ low }) => low) as number),
    Math.max(isSobol ? 1 : 0, max(bars, ({ high }) => high) as number) || 1,
  ];
  const [plotWidth, height] = [width - left - 6, pitch * rows.length];
  const x = scaleLinear(options.xRange ?? nice(reach[0], reach[1], 10), [0, plotWidth]).clamp(true);
  const ticks = horizontalTicks(x);
  const caption = wrap(
    options.xLabel ?? (isSobol ? 'share of the variance' : 'mean size of the effect'),
    plotWidth,
    SMALL,
  );
  const drawRow = (row: Row, i: number): string =>
    text(labels[i], -6, (i + 0.5) * pitch, { font: SMALL, anchor: 'end' }) +
    row.bars
      .map(({ value, low, high }, k) => {
        const top = (i + 0.5) * pitch + (k - row.bars.length / 2) * thickness;
        const whisker = segmentPath(x(low), top + thickness / 2, x(high), top + thickness / 2);
        const fill = row.label === '(chance)' ? theme.axis : fillOf(k, theme);
        return (
          path(rectanglePath(x(0), top, x(value) - x(0), thickness), { fill }) +
          path(whisker, { stroke: theme.ink, 'stroke-width': 0.8 })
        );
      })
      .join('');
  const axis =
    bottomAxis(ticks, plotWidth, height, theme) +
    text(caption, plotWidth / 2, height + AXIS_HEIGHT + heightOf(caption, SMALL) / 2, {
      font: SMALL,
      anchor: 'middle',
      fill: theme.muted,
    });
  return {
    height: height + AXIS_HEIGHT + heightOf(caption, SMALL),
    draw: () => group(left, 0, gridLines(ticks, [], plotWidth, height, theme) + rows.map(drawRow).join('') + axis),
  };
}

/** Dark and pale, so that they differ in greyscale. */
function fillOf(bar: number, theme: Theme): string {
  return theme.series[bar === 0 ? 5 : 0];
}

function timeChart(
  state: string,
  all: SensitivityResult['overTime'],
  options: SensitivityChartOptions,
  width: number,
  stretch: number,
): Body {
  const theme = themeOf(options);
  const curves = groups(all, ({ name }) => name);
  const isKnown = ({ total }: SobolIndex): boolean => total !== null;
  const axes = {
    xRange: [all[0].time, all[all.length - 1].time],
    values: [0, Math.max(1, max(all, ({ totalHigh }) => totalHigh) ?? 1)],
  } as const;
  const labels = { xLabel: 'time', yLabel: options.yLabel ?? 'total share of the variance', yRange: options.yRange };
  const plot = frame({ ...axes, ...labels, width, height: 130 * stretch, theme }, (x, y) =>
    curves
      .map(([, indices], k) => {
        const [across, stroke] = [({ time }: (typeof all)[number]): number => x(time), strokeOf(theme, k)];
        const up = (field: 'total' | 'totalLow' | 'totalHigh') => (index: SobolIndex) => y(index[field] ?? 0);
        const band = area(across, up('totalLow'), up('totalHigh')).defined(isKnown).digits(1)(indices);
        const curve = line(across, up('total')).defined(isKnown).digits(1)(indices);
        return path(band ?? '', { fill: stroke.stroke, 'fill-opacity': BAND_OPACITY }) + path(curve ?? '', stroke);
      })
      .join(''),
  );
  return titled(
    heading(
      state,
      curves.map(([label], k) => ({ label, swatch: lineSwatch(strokeOf(theme, k)) })),
      width,
      plot.left,
    ),
    plot,
  );
}

/** Bars for each measure, and curves for each state that was followed over time. */
export function drawSensitivity(result: SensitivityResult, options: SensitivityChartOptions = {}): string {
  requireRanges(options);
  const [charts, theme, isSobol] = [rowsOf(result), themeOf(options), result.method === 'sobol'];
  const states = groups(result.overTime, ({ measure }) => measure);
  if (charts.length + states.length === 0) fail('nothing-to-draw', 'No measure varies, so there is nothing to draw.');
  const legend: LegendEntry[] = [
    ...(isSobol ? ['total, with interactions', 'first order'] : []).map((label, k) => ({
      label,
      swatch: boxSwatch({ fill: fillOf(k, theme) }),
    })),
    { label: '95% bootstrap interval', swatch: lineSwatch({ stroke: theme.ink, 'stroke-width': 0.8 }) },
  ];
  return drawSheet(options, charts.length > 1 ? PAGE_WIDTH : CHART_WIDTH, (width, stretch) => {
    const bars = sideBySide(charts, width, charts.length % 3 === 0 ? 210 : 320, ([measure, rows], each) =>
      titled(heading(measure, [], each, 0), barChart(rows, isSobol, options, each, stretch)),
    );
    return stacked([
      ...(charts.length > 0 ? [titled(heading(undefined, legend, width, 0), bars)] : []),
      ...states.map(([state, all]) => timeChart(state, all, options, width, stretch)),
    ]);
  });
}
