import type { Runtime } from '../runtime.js';
import { Rows } from '../store/cells.js';
import type { Kernel } from './kernel.js';
import type { Keys } from './keys.js';
import type { SteadyTable } from './table.js';

/** Some of one kernel's rows, as positions in their order. */
export interface Stretch {
  readonly kernel: number;
  readonly from: number;
  to: number;
}

/**
 * Orders the rows of definitions that recurse, as a belief does through its parents, so that each comes after all that
 * write what it reads. There is no order if an atom might depend on itself.
 */
export function orderRecursion(
  kernels: readonly Kernel[],
  through: readonly Keys[],
  runtime: Runtime,
): Stretch[] | undefined {
  const counts = kernels.map(({ tops: [top] }) => runtime.ranges[top.id].first.at(-1)!);
  // The nodes are the cells, by their addresses, and then the rows.
  const firstRows = [Math.max(...through.map(({ first, count }) => first + count))];
  counts.forEach((count, i) => firstRows.push(firstRows[i] + count));
  const graph = new Graph(firstRows[kernels.length]);
  const recurses = (address: number): boolean =>
    through.some(({ first, count }) => address >= first && address < first + count);
  const link = (table: SteadyTable, nodes: Int32Array): void => {
    for (const { id, use } of table.columns) {
      if (use !== 'read' && use !== 'write') continue;
      runtime.columns[id].data.forEach((address: number, row: number) => {
        if (!recurses(address)) return;
        if (use === 'read') graph.add(address, nodes[row]);
        else graph.add(nodes[row], address);
      });
    }
    for (const below of table.below) {
      const { first } = runtime.ranges[below.id];
      const inherited = new Int32Array(first[nodes.length]);
      nodes.forEach((node, row) => inherited.fill(node, first[row], first[row + 1]));
      link(below, inherited);
    }
  };
  kernels.forEach(({ tops: [top] }, i) =>
    link(
      top,
      new Int32Array(counts[i]).map((_, row) => firstRows[i] + row),
    ),
  );

  const waves = graph.waves();
  if (!waves) return undefined;
  const orders = kernels.map(({ tops: [top] }, i) => (runtime.ranges[top.id].order = new Int32Array(counts[i])));
  const placed = kernels.map(() => 0);
  const stretches: Stretch[] = [];
  for (const node of waves.flatMap((wave) => wave.filter((each) => each >= firstRows[0]).sort((a, b) => a - b))) {
    const kernel = firstRows.findLastIndex((first) => first <= node);
    if (stretches.at(-1)?.kernel !== kernel) stretches.push({ kernel, from: placed[kernel], to: 0 });
    orders[kernel][placed[kernel]] = node - firstRows[kernel];
    stretches[stretches.length - 1].to = ++placed[kernel];
  }
  return stretches;
}

class Graph {
  private readonly waiting: Int32Array;
  /** Each node's edges are a chain. */
  private readonly lastEdge: Int32Array;
  private readonly earlierEdge = new Rows();
  private readonly targets = new Rows();

  constructor(size: number) {
    this.waiting = new Int32Array(size);
    this.lastEdge = new Int32Array(size).fill(-1);
  }

  add(from: number, to: number): void {
    this.waiting[to]++;
    this.earlierEdge.push(this.lastEdge[from]);
    this.lastEdge[from] = this.targets.length;
    this.targets.push(to);
  }

  /** The nodes in groups that each wait only for earlier groups; none if there is a cycle. */
  waves(): number[][] | undefined {
    const { waiting } = this;
    const waves = [[...waiting.keys()].filter((node) => waiting[node] === 0)];
    for (const wave of waves) {
      const next: number[] = [];
      for (const node of wave) {
        for (let edge = this.lastEdge[node]; edge >= 0; edge = this.earlierEdge.data[edge])
          if (--waiting[this.targets.data[edge]] === 0) next.push(this.targets.data[edge]);
      }
      if (next.length > 0) waves.push(next);
    }
    return waiting.some((count) => count > 0) ? undefined : waves;
  }
}
