import { extent, flatGroup, interpolateViridis, max, range, rollups, scaleLinear } from 'd3';
import { digitsBetween } from '../trace/text-digits.js';
import { AXIS_HEIGHT, bottomAxis, horizontalTicks, labelsOf, type Tick } from './axis.js';
import { footnote, leftOut, MOST_LEVELS, outcomeLabel, target, type Chart } from './measure-chart.js';
import { nameAxis } from './parameter-axis.js';
import { estimate, isNumeric, levelsOf, type RunRow } from './run-table.js';
import type { Body } from './sheet.js';
import { element, group, heightOf, text } from './svg.js';
import { formatAlike, formatNumber, formatRange, HEADING, SMALL, widest, widthOf, wrap } from './text.js';
import type { Theme } from './theme.js';

/** One side of the map. */
interface Side {
  readonly labels: readonly string[];
  readonly numeric: boolean;
  positionOf(row: RunRow): number;
}

const GAP = 16;
const KEY = { width: 150, height: 8, steps: 30 };

/** Each value is a row or a column. The values of a sample all differ, so they are put in bins. */
function sideOf({ rows, pooled, against }: Chart, parameter: string): Side {
  const levels = levelsOf(rows, parameter);
  const numeric = levels.every(isNumeric);
  const points = new Set(rows.map((row) => against.map((name) => row[name]).join('\n'))).size;
  const isSample = levels.length === points && levels.length > (pooled.length > 0 ? MOST_LEVELS : 8);
  if (!numeric || !isSample) {
    const positions = new Map(levels.map((level, i) => [level, i]));
    const labels = numeric ? formatAlike(levels.map(Number)) : levels;
    return { labels, numeric, positionOf: (row) => positions.get(row[parameter]) as number };
  }
  const count = Math.max(2, Math.min(10, Math.round(Math.sqrt(points / 3))));
  const bins = scaleLinear(extent(levels, Number) as [number, number], [0, count]).nice();
  const bounds = range(count + 1).map((bin) => bins.invert(bin));
  const digits = Math.max(...range(count).map((bin) => digitsBetween(bounds[bin], bounds[bin + 1], 3)));
  const edges = formatAlike(bounds, digits);
  return {
    labels: range(count).map((bin) => `${edges[bin]}${bounds[0] < 0 ? ' to ' : '–'}${edges[bin + 1]}`),
    numeric,
    positionOf: (row) => Math.min(count - 1, Math.floor(bins(Number(row[parameter])))),
  };
}

/** Every label if they fit, and otherwise every second or third. */
function spacedTicks({ labels }: Side, pitch: number, needed: number): Tick[] {
  const every = Math.ceil(needed / pitch);
  return labels.flatMap((label, i) => (i % every === 0 ? [{ label, at: (i + 0.5) * pitch }] : []));
}

function acrossAxis(side: Side, width: number, theme: Theme): Body {
  if (!side.numeric) return nameAxis(side.labels, width, theme);
  const [pitch, label] = [width / side.labels.length, widest(side.labels, SMALL)];
  const ticks = spacedTicks(side, pitch, label + 5 + Math.max(0, (label - pitch) / 2));
  return { height: AXIS_HEIGHT, draw: () => bottomAxis(ticks, width, 0, theme) };
}

/** Round numbers along the key, or else its two ends, since one number gives no scale. */
function keyTicks([low, high]: [number, number], bar: number): Tick[] {
  const ticks = horizontalTicks(scaleLinear([low, high], [0, bar]));
  if (ticks.length > 1 || low === high) return ticks;
  const ends = formatRange(low, high, 3);
  return widthOf(ends.join(''), SMALL) <= bar ? ends.map((label, i) => ({ at: i * bar, label })) : ticks;
}

/** Viridis keeps its order in greyscale and for colour-blind readers. */
function colourKey(chart: Chart, values: [number, number], width: number): Body {
  const bar = Math.min(KEY.width, width / 2);
  const label = wrap(outcomeLabel(chart), width - bar - GAP);
  const steps = range(KEY.steps).map((i) => {
    const box = { x: (i * bar) / KEY.steps, width: bar - (i * bar) / KEY.steps, height: KEY.height };
    return element('rect', { ...box, fill: interpolateViridis(i / (KEY.steps - 1)) });
  });
  const axis = bottomAxis(keyTicks(values, bar), bar, KEY.height, chart.theme);
  return {
    height: Math.max(KEY.height + AXIS_HEIGHT, heightOf(label)) + 8,
    draw: () => steps.join('') + axis + text(label, bar + GAP, heightOf(label) / 2 - 1.5),
  };
}

function drawCell(label: string, share: number, x: number, y: number, width: number, height: number): string {
  const style = { font: SMALL, anchor: 'middle', fill: share > 0.55 ? '#000000' : '#ffffff' } as const;
  const box = { x, y, width, height, fill: interpolateViridis(share), 'shape-rendering': 'crispEdges' };
  return element('rect', box) + (label ? text(label, x + width / 2, y + height / 2, style) : '');
}

/** An outcome against two parameters, the first across and the second up, with a map for each group. */
export function heatMap(chart: Chart, width: number, stretch: number): Body {
  const { theme, groups, against } = chart;
  const [across, up] = against.map((parameter) => sideOf(chart, parameter));
  const meanOf = (rows: RunRow[]): number | undefined => estimate(rows, chart.outcome, chart.band)?.mean;
  const maps = groups.map(({ rows }) =>
    rollups(rows, meanOf, across.positionOf, up.positionOf).flatMap(([i, cells]) =>
      cells.flatMap(([j, value]) => (value === undefined ? [] : [{ i, j, value }])),
    ),
  );
  const [low = 0, high = 1] = chart.isProperty ? [0, 1] : extent(maps.flat(), (cell) => cell.value);
  const shareOf = scaleLinear([low, high], [0, 1]);
  const written = (value: number): string => formatNumber(value, digitsBetween(low, high, Math.abs(value) < 1 ? 2 : 3));
  const names = up.labels.map((label) => (up.numeric ? [label] : wrap(label, width / 5, SMALL)));
  const leastRow = up.numeric ? 0 : (max(names, (lines) => heightOf(lines, SMALL)) as number) + 2;
  const perLine = Math.max(1, Math.min(groups.length, Math.floor(width / 220)));
  const height = Math.max(leastRow * names.length, Math.min(260, (0.6 * width) / perLine, 44 * names.length) * stretch);
  const rowHeight = height / names.length;
  const upTicks = spacedTicks(up, rowHeight, SMALL.size + 2);
  const upLabel = wrap(chart.yLabel ?? against[1], height + 12);
  const left = heightOf(upLabel) + widest(up.numeric ? labelsOf(upTicks) : names.flat(), SMALL) + 10;
  const mapWidth = (width - left - 6 + GAP) / perLine - GAP;
  const cellWidth = mapWidth / across.labels.length;
  // Numbers in only the cells where they are short would look like a selection.
  const labelWidth = widest(
    maps.flat().map(({ value }) => written(value)),
    SMALL,
  );
  const isLabelled = labelWidth + 4 <= cellWidth && rowHeight >= SMALL.size + 3;
  const [axis, key] = [acrossAxis(across, mapWidth, theme), colourKey(chart, [low, high], width - left)];
  const titles = groups.map(({ label }) => (label ? wrap(label, mapWidth, HEADING) : []));
  const top = (max(titles, (lines) => heightOf(lines, HEADING)) as number) + 4;
  const caption = wrap(chart.xLabel ?? against[0], mapWidth);
  const pitch = top + height + axis.height + heightOf(caption) + 8;
  const hasGaps = maps.some((cells) => cells.length < across.labels.length * names.length);
  const note = footnote([...(hasGaps ? ['A blank cell has no value.'] : []), ...leftOut(chart)], chart, width);
  const upAxis =
    upTicks
      .map(({ at }) =>
        text(names[Math.floor(at / rowHeight)], -5, height - at, { font: SMALL, anchor: 'end', fill: theme.muted }),
      )
      .join('') + text(upLabel, heightOf(upLabel) / 2 - left, height / 2, { anchor: 'middle', upright: true });
  const drawTargets = (rows: readonly RunRow[]): string =>
    flatGroup(rows, across.positionOf, up.positionOf)
      .map(([i, j, runs]) =>
        target(
          'rect',
          { x: i * cellWidth, y: height - (j + 1) * rowHeight, width: cellWidth, height: rowHeight },
          runs,
        ),
      )
      .join('');
  const drawMap = (cells: (typeof maps)[number], k: number): string =>
    group(
      left + (k % perLine) * (mapWidth + GAP),
      key.height + Math.floor(k / perLine) * pitch + top,
      text(titles[k], mapWidth / 2, -top / 2 - 1, { font: HEADING, anchor: 'middle' }) +
        cells
          .map(({ i, j, value }) =>
            drawCell(
              isLabelled ? written(value) : '',
              shareOf(value),
              i * cellWidth,
              height - (j + 1) * rowHeight,
              cellWidth,
              rowHeight,
            ),
          )
          .join('') +
        (chart.withTargets ? drawTargets(groups[k].rows) : '') +
        (k % perLine === 0 ? upAxis : '') +
        group(
          0,
          height,
          axis.draw() + text(caption, mapWidth / 2, axis.height + 2 + heightOf(caption) / 2, { anchor: 'middle' }),
        ),
    );
  const bottom = key.height + pitch * Math.ceil(groups.length / perLine) - 6;
  return {
    height: bottom + note.height,
    draw: () => group(left, 0, key.draw()) + maps.map(drawMap).join('') + group(0, bottom, note.draw()),
  };
}
