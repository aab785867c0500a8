import type { Span } from '../../core/diagnostic.js';
import type { Comparison, Expr, Formula } from '../../model/formula.js';
import { descendants } from '../../model/walk.js';
import { ANY, TIME } from '../declare/sort-algebra.js';
import { ungroup, type Node, type NodeOf } from '../syntax/tree.js';
import type { Context } from './context.js';
import { lowerExpression, lowerNumber } from './descend.js';
import { meaningOf } from './name.js';
import type { Slot } from './slot.js';
import { BROKEN, type Expected, type Typed } from './typed.js';
import { slotOf } from './variables.js';

/** `a < b <= c` is `a < b and b <= c`. */
export function lowerComparison({ operators, operands, span }: NodeOf<'compare'>, context: Context): Formula {
  const links = operators.map((operator, i) => {
    const [left, right] = operands.slice(i, i + 2);
    const whole = operators.length === 1 ? span : { ...left.span, to: Math.max(left.span.to, right.span.to) };
    const link = lowerLink(operator, left, right, context, whole);
    if (i > 0 && context.draws && [...descendants(link.left)].some(({ kind }) => kind === 'draw')) {
      const suggestion = 'Use choose, or put the comparisons in a function and pass it the draw.';
      context.pass.error('misplaced', 'A draw can be compared only once.', left.span, suggestion);
    }
    return link;
  });
  return links.length === 1 ? links[0] : { kind: 'and', operands: links, span };
}

function lowerLink(
  operator: Comparison,
  left: Node,
  right: Node,
  context: Context,
  span: Span,
): Formula & { kind: 'compare' } {
  const equates = operator === '=' || operator === '!=';
  const sides = equates
    ? lowerEquation(ungroup(left), ungroup(right), operator === '=', context)
    : [left, right].map((side) => lowerNumber(side, context));
  if (context.temporal) {
    const slots = [left, right].flatMap((side) => summands(side, context));
    const timed = slots.some(({ known }) => known === TIME) || sides.some(({ kind }) => kind === 'bound');
    if (timed) for (const slot of slots) slot.timing ??= 'near';
  }
  return { kind: 'compare', operator, left: sides[0], right: sides[1], span };
}

/** The variables that are added or subtracted. */
export function summands(written: Node, context: Context): Slot[] {
  const node = ungroup(written);
  if (node.kind === 'arithmetic' && (node.operator === '+' || node.operator === '-')) {
    return node.operands.flatMap((operand) => summands(operand, context));
  }
  const slot = slotOf(node, context);
  return slot ? [slot] : [];
}

/** The side that says most about the sort goes first, and tells what the names on the other side mean. */
function lowerEquation(left: Node, right: Node, binds: boolean, context: Context): Expr[] {
  const swapped = rankOf(right, context) > rankOf(left, context);
  const [leading, trailing] = swapped ? [right, left] : [left, right];
  const first = lowerExpression(leading, context);
  const second = lowerExpression(trailing, context, expectedAfter(first, trailing, binds, context));
  if (binds) {
    for (const [node, other] of [
      [leading, second],
      [trailing, first],
    ] as const) {
      const slot = slotOf(node, context);
      slot?.equate(other.sort, slot.hedges === context.hedges && other.expr.kind !== 'variable');
    }
  }
  return swapped ? [second.expr, first.expr] : [first.expr, second.expr];
}

function expectedAfter(first: Typed, other: Node, binds: boolean, context: Context): Expected {
  const { expr, sort } = first;
  if (first === BROKEN) return { sort, as: 'term' };
  if (other.kind !== 'name') return { sort, as: 'operand' };
  const meaning = meaningOf(other, context);
  const undeclared = context.namespace.undeclared && sort === ANY && meaning === 'term';
  if (undeclared) return { sort, as: other.args.length === 0 ? 'term' : 'operand' };
  const isPattern = meaning === 'variable' || (meaning === 'term' && other.args.length > 0);
  return { sort, as: expr.kind === 'value' && binds && isPattern ? 'place' : 'operand' };
}

const RANKS = { state: 4, variable: 3, function: 2, builtin: 1, parameter: 1, term: 0 };

function rankOf(node: Node, context: Context): number {
  if (node.kind !== 'name') return node.kind === 'if' ? 0 : node.kind === 'number' ? 0.5 : 2;
  const meaning = meaningOf(node, context);
  // Where no state is declared, `mood(A) = M` reads a value, and `A = ann` does not.
  const mayBeState = meaning === 'term' && context.namespace.undeclared && !context.noStates;
  return mayBeState && node.spelling === 'name' ? RANKS.state : RANKS[meaning];
}
