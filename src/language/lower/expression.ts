import type { Span } from '../../core/diagnostic.js';
import { compare, isFixed } from '../../model/evaluate.js';
import { constant, TRUE, type Expr } from '../../model/formula.js';
import { join, REAL } from '../declare/sort-algebra.js';
import type { Node, NodeOf } from '../syntax/tree.js';
import { withBinders } from './binders.js';
import { hedged, type Context } from './context.js';
import { lowerFormula } from './descend.js';
import { lowerName } from './name.js';
import { fit, lowerBuiltin, refuse, refuseCondition } from './operand.js';
import { lowerTemporalExpression } from './temporal.js';
import { ANYTHING, NUMBER, type Expected, type Typed } from './typed.js';
import { conjoin } from './variables.js';

export function expressionOf(node: Node, context: Context, expected: Expected): Typed {
  const { span } = node;
  context.pass.size++;
  switch (node.kind) {
    case 'number':
      return fit({ expr: constant(node.value, span), sort: REAL }, expected, context, span, true);
    case 'name':
      return lowerName(node, context, expected);
    case 'group':
      return expressionOf(node.operands[0], context, expected);
    case 'arithmetic':
      return fit(lowerBuiltin(node.operator, node.operands, context, span), expected, context, span);
    case 'if':
      return lowerIf(node.operands, context, expected, span);
    case 'otherwise': {
      const inner = hedged(context);
      const value = expressionOf(node.operands[0], inner, expected);
      const fallback = expressionOf(node.operands[1], inner, orLike(expected, value));
      const expr: Expr = { kind: 'fallback', value: value.expr, fallback: fallback.expr, span };
      return { expr, sort: join([value.sort, fallback.sort]) };
    }
    case 'aggregate':
      return fit(lowerAggregate(node, context), expected, context, span);
    case 'temporal':
      return fit(lowerTemporalExpression(node, context), expected, context, span);
    case 'range':
      return refuse(context, 'A range is not a value.', span, 'To go through it, write: forall K: 1 to 5: ...');
    case 'choose':
      return refuse(context, 'A choice is between effects, not values.', span, 'As in: choose(0.3: x = 1, 0.7: x = 2)');
    default:
      return refuseCondition(context, span);
  }
}

function orLike(expected: Expected, other: Typed): Expected {
  return expected === ANYTHING ? { sort: other.sort, as: 'term' } : expected;
}

function lowerIf(operands: readonly Node[], context: Context, expected: Expected, span: Span): Typed {
  if (operands.length < 3) return refuse(context, 'This value needs an else.', span, 'As in: if p then 1 else 0');
  const inner = hedged(context);
  const condition = lowerFormula(operands[0], inner);
  const then = expressionOf(operands[1], inner, expected);
  const otherwise = expressionOf(operands[2], inner, orLike(expected, then));
  const sort = join([then.sort, otherwise.sort]);
  const expr: Expr = { kind: 'if', condition, then: then.expr, otherwise: otherwise.expr, span };
  if (condition.kind !== 'compare' || !isFixed(condition.left) || !isFixed(condition.right)) return { expr, sort };
  const sides = [condition.left, condition.right];
  if (sides.some(({ fixed }) => fixed) && isFixed(then.expr) && isFixed(otherwise.expr))
    return { expr: { ...expr, fixed: true }, sort };
  // Only the branch that is taken reads states, and so the parameters shape the rule.
  const holds = context.namespace.assumptions.askOf(sides, (left, right) => compare(condition.operator, left!, right!));
  return { expr: { ...(holds ? then : otherwise).expr, span }, sort };
}

function lowerAggregate({ operator, binders, where, body, span }: NodeOf<'aggregate'>, context: Context): Typed {
  const { slots, variables, bounds, result } = withBinders(
    binders,
    { ...hedged(context), wildcards: undefined },
    (inner) => ({
      where: where ? lowerFormula(where, inner) : TRUE,
      value: body ? expressionOf(body, inner, operator === 'count' ? ANYTHING : NUMBER).expr : constant(1),
    }),
  );
  return {
    expr: {
      kind: 'aggregate',
      operator,
      variables,
      where: conjoin([...bounds, result.where]),
      value: result.value,
      span,
    },
    sort: operator === 'argmin' || operator === 'argmax' ? slots[0].variable.sort : REAL,
  };
}
