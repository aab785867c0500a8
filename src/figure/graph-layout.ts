import dagre from '@dagrejs/dagre';
import { greatest, groups, max, range, sort } from 'd3';
import type { Box } from './svg.js';
import type { Point } from './thin.js';

export interface GraphShape {
  readonly sizes: readonly { readonly width: number; readonly height: number }[];
  /** Positions in `sizes`. */
  readonly links: readonly (readonly [number, number])[];
}

export interface GraphLayout {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  readonly routes: readonly (readonly Point[])[];
}

/** Layering takes too long beyond these, and its picture is of no use. */
const MOST_LAYERED = { nodes: 120, links: 260 };
const FEW_NODES = 8;
/** Layers are given up if they would have to shrink below this to fit a page of this many pixels. */
const [LEAST_SCALE, PAGE] = [0.62, 700];
const LOOP = 12;
const LAYER_GAP = 32;

type Place = { x: number; y: number };

/** The nodes of a layer are equally deep, so a link that runs only between layers and along free lanes meets none. */
function layeredLayout({ sizes, links }: GraphShape, rankdir: 'LR' | 'TB'): GraphLayout {
  const [along, across] = rankdir === 'LR' ? (['x', 'y'] as const) : (['y', 'x'] as const);
  const [depth, breadth] = rankdir === 'LR' ? (['width', 'height'] as const) : (['height', 'width'] as const);
  const reach = (max(sizes, (size) => size[depth]) as number) / 2;
  const graph = new dagre.graphlib.Graph();
  const nodesep = links.some(([from, to]) => from === to) ? LOOP : 6;
  graph.setGraph({ rankdir, nodesep, edgesep: 6, ranksep: LAYER_GAP, marginx: 2, marginy: LOOP });
  sizes.forEach((size, i) => graph.setNode(`n${i}`, { ...size, [depth]: 2 * reach }));
  for (const [from, to] of links) if (from !== to) graph.setEdge(`n${from}`, `n${to}`, {});
  dagre.layout(graph);
  const centres: Place[] = sizes.map((_, i) => graph.node(`n${i}`));
  const boxes = sizes.map((size, i) => boxAt({ ...size, [depth]: 2 * reach }, centres[i].x, centres[i].y));
  // Between a link's ends, dagre's points lie by turns in a gap and in a layer that the link passes.
  const stops = links.map(([from, to]): Place[] => {
    const points: Place[] = from === to ? [] : graph.edge(`n${from}`, `n${to}`).points.slice(1, -1);
    return [centres[from], ...points.filter((_, i) => i % 2 === 1), centres[to]];
  });
  const ends = stops.flatMap((way, link) => [
    { link, node: links[link][0], stop: 0, next: way[1] },
    { link, node: links[link][1], stop: way.length - 1, next: way[way.length - 2] },
  ]);
  const sides = groups(ends, ({ node, next }) => `${node} ${Math.sign(next[along] - centres[node][along])}`);
  for (const [, side] of sides) {
    sort(side, ({ next }) => next[across]).forEach(({ link, node, stop }, i) => {
      const offset = ((i + 1) / (side.length + 1) - 0.5) * boxes[node][breadth];
      stops[link][stop] = { ...centres[node], [across]: centres[node][across] + offset };
    });
  }
  const routes = stops.map((way, link) => {
    const [from, to] = links[link];
    if (from === to) return selfLoop(boxes[from]);
    const direction = Math.sign(centres[to][along] - centres[from][along]);
    const shifted = ({ x, y }: Place, by: number): Point =>
      along === 'x' ? [x + direction * by, y] : [x, y + direction * by];
    const bend = reach + LAYER_GAP / 3;
    return way
      .slice(1)
      .flatMap((next, i) => [
        shifted(way[i], reach),
        shifted(way[i], bend),
        shifted(next, -bend),
        shifted(next, -reach),
      ]);
  });
  return { width: graph.graph().width, height: graph.graph().height, boxes, routes };
}

function boxAt({ width, height }: GraphShape['sizes'][number], x: number, y: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function selfLoop({ x, y, width }: Box): Point[] {
  const middle = x + width / 2;
  return [
    [middle - 5, y],
    [middle - 8, y - LOOP + 2],
    [middle + 8, y - LOOP + 2],
    [middle + 5, y],
  ];
}

/** Where the line from a box's centre to a point leaves the box. */
export function borderPoint({ x, y, width, height }: Box, [towardsX, towardsY]: Point): Point {
  const [dx, dy] = [towardsX - x - width / 2, towardsY - y - height / 2];
  const share = Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));
  return [x + width / 2 + dx * share, y + height / 2 + dy * share];
}

function ringLayout({ sizes, links }: GraphShape): GraphLayout {
  const pitch = greatest(sizes.map(({ width, height }) => Math.hypot(width, height))) as number;
  const radius = (pitch + 6) / 2 / Math.sin(Math.PI / Math.max(2, sizes.length));
  const centre = radius + pitch / 2 + LOOP;
  const places = range(sizes.length).map((i): Point => {
    const angle = (2 * Math.PI * i) / sizes.length;
    return [centre + radius * Math.sin(angle), centre - radius * Math.cos(angle)];
  });
  const boxes = sizes.map((size, i) => boxAt(size, ...places[i]));
  const routes = links.map(([from, to]) => {
    if (from === to) return selfLoop(boxes[from]);
    // Each link bends to its own side, so that two opposite ones stay apart.
    const [[x1, y1], [x2, y2]] = [places[from], places[to]];
    const bend: Point = [(x1 + x2) / 2 + (y2 - y1) * 0.12, (y1 + y2) / 2 - (x2 - x1) * 0.12];
    return [borderPoint(boxes[from], bend), bend, borderPoint(boxes[to], bend)];
  });
  return { width: 2 * centre, height: 2 * centre, boxes, routes };
}

let latest: { key: string; layouts: GraphLayout[] } | undefined;

/**
 * Layers from left to right, or downwards if that fits the width better; a ring for a small dense graph. There is no
 * layout for a graph that is large, mostly of mutual links or too wide to read: that is drawn as a social network.
 */
export function layOutGraph(shape: GraphShape, width: number): GraphLayout | undefined {
  const { links, sizes } = shape;
  const { length: nodes } = sizes;
  if (nodes > MOST_LAYERED.nodes || links.length > MOST_LAYERED.links) return undefined;
  const isDense = nodes > 2 && links.length > 0.6 * nodes * (nodes - 1);
  const mutual = links.filter(([from, to]) => from !== to && links.some(([a, b]) => a === to && b === from));
  if (!isDense && nodes > FEW_NODES && mutual.length > links.length / 2) return undefined;
  // A figure is laid out several times over, and the viewer's again after every run.
  const key = JSON.stringify(shape);
  if (latest?.key !== key)
    latest = { key, layouts: isDense ? [ringLayout(shape)] : [layeredLayout(shape, 'LR'), layeredLayout(shape, 'TB')] };
  const best = greatest(latest.layouts, (layout) => Math.min(1, width / layout.width)) as GraphLayout;
  const isLegible = Math.max(best.width, best.height) * LEAST_SCALE <= Math.max(width, PAGE);
  return isLegible || nodes <= FEW_NODES ? best : undefined;
}
