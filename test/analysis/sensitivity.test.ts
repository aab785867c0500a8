import { expect, test } from 'vitest';
import { Evaluator } from '../../src/analysis/evaluator.js';
import { Stopped } from '../../src/analysis/work.js';
import { sensitivityJob } from '../../src/analysis/sensitivity/job.js';
import { load, sensitivity, sensitivityFiles } from '../../src/index.js';
import { codesOf, refusalOf } from './support.js';

const modelOf = (value, range, more = '') =>
  load(`param ${['a', 'b', 'c'].map((name) => `${name} = 0 in ${range}`).join(', ')}
time 0 to 1
state y: real
define y = ${value}
${more}`);
const ISHIGAMI = modelOf('sin(a) + 7 * sin(b) ^ 2 + 0.1 * c ^ 4 * sin(a)', '-pi to pi');
const ALL = { free: ['a', 'b', 'c'], measures: ['y = final y'] };
const within = (values, error) => values.map((value) => expect.closeTo(value, -Math.log10(2 * error)));

test("Ishigami's function has its known indices, inside the intervals", () => {
  const { runs, indices, notes } = sensitivity(ISHIGAMI, ALL);
  const [first, total] = [
    [0.313905, 0.442411, 0],
    [0.557589, 0.442411, 0.243684],
  ];
  expect([runs, notes]).toEqual([5120, []]);
  expect(indices.map((each) => each.first)).toEqual(within(first, 0.03));
  expect(indices.map((each) => each.total)).toEqual(within(total, 0.03));
  indices.forEach(({ firstLow, firstHigh, totalLow, totalHigh }, j) => {
    expect([firstLow < first[j], first[j] < firstHigh, totalLow < total[j], total[j] < totalHigh]).not.toContain(false);
  });
});

test('too few samples are said to be too few to rank', () => {
  const result = sensitivity(ISHIGAMI, { ...ALL, samples: 16 });
  expect([codesOf(result), result.measures[0].ranked]).toEqual([['too-few-samples'], false]);
});

test("Morris's effects are the slopes times the ranges", () => {
  const { effects, runs } = sensitivity(modelOf('3 * a - b', '0 to 2'), { ...ALL, method: 'morris' });
  expect(effects.flatMap(({ mu, muStar, sigma }) => [mu, muStar, sigma])).toEqual(
    within([6, 6, 0, -2, 2, 0, 0, 0, 0], 1e-9),
  );
  expect(runs).toBe(128);
});

test('Morris sees an effect that repeats with half of the range', () => {
  expect(sensitivity(ISHIGAMI, { ...ALL, method: 'morris' }).effects[1].muStar).toBeGreaterThan(4);
});

test('a declaration studies a property in each of its variants', () => {
  const declared = `param mode = one in one, both
property high: always y > 0.5
sensitivity s:
  free a, b
  samples 128
  check high
  variant one: mode = one
  variant both: mode = both`;
  const result = sensitivity(modelOf('if mode = one then a else min(a, b)', '0 to 1', declared));
  expect(result.measures.map(({ measure }) => measure)).toEqual(['high in one', 'high in both']);
  expect(result.indices.map(({ total }) => total)).toEqual(within([1, 0, 2 / 3, 2 / 3], 0.06));
  expect(sensitivityFiles(result)['sensitivity.svg']).toContain('high in both');
});

const WALK = `param first = 0 in 0 to 1, drift = 0 in 0 to 1, spread = 0, slight = 0 in 0 to 1e-6
time 0 to 4
state x: real
given x = first initially
rule each step: x = X ->> x = X + drift + slight + spread * uniform(0, 1)`;

test('over time, the start gives way to the drift', () => {
  const { overTime } = sensitivity(load(WALK), { free: ['first', 'drift'], overTime: ['x'], samples: 128 });
  const ofFirst = overTime.filter(({ name, time }) => name === 'first' && Number.isInteger(time));
  expect(ofFirst.map(({ total }) => total)).toEqual(within([1, 1 / 2, 1 / 5, 1 / 10], 0.04));
});

test('chance has its share of the variance, and is not credited to a parameter that moves a bound value', () => {
  const options = { free: ['first', 'slight'], measures: ['x = final x'], settings: { spread: 1 }, samples: 256 };
  const result = sensitivity(load(WALK), options);
  expect([result.measures[0].chance, result.indices[0].total]).toEqual(within([3 / 4, 1 / 4], 0.1));
  expect(result.indices[1].total).toBeLessThan(1e-6);
  expect(codesOf(result)).toContain('chance');
});

test('runs that go wrong are counted, and never become numbers', () => {
  const result = sensitivity(modelOf('sqrt(a - 0.0625)', '0 to 1'), { ...ALL, free: ['a'], samples: 64 });
  expect([result.failed, codesOf(result)]).toEqual([12, expect.arrayContaining(['failed-runs', 'no-value'])]);
  expect(result.measures[0].n).toBeLessThan(61);
});

test('it gives what it has when it is stopped', () => {
  const { scenarios, work } = sensitivityJob(ISHIGAMI, ALL);
  work.next(work.next([]).value.map(new Evaluator(scenarios).run));
  const result = work.throw(new Stopped()).value;
  expect([result.interrupted, result.samples < 1024, result.indices.length]).toEqual([true, true, 3]);
});

test.each([
  ['no-range', { free: ['spread'], measures: ['x = final x'] }],
  ['no-free-parameter', { measures: ['x = final x'] }],
  ['nothing-to-measure', { free: ['first'] }],
  ['unknown-state', { free: ['first'], overTime: ['z'] }],
])('%s is refused before the work starts', (code, options) => {
  expect(refusalOf(() => sensitivityJob(load(WALK), options)).code).toBe(code);
});
