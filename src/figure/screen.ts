// What an interactive page needs of the figures: a picture to compose, lay out, draw a block at a time, and export.
import { max, min, sort } from 'd3';
import type { Pattern } from '../core/pattern.js';
import type { Time } from '../core/time.js';
import type { Trace } from '../trace/trace.js';
import type { Block, Column, Page, View } from './block.js';
import { viewOf } from './draw.js';
import {
  arrange,
  columnTitles,
  layOut,
  spanOf,
  timeAxis,
  type Arrangement,
  type Layout,
  type Placed,
} from './layout.js';
import { choosePanels, hintsOf, isTimePanel, type Panel, type Selection } from './panels.js';
import { searchPanels } from './search.js';
import { allSeries, type Series } from './series.js';
import { drawSheet, themeOf } from './sheet.js';
import { matchTracks } from './split.js';
import { element, group } from './svg.js';
import { firstAfter, nextChange, valueAt, type Track, type Window } from './track.js';

export { drawTrees } from './draw-tree.js';
export { withResolution } from './png.js';
export { FONT_FAMILY, formatNumber } from './text.js';
export type { Column, Layout, Page, Placed, Series };

export interface PictureOptions
  extends Pick<Selection, 'changing' | 'all' | 'group'>, Pick<Arrangement, 'compare' | 'labels'> {
  /** Text to look for, or patterns, with `;` between them. */
  readonly filter: string;
}

/** What a verdict or a comparison points to. Its runs are positions among the traces. */
export interface Evidence {
  readonly patterns: readonly Pattern[];
  readonly runs: readonly number[];
  readonly time?: Time;
  readonly window?: Window;
  /** Draw every row, however many there are. */
  readonly isWhole?: boolean;
  /** The part of the window that is shaded, if not all of it. */
  readonly shaded?: Window;
}

/** What can change without a new layout. */
export interface Sight {
  readonly window: Window;
  /** Without a cursor, planes and graphs show the last instant of the runs. */
  readonly cursor?: Time;
  /** The key of a series to frame, and the position of its run. */
  readonly chosen?: { readonly key: string; readonly run: number };
}

/** The evidence stays small enough to leave the other panels in sight. */
const MOST_EVIDENCE_ROWS = 10;
const GRAIN = { screen: 1, print: 0.5 };
const PLANE_STRETCH = { most: 1.5, least: 0.9 };
const SHEET_MARGINS = 20;

/** The panels that some runs make under some options. */
export class Picture {
  readonly span: Window;
  readonly title?: string;
  /** The atoms and numbers of its timelines and curves, the evidence first. */
  readonly series: readonly Series[];
  /** How many rows the evidence has in all, if some are not drawn. */
  readonly evidenceRows?: number;
  private readonly evidenceSeries: readonly Series[];
  readonly arranged: ReturnType<typeof arrange>;

  private constructor(
    readonly traces: readonly Trace[],
    private readonly options: PictureOptions,
    private readonly chosen: readonly Panel[],
    private readonly evidence?: Evidence,
  ) {
    const rows = evidence?.patterns.length
      ? seriesIn(choosePanels(traces, { only: evidence.patterns, group: 'state' }))
      : [];
    const series = evidence && !evidence.isWhole ? mostTelling(rows, evidence) : rows;
    const title = series.length < rows.length ? `Evidence (${series.length} of ${rows.length} rows)` : 'Evidence';
    const panels: readonly Panel[] = series.length > 0 ? [{ kind: 'timeline', title, series }, ...chosen] : chosen;
    this.evidenceSeries = series;
    this.span = spanOf(traces);
    this.title = hintsOf(traces).title;
    this.series = seriesIn(panels);
    this.evidenceRows = series.length < rows.length ? rows.length : undefined;
    this.arranged = arrange(panels, traces, options);
  }

  static of(traces: readonly Trace[], options: PictureOptions): Picture {
    return new Picture(traces, options, searchPanels(traces, options.filter, options));
  }

  withEvidence(evidence: Evidence): Picture {
    return new Picture(this.traces, this.options, this.chosen, evidence);
  }

  /** Where to look first at evidence that names no time: at the first change of one of its rows. */
  evidenceStart(): Time | undefined {
    const { runs = [], window = this.span } = this.evidence ?? {};
    const tracks = this.evidenceSeries.flatMap((series) => runs.map((run) => series.tracks[run]));
    const first = min(tracks, (track) => nextChange(track, window.from));
    return first === undefined ? undefined : first < Math.min(window.to, this.span.to) ? first : window.from;
  }

  /** The picture that goes beside `layOutPlane`. */
  withoutPlane(): Picture {
    const plane = hintsOf(this.traces).panels?.find(({ kind }) => kind === 'plane');
    return new Picture(
      this.traces,
      this.options,
      this.chosen.filter((panel) => panel !== plane),
      this.evidence,
    );
  }

  /** The series of the runs, whether or not they are drawn. */
  everySeries(): Series[] {
    return allSeries(this.traces);
  }

  /** The instant that a cursor stands for. At the end of the span it is the last one. */
  instantAt(cursor?: Time): Time {
    return Math.max(this.span.from, viewOf(this.span, cursor, GRAIN.screen).time);
  }

  layOut(width: number, dark: boolean): Layout {
    if (this.arranged.panels.length === 0) return { width, height: 0, placed: [] };
    return layOut(this.arranged, { compare: this.options.compare, width, window: this.span, theme: themeOf({ dark }) });
  }

  /** The first plane alone, no taller than `height` if it can be helped. */
  layOutPlane(width: number, height: number, dark: boolean): Placed | undefined {
    const panels = (hintsOf(this.traces).panels ?? []).filter((panel) => panel.kind === 'plane').slice(0, 1);
    if (panels.length === 0) return undefined;
    const [arranged, theme] = [arrange(panels, this.traces, { compare: 'overlay' }), themeOf({ dark })];
    const at = (stretch: number): Placed => layOut(arranged, { width, window: this.span, theme, stretch }).placed[0];
    const tall = at(PLANE_STRETCH.most);
    return tall.block.height <= height ? tall : at(PLANE_STRETCH.least);
  }

  /** Timelines and curves show the window. Planes and graphs show the cursor's instant, wherever the window is. */
  viewFor({ momentary }: Block, { window, cursor }: Sight, grain: number = GRAIN.screen): View {
    return momentary ? viewOf(this.span, cursor, grain) : viewOf(window, undefined, grain);
  }

  /** The tracks behind one run's planes and graphs, each with the stretch that is drawn: the instant, or a path's trail. */
  momentaryTracks(run: number, cursor?: Time): (Window & { track: Track })[] {
    const time = this.instantAt(cursor);
    const drawn = (patterns: readonly Pattern[], hasTrail = false): (Window & { track: Track })[] =>
      patterns
        .flatMap((pattern) => matchTracks(this.traces[run], pattern))
        .map(({ track }) => {
          const from = hasTrail ? this.span.from : Math.min(time, track.start[firstAfter(track, time)] ?? time);
          return { track, from, to: nextChange(track, time) };
        });
    return this.arranged.panels.flatMap((panel) => {
      if (panel.kind === 'graph') return drawn([panel.nodes, panel.edges]);
      if (panel.kind !== 'plane') return [];
      return panel.layers.flatMap(({ kind, patterns, showing = [] }) => [
        ...drawn(patterns, kind === 'path'),
        ...drawn(showing),
      ]);
    });
  }

  /** What lies over a block: the stretch of the evidence, the chosen row and the cursor. */
  drawMarks({ block: { plotTop, height, rowOf }, page, y }: Placed, { window, cursor, chosen }: Sight): string {
    if (plotTop === undefined) return '';
    const { columnWidth: width, theme } = page;
    const xOf = (time = NaN): number =>
      Math.max(0, Math.min(1, (time - window.from) / (window.to - window.from))) * width;
    const shaded = this.evidence?.shaded ?? this.evidence?.window;
    const [left, right] = [xOf(shaded?.from), xOf(shaded?.to)];
    const [box, row] = [{ y: y + plotTop, height: height - plotTop }, chosen && rowOf?.(chosen.key)];
    const hasCursor = cursor !== undefined && cursor >= window.from && cursor <= window.to;
    const marksOf = ({ x, runs }: Column): (Record<string, string | number> | false | undefined)[] => [
      right > left &&
        this.options.compare !== 'mean' &&
        this.evidence?.runs.some((run) => runs.includes(run)) && {
          ...{ class: 'spot', x: x + left, width: right - left, ...box },
          ...{ fill: theme.series[4], 'fill-opacity': 0.13 },
        },
      row &&
        chosen &&
        runs.includes(chosen.run) && {
          ...{ class: 'chosen', x, width, y: y + row.top, height: row.height },
          ...{ fill: 'none', stroke: theme.series[0], 'stroke-width': 0.8 },
        },
      hasCursor && { class: 'cursor', x: x + xOf(cursor) - 0.5, width: 1, ...box, fill: theme.series[1] },
    ];
    return page.columns
      .flatMap(marksOf)
      .map((mark) => (mark ? element('rect', mark) : ''))
      .join('');
  }

  /** The titles of a page's columns over its time axis, which stay in place while the panels scroll. */
  drawRuler(page: Page, titleHeight: number, sight: Sight): { height: number; markup: string } {
    const [titles, axis, y] = [columnTitles(page), timeAxis(page), Math.max(2, titleHeight - 1)];
    const view = this.viewFor(axis, sight);
    const marks = this.drawMarks({ page, y, block: { ...axis, plotTop: 0, height: 4 } }, sight);
    const markup = group(0, y, axis.draw(view)) + group(0, y + 1 - titles.height, titles.draw(view)) + marks;
    return { height: y + axis.height, markup };
  }

  /** The whole of a layout as an SVG document, with the same views and marks as on the screen. */
  drawDocument({ width, height, placed }: Layout, sight: Sight, dark: boolean): string {
    const draw = (): string =>
      placed.map(({ block, y }) => group(0, y, block.draw(this.viewFor(block, sight, GRAIN.print)))).join('') +
      placed.map((each) => this.drawMarks(each, { ...sight, chosen: undefined })).join('');
    return drawSheet({ title: this.title, dark }, width + SHEET_MARGINS, () => ({ height, draw }));
  }
}

/** The height of the tallest titles over any of a layout's columns. */
export function titleHeightOf({ placed }: Layout): number {
  return max(new Set(placed.map(({ page }) => page)), (page) => columnTitles(page).height) ?? 0;
}

export function seriesIn(panels: readonly Panel[]): Series[] {
  const series = panels.filter(isTimePanel).flatMap((panel) => panel.series);
  return [...new Map(series.map((each) => [each.key, each])).values()];
}

/** The rows that change soonest from the evidence's time on, then those that hold then. They keep their order. */
function mostTelling(rows: readonly Series[], { runs, time, window }: Evidence): readonly Series[] {
  const at = time ?? window?.from;
  if (at === undefined) return rows.slice(0, MOST_EVIDENCE_ROWS);
  const justBefore = at - Math.max(Math.abs(at), 1) * 1e-12;
  const rankOf = ({ tracks, numeric }: Series): number => {
    const ranks = runs.map((run) => {
      const [change, holds] = [nextChange(tracks[run], justBefore), numeric || valueAt(tracks[run], at) === 1];
      if (change <= at && (holds || at > tracks[run].span.from)) return holds ? 0 : 1;
      return holds ? 2 : nextChange(tracks[run], at) < (window?.to ?? Infinity) ? 3 : 4;
    });
    return Math.min(...ranks);
  };
  const kept = new Set(sort(rows, rankOf).slice(0, MOST_EVIDENCE_ROWS));
  return rows.filter((row) => kept.has(row));
}
