// Every function of the library, with every role adapted, against the template's loop written out plainly.
import { expect, test } from 'vitest';
import { COMBINATION_FUNCTIONS } from '../../src/matrices/functions.js';
import { expectLevels, loadScript } from './support.js';

const { exp, sqrt, abs, max, min, PI } = Math;
const sum = (v) => v.reduce((a, b) => a + b, 0);
const prod = (v) => v.reduce((a, b) => a * b, 1);
const coprod = (v) => 1 - prod(v.map((x) => 1 - x));
const eucl = (p, q, v) => (sum(v.map((x) => x ** p)) / q) ** (1 / p);
const homo = (formula) => (p, q, v) => formula(p, q, v[2], abs(v[0] - v[1]));
const FUNCTIONS = {
  1: eucl,
  2: (p, q, v) => (1 / (1 + exp(-p * (sum(v) - q))) - 1 / (1 + exp(p * q))) * (1 + exp(-p * q)),
  3: (p, q, [a, b, W]) => a * b * (1 - W) + p * W,
  4: (p, q, [a, b]) => b + p * a * b * (1 - b),
  5: homo((p, q, W, D) => W + p * W * (1 - W) * (q - D)),
  6: homo((p, q, W, D) => W + p * W * (1 - W) * (q * q - D * D)),
  7: homo((p, q, W, D) => W + p * ((1 - W) * max(q - D, 0) - W * max(D - q, 0))),
  8: homo((p, q, W, D) => W + p * ((1 - W) * max(q * q - D * D, 0) - W * max(D * D - q * q, 0))),
  9: (p, q, [a, b, W]) => a * b * (1 - W * W) + p * W,
  10: (p, q, [a, b, W]) => a * b * (1 - sqrt(W)) + p * W,
  11: (p, q, [a, b, W]) => sqrt(a * b) * (1 - W) + p * W,
  12: (p, q, [a, b, W]) => (a * b) ** 2 * (1 - W) + p * W,
  13: (p, q, v) => 1 / (1 + exp(-p * (sum(v) - q))),
  14: homo((p, q, W, D) => max(0, W + p * (1 - W) * ((1 - D) / q) ** 3)),
  15: homo((p, q, W, D) => 1 - (1 - W) * exp(p * (D - q))),
  16: homo((p, q, W, D) => W / (W + (1 - W) * exp(p * (D - q)))),
  17: homo((p, q, W, D) => W + p * W * (1 - W) * (0.5 - 1 / (1 + exp(-q * (D - q))))),
  18: homo((p, q, W, D) => W - p * (1 - W) * Math.sin((PI * (D - q)) / 2)),
  19: homo((p, q, W, D) => W - p * (1 - W) * Math.tan((PI * (D - q)) / 2)),
  20: (p, q, v) => (2 * Math.atan(sum(v) / p)) / PI,
  21: (p, q, v) => v[0],
  22: (p, q, v) => 1 - v[0],
  23: (p, q, v) => prod(v),
  24: (p, q, v) => coprod(v),
  25: (p, q, v) => min(...v) / p,
  26: (p, q, v) => max(...v) / p,
  27: (p, q, v) => p * coprod(v) + (1 - p) * prod(v),
  30: (p, q, v) => sum(v) / p,
  31: (p, q, v) => sum(v.slice(2)) / sum(v.slice(0, 2)),
  32: (p, q, v) => eucl(p, sum(v.slice(0, 2).map((x) => x ** p)), v.slice(2)),
  33: (p, q, v) => (prod(v.filter(Boolean)) / p) ** (1 / v.filter(Boolean).length),
  34: (p, q, v) => v[2] + p * v[3] * v[2] * (1 - v[2]),
  35: (p, q, v, t) => (t % p < q ? 0 : 1),
  36: (p, q, v, t) => (t % p < q ? 1 : 0),
  43: (p, q, v, t) => (p <= t && t <= q ? 1 : 0),
};
const NUMBERS = Object.keys(FUNCTIONS).map(Number);
const [STEPS, DT, _] = [25, 0.1, NaN];

/** A role is a number, NaN, or `{ state }`. The first four states wander between 0 and 1, and drive the others. */
const STATES = [
  ...[0.9, 0.2, 0.6, 0.4].map((iv, j) => ({
    mb: [((j + 1) % 4) + 1, _, _, _],
    w: [1, _, _, _],
    s: 1.5,
    iv,
    f: { 22: [1] },
  })),
  ...NUMBERS.flatMap((n) => {
    const [p, q] = n === 43 ? [0.35, 1.25] : [0.83, 0.36];
    const plain = { s: 0.7, iv: 0.3, f: { [n]: [2, p, q] } };
    return [
      { ...plain, mb: [3, 1, 4, 2], w: [0.9, 0.8, 0.7, 0.6] },
      // A gap, and a source that comes twice.
      { ...plain, mb: [2, _, 1, 2], w: [0.5, _, 0.7, { state: 3 }] },
      {
        ...{ mb: [4, 2, 1, _], w: [{ state: 1 }, 1, 0.8, _], s: { state: 2 }, iv: _ },
        f: { [n === 30 ? 13 : 30]: [0.5, _, _], [n]: [{ state: 3 }, { state: 4 }, { state: 1 }] },
      },
    ];
  }),
  { mb: [1, 2, _, _], w: [-1, -0.5, _, _], s: 1, iv: 0.5, f: { 26: [1, 2] } },
  { mb: [1, _, _, _], w: [_, _, _, _], s: 1, iv: 0.5, f: { 33: [1, 2] } },
  { mb: [_, _, _, _], w: [_, _, _, _], s: 1, iv: 0.5, f: { 3: [1, 0.9] } },
  // Three steps of 0.1 end just after 0.3.
  { mb: [_, _, _, _], w: [_, _, _, _], s: 10, iv: 0, f: { 43: [1, 0.1, 0.3] } },
];

function script() {
  const matrix = (rowOf, isAdaptive) => {
    const cell = (role = _) => (isAdaptive ? (role.state ?? _) : role.state ? 99 : role);
    return `[${STATES.map((state) => rowOf(state).map(cell).join(' ')).join('\n')}]`;
  };
  const twins = (name, write) => `${name}v = ${write(false)}\n${name}a = ${write(true)}`;
  const pages = (a) => NUMBERS.map((n) => matrix(({ f }) => [f[n]?.[1], f[n]?.[2]], a));
  return [
    `mcf = [${NUMBERS}]\nmb = ${matrix(({ mb }) => mb)}\niv = ${matrix(({ iv }) => [iv])}`,
    twins('mcw', (a) => matrix(({ w }) => w, a)),
    twins('ms', (a) => matrix(({ s }) => [s], a)),
    twins('mcfw', (a) => matrix(({ f }) => NUMBERS.map((n) => f[n]?.[0]), a)),
    twins('mcfp', (a) => `cat(3, ${pages(a)})`),
    `endtimeofsimulation = 2.5; dt = ${DT};`,
  ].join('\n');
}

function byTemplate() {
  const rows = [[0, ...STATES.map(({ iv }) => iv || 0)]];
  for (let k = 1; k <= STEPS; k++) {
    const X = rows.at(-1);
    const valueOf = (role = _, empty = 0) => (role.state ? X[role.state] : Number.isNaN(role) ? empty : role);
    const next = STATES.map(({ mb, w, s, f }, j) => {
      const v = mb.map((from, i) => valueOf(w[i]) * (X[from] ?? 0));
      const used = Object.entries(f);
      const total = sum(
        used.map(([n, [weight, p, q]]) => valueOf(weight) * FUNCTIONS[n](valueOf(p, 1), valueOf(q, 1), v, k * DT)),
      );
      return X[j + 1] + valueOf(s) * (total / sum(used.map(([, [weight]]) => valueOf(weight))) - X[j + 1]) * DT;
    });
    rows.push([k * DT, ...next]);
  }
  return rows;
}

test('every function gives what the template does, alone, with gaps, and in a mixture whose roles all adapt', () => {
  expect(COMBINATION_FUNCTIONS.map(({ number }) => number)).toEqual(NUMBERS);
  expectLevels(loadScript(script()), byTemplate());
});
