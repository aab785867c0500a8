import { area, group as groupBy, line, max, min } from 'd3';
import type { AxisOptions } from './axis-options.js';
import { gridLines, leftAxis, leftAxisWidth, valueScale, verticalTicks } from './axis.js';
import { BAND_LABELS, type BandKind } from './band.js';
import { BAND_OPACITY } from './curve-shapes.js';
import { heading, lineSwatch, mark, SWATCH_WIDTH } from './heading.js';
import { parameterAxis } from './parameter-axis.js';
import { estimate, isNumeric, levelsOf, type Estimate, type Grouping, type RunRow } from './run-table.js';
import type { Body } from './sheet.js';
import { clipped, element, group, heightOf, path, segmentPath, text } from './svg.js';
import { BODY, SMALL, wrap } from './text.js';
import { strokeOf, type Theme } from './theme.js';

/** What a chart of an experiment's outcome is made from. */
export interface Chart extends Grouping, AxisOptions {
  readonly rows: readonly RunRow[];
  readonly outcome: string;
  readonly isProperty: boolean;
  readonly against: readonly string[];
  readonly band: BandKind;
  readonly theme: Theme;
  readonly withTargets?: boolean;
}

/** The runs at one value of the parameter. Where none has a value, the line breaks. */
interface Spot {
  readonly level: string;
  readonly runs: readonly RunRow[];
  readonly found?: Estimate;
}

/** More values than this come from a sample, in which neighbours differ in other ways too. */
export const MOST_LEVELS = 25;

export function outcomeLabel({ outcome, isProperty }: Chart): string {
  return isProperty ? `share of runs in which ${outcome} holds` : outcome;
}

/** A clear shape that tells a page which runs lie behind a point of the chart. */
export function target(shape: 'circle' | 'rect', place: Record<string, number>, rows: readonly RunRow[]): string {
  return element(shape, {
    ...place,
    fill: 'transparent',
    'data-runs': rows.map((row) => row.run_ ?? row.run).join(' '),
  });
}

/** Small print under a chart. */
export function footnote(notes: readonly string[], { pooled, theme }: Chart, width: number): Body {
  const all = pooled.length > 0 ? [...notes, `Pooled over ${pooled.join(', ')}.`] : notes;
  const lines = all.length > 0 ? wrap(all.join(' '), width, SMALL) : [];
  const height = heightOf(lines, SMALL);
  return {
    height: height && height + 6,
    draw: () => text(lines, 0, 6 + height / 2, { font: SMALL, fill: theme.muted }),
  };
}

/** A mean over only the runs that have a value can mislead, unless the reader is told. */
export function leftOut({ rows, outcome, isProperty }: Chart): string[] {
  const count = rows.filter((row) => (isProperty ? row[outcome] === '' : !isNumeric(row[outcome]))).length;
  const isInfinite = rows.some((row) => row[outcome].endsWith('Infinity'));
  return count > 0
    ? [
        `Left out: ${count} of ${rows.length} runs, which have no ${isProperty ? 'verdict' : isInfinite ? 'finite value' : 'value'}.`,
      ]
    : [];
}

/** An outcome against one parameter: a line with a band for each group, or points with bars where no line is apt. */
export function lineChart(chart: Chart, width: number, stretch: number): Body {
  const { theme, outcome, band } = chart;
  const [parameter] = chart.against;
  const levels = levelsOf(chart.rows, parameter);
  const spots = chart.groups.map(({ rows }) => {
    const byLevel = groupBy(rows, (row) => row[parameter]);
    return levels.flatMap((level): Spot[] => {
      const runs = byLevel.get(level);
      return runs ? [{ level, runs, found: estimate(runs, outcome, band) }] : [];
    });
  });
  const series = spots.map((some) => some.flatMap(({ found }) => found ?? []));
  const all = series.flat();
  const height = Math.min(260, width * 0.6) * stretch;
  const y = valueScale(
    chart.isProperty ? [0, 1] : [min(all, ({ low }) => low) ?? 0, max(all, ({ high }) => high) ?? 1],
    height,
    chart.yRange,
  );
  const ticks = verticalTicks(y);
  const label = wrap(chart.yLabel ?? outcomeLabel(chart), height);
  const left = heightOf(label) + 4 + leftAxisWidth(ticks);
  const plotWidth = width - left - 6;
  const axis = parameterAxis(levels, plotWidth, theme, chart.xRange);
  const isLine = axis.ticks.length > 0 && (levels.length <= MOST_LEVELS || chart.pooled.length === 0);
  const swatch = (i: number): string =>
    (isLine ? lineSwatch(strokeOf(theme, i)) : '') + mark([SWATCH_WIDTH / 2, 0], i, theme);
  const head = heading(
    undefined,
    chart.groups.flatMap(({ label }, i) =>
      label ? [{ label: series[i].length > 0 ? label : `${label} (no value)`, swatch: swatch(i) }] : [],
    ),
    width,
    left,
  );
  const bandLabel = chart.isProperty ? "Wilson's 95% interval" : BAND_LABELS[band];
  const paired = chart.pooled.length > 0 && (band === 'ci' || chart.isProperty) ? ', allowing for shared seeds' : '';
  const [bottomValue, topValue] = y.domain();
  const isCut = chart.yRange && all.some(({ low, high }) => low < bottomValue || high > topValue);
  const note = footnote(
    [
      ...(all.some(({ low, high }) => low < high) ? [`${isLine ? 'Bands' : 'Bars'}: ${bandLabel}${paired}.`] : []),
      ...(isCut ? ['Some values lie beyond the vertical axis.'] : []),
      ...leftOut(chart),
    ],
    chart,
    width,
  );
  const caption = wrap(chart.xLabel ?? (axis.logarithmic ? `${parameter} (log scale)` : parameter), plotWidth);
  const drawSeries = (some: readonly Spot[], i: number): [string, string] => {
    const stroke = strokeOf(theme, i);
    const dodge =
      axis.ticks.length > 0
        ? 0
        : (i - (series.length - 1) / 2) * Math.min(10, plotWidth / levels.length / (series.length + 1));
    const across = ({ level }: Spot): number => axis.place(level) + dodge;
    const up = (side: keyof Estimate) => (spot: Spot) => y((spot.found as Estimate)[side]);
    const hasValue = (spot?: Spot): boolean => spot?.found !== undefined;
    // A point with no neighbour has no line or band to show it.
    const alone = some.filter(
      (spot, k) => hasValue(spot) && !(isLine && (hasValue(some[k - 1]) || hasValue(some[k + 1]))),
    );
    const bars = alone.map((spot) => segmentPath(across(spot), up('low')(spot), across(spot), up('high')(spot)));
    const marked = isLine && levels.length > MOST_LEVELS ? alone : some.filter(hasValue);
    const targets = (chart.withTargets ? some.filter(hasValue) : []).map((spot) =>
      target('circle', { cx: across(spot), cy: up('mean')(spot), r: 6 }, spot.runs),
    );
    const marks = [...marked.map((spot) => mark([across(spot), up('mean')(spot)], i, theme)), ...targets].join('');
    const whiskers = path(bars.join(''), { stroke: stroke.stroke });
    if (!isLine) return [whiskers, marks];
    const outline = area(across, up('low'), up('high')).defined(hasValue).digits(1)(some);
    const means = line(across, up('mean')).defined(hasValue).digits(1)(some);
    const fill = { fill: stroke.stroke, 'fill-opacity': BAND_OPACITY * 0.75 };
    return [path(outline ?? '', fill) + whiskers, path(means ?? '', stroke) + marks];
  };
  const top = head.height + 6;
  const bottom = top + height + axis.height + heightOf(caption) + 2;
  return {
    height: bottom + note.height,
    draw() {
      const drawn = spots.map(drawSeries);
      const content = [0, 1].map((layer) => drawn.map((layers) => layers[layer]).join('')).join('');
      const plot =
        gridLines(axis.ticks, ticks, plotWidth, height, theme) +
        leftAxis(ticks, theme) +
        group(0, height, axis.draw()) +
        (isCut ? clipped(plotWidth, height, content) : content);
      return (
        head.content +
        group(left, top, plot) +
        text(label, heightOf(label) / 2, top + height / 2, { font: BODY, anchor: 'middle', upright: true }) +
        text(caption, left + plotWidth / 2, bottom - heightOf(caption) / 2, { anchor: 'middle' }) +
        group(0, bottom, note.draw())
      );
    },
  };
}
