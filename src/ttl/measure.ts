import type { Term } from '../core/term.js';
import type { Expr } from '../model/formula.js';
import type { Trace } from '../trace/trace.js';
import { worldOf } from './data/worlds.js';
import { Context, type ContextOptions } from './lower/context.js';
import { Stuck } from './plan/step.js';
import { refuse } from './verdict/refusal.js';
import { valueOfExpr } from './verdict/value.js';

/** The value of a TTL expression on a trace, or nothing if it is absent. It throws if that cannot be decided. */
export function measure(expression: Expr, trace: Trace, options: ContextOptions = {}): Term | undefined {
  const value = valueOfExpr(expression, new Context(worldOf(trace), false, options).root);
  return value instanceof Stuck ? refuse(value, expression.span) : value;
}
