import type { Span } from '../../core/diagnostic.js';
import { isUsableNumber } from '../../core/term-table.js';
import { formatTerm } from '../../core/term.js';
import type { BuiltinName } from '../../model/builtins.js';
import { applyBuiltin, fixedValue, isFixed } from '../../model/evaluate.js';
import { constant, TRUE, type Expr, type Formula } from '../../model/formula.js';
import { clash, contains, contentsOf, describeSort, REAL } from '../declare/sort-algebra.js';
import { writtenText, type Node } from '../syntax/tree.js';
import type { Context } from './context.js';
import { lowerNumber } from './descend.js';
import { BROKEN, isChecked, type Expected, type Typed } from './typed.js';

export function refuse({ pass }: Context, message: string, span: Span, suggestion?: string): Typed {
  pass.error('misplaced', message, span, suggestion);
  return BROKEN;
}

export function refuseCondition(context: Context, span: Span): Typed {
  return refuse(context, 'This is a condition, but a value is needed here.', span, 'Write: if ... then 1 else 0');
}

/** Reports a value that can never be of the sort that is expected. */
export function fit(typed: Typed, expected: Expected, context: Context, span: Span, literal = false): Typed {
  const { expr, sort } = typed;
  if (expected.sort.kind === 'any' || !isChecked(expected)) return typed;
  const exact = isFixed(expr) && (literal || (context.certain && context.hedges === 0));
  // Comparing a cell with -1, or asking a function for it, is no mistake.
  const lenient = expected.as !== 'place' && contentsOf(expected.sort).hasNumbers;
  if (lenient && contentsOf(sort).hasNumbers) return typed;
  const { assumptions } = context.namespace;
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
export function builtin(name: BuiltinName, args: readonly Expr[], { namespace }: Context, span?: Span): Expr {
  if (args.some(({ fixed }) => fixed)) return namespace.assumptions.mark({ kind: 'builtin', name, args, span }, args);
  const values = args.map((arg) => (arg.kind === 'constant' ? arg.value : undefined));
  const value = values.every((each) => typeof each === 'number') ? applyBuiltin(name, values) : NaN;
  return isUsableNumber(value) ? constant(value, span) : { kind: 'builtin', name, args, span };
}

export function refuseFormula({ pass }: Context, message: string, span: Span, suggestion?: string): Formula {
  pass.error('misplaced', message, span, suggestion);
  return TRUE;
}

export function refuseValue(context: Context, span: Span): Formula {
  return refuseFormula(context, 'This is a value, but a condition is needed here.', span, 'Compare it with something.');
}
