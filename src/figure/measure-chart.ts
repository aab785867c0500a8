import { extent, group as groupBy, line, max, min, scaleLinear } from 'd3';
import {
  AXIS_HEIGHT,
  bottomAxis,
  gridLines,
  horizontalTicks,
  leftAxis,
  leftAxisWidth,
  valueScale,
  verticalTicks,
  type Tick,
} from './axis.js';
import { BAND_LABELS, type BandKind } from './band.js';
import { BAND_OPACITY } from './curve-shapes.js';
import { heading, lineSwatch, mark, SWATCH_WIDTH } from './heading.js';
import { estimate, isNumeric, levelsOf, type Estimate, type Grouping, type RunRow } from './run-table.js';
import type { Body } from './sheet.js';
import { group, heightOf, path, segmentPath, text } from './svg.js';
import { BODY, SMALL, wrap } from './text.js';
import { strokeOf, type Theme } from './theme.js';
import type { Point } from './thin.js';

/** What a chart of an experiment's outcome is made from. */
export interface Chart extends Grouping {
  readonly rows: readonly RunRow[];
  readonly outcome: string;
  readonly isProperty: boolean;
  readonly against: readonly string[];
  readonly band: BandKind;
  readonly theme: Theme;
}

/** More values than this come from a sample, in which neighbours differ in other ways too. */
export const MOST_LEVELS = 25;
const joined = line().digits(1);

export function outcomeLabel({ outcome, isProperty }: Chart): string {
  return isProperty ? `share of runs in which ${outcome} holds` : outcome;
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

/** Names side by side, each wrapped to its share of the width. */
export function nameAxis(names: readonly string[], width: number, theme: Theme): Body {
  const pitch = width / names.length;
  const labels = names.map((name) => wrap(name, pitch - 4, SMALL));
  const style = { font: SMALL, anchor: 'middle', fill: theme.muted } as const;
  return {
    height: 5 + (max(labels, (lines) => heightOf(lines, SMALL)) as number),
    draw: () =>
      labels.map((lines, i) => text(lines, (i + 0.5) * pitch, 4 + heightOf(lines, SMALL) / 2, style)).join(''),
  };
}

function parameterAxis(
  levels: readonly string[],
  width: number,
  theme: Theme,
): Body & { ticks: Tick[]; place(level: string): number } {
  if (!levels.every(isNumeric)) {
    const names = nameAxis(levels, width, theme);
    const place = (level: string): number => ((levels.indexOf(level) + 0.5) * width) / levels.length;
    return { height: names.height, draw: () => bottomAxis([], width, 0, theme) + names.draw(), ticks: [], place };
  }
  const scale = scaleLinear(extent(levels, Number) as [number, number], [10, width - 10]);
  const ticks = horizontalTicks(scale);
  return {
    height: AXIS_HEIGHT,
    draw: () => bottomAxis(ticks, width, 0, theme),
    ticks,
    place: (level) => scale(Number(level)),
  };
}

/** An outcome against one parameter: a line with a band for each group, or points with bars where no line is apt. */
export function lineChart(chart: Chart, width: number, stretch: number): Body {
  const { theme, outcome, band } = chart;
  const [parameter] = chart.against;
  const levels = levelsOf(chart.rows, parameter);
  const series = chart.groups.map(({ rows }) => {
    const byLevel = groupBy(rows, (row) => row[parameter]);
    return levels.flatMap((level): (Estimate & { level: string })[] => {
      const found = estimate(byLevel.get(level) ?? [], outcome, band);
      return found ? [{ ...found, level }] : [];
    });
  });
  const all = series.flat();
  const height = Math.min(260, width * 0.6) * stretch;
  const y = valueScale(
    chart.isProperty ? [0, 1] : [min(all, ({ low }) => low) ?? 0, max(all, ({ high }) => high) ?? 1],
    height,
  );
  const ticks = verticalTicks(y);
  const label = wrap(outcomeLabel(chart), height);
  const left = heightOf(label) + 4 + leftAxisWidth(ticks);
  const plotWidth = width - left - 6;
  const axis = parameterAxis(levels, plotWidth, theme);
  const isLine = axis.ticks.length > 0 && (levels.length <= MOST_LEVELS || chart.pooled.length === 0);
  const swatch = (i: number): string =>
    (isLine ? lineSwatch(strokeOf(theme, i)) : '') + mark([SWATCH_WIDTH / 2, 0], i, theme);
  const head = heading(
    undefined,
    chart.groups.flatMap(({ label }, i) => (label ? [{ label, swatch: swatch(i) }] : [])),
    width,
    left,
  );
  const bandLabel = chart.isProperty ? "Wilson's 95% interval" : BAND_LABELS[band];
  const note = footnote(
    all.some(({ low, high }) => low < high) ? [`${isLine ? 'Bands' : 'Bars'}: ${bandLabel}.`] : [],
    chart,
    width,
  );
  const caption = wrap(parameter, plotWidth);
  const drawSeries = (estimates: (typeof series)[number], i: number): [string, string] => {
    const stroke = strokeOf(theme, i);
    const dodge =
      axis.ticks.length > 0
        ? 0
        : (i - (series.length - 1) / 2) * Math.min(10, plotWidth / levels.length / (series.length + 1));
    const points = (side: keyof Estimate): Point[] =>
      estimates.map((each) => [axis.place(each.level) + dodge, y(each[side])]);
    const [means, lows, highs] = [points('mean'), points('low'), points('high')];
    const marks = isLine && levels.length > MOST_LEVELS ? '' : means.map((point) => mark(point, i, theme)).join('');
    if (!isLine)
      return [path(lows.map((low, k) => segmentPath(...low, ...highs[k])).join(''), { stroke: stroke.stroke }), marks];
    const area = path(joined([...highs, ...lows.reverse()]) ?? '', {
      fill: stroke.stroke,
      'fill-opacity': BAND_OPACITY * 0.75,
    });
    return [area, path(joined(means) ?? '', stroke) + marks];
  };
  const top = head.height + 6;
  const bottom = top + height + axis.height + heightOf(caption) + 2;
  return {
    height: bottom + note.height,
    draw() {
      const drawn = series.map(drawSeries);
      const plot =
        gridLines(axis.ticks, ticks, plotWidth, height, theme) +
        leftAxis(ticks, theme) +
        group(0, height, axis.draw()) +
        [0, 1].map((layer) => drawn.map((layers) => layers[layer]).join('')).join('');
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
