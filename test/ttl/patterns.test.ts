import { describe, expect, test } from 'vitest';
import { bindingsOf, load, resultOf, traceOf, verdictOf } from './support.js';

const STATES = 'state p, q, r';

test.each([
  ['always (p iff q)', 'p 1 2, q 1 2', 'holds'],
  ['always p <=> q', 'p 1 2, q 1 3', 'fails'],
  ['always p iff never q', 'q 1 2', 'holds'],
  ['always (p implies q iff r)', 'p 0 10, q 1 2, r 1 2', 'holds'],
  ['whenever p, q within 3 to 5', 'p 1 2, q 5 6', 'holds'],
  ['whenever p, q within 3 to 5', 'p 1 2, q 1 4.5', 'fails'],
  ['whenever p, q within 3 to 5', 'p 6 7, q 6 8', 'fails, cut short'],
  ['whenever p, q within 3 to 5', 'q 1 2', 'holds, vacuous'],
  ['eventually q within 3 to 5', 'q 1 3', 'fails'],
  ['always p after q for 3', 'q 1 2, p 1 4, q 8 9, p 8 10', 'holds'],
  ['always p after q for 3', 'q 1 2, p 1 4, q 6 7, p 6 8', 'fails'],
  ['always p after q for 3', 'p 1 2', 'holds, vacuous'],
  ['always p after q for 3 up to r', 'q 1 2, p 1 3, r 3 4', 'holds'],
  ['eventually p after q for 3', 'q 8 9, p 1 2', 'fails, cut short'],
  ['whenever p, q within the last 2', 'q 1 2, p 3 4', 'holds'],
  ['whenever p, q within the last 2', 'q 1 2, p 3 4.5, q 5 6', 'fails'],
  ['whenever p, q within the last 2', 'q 1 2', 'holds, vacuous'],
  ['whenever p, not q within the last 2 to 3', 'q 3 4, p 3 5', 'holds'],
  ['q within the last 2 at 3', 'q 1 2', 'holds'],
  ['whenever r, p since q', 'q 1 2, p 2 6, r 5 6', 'holds'],
  ['whenever r, p since q', 'q 1 2, p 2 3, p 4 6, r 5 6, q 8 9', 'fails'],
  ['always (r implies p since q)', 'p 0 10, r 5 6', 'fails'],
  // Without brackets these are two patterns.
  ['always r implies p since q', 'p 0 10, r 5 6', 'holds, vacuous'],
])('%s, on %s: %s', (formula, rows, verdict) => expect(verdictOf(formula, rows, STATES)).toBe(verdict));

test('the evidence of a look back quotes it, and shows the time that it looks at', () => {
  const { violations, counterexamples } = resultOf('whenever p, q within the last 4', 'q 0 1, p 7 8', STATES);
  expect(violations).toBe(1);
  expect(counterexamples).toMatchObject([{ time: 7, formula: { text: 'q within the last 4' }, truth: 'false' }]);
  expect(counterexamples[0].views[0].from).toBeLessThanOrEqual(3);
});

describe('a named property in a trace', () => {
  const NAMED = 'param cap = 1\nstate x: real\nproperty calm: always x < cap\nproperty below(V: real): always x < V';
  const traces = [
    traceOf('x(2) 0 10', { parameters: { cap: 3 } }),
    traceOf('x(2) 0 4', { parameters: { cap: 1 }, end: 4 }),
  ];

  test.each([
    ['calm in trace1 and not calm in trace2', 'holds'],
    ['forall traces g: calm in g iff g.cap > 2', 'holds'],
    ['forall traces g: below((final x) + 1) in g', 'holds'],
    ['exists traces g: (calm and never x > 1) in g', 'fails'],
  ])('%s', (formula, verdict) => expect(verdictOf(formula, traces, NAMED)).toBe(verdict));

  test('names the trace and the property at fault', () => {
    const [example] = resultOf('forall traces g: calm in g', traces, NAMED).counterexamples;
    expect([bindingsOf(example).g, example.within]).toEqual(['trace2', ['calm']]);
  });
});

test('the words of these forms still serve as names', () => {
  const names = 'param the = 2\nstate iff, last, p\nrule: iff ->> last';
  const formulas = [
    'always iff',
    'always p and iff',
    'always (iff iff iff)',
    'whenever iff, last within the',
    'always p and iff until last',
  ];
  expect(formulas.map((formula) => verdictOf(formula, 'iff 0 10, p 0 10, last 1 10', names))).toEqual(
    formulas.map(() => 'holds'),
  );
  expect(verdictOf('eventually wet in trace1', 'wet 1 2', 'property wet: eventually wet')).toBe('holds');
});

test.each([
  ['always (p iff q iff r)', /chain of iff/],
  ['q within the last 3', /Nothing says when/],
  ['always (p since q after r)', /about a whole trace/],
])('%s is refused', (formula, message) => expect(() => load(`${STATES}\nproperty x: ${formula}`)).toThrow(message));
