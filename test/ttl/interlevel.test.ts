import { describe, expect, test } from 'vitest';
import { check, checkReport, load, measure, simulate } from '../../src/index.js';
import { branchesOf, topsOf, treeOf } from '../../src/ttl/report/tree.js';
import { traceOf } from './support.js';

const RELAY = `
time 0 to 20
param lag = 1
state asked, heard, answered
given asked during 1 to 2
rule hear: asked ->>[lag, lag, 1, 1] heard
rule answer: heard ->>[0, 0, 1, 1] answered
property served: whenever asked, answered within 4
property hears: whenever asked, heard within 2
property answers: whenever heard, answered within 1
relation served: hears, answers
relation hears: obeys hear
relation answers:
  obeys answer,
  eventually heard
`;

const lines = (result) =>
  branchesOf(treeOf(result)).map(
    ({ branches, node }) => `${branches}${node.result.verdict} ${node.result.property}${node.isAtFault ? ' !' : ''}`,
  );
const errorsOf = (text) => {
  try {
    return (load(text), []);
  } catch (thrown) {
    return thrown.diagnostics.map(({ message }) => message);
  }
};

describe('an interlevel relation', () => {
  const file = load(RELAY);

  test('leads from a failing property to the rule that a recorded trace breaks', () => {
    const [result] = check(file, traceOf('asked 1 2, heard 3 4', { end: 20 }), { properties: ['served'] });
    expect(result.relation.atFault).toEqual(['obeys answer']);
    expect(lines(result)).toEqual([
      '├─ holds hears',
      '│  └─ holds obeys hear',
      '└─ fails answers',
      '   ├─ fails obeys answer !',
      '   └─ holds eventually heard',
    ]);
  });

  test('blames nothing when the top holds, though a part may fail', () => {
    const report = checkReport(file, traceOf('asked 1 2, answered 4 5', { end: 20 }));
    expect(
      topsOf(report.results).map(({ property, verdict, relation }) => [property, verdict, relation.atFault]),
    ).toEqual([['served', 'holds', []]]);
    expect(report.results[1].relation.atFault).toEqual(['obeys hear']);
  });

  test('is refuted by a trace on which the children hold and the parent fails', () => {
    const traces = [1, 5].map((lag) => simulate(file, { settings: { lag } }));
    const { results, diagnostics } = checkReport(file, traces, { properties: ['served'], labels: ['quick', 'slow'] });
    expect(results.map(({ relation }) => [relation.refuted, relation.atFault])).toEqual([
      [false, []],
      [false, ['hears']],
    ]);
    expect(diagnostics.map(({ code, message }) => [code, message])).toEqual([
      [
        'refuted-relation',
        'This relation is refuted by slow: all that hears should follow from holds, and yet it fails.',
      ],
    ]);
  });

  test('reports a child that cannot be decided, and concludes nothing', () => {
    const undecided = load(`${RELAY}property top: never asked\nrelation top: forall X: real: X > 3`);
    const { results, refused } = checkReport(undecided, simulate(file), { properties: ['top'] });
    expect([results[0].relation, refused.map(({ property }) => property)]).toEqual([
      undefined,
      ['forall X: real: X > 3'],
    ]);
  });

  test.each([
    ['relation servd: hears', /servd/],
    ['property a: true\nrelation a: hearz', /hearz/],
    ['property a: true\nproperty b: true\nrelation a: b\nrelation b: a', /a would follow from itself: a > b > a/],
    ['relation served: hears', /relation for served/],
    ['property a: true\nrelation a: obeys sing', /sing/],
    ['property a(X: real): X > 1\nrelation a: hears', /has parameters/],
  ])('refuses %s', (text, message) => expect(errorsOf(RELAY + text)).toEqual([expect.stringMatching(message)]));
});

test('relation and margin are still names', () => {
  const file = load(`
time 0 to 5
param margin = 0.5
state relation, x: real
given relation, x = 3
property near:
  relation at 1 and (x settles within margin of 3.25)
experiment e:
  measure m = if x settles within 2 * margin of 9 then 1 else margin
  measure n = margin of near`);
  const trace = simulate(file);
  expect([check(file, trace)[0].verdict, measure(file, trace, 'm'), measure(file, trace, 'n')]).toEqual([
    'holds',
    0.5,
    0.25,
  ]);
});

test.each([
  ['margin of always x < 5', 2],
  ['margin of low(4) + 1', 2],
  ['margin of (forall K: 4 to 6: low(K))', 1],
  ['margin of eventually p', Infinity],
  ['min(margin of (never p), 7)', -Infinity],
  ['min(margin of (eventually p), 7)', 7],
  ['time margin of eventually p within 3', 1],
])('the measure %s is %d', (text, value) => {
  const file = load(
    'time 0 to 5\nstate p, x: real\ngiven x = 3\ngiven p during 2 to 3\nproperty low(K: real): always x < K',
  );
  expect(measure(file, simulate(file), text)).toBe(value);
});
