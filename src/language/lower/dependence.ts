import type { Variable } from '../../model/formula.js';
import { boundsOf, childrenOf, freeNames, type Node } from '../../model/walk.js';

const reading = new WeakMap<Node, boolean>();

export function readsStates(node: Node): boolean {
  if (node.kind === 'constant' || node.kind === 'variable') return false;
  let reads = reading.get(node);
  if (reads === undefined) {
    reading.set(node, (reads = node.kind === 'atom' || node.kind === 'value' || childrenOf(node).some(readsStates)));
  }
  return reads;
}

/** Whether a node uses one of the variables. */
export function mentions(node: Node, names: ReadonlySet<string>): boolean {
  return freeNames(node).some((name) => names.has(name));
}

/** Those of the variables that the nodes use, with those that their ranges do. */
export function variablesIn(nodes: readonly Node[], variables: readonly Variable[]): Variable[] {
  const users = [...nodes];
  const used = variables.toReversed().filter((variable) => {
    const names = new Set([variable.name]);
    const isUsed = users.some((node) => mentions(node, names));
    if (isUsed) users.push(...boundsOf([variable]));
    return isUsed;
  });
  return used.reverse();
}
