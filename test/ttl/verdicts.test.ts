import { describe, expect, test } from 'vitest';
import { check, isAcrossTraces } from '../../src/ttl/check.js';
import { load, loadClassic, measureOf, outcomeOf, resultOf, traceOf, verdictOf, wordsOf } from './support.js';

const table = (rows, declarations = '') =>
  test.each(rows)('%s, on %s: %s', (formula, trace, verdict) =>
    expect(verdictOf(formula, trace, declarations)).toBe(verdict),
  );

describe('answers that other checkers have got wrong', () => {
  table([
    ['p until q', 'p 0 2, q 2 10', 'holds'],
    ['p until q', 'p 0 1.9, q 2 10', 'fails'],
    ['whenever a, b within 5', 'a 9 10', 'fails, cut short'],
    ['whenever fear, flight', 'flight 1 2', 'holds, vacuous'],
    ['forall t: fear at t implies exists u > t: flight at u', 'flight 1 2', 'holds, vacuous'],
    ['no alarm before warning', 'other 1 2', 'holds, vacuous'],
    ['whenever a, b within 5', 'a 0 1, b 6 7', 'fails'],
    ['whenever a, b within 6', 'a 0 1, b 6 7', 'holds'],
  ]);

  test('of three conjoined properties, the one that is false is named', () => {
    const parts = 'property one: eventually p\nproperty two: never q\nproperty three: eventually q';
    expect(resultOf('one and two and three', 'p 0 1, q 4 5', parts).counterexamples).toMatchObject([
      { within: ['two'], time: 4 },
    ]);
  });
});

describe('real time', () => {
  table([
    ['forall t: p at t implies exists u: t < u <= t + 5 and q at u', 'p 0 1, q 5 6', 'holds'],
    ['forall t: p at t implies exists u: t < u < t + 5 and q at u', 'p 0 1, q 5 6', 'fails'],
    ['forall t: exists u > t: true at u', '', 'holds'],
    ['forall t: exists u < t: true at u', '', 'fails'],
    ['exists t, u: 1 < t < u < 1.000000001 and p at t and p at u', 'p 0 2', 'holds'],
    ['forall t: p at t implies q at t + 0.1 + 0.2', 'p 0 0.3, q 0.3 0.6', 'holds'],
    ['(duration of p) = 0.1 + 0.2', 'p 0.4 0.7', 'holds'],
    ['forall t, D: (p and delay = D) at t implies q at t + D', 'p 0 1, delay(2.5) 0 10, q 2.5 3.5', 'holds'],
    ['forall t: (x at t) <= 2 * t', 'x(0) 0 1, x(2) 1 10', 'holds'],
    ['forall t: (x at t) <= 2 * t', 'x(0) 0 0.9, x(2) 0.9 10', 'fails'],
    ['forall t, T: time: due(T) at t implies done at T', 'due(7) 0 2, done 7 8', 'holds'],
    ['forall t: (duration of p from t to t + 4) <= 3', 'p 0 2, p 3 5', 'holds'],
    ['forall t: (duration of p from t to t + 4) < 3', 'p 0 2, p 3 5', 'fails'],
    [
      'forall t: time, D: real: (p becomes true) at t and D = (end of p at t) - t implies D <= 0.2',
      'p 0.1 0.3',
      'holds',
    ],
    ['count(t: time where (p becomes true) at t) = 2', 'p 0 1, p 3 4', 'holds'],
    ['forall K: integer: 0 <= K <= 3 implies p at K', 'p 0 3.5', 'holds'],
    ['exists N: integer, t: hop(N + 1, N) at t', 'hop(3,2) 0 1', 'holds'],
    ['exists N: integer, t: hop(f(N, N + 1)) at t', 'hop(f(2,4)) 0 1', 'fails'],
    ['forall K: integer: p at K', 'p 0 9', 'fails'],
  ]);

  test('Unix time with milliseconds is exact', () => {
    const trace = traceOf('a 1700000000.001 1700000000.002, b 1700000000.301 1700000001', {
      start: 1700000000,
      end: 1700000100,
    });
    expect(['0.3', '0.299'].map((wait) => verdictOf(`whenever a, b within ${wait}`, trace))).toEqual([
      'holds',
      'fails',
    ]);
  });

  test('a trace without any time meets every universal and no existential', () => {
    const empty = traceOf('', { end: 0 });
    expect(
      ['always p', 'exists t: time: true', 'eventually not p'].map((each) => resultOf(each, empty).verdict),
    ).toEqual(['holds', 'fails', 'fails']);
  });
});

describe('three truth values', () => {
  const open = traceOf('w 0 2, w 2 4 false, v(a) 0 10 false', { closed: [] });
  test.each([
    ['w is unknown at 5 and w is false at 3 and w at 1', 'holds'],
    ['always (w or not w)', 'fails'],
    ['forall t: w at t or not (w at t)', 'holds'],
    ['w is unknown at 10', 'holds'],
    ['(exists X: v(X)) is false at 1', 'holds'],
  ])('%s: %s', (formula, verdict) => expect(verdictOf(formula, open)).toBe(verdict));

  table([
    ['(not p) at -1', '', 'fails'],
    ['not ((x at 3) > 0) and not ((x at 3) <= 0)', 'x(1) 0 2', 'holds'],
    ['forall A: eventually sings(A) for at least 2', 'sings(ann) 0 2, sings(bo) 4 7', 'holds'],
    ['forall A: (duration of sings(A)) > 2', 'sings(ann) 0 2, sings(bo) 4 7', 'fails'],
  ]);
});

describe('patterns', () => {
  table([
    ['whenever p for 2, q within 1', 'p 0 2, q 3 4', 'holds'],
    ['whenever p for 2, q within 1', 'p 0 2, q 1 2, q 3.5 4', 'fails'],
    ['whenever p for 2, q within 1', 'p 0 1.9', 'holds, vacuous'],
    ['p since q', 'q 1 2, p 2 10', 'holds'],
    ['p since q', 'q 1 2, p 2 9', 'fails'],
    ['p before q', 'p 2 3, q 2 3', 'fails'],
    ['no q before p', 'p 2 3, q 2 3', 'holds'],
    ['no alarm before warning', 'alarm 1 2, warning 3 4', 'fails'],
    ['in order a, b, c', 'a 0 9, b 1 2, c 3 4', 'holds'],
    ['in order b, a', 'a 0 9, b 1 2', 'fails'],
    ['eventually x rises', 'x(1) 0 2, x(2) 3 10', 'fails'],
    ['whenever x falls, p within 0', 'x(2) 0 2, x(1) 2 10, p 2 3', 'holds'],
    ['eventually p becomes false', 'p 3 10', 'fails'],
    ['x settles within 0.1 of 1 by 4', 'x(3) 0 4, x(1.05) 4 10', 'holds'],
    ['x settles within 0.1 of 1 by 3.9', 'x(3) 0 4, x(1.05) 4 10', 'fails'],
    ['x settles within 0.1 by 4', 'x(3) 0 4, x(1.05) 4 6, x(1) 6 10', 'holds'],
    ['x settles within 0.1 of 1', 'x(1) 0 9, x(2) 9 10', 'fails'],
    ['x settles within 0 by 1 between a and b', 'a 2 3, b 6 7, x(5) 0 3, x(1) 3 6, x(9) 6 10', 'holds'],
    ['always p between a and b', 'a 1 2, b 3 4, a 5 6, p 1 3, p 5 10', 'holds'],
    ['always p between a and b', 'a 1 2, b 3 4, a 5 6, p 1 3, p 5 9', 'fails'],
    ['never p after a', 'p 0 3', 'holds, vacuous'],
    ['never p up to b', 'b 3 4, p 3 5', 'holds'],
  ]);
});

describe('the two remarks', () => {
  table([
    ['whenever a, b within 5', 'a 1 2, a 9 10', 'fails'],
    ['whenever a, b within 5', 'a 5 6', 'fails, cut short'],
    ['forall t: a at t implies exists u: t < u < t + 5 and b at u', 'a 5 6', 'fails'],
    ['forall t: a at t implies b at t + 3', 'a 7 8', 'fails, cut short'],
    ['forall t: a at t implies exists u, N: u <= t + 3 and b(N) at u and N > 2', 'a 8 9', 'fails, cut short'],
    ['forall t: a at t implies exists u < t: b at u', 'a 9 10', 'fails'],
    ['whenever a, b', 'a 9 10', 'fails'],
    ['eventually b within 20', '', 'fails, cut short'],
    ['whenever a, b within 1 for at least 3', 'a 7 8, b 8 10', 'fails, cut short'],
    ['whenever a, b within 1 for at least 3', 'a 7 8, b 8 9', 'fails'],
    ['eventually p between a and b', 'a 7 8', 'fails, cut short'],
    ['eventually p between a and b', 'a 7 8, b 9 10', 'fails'],
    ['x settles within 0.1 by 2', 'x(1) 0 5, x(2) 5 10', 'fails'],
    ['forall t: (x at t) > (peak of x)', 'x(1) 0 10', 'fails'],
    ['forall t: (x at t) <= (x at t + 1)', 'x(1) 0 10', 'fails, cut short'],
    ['p until q', 'p 0 10', 'fails'],
    ['in order p, q', 'p 9 10', 'fails'],
    ['always (a implies b)', 'b 0 1', 'holds, vacuous'],
    ['(eventually b) and (whenever a, b)', 'b 0 1', 'holds, vacuous'],
    ['never a', '', 'holds'],
  ]);

  test.each([
    ['begin(u) =< begin(t)+5', 'a 9 10', 'fails, cut short'],
    ['begin(u) =< begin(t)+5', 'a 2 3', 'fails'],
    ['u = t+1', 'a 9 10', 'fails, cut short'],
  ])('a classic deadline %s, on %s: %s', (deadline, rows, verdict) => {
    const [a, b] = ['time(t)), a', 'time(u)), b'].map((each) => `holds(state(trace1, ${each}, true)`);
    const { properties } = loadClassic(
      `denotes(d, forall([t:interval], implies(${a}, exists([u:interval > t], and(${b}, ${deadline}))))).`,
    );
    expect(wordsOf(check(properties, [traceOf(rows)]).results[0])).toBe(verdict);
  });
});

describe('measures', () => {
  const rows = 'p 1 2.5, p 4 5, x(1) 0 2, x(4) 2 3, x(2) 5 10, mode(calm) 0 4, mode(wild) 4 10';
  test.each([
    ['first time p', 1],
    ['first time p from 2 to 9', 2],
    ['first time p from 2.5 to 4', undefined],
    ['last time p', 5],
    ['duration of p', 2.5],
    ['duration of p from 2 to 4.1', 0.6],
    ['episodes of p', 2],
    ['episodes of q', 0],
    ['peak of x', 4],
    ['lowest of x from 2 to 10', 2],
    ['mean of x', 2],
    ['mean of x from 1 to 4', 2.5],
    ['mean of x from 3 to 5', undefined],
    ['initial x', 1],
    ['final x', 2],
    ['final mode', 'wild'],
    ['(first time q) otherwise end', 10],
    ['end of p at 1.5', 2.5],
    ['(last time p) - (first time x > 3) - 0.1', 2.9],
  ])('%s is %s', (expression, value) => {
    expect(measureOf(expression, rows, 'sort Mode = calm, wild\nstate p, q, x: real, mode: Mode')).toBe(value);
  });
});

describe('several traces', () => {
  const runs = [0.1, 0.3].map((rate) =>
    traceOf(`x(${rate * 10}) 0 10`, { name: `rate${rate * 10}`, parameters: { rate }, seed: 7 }),
  );
  const declarations = 'param rate = 0.2\nstate x: real';

  test('a property that names no trace is checked on each, with its own parameters', () => {
    const { results } = outcomeOf('rate > 0.2', runs, declarations);
    expect(results).toMatchObject([
      { trace: 'rate1', verdict: 'fails' },
      { trace: 'rate3', traceIndex: 1, verdict: 'holds' },
    ]);
    expect(outcomeOf('rate > 0.2', runs, declarations, { settings: { rate: 1 } }).results[0].verdict).toBe('holds');
  });

  test.each([
    ['forall traces g, h, forall t: g.rate >= h.rate implies (x at t in g) >= (x at t in h)', 'holds'],
    ['forall traces g, h: g != h implies (final x in g) < (final x in h)', 'fails'],
    ['forall traces g: g.seed = 7 and g.end = 10', 'holds'],
    ['(final x in trace1) < (final x in rate3)', 'holds'],
    ['avg(final x in g for g: trace) = 2', 'holds'],
  ])('%s: %s', (formula, verdict) => {
    const { results } = outcomeOf(formula, runs, declarations);
    expect(results.map((result) => [result.verdict, result.trace])).toEqual([[verdict, undefined]]);
  });

  test('a classic property may ask for a named trace by its number', () => {
    const { properties } = loadClassic(
      "denotes(d, exists([m:'TRACE'], and(m = trace2, holds(state(m, 1), x(3), true)))).",
    );
    expect(check(properties, runs).results[0].verdict).toBe('holds');
  });

  test('a time ranges over the span that its traces share', () => {
    const traces = [traceOf('p 0 10'), traceOf('p 2 5', { start: 2, end: 5 })];
    expect(verdictOf('forall traces g, h, forall t: p at t in g and p at t in h', traces)).toBe('holds');
    expect(verdictOf('forall traces g: exists t > 6: p at t in g', traces)).toBe('fails');
  });

  test('an experiment checks on each run what names no trace, or only the classic trace1', () => {
    const own = load('property a: always p\nproperty b: forall traces g: always p in g').properties;
    const classic = loadClassic(
      `denotes(part(m:'TRACE'), holds(state(m, 1), p, true)).\ndenotes(a, part(trace1)).\ndenotes(b, part(trace2)).`,
    );
    expect([...own, ...classic.properties.slice(1)].map(isAcrossTraces)).toEqual([false, true, false, true]);
  });
});

describe('refusals', () => {
  test.each([
    ['forall X: real: X > 3', 'undecidable', 'X ranges over all real numbers'],
    ['exists X: real, t: not (level(X) at t)', 'undecidable', 'X ranges over all real numbers'],
    ['exists t, u: p at t and q at u and t * u > 4', 'undecidable', 'a product of times'],
    ['exists t: p at t and sin(t) > 0.5', 'undecidable', 'applies sin to a quantified time'],
    ['exists t, u, z: p at t and p at u and p at z and t + u < z', 'undecidable', 'a sum or a multiple of the times'],
    ['count(t: time where p at t) > 1', 'undecidable', 'infinitely many'],
    ['forall t: (mean of x from t to t + 1) > 0', 'undecidable', 'every instant'],
    ['p at 1 in trace3', 'unknown-trace', 'None of the traces is trace3'],
    ['forall traces g: p at 1', 'which-trace', 'does not say which trace'],
    ['forall traces g: g.rate > 1', 'unknown-parameter', 'No trace records a parameter rate'],
    ['always 1 / x > 0', 'not-finite', 'depends on a number that is not finite'],
  ])('%s', (formula, code, reason) => {
    const { results, refused, diagnostics } = outcomeOf(formula, ['p 0 5, q 1 2, x(0) 0 10', 'x(0) 0 10']);
    expect(results).toEqual([]);
    expect(refused).toEqual([{ property: 'tested', messages: [expect.stringContaining(reason)] }]);
    expect(diagnostics[0]).toMatchObject({ code, span: expect.anything() });
  });

  test('a division by zero that a guard keeps out is no error', () => {
    expect(verdictOf('always (x = 0 or 1 / x > 0)', 'x(0) 0 5, x(2) 5 10')).toBe('holds');
  });

  test('the other properties are still checked', () => {
    const { results, refused } = check(load('property a: forall X: real: X > 3\nproperty b: eventually p').properties, [
      traceOf('p 1 2'),
    ]);
    expect([results.map(({ property }) => property), refused.map(({ property }) => property)]).toEqual([['b'], ['a']]);
  });

  test('a sort too large to go through is refused at its limit', () => {
    const { diagnostics } = outcomeOf('forall K: 1 to 1000000000: not (p(K) at 1) and K + 1 > K', '', '', {
      limits: { expansion: 1000 },
    });
    expect(diagnostics[0]).toMatchObject({
      code: 'limit-expansion',
      suggestion: expect.stringContaining('--max-expansion'),
    });
  });
});

test('a classic real that is used as a time ranges over all times', () => {
  const { properties } = loadClassic(
    'denotes(d, forall([t:real], implies(holds(state(trace1, t), p, true), holds(state(trace1, t+0.5), q, true)))).',
  );
  expect(
    ['q 1.5 2.5', 'q 1.5 2.4'].map((rows) => check(properties, [traceOf(`p 1 2, ${rows}`)]).results[0].verdict),
  ).toEqual(['holds', 'fails']);
});

test('a classic integer that numbers the intervals ranges over them', () => {
  const { properties } = loadClassic('denotes(d, forall([k:integer], holds(state(trace1, time(k)), p, true))).');
  expect(['p 0 10', 'p 0 9'].map((rows) => check(properties, [traceOf(rows)]).results[0].verdict)).toEqual([
    'holds',
    'fails',
  ]);
});

describe('a long formula does not take exponential time', () => {
  const each = (write) => Array.from({ length: 30 }, (_, i) => write(i));
  test.each([
    [`forall t: ${each((i) => `(x at t + ${i})`).join(' otherwise ')} otherwise 0 < 3`, 'holds'],
    [`exists A: ${each((i) => `(not (p(A) at ${i}) or not (q(A) at ${i}))`).join(' and ')}`, 'holds'],
  ])('case %#', (formula, verdict) =>
    expect(verdictOf(formula, 'x(2) 4 5, p(a) 0 2, q(a) 1 2, p(b) 0 1')).toBe(verdict),
  );
});

test.each(['case(HOLDS, x*(end(t)-begin(t)), 0)', 'x*case(HOLDS, end(t)-begin(t), 0)'])(
  'a classic sum over reals of %s counts those in the trace',
  (term) => {
    const summed = term.replace('HOLDS', 'holds(state(trace1, time(t)), level(x), true)');
    const { properties } = loadClassic(`denotes(d, sum([t:interval, x:real], ${summed}) = 11).`);
    expect(check(properties, [traceOf('level(0.5) 0 2, level(2) 2 7')]).results[0].verdict).toBe('holds');
  },
);

test('a level that is weighted by a duration is not rounded as a time', () => {
  const summed = 'case(holds(state(trace1, time(t)), level(x), true), x*(end(t)-begin(t)), 0)';
  const { properties } = loadClassic(`denotes(d, sum([t:interval, x:real], ${summed}) > 0).`);
  expect(check(properties, [traceOf('level(1e-12) 0 2')]).results[0].verdict).toBe('holds');
});
