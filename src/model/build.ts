import type { Span } from '../core/diagnostic.js';
import { TRUE, type Comparison, type Expr, type Formula, type Variable } from './formula.js';

/** A conjunction without needless parts. */
export function allOf(parts: readonly Formula[], span?: Span): Formula {
  const operands = parts.flatMap((part) => (part === TRUE ? [] : part.kind === 'and' ? part.operands : [part]));
  return operands.length > 1 ? { kind: 'and', operands, span } : (operands[0] ?? TRUE);
}

export function anyOf(operands: readonly Formula[], span?: Span): Formula {
  return operands.length > 1 ? { kind: 'or', operands, span } : (operands[0] ?? { kind: 'truth', value: false, span });
}

export function some(variables: readonly Variable[], body: Formula, span?: Span): Formula {
  return variables.length > 0 ? { kind: 'exists', variables, body, span } : body;
}

export function not(operand: Formula): Formula {
  return { kind: 'not', operand };
}

export function comparison(left: Expr, operator: Comparison, right: Expr): Formula {
  return { kind: 'compare', operator, left, right };
}

export function equal(left: Expr, right: Expr): Formula {
  return { ...comparison(left, '=', right), span: left.span };
}

export function reference({ name }: Variable): Expr {
  return { kind: 'variable', name };
}
