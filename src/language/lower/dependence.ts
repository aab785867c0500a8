import type { Variable } from '../../model/formula.js';
import { childrenOf, type Node } from '../../model/walk.js';

const reading = new WeakMap<Node, boolean>();

export function readsStates(node: Node): boolean {
  if (node.kind === 'constant' || node.kind === 'variable') return false;
  let reads = reading.get(node);
  if (reads === undefined) {
    reading.set(node, (reads = node.kind === 'atom' || node.kind === 'value' || childrenOf(node).some(readsStates)));
  }
  return reads;
}

export function boundsOf(variables: readonly Pick<Variable, 'sort'>[]): Node[] {
  return variables.flatMap(({ sort }) => (sort.kind === 'range' ? [sort.low, sort.high] : []));
}

/**
 * Whether a node uses one of the names. `draw`, `now` and `period` go under their kind with a colon before it, which no
 * variable has.
 */
export function mentions(node: Node, names: ReadonlySet<string>): boolean {
  if (node.kind === 'variable') return names.has(node.name);
  if (names.has(`:${node.kind}`)) return true;
  if ('variables' in node) {
    const outer = new Set(names);
    for (const { name } of node.variables) outer.delete(name);
    return [...boundsOf(node.variables), ...childrenOf(node)].some((child) => mentions(child, outer));
  }
  const parts =
    node.kind === 'call' ? node.args : node.kind === 'member' ? [node.value, ...boundsOf([node])] : childrenOf(node);
  return parts.some((part) => mentions(part, names));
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
