import type { Expr, Formula, Sort, Variable } from '../../model/formula.js';
import type { Node } from '../../model/walk.js';

export type Named = Extract<Formula, { kind: 'named' }>;
type Change = <Part extends Node>(part: Part) => Part;

/** A node of a classic property with its parts changed. The body of a named property is no part of its use. */
export function mapParts<Whole extends Node>(whole: Whole, change: Change): Whole {
  const node: Node = whole;
  const changed = ((): Partial<Node> | undefined => {
    switch (node.kind) {
      case 'compound':
      case 'builtin':
      case 'named':
        return { args: node.args.map(change) };
      case 'atom':
        return { atom: { ...node.atom, args: node.atom.args.map(change) } };
      case 'if':
        return { condition: change(node.condition), then: change(node.then), otherwise: change(node.otherwise) };
      case 'aggregate':
        return { where: change(node.where), value: change(node.value) };
      case 'piece':
        return { arg: change(node.arg) };
      case 'compare':
        return { left: change(node.left), right: change(node.right) };
      case 'member':
        return { value: change(node.value), sort: mapBounds(node.sort, change) };
      case 'not':
        return { operand: change(node.operand) };
      case 'and':
      case 'or':
        return { operands: node.operands.map(change) };
      case 'implies':
        return { premise: change(node.premise), conclusion: change(node.conclusion) };
      case 'forall':
      case 'exists':
        return { body: change(node.body) };
      case 'holds':
        return { trace: node.trace && change(node.trace), time: change(node.time), state: change(node.state) };
      default:
        return undefined;
    }
  })();
  // What has not changed keeps its identity, by which constants are known.
  return changed && partsIn(changed).some((part, i) => part !== partsIn(changed, node)[i])
    ? { ...whole, ...changed }
    : whole;
}

function partsIn(keys: object, holder: object = keys): unknown[] {
  return Object.keys(keys).flatMap((key) => (holder as Record<string, unknown>)[key]);
}

export function partsOf(node: Node): Node[] {
  const parts: Node[] = [];
  mapParts(node, (part) => (parts.push(part), part));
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
    let unique = name;
    for (let count = 2; this.taken.has(unique); count++) unique = `${name}${count}`;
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
    if (!('variables' in node)) return mapParts(part, (inner) => walk(inner, outer));
    const meanings = new Map(outer);
    const variables = node.variables.map(({ name, sort }) => {
      const variable = namer.fresh(
        name,
        mapBounds(sort, (bound) => walk(bound, meanings)),
      );
      meanings.set(name, { kind: 'variable', name: variable.name });
      return variable;
    });
    return { ...mapParts(part, (inner) => walk(inner, meanings)), variables };
  }
  return walk(root, new Map());
}
