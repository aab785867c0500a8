import { extent, groups, range } from 'd3';
import type { PlaneLayer } from '../core/hints.js';
import type { Scale } from './axis.js';
import { isOverlaid, type Page, type View } from './block.js';
import { SWATCH_WIDTH, type LegendEntry } from './heading.js';
import { stateName, type Cell } from './plane-things.js';
import { path, rectanglePath, segmentPath, type Attributes } from './svg.js';
import { formatRange } from './text.js';
import type { Theme } from './theme.js';
import { extentOf, valueAt } from './track.js';

interface CellLayer {
  readonly legend: readonly LegendEntry[];
  draw(run: number, canvas: { readonly x: Scale; readonly y: Scale; readonly view: View }): string;
}

const SHADES = 12;
/** The places in the palette of the colours for cells, chosen so that markers stand out on the first. */
const COLOURS = [4, 2, 5, 6, 3, 1, 0, 7];
/** Each layer's squares are smaller than the last one's, so that none hides another, even in greyscale. */
const SHRINK = 0.66;
/** The lines between smaller cells, in pixels, would grey the picture. */
const LEAST_RULED = 7;

/** `index` counts the coloured layers. The ground, at -1, is grey. */
export function cellLayer(hint: PlaneLayer, cells: Cell[][], index: number, page: Page): CellLayer {
  const tracks = cells.flat().map((cell) => cell.track);
  const numeric = tracks.some((track) => track.numeric);
  const [least, high] = numeric ? extentOf(tracks, page.window) : [0, 1];
  const low = Math.min(0, least);
  const fill = index < 0 ? page.theme.axis : page.theme.series[COLOURS[index % COLOURS.length]];
  const opacity = index < 0 ? 0.45 : numeric ? 0.85 : 0.6;
  const paint = (shade: number): Attributes => ({ fill, 'fill-opacity': (shade / SHADES) * opacity });
  const side = SHRINK ** Math.max(0, index);
  const size = Math.max(3, 8 * side);
  const swatch = (numeric ? [SHADES, SHADES / 3] : [SHADES])
    .map((shade, i) => path(rectanglePath(SWATCH_WIDTH - (i + 1) * size, -size / 2, size, size), paint(shade)))
    .join('');
  const name = (hint.label ?? stateName(hint.patterns[0])) + (isOverlaid(page) ? ` in ${page.names[0]}` : '');
  const label = numeric ? `${name}, ${formatRange(low, high, 2).join(' to ')}` : name;
  return {
    legend: low < high && tracks.length > 0 ? [{ label, swatch }] : [],
    draw(run, { x, y, view }) {
      const pixels = side * (x(1) - x(0));
      const square = (cell: Cell): string => rectanglePath(x(cell.x - side / 2), y(cell.y + side / 2), pixels, pixels);
      const shadeOf = (cell: Cell): number =>
        Math.round((SHADES * (valueAt(cell.track, view.time) - low)) / (high - low));
      const shades = groups(cells[run], shadeOf).filter(([shade]) => shade > 0);
      return shades.map(([shade, members]) => path(members.map(square).join(''), paint(shade))).join('');
    },
  };
}

/** The lines of the grid on which some cells lie. */
export function cellGrid(cells: readonly Cell[], x: Scale, y: Scale, theme: Theme): string {
  if (cells.length === 0 || x(1) - x(0) < LEAST_RULED) return '';
  const [across, up] = (['x', 'y'] as const).map((axis) => {
    const [first, last] = extent(cells, (cell) => cell[axis]) as [number, number];
    return range(first - 0.5, last + 1).map((edge) => ({ x, y })[axis](edge));
  });
  const lines = [
    ...across.map((at) => segmentPath(at, up[0], at, up[up.length - 1])),
    ...up.map((at) => segmentPath(across[0], at, across[across.length - 1], at)),
  ];
  return path(lines.join(''), { stroke: theme.grid, 'stroke-width': 0.7 });
}
