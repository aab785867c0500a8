import { cumsum, sum } from 'd3';
import type { Page } from './block.js';
import type { Layer } from './plane-layers.js';
import { stateName, type Thing } from './plane-things.js';
import { group, heightOf, path, rectanglePath, text } from './svg.js';
import { formatNumber, SMALL, widest, wrap } from './text.js';
import type { Theme } from './theme.js';
import { extentOf, valueAt, type Track } from './track.js';

/** A table of the values that a plane's things show. Beside the things themselves, they would cover each other. */
export interface Readouts {
  readonly width: number;
  readonly height: number;
  draw(run: number, time: number): string;
}

const MOST_ROWS = 40;
const CELL_WIDTH = 58;

/** A value's share of a range, as the length of a bar. */
export function gauge(
  share: number,
  x: number,
  y: number,
  width: number,
  height: number,
  theme: Theme,
  fill: string,
): string {
  const filled = share > 0 ? rectanglePath(x, y, width * Math.min(1, share), height) : '';
  return path(rectanglePath(x, y, width, height), { fill: theme.grid }) + path(filled, { fill });
}

function formatValueAt(track: Track, time: number, [low, high]: readonly number[]): string {
  const value = valueAt(track, time);
  if (Number.isNaN(value)) return '–';
  if (!track.numeric) return value ? 'yes' : 'no';
  // What is left of a value that has died away reads as 0, but only beside larger ones.
  const hasHundredths = Math.abs(value) < 10 && Math.max(-low, high) >= 0.1;
  return formatNumber(hasHundredths ? Number(value.toFixed(2)) : value, 3);
}

function readoutTable({ hint, things }: Layer, page: Page): Readouts {
  const { theme } = page;
  const titles = (hint.showing ?? []).map(stateName);
  const rows = things.map((some) => some.filter((thing) => thing.shown.some(Boolean)).slice(0, MOST_ROWS));
  const names = rows.flat().map((thing) => thing.name);
  const nameWidth = Math.min(widest(names, SMALL), page.columnWidth / 3) + 8;
  const cell = Math.min(CELL_WIDTH, (page.columnWidth - nameWidth) / titles.length);
  const headers = titles.map((title) => wrap(title, cell - 6, SMALL));
  const top = Math.max(...headers.map((lines) => heightOf(lines, SMALL))) + 2;
  const heightFor = ({ name }: Thing): number => Math.max(15, heightOf(wrap(name, nameWidth - 8, SMALL), SMALL) + 2);
  const ends = rows.map((some) => cumsum(some, heightFor));
  const extents = titles.map((_, i) =>
    extentOf(
      rows.flat().flatMap((thing) => thing.shown[i] ?? []),
      page.window,
    ),
  );
  const drawCell = (track: Track | undefined, i: number, time: number): string => {
    if (!track) return '';
    const [low, high] = [Math.min(0, extents[i][0]), Math.max(1, extents[i][1])];
    const x = nameWidth + i * cell;
    const bar = gauge((valueAt(track, time) - low) / (high - low), x, 4.5, cell - 6, 2.5, theme, theme.holds);
    return text(formatValueAt(track, time, extents[i]), x, -1, { font: SMALL }) + bar;
  };
  return {
    width: nameWidth + cell * titles.length,
    height: top + Math.max(...ends.map((some) => some.at(-1) ?? 0)) + 6,
    draw(run, time) {
      const head = headers.map((lines, i) =>
        text(lines, nameWidth + i * cell, top / 2 - 1, { font: SMALL, fill: theme.muted }),
      );
      const body = rows[run].map((thing, row) => {
        const name = text(wrap(thing.name, nameWidth - 8, SMALL), 0, 0, { font: SMALL });
        return group(
          0,
          top + ((ends[run][row - 1] ?? 0) + ends[run][row]) / 2,
          name + thing.shown.map((track, i) => drawCell(track, i, time)).join(''),
        );
      });
      return head.join('') + body.join('');
    },
  };
}

export function readoutsOf(layers: readonly Layer[], page: Page): Readouts {
  const tables = layers.filter((layer) => layer.hint.showing?.length).map((layer) => readoutTable(layer, page));
  const topOf = (index: number): number => sum(tables.slice(0, index), (table) => table.height);
  return {
    width: Math.max(0, ...tables.map((table) => table.width)),
    height: topOf(tables.length),
    draw: (run, time) => tables.map((table, i) => group(0, topOf(i), table.draw(run, time))).join(''),
  };
}
