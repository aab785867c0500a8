import type { Term } from '../../core/term.js';
import type { Expr } from '../../model/formula.js';
import { compare } from '../logic/goal.js';
import { valueOf } from '../logic/linear.js';
import { isTimed, variable } from '../logic/value.js';
import { suchThat } from '../lower/cases.js';
import type { Scope } from '../lower/context.js';
import { lowerExpr } from '../lower/expressions.js';
import { Stuck } from '../plan/step.js';
import { Query, type Fixed } from './query.js';

/** Nothing if the value is absent. */
export function valueOfExpr(expr: Expr, scope: Scope, fixed?: Fixed): Term | Stuck | undefined {
  const { context } = scope;
  const { terms, resolution } = context.world;
  const result = context.fresh();
  const cases = lowerExpr(expr, scope);
  const query = Query.of(
    context,
    suchThat(cases, (value) => compare(variable(result), '=', valueOf(value))),
    [result],
    fixed,
  );
  if (query instanceof Stuck) return query;
  let found: Term | undefined;
  query.run(({ slots }) => () => {
    found = terms.decode(slots[result.id]);
    return true;
  });
  return typeof found === 'number' && cases.every(({ value }) => isTimed(valueOf(value))) && !Number.isInteger(found)
    ? resolution.round(found)
    : found;
}
