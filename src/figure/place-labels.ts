import { least, sum } from 'd3';
import { text, type Box } from './svg.js';
import { SMALL, widthOf } from './text.js';
import type { Point } from './thin.js';

export interface PointLabel {
  readonly label: string;
  readonly at: Point;
  readonly fill: string;
}

const HEIGHT = SMALL.size + 1;
const MARK_RADIUS = 4;
/** Another point within reach of a label is as bad as that many points of a line under it, or pixels from its own. */
const NEIGHBOUR = { reach: 16, weight: 4 };
/** Right, left, above and below, then the corners. */
const DIRECTIONS = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]]; // prettier-ignore

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function distance({ x, y, width, height }: Box, [pointX, pointY]: Point): number {
  return Math.hypot(Math.max(0, x - pointX, pointX - x - width), Math.max(0, y - pointY, pointY - y - height));
}

function boxAround([x, y]: Point, width: number, height: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

function candidates({ label, at: [x, y] }: PointLabel): Box[] {
  const width = widthOf(label, SMALL) + 2;
  return [MARK_RADIUS + 1, MARK_RADIUS + 6].flatMap((gap) =>
    DIRECTIONS.map(([dx, dy]) => boxAround([x + dx * (gap + width / 2), y + dy * (gap + HEIGHT / 2)], width, HEIGHT)),
  );
}

/**
 * Writes each label beside its point, inside the frame, clear of the other labels, nearer to its own point than to any
 * other, and off the lines where it can. A label with no such place is left to the legend.
 */
export function placeLabels(labels: readonly PointLabel[], frame: Box, lines: readonly Point[]): string {
  const taken = labels.map(({ at }) => boxAround(at, 2 * MARK_RADIUS, 2 * MARK_RADIUS));
  const isFree = (box: Box): boolean =>
    box.x >= frame.x &&
    box.y >= frame.y &&
    box.x + box.width <= frame.x + frame.width &&
    box.y + box.height <= frame.y + frame.height &&
    !taken.some((other) => overlap(box, other));
  const isNearest = (box: Box, own: Point): boolean =>
    labels.every(({ at }) => distance(box, at) > distance(box, own) - 0.5);
  const clutter = (box: Box, own: Point): number =>
    distance(box, own) +
    sum(lines, (point) => Number(distance(box, point) < 1.5)) +
    sum(labels, ({ at }) => Number(at !== own && distance(box, at) < NEIGHBOUR.reach) * NEIGHBOUR.weight);
  let content = '';
  for (const each of labels) {
    const box = least(
      candidates(each).filter((place) => isFree(place) && isNearest(place, each.at)),
      (place) => clutter(place, each.at),
    );
    if (!box) continue;
    taken.push(box);
    content += text(each.label, box.x + 1, box.y + HEIGHT / 2, { font: SMALL, fill: each.fill });
  }
  return content;
}
