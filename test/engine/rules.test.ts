import { describe, expect, test } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { classicModel, linesOf, model } from '../support/models.js';

const run = (text, state = '', options = {}) =>
  linesOf(simulate(model(text), options).intervals())
    .filter((line) => line.startsWith(state))
    .map((line) => line.replace(/ true$/, ''));

describe('time', () => {
  test('ten steps of 0.1 end at 1, and an input at 0.8 meets step eight', () => {
    const text = `time 0 to 1.1 step 0.1
      state n: integer
      state poke, met(integer)
      given n = 0 initially
      given poke at 0.8
      rule: n = N ->> n = N + 1
      rule: poke and n = N ->> met(N)`;
    expect(run(text, 'n(10)')).toEqual(['n(10) 1 1.1']);
    expect(run(text, 'met')).toEqual(['met(8) 0.9 1']);
  });

  test.each([
    ['nanosteps', 0, 3e-9, 1e-9, 'q 1e-9 2e-9'],
    ['Unix time with milliseconds', 1700000000, 1700000001, 0.001, 'q 1700000000.001 1700000000.002'],
  ])('%s are exact', (_, start, end, step, line) => {
    const text = `time ${start} to ${end} step ${step}\nstate p, q\ngiven p initially\nrule: p ->> q`;
    expect(run(text, 'q')).toEqual([line]);
  });

  test('the effect lasts from a + g + d to b + d + h', () => {
    const text =
      'time 0 to 30\nlambda 0.5\nstate p, q\ngiven p during 2 to 7\ngiven p during 20 to 21\nrule: p ->>[1, 3, 2, 5] q';
    expect(run(text, 'q')).toEqual(['q 6 14']);
  });
});

describe('persistent states and sampled rules', () => {
  test('a sampled rule keeps its value when an input changes in mid-step', () => {
    const text = `time 0 to 4
      persistent state level: real
      state inflow: real
      given level = 0 initially
      given inflow = 1 during 0 to 1.5
      given inflow = 10 from 1.5
      rule fill every 1: level = L ->> level = L + inflow`;
    expect(run(text, 'level')).toEqual(['level(0) 0 1', 'level(1) 1 2', 'level(12) 3 4', 'level(2) 2 3']);
  });

  test('a rule fires once each time its condition becomes true', () => {
    const text = `time 0 to 9
      persistent state hits: integer
      state hit
      given hits = 0 initially
      given hit during 1 to 3 every 4
      rule tally when hit: hits = N ->> hits = N + 1 after 0.5`;
    expect(run(text, 'hits')).toEqual(['hits(0) 0 1.5', 'hits(1) 1.5 5.5', 'hits(2) 5.5 9']);
  });

  test('a latch may close the gate on another atom of the state that sets it', () => {
    const text = `time 0 to 6
      sort Act = walk, run
      state does(Act), alarm
      persistent state fled
      given alarm at 2
      define does(run): alarm
      define fled: does(run)
      define does(walk): not fled`;
    expect(run(text)).toEqual(['alarm 2 3', 'does(run) 2 3', 'does(walk) 0 2', 'fled 2 6']);
  });
});

describe('aggregates', () => {
  const text = (expression) => `time 0 to 1
    sort Item = c, a, b
    state size(Item): real
    state result: any
    given size(b) = 3, size(c) = 3, size(a) = 1
    define result = ${expression}`;

  test.each([
    ['sum(size(I) for I)', 7],
    ['product(size(I) for I)', 9],
    ['count(I where size(I) > 2)', 2],
    ['avg(size(I) for I where I != c)', 2],
    ['min(size(I) for I)', 1],
    ['argmax(size(I) for I)', 'b'],
    ['sum(S for S where exists I: size(I) = S)', 4],
    ['sum(size(I) for I where size(I) > 5)', 0],
    ['max(size(I) for I where size(I) > 5)', undefined],
  ])('%s is %s', (expression, value) => {
    expect(run(text(expression), 'result')).toEqual(value === undefined ? [] : [`result(${value}) 0 1`]);
  });

  test('a long chain through an aggregate does not overflow the stack', () => {
    const chain = `time 0 to 1
      sort Node = 0 to 3000
      state link(Node, Node), depth(Node): real
      given forall I: 0 to 2999: link(I + 1, I)
      define depth(I) = (max(depth(J) + 1 for J where link(J, I)) otherwise 0): I in Node`;
    expect(run(chain, 'depth(0,')).toEqual(['depth(0,3000) 0 1']);
  });
});

test('an instantaneous cycle does not keep itself alive', () => {
  const text = `time 0 to 5
    state seed, a, b
    given seed during 1 to 2
    define a: seed
    define a: b
    define b: a`;
  expect(run(text)).toEqual(['a 1 2', 'b 1 2', 'seed 1 2']);
});

test('a positive cycle is completed before its negation is read', () => {
  const text = `time 0 to 4
    sort Node = 0 to 3
    sort Side = inside, outside
    state link(Node, Node), source(Node), zone(Node, Side)
    given link(0, 1), link(1, 2), link(2, 0), link(3, 3)
    given source(1) during 1 to 3
    define zone(I, outside): not zone(I, inside)
    define zone(J, S): zone(I, S) and link(I, J) and S = inside
    define zone(I, inside): source(I)`;
  const ring = [0, 1, 2].flatMap((i) => [`zone(${i},inside) 1 3`, `zone(${i},outside) 0 1`, `zone(${i},outside) 3 4`]);
  expect(run(text, 'zone')).toEqual([...ring, 'zone(3,outside) 0 4']);
});

describe('chance', () => {
  const coin =
    'time 0 to 2001\nstate heads, on\ngiven on\nrule flip each step: on ->> choose(0.3: heads, 0.7: nothing)';
  const share = (trace) => [...trace.intervals('heads')].reduce((sum, { start, end }) => sum + end - start, 0) / 2000;

  test('a choice keeps to its weights, and a seed to its run', () => {
    expect(Math.abs(share(simulate(model(coin))) - 0.3)).toBeLessThan(0.04);
    expect(run(coin, '', { seed: 5 })).toEqual(run(coin, '', { seed: 5 }));
    expect(run(coin, '', { seed: 5 })).not.toEqual(run(coin, '', { seed: 6 }));
  });

  test("an unrelated rule changes no other rule's draws", () => {
    const more = `state x: real\nrule noise each step: on ->> x = normal(0, 1)\n${coin}`;
    expect(run(more, 'heads')).toEqual(run(coin, 'heads'));
  });

  test('neighbouring seeds draw independently', () => {
    const loaded = model('time 0 to 1\nstate x: real\ngiven x = normal(0, 1)');
    const draws = Array.from({ length: 600 }, (_, seed) => [...simulate(loaded, { seed }).intervals()][0].atom.args[0]);
    const mean = (values) => values.reduce((a, b) => a + b) / values.length;
    expect(Math.abs(mean(draws))).toBeLessThan(0.13);
    expect(Math.abs(mean(draws.map((x) => x * x)) - 1)).toBeLessThan(0.2);
    expect(Math.abs(mean(draws.slice(1).map((x, i) => x * draws[i])))).toBeLessThan(0.13);
  });
});

test('a value that is lost in mid-step gets a warning, and one that is kept gets none', () => {
  const warningsFor = (change) => {
    const warnings = [];
    const text = `end_time(8). interval([], range(0, 1), level(0)).
      interval([], range(0, ${change}), inflow(1)). interval([], range(${change}, 8), inflow(2)).
      leadsto([l:real, i:real], and(level(l), inflow(i)), level(l+i), standard).`;
    simulate(classicModel(text), { onWarning: ({ message }) => warnings.push(message) });
    return warnings;
  };
  expect(warningsFor(3.5)).toEqual([expect.stringMatching(/level\(_\) has no value from time 4.*changed at 3\.5/)]);
  expect(warningsFor(3)).toEqual([]);
});
