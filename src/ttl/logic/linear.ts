import { builtin, code, isCode, variable, variablesOfValues, ZERO, type Value, type Var } from './value.js';

/** `u - t - 5`: multiples of time variables, plus a value. */
export interface Linear {
  readonly times: readonly (readonly [time: Var, factor: number])[];
  readonly rest: Value;
}

export function plain(rest: Value): Linear {
  return { times: [], rest };
}

export function linearOf(of: Var): Linear {
  return of.isTime ? { times: [[of, 1]], rest: ZERO } : plain(variable(of));
}

export function plus(a: Linear, b: Linear): Linear {
  const rest = isCode(a.rest, 0) ? b.rest : isCode(b.rest, 0) ? a.rest : builtin('+', [a.rest, b.rest]);
  if (a.times.length === 0 || b.times.length === 0) return { times: a.times.length > 0 ? a.times : b.times, rest };
  const factors = new Map(a.times);
  for (const [time, factor] of b.times) factors.set(time, (factors.get(time) ?? 0) + factor);
  return { times: [...factors].filter(([, factor]) => factor !== 0), rest };
}

export function scaled({ times, rest }: Linear, by: number): Linear {
  return {
    times: by === 0 ? [] : times.map(([time, factor]) => [time, factor * by]),
    rest: by === 1 ? rest : builtin('*', [rest, code(by)]),
  };
}

export function minus(a: Linear, b: Linear): Linear {
  return plus(a, scaled(b, -1));
}

/** The same sum, with the times that are pinned moved into the value. */
export function folded(linear: Linear, isPinned: (time: Var) => boolean): Linear {
  const { times, rest } = linear;
  if (!times.some(([time]) => isPinned(time))) return linear;
  return times.reduce(
    (sum, [time, factor]) => plus(sum, scaled(isPinned(time) ? plain(variable(time)) : linearOf(time), factor)),
    plain(rest),
  );
}

/** The sum as one value, which is known only once all its times are pinned. */
export function valueOf(linear: Linear): Value {
  return folded(linear, () => true).rest;
}

export function variablesOfLinear({ times, rest }: Linear): Var[] {
  return variablesOfValues(
    [rest],
    times.map(([time]) => time),
  );
}

/** The variable, if the sum is nothing else. */
export function soleVariable({ times, rest }: Linear): Var | undefined {
  if (times.length === 0) return rest.kind === 'variable' ? rest.variable : undefined;
  return times.length === 1 && times[0][1] === 1 && isCode(rest, 0) ? times[0][0] : undefined;
}
