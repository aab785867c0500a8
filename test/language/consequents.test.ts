// Random consequents that read states, each with a direct evaluation that moves nothing into the antecedent.
import { expect, it } from 'vitest';
import { DrawKey } from '../../src/core/random.js';
import { history } from './support.js';

const WORLD = `sort K = 1 to 3
time 0 to 3
state v(K): real, p(K), out(integer, K, real)
open state wet(K)
given v(1) = 2, v(2) = 5, p(1), p(3), wet(1), not wet(2)
function f(k, x) = (v(k) otherwise 7) + (if p(k) and x > 2 then x else 1)
`;
const V = [undefined, 2, 5, undefined];
const P = [undefined, true, false, true];
const WET = [undefined, true, false, undefined];

/** Each part is its text, and its meaning as a function of the bindings. */
function generator(seed) {
  let site = 0;
  const below = (count) => Math.floor(DrawKey.ofSeed(seed).withNumber(site++).uniform() * count);
  const oneOf = (depth, leaves, ...options) => options[below(depth > 0 ? options.length : leaves)]();
  const combine = (parts, text, meaning) => ({
    text: text(...parts.map((part) => part.text)),
    of: (env) => meaning(...parts.map((part) => part.of(env))),
  });
  const fixed = (text, value) => ({ text, of: () => value });

  const key = (scope) => {
    const name = [...scope, ...scope, 1, 2, 3][below(2 * scope.length + 3)];
    return { text: name, of: (env) => env[name] ?? name };
  };

  const value = (depth, scope) =>
    oneOf(
      depth,
      3,
      () => key(scope),
      () => fixed('uniform(3, 3)', 3),
      () => fixed('v(2)', 5),
      () =>
        combine(
          [value(depth - 1, scope), value(depth - 1, scope)],
          (a, b) => `(${a} + ${b})`,
          (a, b) => a + b,
        ),
      () =>
        combine(
          [key(scope), value(depth - 1, scope), value(depth - 1, scope)],
          (k, a, b) => `(v(${k}) * ${a} otherwise ${b})`,
          (k, a, b) => (V[k] ? V[k] * a : b),
        ),
      () =>
        combine(
          [key(scope), value(depth - 1, scope)],
          (k, x) => `f(${k}, ${x})`,
          (k, x) => (V[k] ?? 7) + (P[k] && x > 2 ? x : 1),
        ),
      () =>
        combine(
          [key(scope)],
          (k) => `(if v(${k}) > 0 then v(${k}) else 0)`,
          (k) => V[k] ?? 0,
        ),
      () =>
        combine(
          [condition(depth - 1, scope), value(depth - 1, scope), value(depth - 1, scope)],
          (c, a, b) => `(if ${c} then ${a} else ${b})`,
          (c, a, b) => (c ? a : b),
        ),
    );

  const condition = (depth, scope) =>
    oneOf(
      depth,
      2,
      () =>
        combine(
          [key(scope)],
          (k) => `p(${k})`,
          (k) => P[k],
        ),
      () =>
        combine(
          [key(scope)],
          (k) => `wet(${k})`,
          (k) => WET[k],
        ),
      () =>
        combine(
          [key(scope), value(depth - 1, scope)],
          (k, x) => `v(${k}) > ${x}`,
          (k, x) => V[k] > x,
        ),
      () =>
        combine(
          [condition(depth - 1, scope)],
          (c) => `not (${c})`,
          (c) => (c === undefined ? c : !c),
        ),
      () =>
        combine(
          [condition(depth - 1, scope), condition(depth - 1, scope)],
          (a, b) => `(${a} and ${b})`,
          (a, b) => (a === false || b === false ? false : a && b),
        ),
    );

  const effect = (depth, scope) =>
    oneOf(
      depth,
      1,
      () =>
        combine(
          [fixed(site, site), key(scope), value(2, scope)],
          (n, k, x) => `out(${n}, ${k}, ${x})`,
          (n, k, x) => [`out(${n},${k},${x}) 1 3`],
        ),
      () =>
        combine(
          [effect(depth - 1, scope), effect(depth - 1, scope)],
          (a, b) => `(${a} and ${b})`,
          (a, b) => [...a, ...b],
        ),
      () =>
        combine(
          [condition(2, scope), effect(depth - 1, scope), effect(depth - 1, scope)],
          (c, a, b) => `(if ${c} then ${a} else ${b})`,
          (c, a, b) => (c ? a : b),
        ),
      () => {
        const name = `B${site}`;
        const [guard, body] = [condition(1, [...scope, name]), effect(depth - 1, [...scope, name])];
        const of = (env) =>
          [1, 2, 3]
            .map((k) => ({ ...env, [name]: k }))
            .filter(guard.of)
            .flatMap(body.of);
        return { text: `(forall ${name}: K where ${guard.text}: ${body.text})`, of };
      },
    );

  return effect(3, ['A']);
}

it('gives a consequent the meaning that it has when it is read directly', () => {
  const rounds = Number(process.env.FUZZ_ROUNDS ?? 100);
  let compared = 0;
  for (let seed = 0; seed < rounds; seed++) {
    const { text, of } = generator(seed);
    let lines;
    try {
      lines = history(`${WORLD}rule: p(A) ->> ${text}`, 'out');
    } catch (thrown) {
      // A forall that reads states may not stand under a condition that draws.
      if (
        text.includes('forall') &&
        thrown.diagnostics?.every(({ message }) => message.includes('a forall that chance decides'))
      )
        continue;
      throw new Error(text, { cause: thrown });
    }
    expect(lines, text).toEqual([...new Set([1, 3].flatMap((A) => of({ A })))].sort());
    compared++;
  }
  expect(compared).toBeGreaterThan(0.8 * rounds);
});
