import type { Comparison, Expr, Formula, Variable } from '../../model/formula.js';
import type { Node } from '../../model/walk.js';
import { childrenBesidesBody } from './rewrite.js';

export const OPPOSITE: Readonly<Record<Comparison, Comparison>> = {
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  '=': '!=',
  '!=': '=',
};
export const MIRRORED: Readonly<Record<Comparison, Comparison>> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
  '=': '=',
  '!=': '!=',
};

/** 1 where truth helps the whole formula, -1 under a negation, and 0 where it may do either. */
type Sign = number;

interface Piece {
  /** Later variables are further in. */
  readonly rank: number;
  /** The sign at which a condition helps the search for a witness or a counterexample. */
  readonly sign: Sign;
  readonly sides: Set<'above' | 'below'>;
  /** The outer variables that bound it. */
  readonly partners: string[];
}

/**
 * The interval variables that have to stand for the start of their interval. The others can be any time in it: they
 * only say where an atom holds, or are bounded on one side in a way that the best time in the interval meets too.
 * No name in the formula is declared twice.
 */
export function anchorsOf(root: Formula, parameters: readonly Variable[]): Set<string> {
  const pieces = new Map<string, Piece>();
  const anchors = new Set<string>();
  const pieceOf = (expr: Expr): Piece | undefined => (expr.kind === 'variable' ? pieces.get(expr.name) : undefined);
  const nameOf = (expr: Expr): string => (expr as Expr & { kind: 'variable' }).name;

  function declare(variables: readonly Variable[], sign: Sign): void {
    for (const { name, sort } of variables) {
      if (sort.kind === 'interval') pieces.set(name, { rank: pieces.size, sign, sides: new Set(), partners: [] });
    }
  }

  /** The comparison as the search meets it, with the variable on its left. */
  function seenBy(piece: Piece, operator: Comparison, isLeft: boolean, sign: Sign): Comparison | undefined {
    const turned = isLeft ? operator : MIRRORED[operator];
    return sign * piece.sign === 0 ? undefined : sign === piece.sign ? turned : OPPOSITE[turned];
  }

  function isLoose({ operator, left, right }: Formula & { kind: 'compare' }, sign: Sign): boolean {
    const [one, other] = [pieceOf(left), pieceOf(right)];
    if (one && other && one !== other) {
      const inner = one.rank > other.rank ? one : other;
      const seen = seenBy(inner, operator, inner === one, sign);
      if (seen !== '<=' && seen !== '>=') return false;
      inner.sides.add(seen === '<=' ? 'above' : 'below');
      inner.partners.push(nameOf(inner === one ? right : left));
      return true;
    }
    return [left, right].some((side, i) => {
      const piece = side.kind === 'piece' && side.query === 'begin' ? pieceOf(side.arg) : undefined;
      if (!piece || !seenBy(piece, operator, i === 0, sign)?.startsWith('<')) return false;
      piece.sides.add('above');
      visit(i === 0 ? right : left, 0);
      return true;
    });
  }

  function visit(node: Node, sign: Sign): void {
    const visitAll = (parts: readonly Node[], inner: Sign): void => parts.forEach((part) => visit(part, inner));
    const unlessPlace = (expr: Expr): Expr[] => (pieceOf(expr) ? [] : [expr]);
    switch (node.kind) {
      case 'variable':
        return void (pieces.has(node.name) && anchors.add(node.name));
      case 'not':
        return visit(node.operand, -sign);
      case 'implies':
        visit(node.premise, -sign);
        return visit(node.conclusion, sign);
      case 'and':
      case 'or':
        return visitAll(node.operands, sign);
      case 'forall':
      case 'exists':
        declare(node.variables, (node.kind === 'exists' ? 1 : -1) * sign);
        return visit(node.body, sign);
      case 'aggregate':
        declare(node.variables, 0);
        return visitAll(
          [...node.variables.map(({ name }): Expr => ({ kind: 'variable', name })), ...childrenBesidesBody(node)],
          0,
        );
      case 'holds':
        return visitAll([node.state, ...(node.numbered ? unlessPlace(node.time) : [node.time])], 0);
      case 'named':
        return visitAll(node.args.flatMap(unlessPlace), 0);
      default:
        if (node.kind !== 'compare' || !isLoose(node, sign)) visitAll(childrenBesidesBody(node), 0);
    }
  }

  declare(parameters, 0);
  visit(root, 1);
  for (const [name, { sides }] of pieces) if (sides.size > 1) anchors.add(name);
  // The set grows while it is walked: a start can be compared only with other starts.
  for (const name of anchors) for (const partner of pieces.get(name)?.partners ?? []) anchors.add(partner);
  return anchors;
}
