import { describe, expect, test } from 'vitest';
import { searchJob } from '../../src/analysis/search/job.js';
import { Evaluator } from '../../src/analysis/evaluator.js';
import { Stopped } from '../../src/analysis/work.js';
import { check, drawSearch, explain, load, readTraces, search, simulate, writeTraces } from '../../src/index.js';
import { searchFiles } from '../../src/library/search.js';

/** A model whose one value is a function of some parameters, each from 0 to 1. */
const surface = (names, value, property = 'always y > 0') =>
  load(`time 0 to 1
${[...names].map((name) => `param ${name} = 0.5 in 0 to 1`).join('\n')}
state y: real
define y = ${value}
property safe: ${property}`);
const messageOf = (work) => {
  try {
    work();
  } catch (thrown) {
    return thrown.diagnostics[0].message;
  }
};

describe('falsify', () => {
  test.each([
    ['a', 'abs(a - 0.7312345) - 5e-7'],
    ['ab', 'max(abs(a - 0.123), abs(b - 0.877)) - 5e-4'],
    ['ab', '(0.8 - a) ^ 2 + 100 * (b - a * a) ^ 2 - 3e-6'],
    ['abc', 'hypot(hypot(a - 0.21, b - 0.93), c - 0.37) - 0.0062'],
    ['abcdfg', 'max(a, 1 - b, abs(c - 0.3) * 2, d, abs(f - 0.8) * 2, 1 - g) - 0.1'],
  ])('finds one part in a million where the margin leads: %s, %s', (names, value) => {
    const file = surface(names, value);
    const { found, settings, runs, margin } = search(file, { falsify: 'safe', free: [...names] });
    expect([found, runs <= 2000, margin <= 0]).toEqual([true, true, true]);
    expect(check(file, simulate(file, { settings }))[0].verdict).toBe('fails');
  });

  test('explores where the margin is flat, and calls nothing a proof', () => {
    const file = surface('ab', 'if abs(a - 0.9) < 0.025 and abs(b - 0.2) < 0.025 then -1 else 1');
    expect(search(file, { falsify: 'safe', free: ['a', 'b'] }).found).toBe(true);
    const none = search(surface('a', '1'), { falsify: 'safe', free: ['a'], budget: 50 });
    expect(none).toMatchObject({ found: false, runs: 50, margin: 1, notes: [{ code: 'flat-margin' }] });
  });

  test('moves back to its default what the failure does not need, and gives a run that why opens', () => {
    const { settings, trace } = search(surface('abc', '0.9 - b'), { falsify: 'safe', free: [...'abc'] });
    expect([Object.keys(settings), String(settings.b).length <= 4]).toEqual([['b'], true]);
    const [saved] = readTraces('run.jsonl', writeTraces('run.jsonl', trace));
    expect(explain(saved, 'y', 0).text).toMatch(/^y = /);
  });

  test('searches seeds', () => {
    const file = load('time 0 to 1\nstate y: real\ngiven y = uniform(0, 1)\nproperty safe: always y > 0.004');
    const { found, seed } = search(file, { falsify: 'safe' });
    expect([found, check(file, simulate(file, { seed }))[0].verdict]).toEqual([true, 'fails']);
    expect(search(file, { falsify: 'safe', repeat: 3 }).runs).toBe(3);
  });

  test('follows the margin in time where there is no other', () => {
    const file = load(`time 0 to 20\nparam a = 0.5 in 0 to 1\nstate p, q\ngiven p during 1 to 2
given q during 6.00001 - 4 * abs(a - 0.8123) to 9\nproperty answered: whenever p, q within 5`);
    expect(search(file, { falsify: 'answered', free: ['a'] })).toMatchObject({ found: true, cutShort: false });
  });

  test('counts the runs that go wrong, and refuses if all do', () => {
    const { failed, notes, found } = search(surface('a', '1 + sqrt(a - 0.4)'), {
      falsify: 'safe',
      free: ['a'],
      budget: 40,
    });
    expect([found, failed > 0, notes.at(-1).code]).toEqual([false, true, 'failed-runs']);
    const broken = surface('a', 'uniform(0, 1) + sqrt(a - 2)');
    expect(messageOf(() => search(broken, { falsify: 'safe', free: ['a'], budget: 9 }))).toBeDefined();
  });

  test('gives what it has when it is stopped', () => {
    const { work, scenarios } = searchJob(surface('a', '1 + a'), { falsify: 'safe', free: ['a'] });
    work.next(work.next([]).value.map(new Evaluator(scenarios).run));
    expect(work.throw(new Stopped()).value).toMatchObject({ found: false, interrupted: true, runs: 1, margin: 1.5 });
  });
});

describe('inputs', () => {
  const DOOR = `time 0 to 30
input state load: real
input state knock
state away, missed
given away during 20 to 21
define missed: knock and away
property heard: never missed
property carried: always away implies (load otherwise 0) < 4
`;
  const [input] = readTraces('day.csv', 'atom,start,end\nknock,3,4\nload(1),0,10\nload(3),10,12\nload(1),12,30\n');

  test('are moved and scaled', () => {
    const shifted = search(load(DOOR), {
      boundary: 'heard',
      inputs: [input],
      shift: [{ name: 'knock', low: 0, high: 25 }],
    });
    expect(shifted.boundaries.map(({ low }) => Math.round(low))).toEqual([16, 18]);
    const ranges = { shift: [{ name: 'load', low: -15, high: 15 }], scale: [{ name: 'load', low: 1, high: 1.5 }] };
    const { found, inputs, trace } = search(load(DOOR), { falsify: 'carried', inputs: [input], ...ranges });
    expect([found, inputs['scale of load'] >= 4 / 3, Math.abs(inputs['shift of load'] - 9.5) < 1.5]).toEqual([
      true,
      true,
      true,
    ]);
    expect(check(load(DOOR), trace, { properties: ['carried'] })[0].verdict).toBe('fails');
  });

  test('are made as pulses, as a declaration says', () => {
    const file = load(
      `${DOOR}search overload:\n  falsify carried\n  pulse load in 0 to 5, knock\n  lasting 2\n  budget 500`,
    );
    const { found, inputs } = search(file);
    expect([found, inputs['length of knock'], inputs['size of load'] >= 4, inputs['length of load'] <= 2]).toEqual([
      true,
      0,
      true,
      true,
    ]);
    expect(search(file, { falsify: 'heard', pulse: [{ name: 'knock' }] }).ranges).toHaveLength(2);
  });

  test.each([
    [{ shift: [{ name: 'knok', low: 0, high: 1 }] }, /no state knok/],
    [{ shift: [{ name: 'knock', low: 0, high: 1 }] }, /No input holds knock/],
    [{ inputs: [input], shift: [{ name: 'knock' }] }, /needs a range/],
    [{ inputs: [input], scale: [{ name: 'knock', low: 0, high: 1 }] }, /cannot be scaled/],
    [{ inputs: [input], pulse: [{ name: 'knock' }] }, /holds knock already/],
    [{ pulse: [{ name: 'load' }] }, /size of load needs a range/],
    [{}, /No parameter is free/],
  ])('refuses %#', (options, message) =>
    expect(messageOf(() => search(load(DOOR), { falsify: 'heard', ...options }))).toMatch(message),
  );
});

describe('boundary', () => {
  test.each([
    ['0.5 - a * a', [Math.SQRT1_2]],
    ['sin(10 * a) + 0.5', [(7 * Math.PI) / 60, (11 * Math.PI) / 60, (19 * Math.PI) / 60]],
    ['abs(a - 0.6071) - 0.0002', [0.6069, 0.6073]],
    ['1 + a', []],
  ])('of %s', (value, expected) => {
    const { boundaries } = search(surface('a', value), { boundary: 'safe', free: ['a'] });
    expect(boundaries).toHaveLength(expected.length);
    boundaries.forEach(({ low, high }, i) => {
      expect([low <= expected[i] + 1e-12, expected[i] <= high + 1e-12, high - low < 1e-5]).toEqual([true, true, true]);
    });
  });

  test('of a whole number lies between two neighbours', () => {
    const file = load(
      'time 0 to 1\nparam n = 2 in 1, 2, 4, 8, 16\nstate y: real\ndefine y = 5 - n\nproperty safe: always y > 0',
    );
    expect(search(file, { boundary: 'safe', free: ['n'] }).boundaries).toEqual([{ low: 4, high: 8, holds: 'below' }]);
  });

  test('in a parameter of the property is the smallest deadline that all the traces meet', () => {
    const file = load('param deadline = 5 in 0 to 60\nstate p, q\nproperty answered: whenever p, q within deadline');
    const traces = [4, 8.5].flatMap((at) => readTraces('a.csv', `atom,start,end\np,1,2\nq,${at},20\n`));
    const [{ low, high, holds }] = search(file, { boundary: 'answered', free: ['deadline'], traces }).boundaries;
    expect([high, holds, high - low < 6e-4]).toEqual([7.5, 'above', true]);
  });

  test('in two parameters is a curve, with a figure', () => {
    const result = search(surface('ab', 'hypot(a - 0.4, b - 0.5) - 0.3'), {
      boundary: 'safe',
      free: ['a', 'b'],
      budget: 600,
    });
    const [curve, ...others] = result.curves;
    expect([others, curve.length > 30, curve[0]]).toEqual([[], true, curve.at(-1)]);
    for (const [a, b] of curve) expect(Math.abs(Math.hypot(a - 0.4, b - 0.5) - 0.3)).toBeLessThan(1e-3);
    expect(drawSearch(result)).toContain('>boundary<');
    expect(searchFiles(result)['boundary.csv']).toMatch(/^curve,a,b\r?\n1,/);
  });
});
