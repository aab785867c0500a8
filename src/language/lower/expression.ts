import type { Span } from '../../core/diagnostic.js';
import { isUsableNumber } from '../../core/term-table.js';
import { formatTerm } from '../../core/term.js';
import type { BuiltinName } from '../../model/builtins.js';
import { applyBuiltin, compare, fixedValue, isFixed } from '../../model/evaluate.js';
import { constant, TRUE, type Expr, type Sort } from '../../model/formula.js';
import { ANY, clash, contains, contentsOf, describeSort, join, REAL } from '../declare/sort-algebra.js';
import { writtenText, type Node, type NodeOf } from '../syntax/tree.js';
import { hedged, type Context } from './context.js';
import { lowerFormula } from './formula.js';
import { lowerName } from './name.js';
import { lowerTemporalExpression } from './temporal.js';
import { conjoin, withBinders } from './variables.js';

export interface Typed {
  readonly expr: Expr;
  readonly sort: Sort;
}

export interface Expected {
  readonly sort: Sort;
  /**
   * A `place` in an atom gives a variable its sort, and a function's `argument` does so for want of a place. An
   * `operand` is only checked. A `hint`, a `setting` and a `term` tell what a name means, and refuse nothing.
   */
  readonly as: 'place' | 'argument' | 'operand' | 'hint' | 'setting' | 'term';
}

export const ANYTHING: Expected = { sort: ANY, as: 'operand' };
export const NUMBER: Expected = { sort: REAL, as: 'operand' };
/** Stands in for what has an error, and causes no further one. */
export const BROKEN: Typed = { expr: { kind: 'variable', name: '' }, sort: ANY };

export function isChecked({ as }: Expected): boolean {
  return as === 'place' || as === 'argument' || as === 'operand';
}

export function lowerNumber(node: Node, context: Context): Expr {
  return lowerExpression(node, context, NUMBER).expr;
}

export function lowerExpression(node: Node, context: Context, expected: Expected = ANYTHING): Typed {
  const { span } = node;
  context.pass.size++;
  switch (node.kind) {
    case 'number':
      return fit({ expr: constant(node.value, span), sort: REAL }, expected, context, span, true);
    case 'name':
      return lowerName(node, context, expected);
    case 'group':
      return lowerExpression(node.operands[0], context, expected);
    case 'arithmetic':
      return fit(lowerBuiltin(node.operator, node.operands, context, span), expected, context, span);
    case 'if':
      return lowerIf(node.operands, context, expected, span);
    case 'otherwise': {
      const inner = hedged(context);
      const value = lowerExpression(node.operands[0], inner, expected);
      const fallback = lowerExpression(node.operands[1], inner, orLike(expected, value));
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

export function refuse({ pass }: Context, message: string, span: Span, suggestion?: string): Typed {
  pass.error('misplaced', message, span, suggestion);
  return BROKEN;
}

export function refuseCondition(context: Context, span: Span): Typed {
  return refuse(context, 'This is a condition, but a value is needed here.', span, 'Write: if ... then 1 else 0');
}

function orLike(expected: Expected, other: Typed): Expected {
  return expected === ANYTHING ? { sort: other.sort, as: 'term' } : expected;
}

/** Reports a value that can never be of the sort that is expected. */
export function fit(typed: Typed, expected: Expected, context: Context, span: Span, literal = false): Typed {
  const { expr, sort } = typed;
  if (expected.sort.kind === 'any' || !isChecked(expected)) return typed;
  const exact = isFixed(expr) && (literal || (context.certain && context.hedges === 0));
  // Comparing a cell with -1, or asking a function for it, is no mistake.
  const lenient = expected.as !== 'place' && contentsOf(expected.sort).hasNumbers;
  if (lenient && contentsOf(sort).hasNumbers) return typed;
  const { assumptions } = context.program;
  const fits = exact
    ? assumptions.askOf([expr], (value) => contains(expected.sort, value!))
    : !clash(sort, expected.sort);
  if (fits) return typed;
  const [text, wanted] = [writtenText(span), describeSort(expected.sort)];
  const message = literal
    ? `${text} is not ${wanted}.`
    : exact
      ? `${text} is ${formatTerm(fixedValue(expr, assumptions.values)!)}, which is not ${wanted}.`
      : `${text} is ${describeSort(sort)}, so it is never ${wanted}.`;
  context.pass.error('wrong-sort', message, span);
  return BROKEN;
}

export function lowerBuiltin(name: BuiltinName, operands: readonly Node[], context: Context, span: Span): Typed {
  return {
    expr: builtin(
      name,
      operands.map((operand) => lowerNumber(operand, context)),
      context,
      span,
    ),
    sort: REAL,
  };
}

/** What has no finite value is left for the run to report, since a condition may guard it. */
export function builtin(name: BuiltinName, args: readonly Expr[], { program }: Context, span?: Span): Expr {
  if (args.some(({ fixed }) => fixed)) return program.assumptions.mark({ kind: 'builtin', name, args, span }, args);
  const values = args.map((arg) => (arg.kind === 'constant' ? arg.value : undefined));
  const value = values.every((each) => typeof each === 'number') ? applyBuiltin(name, values) : NaN;
  return isUsableNumber(value) ? constant(value, span) : { kind: 'builtin', name, args, span };
}

function lowerIf(operands: readonly Node[], context: Context, expected: Expected, span: Span): Typed {
  if (operands.length < 3) return refuse(context, 'This value needs an else.', span, 'As in: if p then 1 else 0');
  const inner = hedged(context);
  const condition = lowerFormula(operands[0], inner);
  const then = lowerExpression(operands[1], inner, expected);
  const otherwise = lowerExpression(operands[2], inner, orLike(expected, then));
  const sort = join([then.sort, otherwise.sort]);
  const expr: Expr = { kind: 'if', condition, then: then.expr, otherwise: otherwise.expr, span };
  if (condition.kind !== 'compare' || !isFixed(condition.left) || !isFixed(condition.right)) return { expr, sort };
  const sides = [condition.left, condition.right];
  if (sides.some(({ fixed }) => fixed) && isFixed(then.expr) && isFixed(otherwise.expr))
    return { expr: { ...expr, fixed: true }, sort };
  // Only the branch that is taken reads states, and so the parameters shape the rule.
  const holds = context.program.assumptions.askOf(sides, (left, right) => compare(condition.operator, left!, right!));
  return { expr: { ...(holds ? then : otherwise).expr, span }, sort };
}

function lowerAggregate({ operator, binders, where, body, span }: NodeOf<'aggregate'>, context: Context): Typed {
  const { slots, variables, bounds, result } = withBinders(
    binders,
    { ...hedged(context), wildcards: undefined },
    (inner) => ({
      where: where ? lowerFormula(where, inner) : TRUE,
      value: body ? lowerExpression(body, inner, operator === 'count' ? ANYTHING : NUMBER).expr : constant(1),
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
