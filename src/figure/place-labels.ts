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
/** Right, left, above and below, then the corners. */
const DIRECTIONS = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]]; // prettier-ignore

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function boxAround([x, y]: Point, width: number, height: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

function candidates({ label, at: [x, y] }: PointLabel): Box[] {
  const width = widthOf(label, SMALL) + 2;
  return [MARK_RADIUS + 1, MARK_RADIUS + 6].flatMap((distance) =>
    DIRECTIONS.map(([dx, dy]) =>
      boxAround([x + dx * (distance + width / 2), y + dy * (distance + HEIGHT / 2)], width, HEIGHT),
    ),
  );
}

/**
 * Writes each label beside its point, inside the frame, clear of the other labels and points, and off the lines where
 * it can. A label with no such place is left to the legend.
 */
export function placeLabels(labels: readonly PointLabel[], frame: Box, lines: readonly Point[]): string {
  const taken = labels.map(({ at }) => boxAround(at, 2 * MARK_RADIUS, 2 * MARK_RADIUS));
  const isFree = (box: Box): boolean =>
    box.x >= frame.x &&
    box.y >= frame.y &&
    box.x + box.width <= frame.x + frame.width &&
    box.y + box.height <= frame.y + frame.height &&
    !taken.some((other) => overlap(box, other));
  const isClear = (box: Box): boolean => !lines.some((point) => overlap(box, boxAround(point, 1, 1)));
  let content = '';
  for (const each of labels) {
    const free = candidates(each).filter(isFree);
    const box = free.find(isClear) ?? free[0];
    if (!box) continue;
    taken.push(box);
    content += text(each.label, box.x + 1, box.y + HEIGHT / 2, { font: SMALL, fill: each.fill });
  }
  return content;
}
