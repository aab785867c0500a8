import type { Aggregate, Expr, Formula } from '../../model/formula.js';
import { and, type AggregateGoal, type Goal } from '../logic/goal.js';
import { linearOf, valueOf } from '../logic/linear.js';
import { isTimed, type Var } from '../logic/value.js';
import { just, provided, single, type Cases } from './cases.js';
import { lowerExpr, lowerFormula, type Scope } from './context.js';
import { declare } from './variables.js';

export function lowerAggregate({ operator, variables, where, value }: Aggregate, outer: Scope): Cases {
  const declared = declare(variables, outer);
  const { conditions, term } = operator === 'sum' ? withoutZeros(value) : { conditions: [], term: value };
  const condition = and(...[where, ...conditions].map((each) => lowerFormula(each, declared.scope)));
  const cases = lowerExpr(term, declared.scope);
  return aggregateOver(operator, declared.variables, provided(and(condition, ...declared.ranges()), cases), outer);
}

/** In `sum([x:real], case(C, x, 0))` only the bindings that meet C add anything, so C can bind the variables. */
function withoutZeros(value: Expr): { conditions: Formula[]; term: Expr } {
  if (value.kind === 'if' && value.otherwise.kind === 'constant' && value.otherwise.value === 0) {
    const { conditions, term } = withoutZeros(value.then);
    return { conditions: [value.condition, ...conditions], term };
  }
  if (value.kind !== 'builtin' || (value.name !== '*' && value.name !== '/')) return { conditions: [], term: value };
  const factors = value.args.map((arg, i) =>
    value.name === '/' && i > 0 ? { conditions: [], term: arg } : withoutZeros(arg),
  );
  return {
    conditions: factors.flatMap(({ conditions }) => conditions),
    term: { ...value, args: factors.map(({ term }) => term) },
  };
}

/** The cases give the value for each binding of the variables, and may bind further ones that do not count. */
export function aggregateOver(
  operator: AggregateGoal['operator'],
  variables: readonly Var[],
  cases: Cases,
  { context, obeyed }: Scope,
): Cases {
  const { locals, needs, value } = single(cases, context);
  const isExtreme = operator === 'min' || operator === 'max';
  const result = context.fresh({ isTimed: (isExtreme || operator === 'sum') && isTimed(valueOf(value)) });
  const goal: Goal = {
    kind: 'aggregate',
    operator,
    variables: isExtreme ? [] : variables,
    locals: [...variables, ...locals],
    body: and(...needs),
    value: valueOf(value),
    result,
    isInRule: obeyed !== undefined,
  };
  return just(linearOf(result), [goal], [result]);
}
