import type { Term } from '../core/term.js';
import type { Expr } from '../model/formula.js';
import type { Trace } from '../trace/trace.js';
import { columnMeasure } from './column-measure.js';
import { CompiledCache } from './compiled.js';
import type { Context, ContextOptions } from './lower/context.js';
import { FAR } from './logic/value.js';
import { compileMargin, requireMargin, withMargins } from './margin/measure.js';
import { Stuck } from './plan/step.js';
import { refuse } from './verdict/refusal.js';
import { planValue } from './verdict/value.js';

/** It throws if the expression cannot be decided. */
export function compileMeasure(expression: Expr, context: Context): () => Term | undefined {
  const withoutMargins = withMargins(expression, (margin) => (compileMargin(margin, context), 0));
  const value = planValue(withoutMargins, context.root);
  return value instanceof Stuck ? refuse(value, expression.span) : value;
}

const MEASURES = new CompiledCache(compileMeasure);

/** The value of a TTL expression on a trace, or nothing if it is absent. One expression is compiled only once. */
export function measure(expression: Expr, trace: Trace, options: ContextOptions = {}): Term | undefined {
  if (expression.kind === 'margin') return requireMargin(expression, trace, options);
  const direct = columnMeasure(expression, trace);
  if (direct !== undefined) return direct;
  const known = withMargins(expression, (margin) => requireMargin(margin, trace, options));
  const value = MEASURES.use(known, trace, options, (compiled) => compiled());
  const isInfinite = known !== expression && typeof value === 'number' && Math.abs(value) > Math.sqrt(FAR);
  return isInfinite ? value * Infinity : value;
}
