import type { CheckResult } from '../result.js';

/** One place in the AND-tree of a result. A property that several others follow from has several. */
export interface TreeNode {
  readonly result: CheckResult;
  /** It fails, as does all above it, and nothing under it does. */
  readonly isAtFault: boolean;
  readonly children: readonly TreeNode[];
}

/** What lies under a property is given only at its first place. */
export function treeOf(top: CheckResult): TreeNode {
  const opened = new Set<CheckResult>();
  const nodeOf = (result: CheckResult): TreeNode => {
    const children = opened.has(result) ? [] : (result.relation?.children ?? []);
    opened.add(result);
    return { result, isAtFault: !!top.relation?.atFault.includes(result.property), children: children.map(nodeOf) };
  };
  return nodeOf(top);
}

export function nodesOf(node: TreeNode): TreeNode[] {
  return [node, ...node.children.flatMap(nodesOf)];
}

/** The results with a relation that lie under none of the others. */
export function topsOf(results: readonly CheckResult[]): CheckResult[] {
  const lower = new Set(results.flatMap(({ relation }) => relation?.children ?? []));
  for (const result of lower) for (const child of result.relation?.children ?? []) lower.add(child);
  return results.filter((result) => result.relation && !lower.has(result));
}

/** The nodes under the top, in order, each with the branches that lead to it. */
export function branchesOf({ children }: TreeNode, indent: string = ''): { branches: string; node: TreeNode }[] {
  return children.flatMap((node, i) => {
    const isLast = i === children.length - 1;
    return [
      { branches: indent + (isLast ? '└─ ' : '├─ '), node },
      ...branchesOf(node, indent + (isLast ? '   ' : '│  ')),
    ];
  });
}
