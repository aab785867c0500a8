import { describe, expect, test } from 'vitest';
import { drawEquilibria, equilibria, equilibriaFiles } from '../../src/library/equilibria.js';
import { load } from '../../src/library/load.js';
import { loadFile } from '../../src/node/sources.js';

const solve = (text, options = {}) => equilibria(load(text), { starts: 16, ...options });
/** dx/dt = rate, from x = start. */
const flow = (rate, start = 0.3, more = '') =>
  `time 0 to 10 step 0.1\nstate x: real\ngiven x = ${start} initially\nrule: x = X ->> x = X + (${rate}) * dt\n${more}`;
const sorted = ({ equilibria: found }, state = 'x') => found.toSorted((a, b) => a.values[state] - b.values[state]);
const codes = ({ notes }) => notes.map(({ code }) => code);

function expectRoots(result, expected, state = 'x') {
  expect(sorted(result, state).map(({ stable }) => stable)).toEqual(expected.map(([, stable]) => stable));
  sorted(result, state).forEach(({ values }, i) => {
    expect(Math.abs(values[state] - expected[i][0])).toBeLessThan(1e-11 * Math.max(1, Math.abs(expected[i][0])));
  });
}

describe('one state', () => {
  test('gives both stable equilibria and the unstable one between, the nearest to the run first', () => {
    const result = solve(flow('X * (1 - X) * (X - 0.4)', 0.8));
    expectRoots(result, [[0, true], [0.4, false], [1, true]]); // prettier-ignore
    expect(result.equilibria[0].values.x).toBeCloseTo(1, 10);
    expect(result.equilibria[0].radius).toBeCloseTo(1 - 0.6 * 0.1, 8);
  });

  test.each([
    [2.8, true],
    [3.2, false],
  ])('judges the step and not a flow: the logistic map at %s', (r, stable) => {
    const model = `state x: real\ngiven x = 0.2 initially\nrule: x = X ->> x = ${r} * X * (1 - X)`;
    expectRoots(solve(model), [[0, false], [1 - 1 / r, stable]]); // prettier-ignore
  });

  test('is as exact with a small step, and with large values', () => {
    const slow =
      'time 0 to 1 step 0.001\nstate x: real\ngiven x = 0 initially\nrule: x = X ->> x = X + (cos(X) - X) * dt';
    expectRoots(solve(slow), [[0.7390851332151607, true]]);
    expectRoots(solve(flow('2 * X * (1 - X / 3e6)', 1000)), [[0, false], [3e6, true]]); // prettier-ignore
  });

  test('looks where the range says', () => {
    const found = sorted(solve(flow('sin(X)'), { ranges: { x: { low: 20, high: 30 } } })).map(
      ({ values }) => values.x / Math.PI,
    );
    for (const multiple of [7, 8, 9]) expect(found.some((each) => Math.abs(each - multiple) < 1e-11)).toBe(true);
  });

  test.each(['1', '1 + X ^ 2 / 100', 'exp(-X)'])('finds none where the change is %s', (rate) => {
    const result = solve(flow(rate));
    expect(result.equilibria).toEqual([]);
    expect(codes(result)).toContain('none-found');
  });

  test('gives a double root once, and does not call it stable', () => {
    expect(solve(flow('-(X - 0.5) ^ 2', 0.9)).equilibria).toMatchObject([
      { values: { x: 0.5 }, stable: false, marginal: true },
    ]);
  });

  test('passes over values at which the step goes wrong', () => {
    expectRoots(solve(flow('-log(X / 0.25)')), [[0.25, true]]);
  });

  test('solves a model whose run overflows', () => {
    const result = solve('state x: real\ngiven x = 2 initially\nrule: x = X ->> x = X ^ 2');
    expectRoots(result, [[0, true], [1, false]]); // prettier-ignore
    expect(codes(result)).toContain('run-stopped');
  });
});

describe('what is held', () => {
  const driven = flow(
    'goal + gap - X',
    0,
    'state goal: real, gap: real\ndefine gap = -x / 2\ngiven goal = 3 during 0 to 5\ngiven goal = 6 from 5',
  );

  test('is every other state, at the end or at the time asked, while definitions follow', () => {
    expectRoots(solve(driven), [[4, true]]);
    expectRoots(solve(driven, { at: 4.9 }), [[2, true]]);
    expectRoots(solve(driven, { at: 50 }), [[4, true]]);
  });

  test('includes the time, a clock and what is asked, and a draw is its mean', () => {
    const timed = 'time 0 to 10\npersistent state x: real\ngiven x = 0\nrule every 1: x = x / 2 + now + normal(1, 2)';
    expectRoots(solve(timed, { at: 3 }), [[8, true]]);
    const more =
      'state t: real, sum: real\ngiven t = 0, sum = 0 initially\nrule: t = T ->> t = T + dt\nrule: sum = S ->> sum = S + x';
    expect(solve(flow('1 - X', 0, more)).equilibria).toEqual([]);
    const result = solve(flow('1 - X', 0, more), { hold: ['sum'] });
    expectRoots(result, [[1, true]]);
    expect(codes(result)).toEqual(['clock-states']);
  });
});

describe('several states', () => {
  test('predators and prey: a saddle, and a spiral that Euler steps make unstable', () => {
    const result = solve(`time 0 to 20 step 0.01\nstate x: real, y: real\ngiven x = 3, y = 1 initially
      rule: x = X and y = Y ->> x = X + X * (1 - Y / 2) * dt and y = Y + Y * (X / 4 - 1) * dt`);
    expectRoots(result, [[0, false], [4, false]]); // prettier-ignore
    expect(sorted(result)[1].radius).toBeCloseTo(Math.hypot(1, 0.01), 9);
  });

  test('says that consensus is a continuum', () => {
    const result = solve(`sort Agent = a, b, c\nstate x(Agent): real\ngiven x(a) = 0.1, x(b) = 0.5, x(c) = 0.9 initially
      rule: x(A) = X ->> x(A) = X + 0.3 * (avg(x(B) for B: Agent) - X)`);
    expect(result.equilibria).toMatchObject([{ stable: true, continuum: { dimension: 1 } }]);
    for (const value of Object.values(result.equilibria[0].values)) expect(value).toBeCloseTo(0.5, 10);
    expect(codes(result)).toEqual(['continuum']);
  });

  test('solves a chain of forty', () => {
    const { equilibria: found } = solve(
      `sort K = 0 to 41\ntime 0 to 5\npersistent state x(K): real\ngiven x(0) = 41, x(41) = 0\ngiven forall I: 1 to 40: x(I) = 0
       rule for I: 1 to 40 every 1: x(I) = x(I) + 0.3 * (x(I - 1) + x(I + 1) - 2 * x(I))`,
      { starts: 2 },
    );
    expect(found).toHaveLength(1);
    expect(Object.keys(found[0].values)).toHaveLength(40);
    for (let i = 1; i <= 40; i++) expect(found[0].values[`x(${i})`]).toBeCloseTo(41 - i, 9);
    expect(found[0].radius).toBeCloseTo(1 - 0.6 * (1 - Math.cos(Math.PI / 41)), 8);
  });

  test('takes a classic model', () => {
    const text = `end_time(20).\ninterval([], range(0, 1), x(0.9)).
      leadsto([v:real], x(v), x(v + 0.5 * (0.2 - v)), efgh(0, 0, 1, 1)).`;
    expectRoots(equilibria(load({ name: 'm.lt', text }), { starts: 4 }), [[0.2, true]]);
  });
});

test('a network: the equilibria that one derives by hand, and stationary points with their deviations', () => {
  const result = equilibria(loadFile('test/matrices/samples/bonding.m'), { starts: 8 });
  const [{ values, stable }] = result.equilibria;
  expect(stable).toBe(true);
  Object.values(values).forEach((value, i) => expect(value).toBeCloseTo([0.8, 0.8, 0.8, 1, 0.8][i], 10));
  // In bonding.csv, X1 is least at 9.25. The next step is speed 0.3 times the deviation times dt.
  const [point] = result.stationaryPoints;
  expect(point).toMatchObject({ state: 'level(x1)', time: 9.25, kind: 'minimum' });
  expect(point.change).toBeCloseTo(0.3 * point.deviation * 0.25, 14);
  expect(point.deviation).toBeGreaterThan(1e-5);
});

test('a sweep follows a pitchfork, and draws stable and unstable branches apart', () => {
  const vary = { name: 'r', values: [-1, -0.5, 0.25, 0.64, 1] };
  const result = solve(flow('r * X - X ^ 3', 0.5, 'param r = 1'), {
    vary,
    starts: 4,
    ranges: { x: { low: -1, high: 1 } },
  });
  const at = (r) => ({ equilibria: result.equilibria.filter(({ settings }) => settings.r === r) });
  expectRoots(at(-0.5), [[0, true]]);
  expectRoots(at(0.64), [[-0.8, true], [0, false], [0.8, true]]); // prettier-ignore
  expect(drawEquilibria(result)).toMatch(/stroke-dasharray.*>unstable</s);
  expect(equilibriaFiles(result)['equilibria.csv'].trim().split('\n')).toHaveLength(1 + 2 + 9);
});

test.each([
  ['state p\ngiven p', {}, 'No state follows a difference equation'],
  [flow('-X'), { hold: ['y'] }, 'y is not among the states'],
  [flow('-X'), { at: -1 }, 'has no time -1'],
  [flow('-X', 0, 'param r = 1'), { vary: { name: 's', values: [1] } }, /parameter.* s\b/],
  ['state x: real\ngiven x = 0 initially\nrule: x = X ->> choose(1: x = X + 1, 1: x = X - 1)', {}, 'by chance'],
])('refuses what it cannot solve (%#)', (text, options, message) => {
  expect(() => solve(text, options)).toThrow(message);
});
