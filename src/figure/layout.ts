import { max, min, range } from 'd3';
import type { Trace } from '../trace/trace.js';
import { AXIS_HEIGHT, bottomAxis } from './axis.js';
import { BAND_LABELS, meanOfRepeats, type BandKind } from './band.js';
import { inColumns, timeTicks, type Block, type Page } from './block.js';
import { curvesBlock, curvesGutter, isRunWithItsData, onePerSeries } from './curves.js';
import { calendarOf, dateCaption, type TimeAxisKind } from './date-axis.js';
import { graphBlock } from './graph.js';
import { isTimePanel, type Panel } from './panels.js';
import { planeBlock } from './plane.js';
import { conditionsOf, runNames } from './run-names.js';
import type { Series } from './series.js';
import { heightOf, path, segmentPath, text } from './svg.js';
import { HEADING, SMALL, widthOf, wrap } from './text.js';
import type { Theme } from './theme.js';
import { timelineBlock, timelineGutter } from './timeline.js';
import type { Track, Window } from './track.js';

export interface Arrangement {
  /** Several runs go side by side, on the same axes, or into a mean for each condition, which may share axes too. */
  readonly compare?: 'side' | 'overlay' | 'mean' | 'mean-overlay';
  /** What the band around a mean shows. */
  readonly band?: BandKind;
  /** The most columns side by side. The others go below. */
  readonly columns?: number;
  /** A heading for each column, or a name for each overlaid run. */
  readonly labels?: readonly string[];
  readonly timeLabel?: string;
  /** Dates where all the runs were recorded from one moment, unless given. */
  readonly timeAxis?: TimeAxisKind;
}

export interface LayoutOptions extends Arrangement {
  readonly width: number;
  readonly window: Window;
  readonly theme: Theme;
  readonly stretch?: number;
}

export interface Placed {
  readonly block: Block;
  readonly page: Page;
  readonly panel?: Panel;
  readonly y: number;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly placed: readonly Placed[];
}

const COLUMN_GAP = 16;
const NARROWEST_COLUMN = 105;
const PANEL_GAP = 11;

export function spanOf(traces: readonly Trace[]): Window {
  return { from: min(traces, (trace) => trace.start) ?? 0, to: max(traces, (trace) => trace.end) ?? 1 };
}

interface Arranged {
  readonly panels: readonly Panel[];
  readonly traces: readonly Trace[];
  readonly names: readonly string[];
  readonly columns: readonly { readonly title: string; readonly runs: readonly number[] }[];
}

/** Decides which runs share a column. A mean stands in for its condition's runs, and has no plane or graph. */
export function arrange(panels: readonly Panel[], traces: readonly Trace[], options: Arrangement): Arranged {
  const { compare, band = 'ci', labels = [] } = options;
  if (!isMean(compare)) {
    const names = traces.length === 1 ? [''] : runNames(traces);
    return inColumnsOrOverlaid({ panels, traces, names: names.map((name, i) => labels[i] ?? name) }, compare);
  }
  const conditions = conditionsOf(traces);
  const meansOf = ({ tracks }: Series): Track[] =>
    conditions.map(({ repeats }) =>
      meanOfRepeats(
        repeats.map((runs) => runs.map((run) => tracks[run])),
        band,
      ),
    );
  const means = {
    panels: panels
      .filter(isTimePanel)
      .map((panel) => ({ ...panel, series: panel.series.map((series) => ({ ...series, tracks: meansOf(series) })) })),
    traces: conditions.map(({ repeats }) => traces[repeats[0][0]]),
    names: conditions.map(({ title }, i) => labels[i] ?? title),
  };
  return inColumnsOrOverlaid(means, compare);
}

function isMean(compare: Arrangement['compare']): boolean {
  return compare === 'mean' || compare === 'mean-overlay';
}

function inColumnsOrOverlaid(shown: Omit<Arranged, 'columns'>, compare: Arrangement['compare']): Arranged {
  const { panels, names } = shown;
  if (names.length === 1 || (compare !== 'overlay' && compare !== 'mean-overlay')) {
    return { ...shown, columns: names.map((title, run) => ({ title, runs: [run] })) };
  }
  const split = panels.flatMap((panel): Panel[] =>
    panel.kind === 'curves' && !isRunWithItsData(shown.traces)
      ? onePerSeries({ ...panel, isTall: isMean(compare) })
      : [panel],
  );
  return { ...shown, panels: split, columns: [{ title: '', runs: range(names.length) }] };
}

export function columnTitles(page: Page): Block {
  const { columnWidth: width, theme } = page;
  const titles = page.columns.map(({ title }) => (title ? wrap(title, width, HEADING) : []));
  const height = max(titles, (lines) => heightOf(lines, HEADING)) as number;
  const rule = path(segmentPath(0, height + 3, width, height + 3), { stroke: theme.ink, 'stroke-width': 0.7 });
  const draw = (_: unknown, i: number): string =>
    text(titles[i], width / 2, height - heightOf(titles[i], HEADING) / 2, { font: HEADING, anchor: 'middle' }) + rule;
  return { height: height && height + 4, draw: () => (height ? inColumns(page, 0, draw) : '') };
}

/** Without a label it is only the ticks. */
export function timeAxis(page: Page, label: string = ''): Block {
  const { columnWidth: width, theme } = page;
  const lines = label ? wrap(label, width, SMALL) : [];
  const caption = text(lines, width / 2, AXIS_HEIGHT + heightOf(lines, SMALL) / 2, {
    font: SMALL,
    anchor: 'middle',
    fill: theme.muted,
  });
  return {
    height: AXIS_HEIGHT + heightOf(lines, SMALL),
    draw: (view) => inColumns(page, 0, () => bottomAxis(timeTicks(page, view), width, 0, theme) + caption),
  };
}

function blockOf(panel: Panel, page: Page): Block {
  if (panel.kind === 'plane') return planeBlock(panel, page);
  if (panel.kind === 'graph') return graphBlock(panel, page);
  return panel.kind === 'curves' ? curvesBlock(panel, page) : timelineBlock(panel, page);
}

/** Labels wrap rather than take more than a share of the width, which is less where many columns need it. */
function gutterOf({ panels, columns }: Arranged, { window, width, stretch = 1 }: LayoutOptions): number {
  const needs = panels
    .filter(isTimePanel)
    .map((panel) =>
      panel.kind === 'curves'
        ? curvesGutter(panel, window, stretch)
        : Math.min((columns.length > 2 ? 0.22 : 0.32) * width, timelineGutter(panel, window)),
    );
  return Math.ceil(max([widthOf('−00.0', SMALL) + 6, ...needs]) as number);
}

/** The columns, in as few equally full lines as fit. */
function pagesOf({ traces, names, columns }: Arranged, gutter: number, options: LayoutOptions): Page[] {
  const { width, window, theme, stretch = 1, compare, band = 'ci' } = options;
  // The last label of an axis may reach a little past it.
  const room = width - gutter - 6 + COLUMN_GAP;
  const fitting = Math.max(1, Math.floor(room / (NARROWEST_COLUMN + COLUMN_GAP)));
  const even = Math.ceil(columns.length / Math.ceil(columns.length / fitting));
  const perLine = Math.min(options.columns ?? even, fitting, columns.length);
  const pitch = room / perLine;
  const shared = { traces, names, width, gutter, window, stretch, theme, columnWidth: pitch - COLUMN_GAP };
  return range(0, columns.length, perLine).map((first) => ({
    ...shared,
    calendar: calendarOf(traces, options.timeAxis),
    bandLabel: isMean(compare) ? BAND_LABELS[band] : undefined,
    columns: columns.slice(first, first + perLine).map((column, i) => ({ ...column, x: gutter + i * pitch })),
  }));
}

/** Stacks the panels, with a time axis under each group of timelines and curves. */
export function layOut(arranged: Arranged, options: LayoutOptions, gutter = gutterOf(arranged, options)): Layout {
  const { panels } = arranged;
  const placed: Placed[] = [];
  let y = 0;
  for (const page of pagesOf(arranged, gutter, options)) {
    const add = (block: Block, gap: number, panel?: Panel): void => {
      if (block.height === 0) return;
      if (y > 0) y += gap;
      placed.push({ block, page, panel, y });
      y += block.height;
    };
    add(columnTitles(page), 2 * PANEL_GAP);
    panels.forEach((panel, i) => {
      add(blockOf(panel, page), i === 0 ? 6 : PANEL_GAP, panel);
      const continues = i + 1 < panels.length && isTimePanel(panels[i + 1]);
      if (isTimePanel(panel) && !continues)
        add(timeAxis(page, options.timeLabel ?? (page.calendar ? dateCaption(page.calendar, page.window) : 'time')), 0);
    });
  }
  const needed = max(placed, ({ block }) => block.gutter) ?? 0;
  return needed > gutter ? layOut(arranged, options, Math.ceil(needed)) : { width: options.width, height: y, placed };
}
