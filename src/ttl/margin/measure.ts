import { fail, type Span } from '../../core/diagnostic.js';
import { constant, type Expr } from '../../model/formula.js';
import { freeNames, mapChildren, type Node } from '../../model/walk.js';
import type { Trace } from '../../trace/trace.js';
import { CompiledCache } from '../compiled.js';
import type { Context, ContextOptions } from '../lower/context.js';
import { FAR } from '../logic/value.js';
import { lower } from '../lower/formulas.js';
import { Stuck } from '../plan/step.js';
import { Query } from '../verdict/query.js';
import { refuse } from '../verdict/refusal.js';
import { grade, marginOf, type Margin } from './margin.js';

export type MarginExpr = Expr & { kind: 'margin' };

/** It throws if the property cannot be decided. */
export function compileMargin({ formula, span, inTime }: MarginExpr, context: Context): () => Margin {
  const verdict = Query.of(context, lower({ formula, truth: true, scope: context.root }));
  const graded = grade(formula, span as Span, context, inTime);
  if (verdict instanceof Stuck && !graded.blocks) refuse(verdict, span);
  return () => marginOf(graded, context, () => (verdict as Query).hasSolution());
}

/** The expression with a number for each margin in it. Arithmetic takes only finite ones, so FAR stands for ∞. */
export function withMargins<Whole extends Node>(whole: Whole, valueOf: (margin: MarginExpr) => number): Whole {
  const node: Node = whole;
  if (node.kind !== 'margin' || freeNames(node).length > 0)
    return mapChildren(whole, (child) => withMargins(child, valueOf));
  return constant(Math.max(-FAR, Math.min(valueOf(node), FAR)), node.span) as Whole;
}

const MARGINS = new CompiledCache(compileMargin);

export function measureMargin(expr: MarginExpr, trace: Trace, options: ContextOptions): Margin {
  return MARGINS.use(expr, trace, options, (margin) => margin());
}

/** `margin of P`. Where none can be given it throws, with the reason. */
export function requireMargin(expr: MarginExpr, trace: Trace, options: ContextOptions): number {
  const { value, remark } = measureMargin(expr, trace, options);
  return value ?? fail('no-margin', `This has no margin: ${remark}.`, { span: expr.span });
}
