import { least } from 'd3';
import { argsOf, equalTerms, nameOf } from '../core/term.js';
import { areObservations } from '../trace/queries.js';
import type { Trace } from '../trace/trace.js';
import { gridLines, leftAxis, leftAxisWidth, valueScale, verticalTicks, type Scale } from './axis.js';
import { inColumns, isOverlaid, runLegend, timeTicks, type Block, type Column, type Page } from './block.js';
import { band, BAND_OPACITY, curve } from './curve-shapes.js';
import { boxSwatch, dotSwatch, heading, lineSwatch, type LegendEntry } from './heading.js';
import type { TimePanel } from './panels.js';
import type { Series } from './series.js';
import { clipped, group, heightOf, path, segmentPath, text } from './svg.js';
import { SMALL, wrap } from './text.js';
import { paletteIndexes, strokeOf, type Stroke } from './theme.js';
import { envelope, type Ruler } from './thin.js';
import { captionOf, extentOf, valueAt, withoutValue, type Track, type Window } from './track.js';

/** Beyond this many curves, a legend is of no use and they are drawn alike. */
export const MOST_NAMED = 24;
/** Beyond this many, only their range and mean are drawn. */
const MOST_DRAWN = 60;
const ENVELOPE_GRAIN = 2.5;

function plotHeight(panel: TimePanel, stretch: number): number {
  return Math.max(
    30,
    (panel.isTall ? 150 : panel.series.length === 1 ? 64 : panel.series.length <= 4 ? 90 : 116) * stretch,
  );
}

function scaleOf(panel: TimePanel, window: Window, stretch: number): Scale {
  const tracks = panel.series.flatMap((series) => series.tracks);
  return valueScale(extentOf(tracks, window), plotHeight(panel, stretch), panel.axisRange);
}

function axisLabel(panel: TimePanel, stretch: number): string[] {
  return panel.axisLabel ? wrap(panel.axisLabel, plotHeight(panel, stretch) + 6, SMALL) : [];
}

export function curvesGutter(panel: TimePanel, window: Window, stretch: number): number {
  const ticks = verticalTicks(scaleOf(panel, window, stretch));
  return leftAxisWidth(ticks) + heightOf(axisLabel(panel, stretch), SMALL) + 4;
}

/** Under a title, the curves of one state go by the arguments in which they differ: `ann` for `mood(ann)`. */
function shortLabels({ series, title }: TimePanel): string[] {
  const atoms = series.map((each) => withoutValue(each.atom));
  const [name, args] = [nameOf(atoms[0]), argsOf(atoms[0])];
  const alike = atoms.every((atom) => nameOf(atom) === name && argsOf(atom).length === args.length);
  if (!title || !alike || series.length === 1) return series.map((each) => each.label);
  const differs = args.map((arg, i) => atoms.some((atom) => !equalTerms(argsOf(atom)[i], arg)));
  return atoms.map((atom) =>
    argsOf(atom)
      .flatMap((arg, i) => (differs[i] ? [captionOf(arg)] : []))
      .join(', '),
  );
}

interface Style {
  readonly legend: LegendEntry[];
  draw(column: Column, ruler: Ruler, y: Scale): string;
}

function drawEach(
  panel: TimePanel,
  strokeFor: (series: number, run: number) => Stroke,
  banded: boolean = true,
): Style['draw'] {
  return (column, ruler, y) => {
    const lines = panel.series.flatMap(({ tracks }, i) =>
      column.runs.map((run) => [tracks[run], strokeFor(i, run)] as const),
    );
    return (
      lines.map(([track, { stroke }]) => (banded ? band(track, ruler, y, stroke) : '')).join('') +
      lines.map(([track, stroke]) => curve(track, ruler, y, stroke)).join('')
    );
  };
}

function namedStyle(panel: TimePanel, page: Page): Style {
  const labels = shortLabels(panel);
  const strokes = paletteIndexes(labels).map((index) => strokeOf(page.theme, index));
  const areDots = page.traces.every(areObservations);
  const swatchOf = (stroke: Stroke): string => (areDots ? dotSwatch({ fill: stroke.stroke }) : lineSwatch(stroke));
  const legend = labels[0] === panel.title ? [] : labels.map((label, i) => ({ label, swatch: swatchOf(strokes[i]) }));
  return {
    legend: [...legend, ...(areDots ? [] : observedLegend(panel, page.theme.muted)), ...bandLegend(page)],
    draw: drawEach(panel, (i) => strokes[i]),
  };
}

function observedLegend({ series }: TimePanel, fill: string): LegendEntry[] {
  const hasDots = series.some(({ tracks }) => tracks.some((track) => track.isObserved));
  return hasDots ? [{ label: 'observed', swatch: dotSwatch({ fill }) }] : [];
}

function bandLegend({ bandLabel: label, theme }: Page): LegendEntry[] {
  return label ? [{ label, swatch: boxSwatch({ fill: theme.muted, 'fill-opacity': BAND_OPACITY }) }] : [];
}

function crowdStyle(panel: TimePanel, page: Page, count: number): Style {
  const stroke = strokeOf(page.theme, 0);
  if (count <= MOST_DRAWN) {
    const faint = { ...stroke, 'stroke-width': 0.7, 'stroke-opacity': 0.55 };
    const label = `${count} ${page.bandLabel ? 'means' : 'curves'}`;
    // So many bands of one colour would hide the curves.
    return { legend: [{ label, swatch: lineSwatch(faint) }], draw: drawEach(panel, () => faint, false) };
  }
  const tracksOf = (column: Column): Track[] =>
    panel.series.flatMap(({ tracks }) => column.runs.map((run) => tracks[run]));
  return {
    legend: [
      { label: `mean of ${count} curves`, swatch: lineSwatch(stroke) },
      { label: 'their range', swatch: boxSwatch({ fill: stroke.stroke, 'fill-opacity': BAND_OPACITY }) },
    ],
    draw(column, ruler, y) {
      const all = envelope(tracksOf(column), ruler, Math.ceil(ruler.width / ENVELOPE_GRAIN));
      return band(all, ruler, y, stroke.stroke) + curve(all, ruler, y, stroke);
    },
  };
}

/** Observations are never summed up: their dots lie over the crowd of curves. */
function crowdWithDots(panel: TimePanel, page: Page): Style {
  const isObserved = (run: number): boolean => areObservations(page.traces[run]);
  const only = (column: Column, observed: boolean): Column => ({
    ...column,
    runs: column.runs.filter((run) => isObserved(run) === observed),
  });
  const count = panel.series.length * Math.max(...page.columns.map((column) => only(column, false).runs.length));
  const crowd = count > 0 ? crowdStyle(panel, page, count) : undefined;
  const stroke = strokeOf(page.theme, crowd ? 1 : 0);
  return {
    legend: [...(crowd?.legend ?? []), ...observedLegend(panel, stroke.stroke)],
    draw(column, ruler, y) {
      const runs = only(column, false);
      return (
        (runs.runs.length > 0 ? crowd?.draw(runs, ruler, y) : '') +
        drawEach(panel, () => stroke)(only(column, true), ruler, y)
      );
    },
  };
}

/** One run and one trace of observations need no colours of their own, since one is lines and the other dots. */
export function isRunWithItsData(traces: readonly Trace[]): boolean {
  return traces.length === 2 && areObservations(traces[0]) !== areObservations(traces[1]);
}

function styleOf(panel: TimePanel, page: Page): Style {
  const hasOneRun = !isOverlaid(page) || isRunWithItsData(page.traces);
  if (panel.series.length * (hasOneRun ? 1 : page.columns[0].runs.length) > MOST_NAMED)
    return crowdWithDots(panel, page);
  if (hasOneRun) return namedStyle(panel, page);
  const legend = [...runLegend(page), ...bandLegend(page)];
  return { legend, draw: drawEach(panel, (_, run) => strokeOf(page.theme, run)) };
}

/** Overlaid runs take the colours, so each number gets a panel of its own. */
export function onePerSeries(panel: TimePanel): TimePanel[] {
  if (panel.series.length === 1 || panel.series.length > MOST_NAMED) return [panel];
  return panel.series.map((series: Series) => ({ ...panel, title: series.label, series: [series] }));
}

export function curvesBlock(panel: TimePanel, page: Page): Block {
  const { theme, columnWidth: width } = page;
  const style = styleOf(panel, page);
  const head = heading(panel.title, style.legend, page.width, page.gutter);
  const y = scaleOf(panel, page.window, page.stretch);
  const [height] = y.range();
  const ticks = verticalTicks(y);
  const label = axisLabel(panel, page.stretch);
  const labelX = -leftAxisWidth(ticks) - 3 - heightOf(label, SMALL) / 2;
  const axis =
    leftAxis(ticks, theme) +
    text(label, labelX, height / 2, { font: SMALL, anchor: 'middle', upright: true, fill: theme.muted });
  const plotTop = head.height + 3;
  return {
    height: plotTop + height,
    plotTop,
    draw(view) {
      const frame =
        gridLines(timeTicks(page, view), ticks, width, height, theme) +
        path(segmentPath(0, 0, 0, height), { stroke: theme.axis, 'stroke-width': 0.7 });
      const plots = inColumns(page, plotTop, (column) => {
        const curves = style.draw(column, { ...view, width }, y);
        return frame + (panel.axisRange ? clipped(width, height, curves) : curves);
      });
      return head.content + group(page.gutter, plotTop, axis) + plots;
    },
    rowOf: (key) => (panel.series.some((series) => series.key === key) ? { top: plotTop, height } : undefined),
    pick(at, column, time) {
      const lines = panel.series.flatMap((series) => column.runs.map((run) => ({ series, run })));
      return least(lines, ({ series, run }) => Math.abs(y(valueAt(series.tracks[run], time)) + plotTop - at));
    },
  };
}
