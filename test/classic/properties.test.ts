import { describe, expect, test } from 'vitest';
import { check } from '../../src/ttl/check.js';
import { brief, loadProperties, readTraces } from './support.js';

const [first] = readTraces(`
  atom_trace(a, a, [range(2, 4, true)]).
  atom_trace(b, b, [range(6, 7, false), range(3, 6, true)]).
  atom_trace(x, level(1.5), [range(0, 5, true)]). atom_trace(x, level(4), [range(5, 10, true)]).
  atom_trace(x, sees(ann, red), [range(1, 2, true)]). atom_trace(x, sees(bo, green), [range(8, 9, true)]).
  atom_trace(x, (office| desk| busy(ann)), [range(0, 1, true)]).
  atom_trace(x, lift_to(floor(2)), [range(0, 1, true)]).
  cwa(a). cwa(sees(_, _)). times(0, 10, 10).`);
const [second] = readTraces('atom_trace(a, a, [range(1, 9, true)]). cwa(_). times(0, 10, 10).');

const PRELUDE = `sortdef(person, [ann, bo]). sortdef(warm, [red]). constant(limit, 3).
  denotes(on(t:interval, F), holds(state(trace1, time(t:interval)), F, true)).`;

function verdictOf(formula, definitions = '', options = {}) {
  const { properties } = loadProperties(`${PRELUDE} ${definitions} denotes(claim, ${formula}).`, options);
  const { results, diagnostics } = check(properties, [first, second]);
  expect(diagnostics.filter(({ severity }) => severity === 'error').map(brief)).toEqual([]);
  return results.map(({ verdict }) => verdict).join();
}

/** Each row gives a formula that holds, and the change to it that makes it fail. */
const holdsUnless = (rows, definitions) =>
  test.each(rows)('%s', (formula, part, other) => {
    expect(verdictOf(formula, definitions)).toBe('holds');
    expect(formula).toContain(part);
    expect(verdictOf(formula.replace(part, other), definitions)).toBe('fails');
  });

describe('connectives and numbers', () => {
  holdsUnless([
    ['and(true, or(false, not(false)), implies(false, false))', 'implies(false', 'implies(true'],
    ['forall([k:between(1, 5) < limit], k =< 2)', 'limit', 'limit+1'],
    ['exists(p:person, p:person \\= ann)', '\\= ann', '= cy'],
    ['0 < limit <= 3 < 4', '<=', '<'],
    ['sqrt(16) = 4', '16', '9'],
    ['sum([k:between(1, limit), j:between(1, k)], k*j) = 25', '25', '24'],
    ['sum([p:person], case(p = ann, 10, 1)) = 11', 'ann', 'cy'],
  ]);
});

describe('states', () => {
  holdsUnless([
    ['holds(state(trace1, 2), a, true)', ' 2', ' 4'],
    ['holds(state(trace1, 6.5), b, false)', '6.5', '7.5'],
    ['holds(state(trace2, 8), a, true)', 'trace2', 'trace1'],
    ['holds(state(trace1, 0, office|desk), busy(ann), true)', 'ann', 'bo'],
    ['holds(state(trace1, 0, office), desk|busy(ann), true)', 'office', 'home'],
    ['holds(state(trace1, 0), lift_to(floor(2)), true)', 'floor(2)', '0+floor(2)'],
    ["'|='(state(trace1, 6), and(not(b), not(a), exists([x:real], and(level(x), x > limit))))", '6', '7'],
    ['exists([t:interval, x:real], and(on(t, level(x)), 1 < x < 2))', 'x:real', 'x:integer'],
    ['sum([t:integer], case(holds(state(trace1, t), b, true), t, 0)) = 12', '12', '18'],
    ['not(exists([t:integer], and(holds(state(trace2, t), a, false), 0 < t < 9)))', '9', '10'],
    ["forall([m:'TRACE'], holds(state(m:'TRACE', 3), a, true))", '3', '5'],
  ]);
});

describe('intervals', () => {
  holdsUnless([
    ['and(on(1, a), last_interval = 2)', 'on(1, a)', 'and(on(1, a), on(2, b))'],
    ['and(on(2, a), on(2, b), begin(2) = 3, end(2) = 4, last_interval = 5)', 'end(2)', 'end(3)'],
    ['and(on(interval(3.9), a), interval(4) = 2, end(last_interval) = 10)', '3.9', '4'],
    ['exists([t:interval, c:warm], and(on(t, sees(ann, c)), last_interval = 2))', 'ann', 'bo'],
    ['exists([t:interval, c:warm, p:person], and(on(t, sees(p, c)), last_interval = 2))', 'c:warm', 'c:[red, green]'],
    ['and(holds(state(trace2, time(1)), a, true), on(2, a), last_interval = 4)', 'on(2, a)', 'true'],
    ['forall([t:interval], implies(on(t, a), exists([u:interval > t:interval], on(u, b))))', 'u, b', 'u, a'],
    ['not(on(last_interval+1, not(a)))', '+1', ''],
  ]);
});

describe('definitions', () => {
  const CASES = `denotes(likes(ann, c:warm), true). denotes(likes(bo, c:warm), false).
    denotes(size(box(k:integer), n:integer), n = k). denotes(size(none, n:integer), n = 0).
    denotes(even(0), true). denotes(even(n:integer), not(even(n-1))).
    denotes(exceeds(k:integer), exists([t:between(1, 3)], t > k)).`;

  holdsUnless(
    [
      ['likes(ann, red)', 'ann', 'bo'],
      ['exists([p:person], likes(p, red))', 'exists', 'forall'],
      ['and(size(box(2), 2), size(none, 0))', 'box(2)', 'box(3)'],
      ['forall([k:between(1, 2)], size(box(k), k))', 'box(k)', 'none'],
      ['even(limit+1)', '+1', ''],
      ['forall([t:between(1, 2)], exceeds(t))', '2', '3'],
    ],
    CASES,
  );

  test('a constant can be set', () => {
    expect([3, 4].map((limit) => verdictOf('limit = 4', '', { settings: { limit } }))).toEqual(['fails', 'holds']);
  });

  test('those without parameters are checked, and an unfinished one stops no other', () => {
    const text =
      'denotes(one, true).\ndenotes(two, and(true, .\ndenotes(part(x:real), true).\ndenotes(three, not(one)).';
    const { results, refused } = check(loadProperties(text).properties, [first]);
    expect(results.map(({ property, verdict }) => `${property} ${verdict}`)).toEqual(['one holds', 'three fails']);
    expect(refused.map(({ property }) => property)).toEqual(['two']);
  });
});
