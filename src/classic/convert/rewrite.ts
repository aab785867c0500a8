import type { Expr, Formula, Sort, Variable } from '../../model/formula.js';
import { mapChildren, type Change, type Node } from '../../model/walk.js';
import { unusedName } from '../unused-name.js';

export type Named = Extract<Formula, { kind: 'named' }>;

/** A node of a classic property with its parts changed. The body of a named property is no part of its use. */
export function mapBesidesBody<Whole extends Node>(whole: Whole, change: Change): Whole {
  const node: Node = whole;
  if (node.kind === 'named') return mapChildren(whole, (part) => (part === node.body ? part : change(part)));
  const changed = mapChildren(whole, change);
  const sort = node.kind === 'member' && mapBounds(node.sort, change);
  // What has not changed keeps its identity, by which constants are known.
  return sort && sort !== node.sort ? { ...changed, sort } : changed;
}

export function childrenBesidesBody(node: Node): Node[] {
  const parts: Node[] = [];
  mapBesidesBody(node, (part) => (parts.push(part), part));
  return parts;
}

function mapBounds(sort: Sort, change: Change): Sort {
  if (sort.kind !== 'range') return sort;
  const [low, high] = [sort.low, sort.high].map(change);
  return low === sort.low && high === sort.high ? sort : { ...sort, low, high };
}

/** Gives the variables of one property names that are all different. */
export class Namer {
  private readonly taken = new Set<string>();

  fresh(name: string, sort: Sort): Variable {
    const unique = unusedName(name, (candidate) => this.taken.has(candidate), '');
    this.taken.add(unique);
    return { name: unique, sort };
  }
}

/** Writes out each named property that `keeps` refuses, and declares no name twice. */
export function inline(root: Formula, namer: Namer, keeps: (use: Named) => boolean): Formula {
  function walk<Part extends Node>(part: Part, outer: ReadonlyMap<string, Expr>): Part {
    const node: Node = part;
    if (node.kind === 'variable') return (outer.get(node.name) ?? node) as Part;
    if (node.kind === 'named' && !keeps(node))
      return walk(node.body, new Map(node.parameters.map(({ name }, i) => [name, walk(node.args[i], outer)]))) as Part;
    if (!('variables' in node)) return mapBesidesBody(part, (inner) => walk(inner, outer));
    const meanings = new Map(outer);
    const variables = node.variables.map(({ name, sort }) => {
      const variable = namer.fresh(
        name,
        mapBounds(sort, (bound) => walk(bound, meanings)),
      );
      meanings.set(name, { kind: 'variable', name: variable.name });
      return variable;
    });
    return { ...mapBesidesBody(part, (inner) => walk(inner, meanings)), variables };
  }
  return walk(root, new Map());
}
