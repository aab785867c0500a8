import { bisectRight, scaleLinear } from 'd3';
import { areObservations } from '../trace/queries.js';
import { gridLines } from './axis.js';
import { inColumns, isOverlaid, runLegend, timeTicks, type Block, type Page } from './block.js';
import { areaUnder, curve, dots } from './curve-shapes.js';
import { boxSwatch, dotSwatch, heading, lineSwatch, type LegendEntry } from './heading.js';
import type { TimePanel } from './panels.js';
import type { Series } from './series.js';
import { heightOf, path, rectanglePath, segmentPath, text, type Attributes } from './svg.js';
import { formatNumber, formatRange, widest, wrap } from './text.js';
import { strokeOf, type Theme } from './theme.js';
import { thinBars, type Ruler } from './thin.js';
import { extentOf, type Track, type Window } from './track.js';

const LABEL_GAP = 7;
const ROW = 15;
const LANE = 6;
/** More overlaid runs than this share their lanes, and have no legend. */
const MOST_LANES = 12;

interface Row {
  readonly series: Series;
  readonly lines: readonly string[];
  readonly extent: readonly [number, number];
  readonly top: number;
  readonly height: number;
}

/** A number in a row has no axis, so its label gives its range. A share of runs always goes from 0 to 1. */
function labelAndExtent(series: Series, window: Window): Pick<Row, 'extent'> & { label: string } {
  const [low, high] = series.numeric ? extentOf(series.tracks, window) : [Infinity, -Infinity];
  if (low > high) return { label: series.label, extent: [0, 1] };
  const range = low === high ? `= ${formatNumber(low, 4)}` : `[${formatRange(low, high, 3).join(', ')}]`;
  return { label: `${series.label} ${range}`, extent: low === high ? [low - 1, high + 1] : [low, high] };
}

export function timelineGutter(panel: TimePanel, window: Window): number {
  return widest(panel.series.map((series) => labelAndExtent(series, window).label)) + LABEL_GAP + 1;
}

function layRows(panel: TimePanel, page: Page): Row[] {
  const lanes = Math.min(MOST_LANES, page.columns[0].runs.length);
  const usual = Math.max(ROW, lanes * LANE + 5) * page.stretch;
  let top = 0;
  return panel.series.map((series) => {
    const { label, extent } = labelAndExtent(series, page.window);
    const lines = wrap(label, page.gutter - LABEL_GAP);
    const height = Math.max(usual, heightOf(lines) + (lines.length > 1 ? 3 : 0));
    top += height;
    return { series, lines, extent, top: top - height, height };
  });
}

function unknownStroke(theme: Theme): Attributes {
  return { stroke: theme.axis, 'stroke-width': 0.9, 'stroke-dasharray': '1 2' };
}

function hasUnknown(track: Track): boolean {
  return !track.isObserved && thinBars(track, { ...track.span, width: 1, grain: 1 }, NaN).length > 0;
}

function legendOf(panel: TimePanel, page: Page): LegendEntry[] {
  const { theme } = page;
  const atoms = panel.series.filter((series) => !series.numeric);
  if (atoms.length === 0) return [];
  if (page.bandLabel) {
    const label = 'share of runs in which it holds';
    if (!isOverlaid(page)) return [{ label, swatch: boxSwatch({ fill: theme.holds }) }];
    return [...runLegend(page), { label: `height: ${label}`, swatch: '' }];
  }
  const isObserved = atoms.some(({ tracks }) => tracks.some((track) => track.isObserved));
  const observed = [
    { label: 'observed true', swatch: dotSwatch({ fill: theme.holds }) },
    { label: 'observed false', swatch: dotSwatch({ fill: theme.paper, stroke: theme.holds, 'stroke-width': 0.7 }) },
  ];
  if (isObserved && !isOverlaid(page) && page.traces.every(areObservations)) return observed;
  const holds =
    isOverlaid(page) && page.names.length <= MOST_LANES
      ? page.names.map((label, run) => ({ label, swatch: boxSwatch({ fill: strokeOf(theme, run).stroke }) }))
      : [{ label: 'true', swatch: boxSwatch({ fill: theme.holds }) }];
  const unknown = atoms.some((series) => series.tracks.some(hasUnknown));
  return [
    ...holds,
    { label: 'false', swatch: boxSwatch({ fill: theme.fails }, 3) },
    ...(isObserved ? observed : []),
    ...(unknown ? [{ label: 'unknown', swatch: lineSwatch(unknownStroke(theme)) }] : []),
  ];
}

/** True is a dark bar above the line and false a pale one below it. Where the atom is unknown, the line is dotted. */
function bars(track: Track, ruler: Ruler, top: number, height: number, colour: string, theme: Theme): string {
  const above = height * 0.75;
  if (track.isObserved) {
    const of = (truth: number, style: Attributes): string =>
      dots(track, ruler, (value) => (value === truth ? top + height / 2 : NaN), style);
    return of(0, { fill: theme.paper, stroke: colour, 'stroke-width': 0.7 }) + of(1, { fill: colour });
  }
  const boxes = (truth: number, y: number, tall: number): string =>
    thinBars(track, ruler, truth)
      .map(([left, right]) => rectanglePath(left, y, right - left, tall))
      .join('');
  const dotted = thinBars(track, ruler, NaN).map(([left, right]) => segmentPath(left, top + above, right, top + above));
  return (
    path(boxes(0, top + above, height - above), { fill: theme.fails }) +
    path(dotted.join(''), unknownStroke(theme)) +
    path(boxes(1, top, above), { fill: colour })
  );
}

function drawRow({ series, extent, top, height }: Row, runs: readonly number[], ruler: Ruler, page: Page): string {
  const { theme } = page;
  const inner = Math.min(height - 4, Math.max(11 * page.stretch, Math.min(MOST_LANES, runs.length) * LANE));
  const y = top + (height - inner) / 2;
  const ownColours = runs.length > 1 && runs.length <= MOST_LANES;
  const drawRun = (run: number, lane: number): string => {
    const track = series.tracks[run];
    const colour = ownColours ? strokeOf(theme, run).stroke : theme.holds;
    if (!track.numeric) return bars(track, ruler, y + (lane * inner) / runs.length, inner / runs.length, colour, theme);
    const scale = scaleLinear(extent, [y + inner, y]);
    const area = runs.length > 1 ? '' : areaUnder(track, ruler, scale, { fill: series.numeric ? theme.fails : colour });
    const thin = { stroke: colour, 'stroke-width': series.numeric ? 0.9 : 0.4 };
    return area + curve(track, ruler, scale, page.bandLabel && ownColours ? strokeOf(theme, run) : thin);
  };
  return runs.map(drawRun).join('');
}

export function timelineBlock(panel: TimePanel, page: Page): Block {
  const head = heading(panel.title, legendOf(panel, page), page.width, page.gutter);
  const rows = layRows(panel, page);
  const ends = rows.map((row) => head.height + row.top + row.height);
  const height = ends[ends.length - 1] + 2;
  return {
    height,
    plotTop: head.height,
    draw(view) {
      const visible = rows.slice(bisectRight(ends, view.top ?? 0), bisectRight(ends, view.bottom ?? height) + 1);
      const ruler = { ...view, width: page.columnWidth };
      const labels = visible.map((row) =>
        text(row.lines, page.gutter - LABEL_GAP, head.height + row.top + row.height / 2, { anchor: 'end' }),
      );
      const grid = gridLines(timeTicks(page, view), [], page.columnWidth, height - head.height, page.theme);
      const plots = inColumns(
        page,
        head.height,
        ({ runs }) => grid + visible.map((row) => drawRow(row, runs, ruler, page)).join(''),
      );
      return head.content + labels.join('') + plots;
    },
    rowOf(key) {
      const row = rows.find(({ series }) => series.key === key);
      return row && { top: head.height + row.top, height: row.height };
    },
    pick(y, { runs }) {
      const row = rows[bisectRight(ends, y)];
      if (!row || y < head.height) return undefined;
      return { series: row.series, run: runs[Math.floor(((y - head.height - row.top) / row.height) * runs.length)] };
    },
  };
}
