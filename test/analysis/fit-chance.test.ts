import { mean, range } from 'd3';
import { expect, test } from 'vitest';
import { load, simulate, valueAt } from '../../src/index.js';
import { determinedVariables } from '../../src/model/determined.js';
import { codesOf, csvOf, fitTo } from './support.js';

const WALK = `param drift = 0.1 in -5 to 5, spread = 1 in 0 to 3
time 0 to 17
state x: real
given x = 0 initially
rule each step: x = X ->> x = X + drift + normal(0, spread)`;
const trace = simulate(load(WALK), { settings: { drift: 1 }, seed: 9 });
const DATA = csvOf(
  'time,x',
  range(1, 17).map((time) => [time, valueAt(trace, 'x', time)]),
);

test('a random walk is fitted smoothly, with the standard error of its dependent residuals', () => {
  const result = fitTo(WALK, DATA, { free: ['drift'] });
  // The variance of Σ t x(t) / Σ t², where the covariance of x(s) and x(t) is the lesser time, and a twentieth more for the runs.
  const times = range(1, 17);
  const variance = mean(times, (s) => mean(times, (t) => s * t * Math.min(s, t))) / mean(times, (t) => t * t) ** 2;
  expect(result.parameters[0].se / Math.sqrt(1.05 * variance)).toBeCloseTo(1, 0.5);
  expect([result.method, result.repeat, codesOf(result)]).toEqual(['local', 20, ['random']]);
});

test('the size of a noise gets no error bar from a fit of means', () => {
  const model = `${WALK.replace('normal(0, spread)', 'normal(0, 0.01)')}
state y: real
rule each step: x = X ->> y = X + normal(0, spread)`;
  const csv = csvOf(
    'time,y',
    range(1, 17).map((time) => [time, time + Math.sin(time * time)]),
  );
  const [drift, spread] = fitTo(model, csv, { free: ['drift', 'spread'], repeat: 5 }).parameters;
  expect([drift.se > 0, spread.se, spread.low]).toEqual([true, null, null]);
});

test('a model whose draws do not follow its parameters is fitted on the very runs of its seed', () => {
  const model = `param gain = 1 in 0 to 5
time 0 to 9
state clock: real, y: real
given clock = 0.5 initially
rule: clock = C ->> clock = C + 1 and y = gain * C + normal(0, 1)`;
  const run = simulate(load(model), { settings: { gain: 2 }, seed: 4 });
  const csv = csvOf(
    'time,y',
    range(1, 9).map((time) => [time, valueAt(run, 'y', time)]),
  );
  expect(fitTo(model, csv, { free: ['gain'], repeat: 1, seed: 4 }).sse).toBeLessThan(1e-12);
});

test.each([
  ['mood(A) = M and Twice = 2 * M', ['M', 'Twice']],
  ['mood(_) = M', []],
  ['saw(A, M)', []],
  ['partner(A) = B and partner(B) = A', ['B']],
])('common draws ignore only what the rest of a binding determines: %s', (antecedent, names) => {
  const [{ rules, states }] = load(`sort Agent = ann, bo
state mood(Agent): real, partner(Agent): Agent, saw(Agent, real), p
rule: ${antecedent} ->> p`).models;
  expect([...determinedVariables(rules[0], states)].sort()).toEqual(names);
});
