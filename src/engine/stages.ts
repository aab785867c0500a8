/** A state, a rule or a recursion: something that runs at most once in an instant, after all that it depends on. */
export interface Stage {
  rank: number;
  run(): void;
}

/** Runs the stages that were woken, in order of rank. */
export class Stages {
  private ordered: readonly Stage[] = [];
  private woken = new Int32Array(0);

  /** The members of a recursion take its rank, so that waking one of them wakes the whole. */
  arrange(ordered: readonly Stage[]): void {
    this.ordered = ordered;
    this.woken = new Int32Array((ordered.length + 31) >> 5);
    ordered.forEach((stage, rank) => (stage.rank = rank));
  }

  /** Adds a state that no rule reads or writes. */
  append(stage: Stage): void {
    this.arrange([...this.ordered, stage]);
  }

  wake({ rank }: Stage): void {
    this.woken[rank >> 5] |= 1 << (rank & 31);
  }

  runWoken(): void {
    const { woken, ordered } = this;
    for (let word = 0; word < woken.length; word++) {
      while (woken[word] !== 0) {
        const lowest = woken[word] & -woken[word];
        ordered[word * 32 + 31 - Math.clz32(lowest)].run();
        woken[word] &= ~lowest;
      }
    }
  }
}

/** The strongly connected components of a graph, each after those that it depends on (Tarjan, without recursion). */
export function components<Node>(nodes: readonly Node[], dependencies: (node: Node) => readonly Node[]): Node[][] {
  const found: Node[][] = [];
  const position = new Map<Node, number>();
  const stack: Node[] = [];
  const path: { node: Node; pending: Node[]; low: number }[] = [];
  const enter = (node: Node): void => {
    position.set(node, stack.length);
    path.push({ node, pending: [...dependencies(node)], low: stack.length });
    stack.push(node);
  };
  for (const root of nodes) {
    if (!position.has(root)) enter(root);
    while (path.length > 0) {
      const step = path[path.length - 1];
      const next = step.pending.pop();
      if (next !== undefined) {
        if (position.has(next)) step.low = Math.min(step.low, position.get(next) as number);
        else enter(next);
        continue;
      }
      path.pop();
      if (step.low === position.get(step.node)) {
        found.push(stack.splice(step.low));
        for (const member of found[found.length - 1]) position.set(member, Infinity);
      } else {
        path[path.length - 1].low = Math.min(path[path.length - 1].low, step.low);
      }
    }
  }
  return found;
}
