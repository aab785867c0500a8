import { expect, it } from 'vitest';
import { parseTerm } from '../../src/core/parse-term.js';
import { simulate } from '../../src/engine/simulate.js';
import { modelOf } from './support.js';

const MODEL = `use networks
sort Node += a, b, sum_, eucl_, simple, advanced
time 0 to 20 step 0.25
given level(a) = 0.9, level(b) = 0.2, level(weight(a, advanced)) = 0.1, level(speed(simple)) = 0.05 initially
given level(b) = 0.7 at 10
given link(a, sum_) = 0.5, link(b, sum_) = 1, combination(sum_) = scaled_sum(1.5), fixed_speed(sum_) = 0.8
given link(a, eucl_) = 1, link(sum_, eucl_) = 0.6, combination(eucl_) = euclidean(3, 1.2)
given link(eucl_, simple) = 1, link(advanced, simple) = -0.3, combination(simple) = simple_logistic(5, 0.4)
given link(simple, advanced) = 0.7, link(a, advanced) = 99, combination(advanced) = advanced_logistic(8, 0.5)
given combination(weight(a, advanced)) = hebbian(0.9)
given link(b, speed(simple)) = 1, combination(speed(simple)) = scaled_sum(2)
`;

const logistic = (σ, τ, v) => 1 / (1 + Math.exp(-σ * (v - τ)));

it('follows a direct loop over Y += η (c - Y) Δt, value for value', () => {
  const trace = simulate(modelOf(MODEL));
  const NODES = {
    sum: 'sum_',
    eucl: 'eucl_',
    simple: 'simple',
    advanced: 'advanced',
    w: 'weight(a,advanced)',
    h: 'speed(simple)',
  };
  const levelAt = (node, time) =>
    [...trace.intervals({ name: 'level', args: [parseTerm(node), { variable: '_' }] })].find(
      ({ start, end }) => start <= time && time < end,
    ).atom.args[1];
  let y = { sum: 0, eucl: 0, simple: 0, advanced: 0, w: 0.1, h: 0.05 };
  for (let time = 0; time < 19.75; time += 0.25) {
    const [a, b] = [0.9, time < 10 ? 0.2 : 0.7];
    const move = (value, speed, goal) => value + speed * (goal - value) * 0.25;
    y = {
      sum: move(y.sum, 0.8, (0.5 * a + b) / 1.5),
      eucl: move(y.eucl, 0.5, Math.cbrt((a ** 3 + (0.6 * y.sum) ** 3) / 1.2)),
      simple: move(y.simple, y.h, logistic(5, 0.4, y.eucl - 0.3 * y.advanced)),
      advanced: move(
        y.advanced,
        0.5,
        (logistic(8, 0.5, 0.7 * y.simple + y.w * a) - 1 / (1 + Math.exp(4))) * (1 + Math.exp(-4)),
      ),
      w: move(y.w, 0.5, a * y.advanced * (1 - y.w) + 0.9 * y.w),
      h: move(y.h, 0.5, b / 2),
    };
    for (const [key, node] of Object.entries(NODES))
      expect(levelAt(node, time + 0.25), `${node} at ${time}`).toBeCloseTo(y[key], 12);
  }
});

it('lets a Hebbian weight between two active nodes settle at 1 / (2 - μ)', () => {
  const text =
    'use networks\nsort Node += a, b\ngiven level(a) = 1, level(b) = 1 initially\ngiven combination(weight(a, b)) = hebbian(0.8)';
  const levels = [
    ...simulate(modelOf(text)).intervals({ name: 'level', args: [parseTerm('weight(a,b)'), { variable: '_' }] }),
  ];
  expect(levels.at(-1).atom.args[1]).toBeCloseTo(1 / 1.2, 12);
});
