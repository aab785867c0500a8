import type { Term } from '../core/term.js';
import type { Expr } from '../model/formula.js';
import type { Trace } from '../trace/trace.js';
import { CompiledCache } from './compiled.js';
import type { Context, ContextOptions } from './lower/context.js';
import { Stuck } from './plan/step.js';
import { refuse } from './verdict/refusal.js';
import { planValue } from './verdict/value.js';

/** It throws if the expression cannot be decided. */
export function compileMeasure(expression: Expr, context: Context): () => Term | undefined {
  const value = planValue(expression, context.root);
  return value instanceof Stuck ? refuse(value, expression.span) : value;
}

const MEASURES = /* @__PURE__ */ new CompiledCache(compileMeasure);

/** The value of a TTL expression on a trace, or nothing if it is absent. One expression is compiled only once. */
export function measure(expression: Expr, trace: Trace, options: ContextOptions = {}): Term | undefined {
  return MEASURES.use(expression, trace, options, (value) => value());
}
