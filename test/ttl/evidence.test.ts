import { describe, expect, test } from 'vitest';
import { formatPattern } from '../../src/core/pattern.js';
import { evidenceFor } from '../../src/ttl/report/text.js';
import { bindingsOf, outcomeOf, resultOf, traceOf } from './support.js';

const ANSWERED = 'forall C, N: whenever request(C, N), grant(C, N) within 2';
const REQUESTS = 'request(a,1) 1 2, grant(a,1) 3 4, request(b,2) 2 4, grant(b,2) 5 6, request(a,3) 0 1, noise 0 10';

describe('a failure', () => {
  test('counts each binding and maximal stretch once, and gives the earliest first', () => {
    const { violations, counterexamples } = resultOf(ANSWERED, REQUESTS);
    expect(violations).toBe(2);
    expect(counterexamples.map(bindingsOf)).toEqual([
      { C: 'a', N: 3, t: 0 },
      { C: 'b', N: 2, t: 2 },
    ]);
    expect(counterexamples[1].bindings[2].during).toEqual({ from: 2, to: 3, hasFrom: true, hasTo: false });
    expect(resultOf('always x < 1', 'x(1) 0 1, x(2) 1 2, x(0) 2 3, x(5) 3 10').violations).toBe(2);
  });

  test('gives as many examples as are asked for, and counts the rest', () => {
    const result = resultOf('never p', 'p 0 1, p 2 3, p 4 5, p 6 7', '', { examples: 2 });
    expect([result.violations, result.counterexamples.map(({ time }) => time)]).toEqual([4, [0, 2]]);
  });

  test('shows only the atoms and the window that matter', () => {
    const trace = traceOf(REQUESTS, { end: 1000 });
    const result = resultOf(ANSWERED, trace);
    const [view] = result.counterexamples[1].views;
    expect(view.atoms.map(formatPattern)).toEqual(['request(b,2)', 'grant(b,2)']);
    expect(view).toMatchObject({ trace: 'trace1', traceIndex: 0, from: 1, to: 5 });
    expect(evidenceFor(result, [trace]).join('\n')).toMatchSnapshot();
  });

  test.each([
    ['forall t: p at t implies (q at t and r at t + 1)', 'p 0 1, q 0 1', 'r at t + 1', 'false', { t: 0 }],
    ['always (q and (forall A: Agent: v(A)))', 'q 0 10, v(a) 0 10, v(b) 0 4', 'v(A)', 'false', { t: 4, A: 'b' }],
    ['never v(_)', 'v(b) 3 4', 'v(_)', 'true', { t: 3 }],
    ['p until q', 'p 0 1.9, q 2 10', 'p, or q then or earlier', 'false', { t: 1.9 }],
    ['in order p, q, r', 'p 1 2, q 3 4, r 2 3', 'r begins after t2', 'false', { t1: 1, t2: 3 }],
    ['forall t > 2: p at t', '', 'p at t', 'false', { t: 3 }],
    [
      'forall t, u: t < u implies (x at t) <= (x at u)',
      'x(2) 0 5, x(1) 5 10',
      '(x at t) <= (x at u)',
      'false',
      { t: 0, u: 5 },
    ],
  ])('of %s names the subformula that broke', (formula, rows, text, truth, bindings) => {
    const [example] = resultOf(formula, rows, 'sort Agent = a, b\nstate p, q, r, v(Agent), x: real').counterexamples;
    expect([example.formula.text, example.truth, bindingsOf(example)]).toEqual([text, truth, bindings]);
  });

  test('tells unknown from false', () => {
    expect(resultOf('always w', traceOf('w 0 2', { closed: [] })).counterexamples[0]).toMatchObject({
      truth: 'unknown',
      time: 2,
    });
  });

  test('gives the values that were compared, or says that one is absent', () => {
    const [{ values }] = resultOf('(first time p) < (first time q)', 'p 3 4').counterexamples;
    expect(values).toEqual([
      { text: 'first time p', value: 3 },
      { text: 'first time q', value: null },
    ]);
  });

  test('across traces has a view of each', () => {
    const formula = 'forall traces g, h, forall t: p at t in g implies p at t in h';
    const [example] = resultOf(formula, ['p 0 2', 'p 0 3'], '', { labels: ['short', 'long'] }).counterexamples;
    expect(bindingsOf(example)).toEqual({ g: 'long', h: 'short', t: 2 });
    expect(example.views.map(({ trace, traceIndex }) => [trace, traceIndex])).toEqual([
      ['long', 1],
      ['short', 0],
    ]);
  });

  test('marks each violation that is cut short, though the verdict is not', () => {
    const { cutShort, counterexamples } = resultOf('whenever a, b within 2', 'a 1 2, a 9 10');
    expect([cutShort, ...counterexamples.map((each) => each.cutShort)]).toEqual([false, false, true]);
  });

  test('is plain data, and the same when checked twice', () => {
    const trace = traceOf(REQUESTS);
    expect(JSON.parse(JSON.stringify(resultOf(ANSWERED, trace)))).toEqual(resultOf(ANSWERED, trace));
  });
});

describe('a property that holds', () => {
  test('gives the earliest witness of an existential', () => {
    const { witnesses } = resultOf(
      'exists A, t: sings(A) at t and (exists u > t + 1: bows(A) at u)',
      'sings(bo) 2 3, sings(cy) 1 2, sings(ann) 4 5, bows(ann) 7 8, bows(bo) 8 9',
    );
    expect(witnesses.map(bindingsOf)).toEqual([{ A: 'bo', t: 2, u: 8 }]);
  });

  test('says how many times its premise applied, and how the first was met', () => {
    const { applied, witnesses } = resultOf('whenever p, q within 3', 'p 0 1, p 4 5, q 3 7');
    expect([applied, witnesses.map(bindingsOf)]).toEqual([2, [{ t: 0, u: 3 }]]);
    expect(resultOf('whenever p or q, true', 'p 0 2, q 1 3, q 5 6').applied).toBe(2);
  });

  test('names the part whose premise never held', () => {
    const { premises } = resultOf('one and two', 'p 0 1', 'property one: whenever p, p\nproperty two: whenever q, p');
    expect(premises.map(({ within, formula, applied }) => [within, formula.text, applied])).toEqual([
      [['one'], 'p', 1],
      [['two'], 'q', 0],
    ]);
  });
});

describe('an atom that occurs in no trace', () => {
  test.each([
    ['eventually reqest(a, 1)', 'reqest(a,1) does not occur in the trace.', 'Did you mean request(a,1)?'],
    ['eventually request(_)', 'request(_) does not occur in the trace.', 'Did you mean request(_,_)?'],
    ['eventually greets(kim)', 'greets(kim) does not occur in the trace.', "Did you mean greets('Kim')?"],
    ['eventually greets = kim', 'greets(kim) does not occur in the trace.', "Did you mean greets('Kim')?"],
    ['never thunder', 'thunder does not occur in the trace.', undefined],
  ])('draws a warning: %s', (formula, message, suggestion) => {
    expect(outcomeOf(formula, `${REQUESTS}, greets('Kim') 0 1`).diagnostics).toEqual([
      { severity: 'warning', code: 'absent-atom', message, suggestion, span: expect.anything() },
    ]);
  });

  test('draws none if one of the traces has it', () => {
    expect(outcomeOf('eventually p', ['', 'p 0 1', '']).diagnostics).toEqual([]);
  });
});
