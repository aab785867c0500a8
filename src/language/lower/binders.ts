import type { Formula, Variable } from '../../model/formula.js';
import type { Binder, Node } from '../syntax/tree.js';
import { lowerComparison } from './comparison.js';
import type { Context } from './context.js';
import { Slot } from './slot.js';
import { lowerSort } from './sort.js';

export interface Scoped<Result> {
  readonly slots: readonly Slot[];
  readonly variables: readonly Variable[];
  /** The conditions that binders such as `u < t` carry. */
  readonly bounds: readonly Formula[];
  readonly result: Result;
}

/** Lowers what lies in the scope of some binders. */
export function withBinders<Result>(
  binders: readonly Binder[],
  outer: Context,
  lower: (context: Context) => Result,
): Scoped<Result> {
  const scope = new Map(outer.scope);
  const context: Context = { ...outer, scope };
  if (binders.length > 1)
    outer.pass.repeats(
      'variable',
      binders.filter(({ name }) => name !== '_'),
    );
  const slots = binders.map((binder) => {
    const { name, span } = binder;

    const slot = new Slot(binder, name, span, outer.pass, outer.hedges, binder.sort && lowerSort(binder.sort, context));
    if (name !== '_') scope.set(name, slot);
    outer.namespace.report.mention?.(slot.variable, binder, 'declares');
    return slot;
  });
  const result = lower(context);
  const bounds = binders.flatMap(({ name, span, bound }) => {
    if (!bound) return [];
    const operands: Node[] = [{ kind: 'name', spelling: 'name', name, args: [], span }, bound.limit];
    const whole = { ...span, to: Math.max(span.to, bound.limit.span.to) };
    return lowerComparison({ kind: 'compare', operators: [bound.operator], operands, span: whole }, context);
  });
  return { slots, variables: slots.map((slot) => slot.settle()), bounds, result };
}
