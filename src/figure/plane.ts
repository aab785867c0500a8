import { scaleLinear } from 'd3';
import type { PlaneHint } from '../core/hints.js';
import {
  AXIS_HEIGHT,
  bottomAxis,
  horizontalTicks,
  leftAxis,
  leftAxisWidth,
  verticalTicks,
  type Scale,
} from './axis.js';
import { inColumns, instantNote, isOverlaid, runLegend, type Block, type Page } from './block.js';
import { heading } from './heading.js';
import { placeLabels } from './place-labels.js';
import { cellGrid } from './plane-cells.js';
import { layersOf, type Canvas, type Layer } from './plane-layers.js';
import { readoutsOf } from './readouts.js';
import { element, group } from './svg.js';
import { extentOf } from './track.js';

type Range = [number, number];

const TALLEST = 340;
const SHORTEST = 70;
/** Room for a mark at the very edge. */
const MARGIN = 9;
const READOUT_GAP = 16;
/** With more things than this, names would hide the picture. */
const MOST_LABELS = 40;

/** The ranges of x and y that hold everything, at every time and in every run. */
function boundsOf(layers: readonly Layer[], page: Page): [Range, Range] {
  const bounds: [Range, Range] = [
    [Infinity, -Infinity],
    [Infinity, -Infinity],
  ];
  const include = (axis: number, [low, high]: Range, reach: number): void => {
    bounds[axis] = [Math.min(bounds[axis][0], low - reach), Math.max(bounds[axis][1], high + reach)];
  };
  for (const { tracks } of layers.flatMap((layer) => layer.things.flat())) {
    const radius = Math.max(0, extentOf(tracks.slice(2), page.window)[1]);
    for (const axis of [0, 1]) include(axis, extentOf([tracks[axis]], page.window), radius);
  }
  for (const { x, y } of layers.flatMap((layer) => layer.cells.flat())) {
    [x, y].forEach((place, axis) => include(axis, [place, place], 0.5));
  }
  return bounds.map((range) => (range[0] <= range[1] ? range : [0, 1])) as [Range, Range];
}

/** Scales with the same unit on both axes, in a frame no larger than the room. */
function scalesOf([across, up]: [Range, Range], roomWidth: number, roomHeight: number): [Scale, Scale] {
  const spans = [across[1] - across[0], up[1] - up[0]];
  const fitting = Math.min((roomWidth - 2 * MARGIN) / spans[0], (roomHeight - 2 * MARGIN) / spans[1]);
  const unit = Number.isFinite(fitting) ? fitting : SHORTEST;
  const width = Math.max(Math.min(roomWidth, roomHeight), spans[0] * unit + 2 * MARGIN);
  const height = Math.max(SHORTEST, spans[1] * unit + 2 * MARGIN);
  const around = ([low, high]: Range, pixels: number): Range => [
    (low + high - pixels / unit) / 2,
    (low + high + pixels / unit) / 2,
  ];
  return [scaleLinear(around(across, width), [0, width]), scaleLinear(around(up, height), [height, 0])];
}

export function planeBlock(plane: PlaneHint, page: Page): Block {
  const { theme } = page;
  const layers = layersOf(plane, page);
  const readouts = readoutsOf(isOverlaid(page) ? [] : layers, page);
  const beside = readouts.width > 0 && page.columnWidth - readouts.width - READOUT_GAP >= TALLEST * 0.7;
  const room = page.columnWidth - (beside ? readouts.width + READOUT_GAP : 0);
  const [x, y] = scalesOf(boundsOf(layers, page), room, Math.max(SHORTEST, TALLEST * page.stretch));
  const frame = { x: 0, y: 0, width: x.range()[1], height: y.range()[0] };
  const ofRuns = (layer: Layer): boolean => isOverlaid(page) && ['path', 'marker'].includes(layer.hint.kind);
  const legend = [
    ...(isOverlaid(page) ? runLegend(page) : []),
    ...layers.flatMap((layer) => (ofRuns(layer) ? [] : layer.legend)),
  ];
  const note = instantNote(page);
  const head = heading(plane.title ?? 'Plane', legend, page.width - note.width, page.gutter);
  const border = element('rect', { ...frame, fill: 'none', stroke: theme.axis, 'stroke-width': 0.7 });
  const grid = cellGrid(
    layers.flatMap((layer) => layer.cells.flat()),
    x,
    y,
    theme,
  );
  const axes = border + bottomAxis(horizontalTicks(x), frame.width, frame.height, theme);
  const ticks = verticalTicks(y);
  const below = frame.height + AXIS_HEIGHT;
  return {
    height: head.height + (beside ? Math.max(below, readouts.height) : below + readouts.height),
    momentary: true,
    gutter: leftAxisWidth(ticks),
    locate(across, down) {
      const [left, top] = [
        across - (page.columns.findLast((column) => column.x <= across)?.x ?? NaN),
        down - head.height,
      ];
      if (!(left <= frame.width && top >= 0 && top <= frame.height)) return undefined;
      // No more digits than a pixel can mean.
      const digits = Math.max(0, Math.min(20, Math.ceil(-Math.log10(x.invert(1) - x.invert(0)))));
      return [Number(x.invert(left).toFixed(digits)), Number(y.invert(top).toFixed(digits))];
    },
    draw(view) {
      const plots = inColumns(page, head.height, ({ runs }) => {
        const canvas: Canvas = { x, y, view, labels: [], lines: [] };
        // Cells cannot show through each other, and a circle that the runs share is drawn once.
        const drawn = layers.flatMap((layer) => {
          const shown = layer.hint.kind === 'cells' ? runs.slice(0, 1) : runs;
          return [...new Set(shown.map((run) => layer.draw(run, canvas, ofRuns(layer) ? run : undefined)))];
        });
        const labels = canvas.labels.length <= MOST_LABELS ? placeLabels(canvas.labels, frame, canvas.lines) : '';
        const table = readouts.draw(runs[0], view.time);
        return (
          grid +
          drawn.join('') +
          axes +
          labels +
          (table && (beside ? group(frame.width + READOUT_GAP, 0, table) : group(0, below + 4, table)))
        );
      });
      return head.content + note.draw(view) + group(page.gutter, head.height, leftAxis(ticks, theme)) + plots;
    },
  };
}
