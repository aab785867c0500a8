// Formulas hold expressions and expressions hold formulas. The files that lower their parts descend through these, and
// so need not import the two files that import them.
import type { Expr, Formula } from '../../model/formula.js';
import type { Node } from '../syntax/tree.js';
import type { Context } from './context.js';
import { ANYTHING, NUMBER, type Expected, type Typed } from './typed.js';

export function lowerFormula(node: Node, context: Context): Formula {
  return context.namespace.formulaOf(node, context);
}

export function lowerExpression(node: Node, context: Context, expected: Expected = ANYTHING): Typed {
  return context.namespace.expressionOf(node, context, expected);
}

export function lowerNumber(node: Node, context: Context): Expr {
  return context.namespace.expressionOf(node, context, NUMBER).expr;
}
