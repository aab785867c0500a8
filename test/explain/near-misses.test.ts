import { describe, expect, test } from 'vitest';
import { parsePattern } from '../../src/core/parse-term.js';
import { simulate } from '../../src/engine/simulate.js';
import { createExplainer } from '../../src/explain/explain.js';
import { model } from '../support/models.js';
import { ask } from './support.js';

describe('where any earlier firing would have done, the nearest miss is shown', () => {
  const offers = (kind, rule) =>
    model(`time 0 to 40
sort Person = keen, lazy
state offered(Person), eager(Person), level: real
${kind} enrolled(Person)
given offered(_) at 3
given eager(lazy) from 10
given forall T: 0 to 39: level = 4 - abs(T - 12) at T
${rule}`);
  const enrol = (rule, kind = 'persistent state') => ask(offers(kind, rule), 'enrolled(lazy)', 30);

  test.each([
    ['persistent state', 'rule enrol: offered(X) and X != lazy ->> enrolled(X)'],
    ['persistent state', 'rule enrol every 1: offered(X) and X != lazy ->> enrolled(X)'],
    ['persistent state', 'rule enrol when offered(X): X != lazy ->> enrolled(X)'],
    ['state', 'rule enrol: offered(X) and X != lazy ->>[0, 0, 1, 50] enrolled(X)'],
    ['state', 'rule enrol when offered(X): X != lazy ->> enrolled(X) for 50'],
  ])('for a %s and the %s', (kind, rule) => {
    expect(enrol(rule, kind)).toContain('at its nearest, `X != lazy` did not hold at 3, though `offered(X)` held');
  });

  test('but not for a short effect', () => {
    expect(enrol('rule: offered(X) and X != lazy ->> enrolled(X)', 'state')).toContain('did not hold at 29');
  });

  test('of a threshold, where it came closest', () => {
    expect(enrol('rule: eager(X) and level > 5 ->> enrolled(X)')).toContain('(4 against 5) did not hold at 12');
  });

  test('of conjuncts that never held together, each', () => {
    const answer = enrol('rule: offered(X) and eager(X) ->> enrolled(X)');
    expect(answer).toContain('`offered(X)` did not hold at 29');
    expect(answer).toContain('`eager(X)` did not hold at 3');
  });

  test('of a choice, the firing that gave nothing', () => {
    expect(enrol('rule: offered(X) ->> choose(0: enrolled(X), 1: nothing)')).toContain('3 to 4, but it gave nothing');
  });

  test('of a clock, the time that fell between two samples', () => {
    expect(enrol('rule every 5: offered(X) ->> enrolled(X)')).toContain('all held at 3, but it did not sample then');
  });
});

test('the replay stops soon after the time asked, and goes further for a later question', () => {
  const text =
    'state n: real, on, big\ngiven on\ngiven n = 0 initially\nrule: n = N ->> n = N + 1\nrule: n > 2 ->> big';
  const trace = simulate(model(`time 0 to 100000\n${text}`));
  // Replayed to its end, this model would be refused.
  const failing = model(`time 0 to 100000\n${text}\ngiven n = -1 at 90000`);
  const explainer = createExplainer(failing, trace);
  expect(explainer.why('big', 5).text).toMatch(/big holds from 4 on: .* held from 3 to at least \d+/);
  expect(explainer.why('on', 2).text).toBe('on holds throughout: given');
  expect(explainer.why(parsePattern('n(_)'), 20_000, { lines: 1 }).text).toContain('n = 20000 from 20000 to 20001');
});

describe('a trace that its model no longer gives', () => {
  const chaos = (factor, power) =>
    model(`time 0 to 400\nstate x: real\ngiven x = 0.3 initially\nrule: x = X ->> x = ${factor} * ${power} * (1 - X)`);
  const asking = (factor, power) => () =>
    createExplainer(chaos(3.9, power), simulate(chaos(factor, power))).why('x', 300);

  test('is put down to the runtime if it first parts in a last digit', () => {
    expect(asking('3.9000000000000004', 'X ^ 1.1')).toThrow(
      /under a runtime that rounds otherwise[^]*last digit of \^/,
    );
  });

  test('and otherwise to a change', () => {
    expect(asking('3.8', 'X ^ 1.1')).toThrow('changed after it was written');
    expect(asking('3.9000000000000004', 'X')).toThrow('changed after it was written');
  });
});
