import { describe, expect, test } from 'vitest';
import { makePlan } from '../../src/experiment/make-plan.js';
import { Subjects } from '../../src/experiment/subjects.js';
import { check, lint, load, readTraces, writeTraces } from '../../src/index.js';
import { columnMeasure } from '../../src/ttl/column-measure.js';
import { column, inProcess, RAMP, rowsOf, WALK } from './support.js';

describe("a run's warnings", () => {
  const LOST = `param ring = 1.5
time 0 to 10
state n: real, bell
given n = 0 initially
given bell from ring
rule tick: n = N and Extra = (if bell then 1 else 0) ->> n = N + 1 + Extra`;

  test('reach its row, the summary and the diagnostics', () => {
    const result = inProcess(LOST, { vary: { ring: [1, 1.5] }, repeat: 2, measures: ['top = peak of n'] });
    const lost = expect.stringContaining('has no value from time 2');
    expect(column(rowsOf(result.tables['runs.csv']), 'message')).toEqual(['', '', lost, lost]);
    expect(column(rowsOf(result.tables['summary.csv']), 'warnings')).toEqual(['0', '2']);
    expect(result).toMatchObject({ errors: 0, warnings: 2, diagnostics: [{ code: 'lost-value' }] });
    expect(result.runs[3]).toMatchObject({ status: 'ok', message: lost });
  });

  test('do so for a state that nothing records', () => {
    expect(inProcess(LOST).warnings).toBe(1);
  });

  test("include the checker's, on each run and across runs", () => {
    const text = `${RAMP}property p: 1 / (final level - 9) > 0 or final level > 0
property q: forall traces g: 1 / ((final level in g) - 9) > 0 or (final level in g) > 0`;
    const { runs, across } = inProcess(text);
    expect([runs[0].message, across[0].warning]).toEqual(Array(2).fill(expect.stringContaining('finite')));
  });

  test('include one that the file draws only under that condition', () => {
    const text = 'param parts = 2\ntime 0 to 2 step 1/parts\nstate a\ngiven a';
    const { runs } = inProcess(text, { vary: { parts: [4, 60] } });
    expect(column(runs, 'message')).toEqual([undefined, expect.stringContaining('step')]);
  });

  test('of a measure given beside the file are reported', () => {
    const { diagnostics } = inProcess(RAMP, { measures: ['power = mean of level^2'] });
    expect(column(diagnostics, 'code')).toEqual(['ambiguous-measure']);
  });
});

test.each([
  ['n = count(g: trace where (final level in g) > 0)', '', 'sees only its own run'],
  [
    'n = final level',
    'property p: forall t, u: (level > 1) at t and (level > 2) at u implies t * u < 9',
    'cannot be decided',
  ],
])('the measure %s with %j is refused before any run', (measure, property, message) => {
  expect(() => inProcess(`${RAMP}${property}`, { measures: [measure] })).toThrow(message);
});

test('lint refuses a measure over traces too', () => {
  const file = load(`${RAMP}experiment e:\n measure n = count(g: trace where (final level in g) > 0)`);
  expect(column(lint(file), 'code')).toContain('measure-over-traces');
});

describe('what is set in the file of properties', () => {
  const MODEL = 'time 0 to 10\nstate x: real, p(integer)\ngiven x = 10, p(1), p(2)';

  test.each([
    ['check.leadsto', 'param cap = 5\nproperty small: always x < cap', [2, 100]],
    ['check.leadsto', 'param cap = 5\nparam twice = 2 * cap\nproperty small: always x < twice', [2, 100]],
    ['check.leadsto', 'param cap = 5\nsort N = 1 to cap\nproperty small: forall K: N: eventually p(K)', [3, 2]],
    [
      'check.fm',
      'constant(cap, 5).\ndenotes(small, exists([v:real], and(holds(state(trace1, 1), x(v), true), v < cap))).',
      [2, 100],
    ],
  ])('stays with the traces: %s %j', (name, text, cap) => {
    const { runs } = inProcess(MODEL, { check: { name, text }, vary: { cap }, traces: 'all' });
    expect(runs.map(({ verdicts }) => verdicts.small)).toEqual(['fails', 'holds']);
    const stored = runs.map(({ trace }) => readTraces('t.jsonl', writeTraces('t.jsonl', trace!)));
    expect(stored.map((traces) => check(load({ name, text }), traces)[0].verdict)).toEqual(['fails', 'holds']);
  });
});

test('a run that records only what is read comes to the same as one that is kept whole', () => {
  const text = `${WALK}state high, spare, tag(integer)
define high: level > 2
given spare during 1 to 3
given tag(3) from 2
function doubled(X) = 2 * X
property rises: eventually high
property named: rises and (whenever high, tag(3) within 3)
property lawful: obeys climb
experiment e:
  repeat 4
  measure a = doubled(mean of luck), b = first time high, c = final count(K where tag(K)), d = episodes of (luck > 0.5)
  check named`;
  for (const properties of [['named'], ['lawful']])
    expect(inProcess(text, { properties }).tables).toEqual(inProcess(text, { properties, traces: 'all' }).tables);
});

test('a peak, a lowest and a final value read from the column are those that the checker finds', () => {
  const text = `time 0 to 12
sort Who = ann, bo
state mood(Who): real, gap: real, word: Who
given mood(ann) = 0 initially
given mood(bo) = 5 initially
given gap = -2 during 1 to 3
given gap = 0 during 5 to 6
given word = bo
rule drift: mood(A) = M ->> mood(A) = M + uniform(-1, 1)`;
  const kinds = ['peak of', 'lowest of', 'final'];
  const direct = [
    ...['mood(ann)', 'mood(bo)', 'gap'].flatMap((atom) => kinds.map((kind) => `${kind} ${atom}`)),
    'final word',
  ];
  const [read, found] = [direct, direct.map((each) => `${each} from 0 to 12`)].map(
    (texts) => inProcess(text, { repeat: 20, measures: texts.map((each, i) => `m${i} = ${each}`), traces: 'all' }).runs,
  );
  expect(column(read, 'measures')).toEqual(column(found, 'measures'));
  const [{ value }] = load(`${text}\nexperiment e:\n measure m = peak of mood(bo)`).experiments[0].measures;
  expect(columnMeasure(value, read[0].trace!)).toBe(found[0].measures.m3);
});

test('conditions share their compiled properties and measures, and each gets its own values', () => {
  const text = `${RAMP}param goal = 5
param twice = 2 * goal
param size = 1
sort N = 1 to size
function short(X) = twice - X
property reaches: eventually level >= twice
property soon: (level > 0) at goal - 1
property lawful: obeys climb
experiment e:
  vary size = 1, 3
  vary rate = 1, 2
  vary goal = 1, 6
  measure gap = short(final level), members = count(K: N where K > 0)`;
  const options = { measures: ['ratio = final level / goal'] };
  const { runs } = inProcess(text, options);
  expect(runs).toHaveLength(8);
  for (const { values, measures, verdicts } of runs) {
    const { size, rate, goal } = values as Record<string, number>;
    expect(measures).toEqual({ gap: 2 * goal - 9 * rate, members: size, ratio: (9 * rate) / goal });
    const verdict = (holds) => (holds ? 'holds' : 'fails');
    expect(verdicts).toEqual({ reaches: verdict(9 * rate >= 2 * goal), soon: verdict(goal > 1), lawful: 'holds' });
  }
  const subjects = new Subjects(makePlan({ name: 'model.leadsto', text }).plan);
  const [a, b] = [1, 6].map((goal) => subjects.load({ goal }));
  expect([a.properties[0] === b.properties[0], a.measures[0] === b.measures[0]]).toEqual([true, true]);
});
