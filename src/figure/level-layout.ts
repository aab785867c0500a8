import { max, mean, range, sort, sum } from 'd3';
import { borderPoint, layOutGraph, selfLoop, type GraphLayout, type GraphShape } from './graph-layout.js';
import type { Box } from './svg.js';
import type { Point } from './thin.js';

type Pair = readonly [number, number];

export interface LevelLayout extends GraphLayout {
  /** By level, from the base up. */
  readonly bands: readonly Box[];
  /** For each pair of a node and one that it adapts. */
  readonly downward: readonly (readonly Point[])[];
}

const [PADDING, CAPTION, BAND_GAP] = [12, 14, 8];
const GAP = { across: 30, down: 32 };

/** A node lies one level above the highest that it adapts. One that adapts itself, at any remove, does not climb for ever. */
export function levelsOf(count: number, adapts: readonly Pair[]): number[] {
  const levels = Array<number | undefined>(count).fill(undefined);
  const levelOf = (node: number): number => {
    if (levels[node] !== undefined) return levels[node];
    levels[node] = -1;
    return (levels[node] = 1 + (max(adapts, ([upper, lower]) => (upper === node ? levelOf(lower) : undefined)) ?? -1));
  };
  return range(count).map(levelOf);
}

/** Each level in a band of its own. The base is a flow of causes, and a higher node stands over those that it adapts. */
export function layOutLevels({ sizes, links }: GraphShape, adapts: readonly Pair[], pageWidth: number): LevelLayout {
  const levels = levelsOf(sizes.length, adapts);
  const members = range(max(levels)! + 1).map((level) => range(sizes.length).filter((node) => levels[node] === level));
  const baseLinks = links.filter((link) => link.every((node) => levels[node] === 0));
  const local = baseLinks.map(([from, to]) => [members[0].indexOf(from), members[0].indexOf(to)] as const);
  const flow = layOutGraph({ sizes: members[0].map((node) => sizes[node]), links: local }, Infinity);
  const base = flow && flow.width < 1.6 * pageWidth ? flow : undefined;
  const widest = max(members, (nodes) => sum(nodes, (node) => sizes[node].width + GAP.across))!;
  const inner = Math.max(base?.width ?? 0, Math.min(widest, pageWidth - 2 * PADDING), 200);

  // Each level is placed with its top at 0, and moved down once the heights of those above it are known.
  const boxes: Box[] = [];
  const indent = PADDING + (inner - (base?.width ?? 0)) / 2;
  const heights = members.map((nodes, level) => {
    if (level === 0 && base) {
      nodes.forEach((node, i) => (boxes[node] = { ...base.boxes[i], x: base.boxes[i].x + indent }));
      return base.height;
    }
    // A base that is too wide to draw as a flow keeps the flow's order, in rows.
    const inFlow = (i: number): number => (flow ? flow.boxes[i].x / flow.width : i / nodes.length) * inner;
    const wanted = (node: number): number | undefined =>
      level === 0
        ? inFlow(nodes.indexOf(node))
        : mean(adapts, ([upper, lower]) => (upper === node && boxes[lower] ? centreOf(boxes[lower])[0] : undefined));
    return placeInRows(
      nodes.map((node) => ({ node, ...sizes[node], wanted: wanted(node) ?? 0 })),
      inner,
      boxes,
    );
  });
  const bands: Box[] = [];
  let top = 0;
  for (const level of range(members.length).reverse()) {
    bands[level] = { x: 0, y: top, width: inner + 2 * PADDING, height: CAPTION + heights[level] };
    for (const node of members[level]) boxes[node] = { ...boxes[node], y: boxes[node].y + top + CAPTION };
    top += bands[level].height + BAND_GAP;
  }

  const routes = links.map((link): readonly Point[] => {
    const inBase = base?.routes[baseLinks.indexOf(link)];
    return inBase?.map(([x, y]) => [x + indent, y + bands[0].y + CAPTION]) ?? arc(link, boxes);
  });
  return {
    width: bands[0].width,
    height: top - BAND_GAP,
    boxes,
    routes,
    bands,
    downward: adapts.map((pair) => arc(pair, boxes)),
  };
}

/** Each as near to where it is wanted as its neighbours allow. Gives the height of the rows. */
function placeInRows(
  items: readonly (GraphShape['sizes'][number] & { node: number; wanted: number })[],
  width: number,
  boxes: Box[],
): number {
  const pitch = max(items, (item) => item.width + GAP.across)!;
  const count = Math.ceil(items.length / Math.max(1, Math.floor((width + GAP.across) / pitch)));
  const depth = max(items, ({ height }) => height)! + GAP.down;
  const ordered = sort(items, ({ wanted }) => wanted);
  for (const row of range(count)) {
    const own = ordered.filter((_, i) => i % count === row);
    let left = PADDING;
    own.forEach((item, i) => {
      const latest = PADDING + width + GAP.across - sum(own.slice(i), (each) => each.width + GAP.across);
      const x = Math.max(left, Math.min(item.wanted - item.width / 2, latest));
      boxes[item.node] = { x, y: row * depth + GAP.down / 2, width: item.width, height: item.height };
      left = x + item.width + GAP.across;
    });
  }
  return count * depth;
}

function centreOf({ x, y, width, height }: Box): Point {
  return [x + width / 2, y + height / 2];
}

/** It bends to its own side, so that two opposite ones stay apart, and further where that misses other nodes. */
function arc([from, to]: Pair, boxes: readonly Box[]): Point[] {
  if (from === to) return selfLoop(boxes[from]);
  const [[x1, y1], [x2, y2]] = [centreOf(boxes[from]), centreOf(boxes[to])];
  const length = Math.hypot(x2 - x1, y2 - y1);
  const ways = [10, 40, -30, 70, -60].map((by): Point[] => {
    const bend: Point = [(x1 + x2) / 2 + ((y2 - y1) * by) / length, (y1 + y2) / 2 - ((x2 - x1) * by) / length];
    return [borderPoint(boxes[from], bend), bend, borderPoint(boxes[to], bend)];
  });
  const crossings = ([start, bend, end]: Point[]): number =>
    sum(range(1, 16), (i) => {
      const t = i / 16;
      const [x, y] = [0, 1].map((k) => (1 - t) ** 2 * start[k] + 2 * t * (1 - t) * bend[k] + t * t * end[k]);
      return Number(boxes.some((box) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height));
    });
  return sort(ways, crossings)[0];
}
