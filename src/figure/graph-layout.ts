import dagre from '@dagrejs/dagre';
import { greatest, range } from 'd3';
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

/** Layering takes too long beyond these, and its picture is no longer of use. */
const MOST_LAYERED = { nodes: 120, links: 260 };
const LOOP = 12;

function layered({ sizes, links }: GraphShape, rankdir: 'LR' | 'TB'): GraphLayout {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir, nodesep: 8, edgesep: 6, ranksep: rankdir === 'LR' ? 30 : 24, marginx: 2, marginy: LOOP });
  sizes.forEach((size, i) => graph.setNode(`n${i}`, { ...size }));
  for (const [from, to] of links) if (from !== to) graph.setEdge(`n${from}`, `n${to}`, {});
  dagre.layout(graph);
  const boxes = sizes.map((size, i) => boxAt(size, graph.node(`n${i}`).x, graph.node(`n${i}`).y));
  const routes = links.map(([from, to]) =>
    from === to
      ? loop(boxes[from])
      : graph.edge(`n${from}`, `n${to}`).points.map(({ x, y }: { x: number; y: number }): Point => [x, y]),
  );
  return { width: graph.graph().width, height: graph.graph().height, boxes, routes };
}

function boxAt({ width, height }: GraphShape['sizes'][number], x: number, y: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

function loop({ x, y, width }: Box): Point[] {
  const middle = x + width / 2;
  return [
    [middle - 5, y],
    [middle - 8, y - LOOP + 2],
    [middle + 8, y - LOOP + 2],
    [middle + 5, y],
  ];
}

/** Where the line from a box's centre to a point leaves the box. */
function exit({ x, y, width, height }: Box, [towardsX, towardsY]: Point): Point {
  const [dx, dy] = [towardsX - x - width / 2, towardsY - y - height / 2];
  const share = Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));
  return [x + width / 2 + dx * share, y + height / 2 + dy * share];
}

function ring({ sizes, links }: GraphShape): GraphLayout {
  const pitch = greatest(sizes.map(({ width, height }) => Math.hypot(width, height))) as number;
  const radius = (pitch + 6) / 2 / Math.sin(Math.PI / Math.max(2, sizes.length));
  const centre = radius + pitch / 2 + LOOP;
  const places = range(sizes.length).map((i): Point => {
    const angle = (2 * Math.PI * i) / sizes.length;
    return [centre + radius * Math.sin(angle), centre - radius * Math.cos(angle)];
  });
  const boxes = sizes.map((size, i) => boxAt(size, ...places[i]));
  const routes = links.map(([from, to]) => {
    if (from === to) return loop(boxes[from]);
    // Each link bends to its own side, so that two opposite ones stay apart.
    const [[x1, y1], [x2, y2]] = [places[from], places[to]];
    const bend: Point = [(x1 + x2) / 2 + (y2 - y1) * 0.12, (y1 + y2) / 2 - (x2 - x1) * 0.12];
    return [exit(boxes[from], bend), bend, exit(boxes[to], bend)];
  });
  return { width: 2 * centre, height: 2 * centre, boxes, routes };
}

let latest: { key: string; layouts: GraphLayout[] } | undefined;

/** Layers from left to right, or downwards if that fits the width better; a ring for a large or dense graph. */
export function layOutGraph(shape: GraphShape, width: number): GraphLayout {
  // A figure is laid out several times over, and the viewer's again after every run.
  const key = JSON.stringify(shape);
  if (latest?.key !== key) {
    const { length: nodes } = shape.sizes;
    const isDense = nodes > 2 && shape.links.length > 0.6 * nodes * (nodes - 1);
    const isLarge = nodes > MOST_LAYERED.nodes || shape.links.length > MOST_LAYERED.links;
    latest = { key, layouts: isDense || isLarge ? [ring(shape)] : [layered(shape, 'LR'), layered(shape, 'TB')] };
  }
  return greatest(latest.layouts, (layout) => Math.min(1, width / layout.width)) as GraphLayout;
}
