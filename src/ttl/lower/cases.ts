import { and, compare, exists, not, or, type Goal } from '../logic/goal.js';
import { linearOf, valueOf, type Linear } from '../logic/linear.js';
import { hasDraw, isTimed, variable, type Var, type VariableSupply } from '../logic/value.js';

/** One way for an expression to have a value: the goals that must hold, and the variables that they bind. */
export interface Case<T = Linear> {
  readonly locals: readonly Var[];
  readonly needs: readonly Goal[];
  readonly value: T;
}

/** At most one case applies at a time, unless a draw decides between them. If none does, the value is absent. */
export type Cases<T = Linear> = readonly Case<T>[];

export function just<T>(value: T, needs: readonly Goal[] = [], locals: readonly Var[] = []): Cases<T> {
  return [{ locals, needs, value }];
}

export function chain<A, B>(cases: Cases<A>, next: (value: A) => Cases<B>): Cases<B> {
  const chained: Case<B>[] = [];
  for (const first of cases) {
    for (const { locals, needs, value } of next(first.value)) {
      chained.push({ locals: first.locals.concat(locals), needs: first.needs.concat(needs), value });
    }
  }
  return chained;
}

export function together<T>(list: readonly Cases<T>[]): Cases<readonly T[]> {
  return list.reduce<Cases<readonly T[]>>(
    (done, cases) => chain(done, (values) => chain(cases, (value) => just([...values, value]))),
    just([]),
  );
}

export function provided<T>(condition: Goal, cases: Cases<T>): Cases<T> {
  return chain(just(undefined, [condition]), () => cases);
}

export function either<T>(condition: Goal, yes: Cases<T>, no: Cases<T>): Cases<T> {
  return [...provided(condition, yes), ...provided(not(condition), no)];
}

/** There is a value, and it meets the test. */
export function suchThat<T>(cases: Cases<T>, test: (value: T) => Goal): Goal {
  return or(
    ...cases.map(({ locals, needs, value }): Goal => {
      const body = and(...needs, test(value));
      return locals.length === 0 ? body : { kind: 'exists', variables: locals, body, isFunctional: true };
    }),
  );
}

/** The value, if it needs nothing. */
export function unconditional<T>(cases: Cases<T>): T | undefined {
  return cases.length === 1 && cases[0].needs.length === 0 ? cases[0].value : undefined;
}

/** One case with a variable for the result. Any times in the values then have to be pinned. */
export function single(cases: Cases, supply: VariableSupply): Case {
  if (cases.length === 1) return cases[0];
  const result = supply.fresh({ isTimed: cases.some(({ value }) => isTimed(valueOf(value))) });
  const ways = cases.map(({ locals, needs, value }) =>
    exists(locals, ...needs, compare(variable(result), '=', valueOf(value))),
  );
  return { locals: [result], needs: [or(...ways)], value: linearOf(result) };
}

/** Keeps the cases of nested expressions from multiplying, wherever that loses nothing. */
export function merged(cases: Cases, supply: VariableSupply): Cases {
  return cases.some(({ value }) => value.times.length > 0 || hasDraw(value.rest)) ? cases : [single(cases, supply)];
}
