import type { Term } from '../../core/term.js';
import type { Expr } from '../../model/formula.js';
import { compare } from '../logic/goal.js';
import { valueOf } from '../logic/linear.js';
import { isTimed, variable } from '../logic/value.js';
import { suchThat } from '../lower/cases.js';
import { lowerExpr, type Scope } from '../lower/context.js';
import { Stuck } from '../plan/step.js';
import { Query, type Fixed } from './query.js';

/** Gives a function that works the value out, or gives nothing if it is absent. */
export function planValue(expr: Expr, scope: Scope, fixed?: Fixed): (() => Term | undefined) | Stuck {
  const { context } = scope;
  const result = context.fresh();
  const cases = lowerExpr(expr, scope);
  const goal = suchThat(cases, (value) => compare(variable(result), '=', valueOf(value)));
  const query = Query.of(context, goal, [result], fixed);
  if (query instanceof Stuck) return query;
  const isTime = cases.every(({ value }) => isTimed(valueOf(value)));
  return () => {
    const { terms, resolution } = context.world;
    let found: Term | undefined;
    query.run(({ slots }) => () => {
      found = terms.decode(slots[result.id]);
      return true;
    });
    return typeof found === 'number' && isTime && !Number.isInteger(found) ? resolution.round(found) : found;
  };
}
