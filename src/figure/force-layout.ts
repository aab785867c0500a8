import { extent, forceLink, forceManyBody, forceSimulation, forceX, forceY, max, sum } from 'd3';
import type { Box } from './svg.js';

type Size = Pick<Box, 'width' | 'height'>;
type Link = readonly [number, number];

export interface ForceLayout extends Size {
  readonly boxes: readonly Box[];
  /** Whether the nodes have the sizes that were asked for. Otherwise there was room only for dots. */
  readonly hasNames: boolean;
}

const ASPECT = 0.72;
/** The share of the picture that names may cover. */
const MOST_COVERED = 0.24;
const AREA_PER_NODE = 3800;
const GAP = 3;
/** The steps of the simulation are fewer for a large graph, so that it takes a second or two at most. */
const WORK = { steps: 300, leastSteps: 25, nodeSteps: 150_000 };

/** Places linked nodes near each other, and others apart. The same graph always gets the same places. */
export function forceLayout(named: readonly Size[], links: readonly Link[], room: number): ForceLayout {
  const covered = sum(named, ({ width, height }) => (width + GAP) * (height + GAP));
  const width = Math.min(room, Math.sqrt(Math.max(AREA_PER_NODE * named.length, covered / MOST_COVERED) / ASPECT));
  const hasNames = covered <= MOST_COVERED * width * width * 1.2;
  const height = Math.max(width * ASPECT, hasNames ? covered / MOST_COVERED / width : 0);
  const dot = Math.max(2, Math.min(9, 0.3 * Math.sqrt((width * height) / named.length)));
  const sizes = hasNames ? named : named.map(() => ({ width: dot, height: dot }));
  const nodes = simulate(sizes.length, links);
  const spread = (axis: 'x' | 'y', length: number, margin: number): void => {
    const [low, high] = extent(nodes, (node) => node[axis]) as [number, number];
    for (const node of nodes) node[axis] = margin + (length - 2 * margin) * ((node[axis] - low) / (high - low || 1));
  };
  spread('x', width, (max(sizes, (size) => size.width) as number) / 2 + 1);
  spread('y', height, (max(sizes, (size) => size.height) as number) / 2 + GAP);
  const boxes = sizes.map((size, i) => ({ ...size, x: nodes[i].x - size.width / 2, y: nodes[i].y - size.height / 2 }));
  if (hasNames) separate(boxes, width, height);
  return { width, height, boxes, hasNames };
}

function simulate(count: number, links: readonly Link[]): { x: number; y: number }[] {
  const nodes = Array.from({ length: count }, () => ({ x: NaN, y: NaN }));
  const pairs = new Map(links.map(([a, b]) => [Math.min(a, b) * count + Math.max(a, b), { source: a, target: b }]));
  const ties = [...pairs.values()].filter(({ source, target }) => source !== target);
  const steps = Math.max(WORK.leastSteps, Math.min(WORK.steps, Math.ceil(WORK.nodeSteps / (count + ties.length / 20))));
  forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.001 ** (1 / steps))
    .force('ties', forceLink(ties))
    .force('repulsion', forceManyBody().strength(-70))
    // These keep loose parts from drifting off, which would crowd the rest.
    .force('x', forceX().strength(0.11 * ASPECT))
    .force('y', forceY().strength(0.11))
    .tick(steps);
  return nodes;
}

/** Pushes apart the boxes that overlap, each pair along the axis on which that takes least. */
function separate(boxes: { -readonly [Key in keyof Box]: number }[], width: number, height: number): void {
  for (let round = 0, isCrowded = true; isCrowded && round < 200; round++) {
    isCrowded = false;
    boxes.forEach((a, i) => {
      for (let j = 0; j < i; j++) {
        const b = boxes[j];
        const [dx, dy] = [b.x + b.width / 2 - a.x - a.width / 2, b.y + b.height / 2 - a.y - a.height / 2];
        const across = (a.width + b.width) / 2 + GAP - Math.abs(dx);
        const down = (a.height + b.height) / 2 + GAP - Math.abs(dy);
        if (across <= 0 || down <= 0) continue;
        isCrowded = true;
        const [axis, overlap, side] = across < down ? (['x', across, dx] as const) : (['y', down, dy] as const);
        const push = (overlap / 2 + 0.3) * (side < 0 ? -1 : 1);
        a[axis] -= push;
        b[axis] += push;
      }
    });
    for (const box of boxes) {
      box.x = Math.max(1, Math.min(width - 1 - box.width, box.x));
      box.y = Math.max(1, Math.min(height - 1 - box.height, box.y));
    }
  }
}
