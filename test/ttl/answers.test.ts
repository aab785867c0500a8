// Inputs on which a checker easily gives a wrong or misleading answer, each with others of its kind.
import { describe, expect, test } from 'vitest';
import { lint, load, simulate } from '../../src/index.js';
import { checkReport, formatJUnit } from '../../src/library/check.js';
import { readTraces } from '../../src/load/traces.js';
import { evidenceFor, remarksOn } from '../../src/ttl/report/text.js';
import { chanceOf } from './random.js';
import { measureOf, outcomeOf, resultOf, traceOf, verdictOf } from './support.js';

const fileOf = (text) => load({ name: 'p.leadsto', text });
const csv = (rows) => readTraces('data.csv', `atom,start,end\n${rows.split('; ').join('\n')}\n`);
const reportOn = (text, rows) => checkReport(fileOf(text), csv(rows));

test.each([
  'forall t: (final x from t to end) = 3',
  'forall t < 4: (final x from t to 4) = 3',
  'forall t > start: (final x from start to t) = 3',
  'forall t: (initial x from t to end) = 3 and (lowest of x from t to end) = 3',
  'forall t: (final x from t to end + 5) = 3',
])('no window is lost to the last tick: %s', (formula) =>
  expect(verdictOf(formula, 'x(3) 0 10', 'state x: real')).toBe('holds'),
);

describe('a mean lies between the lowest and the peak', () => {
  const declarations = 'sort A = a, b, c\nstate x: real, y(A): real';
  test.each([
    ['mean of x', 0.1],
    ['mean of (x * 7)', 0.1 * 7],
    ['mean of x from 0.3 to 2.9', 0.1],
    ['avg(y(B) at 0 for B: A)', 0.1],
  ])('%s', (text, value) => {
    const trace = traceOf('x(0.1) 0 3, y(a,0.1) 0 3, y(b,0.1) 0 3, y(c,0.1) 0 3', { end: 3 });
    expect(measureOf(text, trace, declarations)).toBe(value);
  });

  test('and an instant takes no weight from the stretch that follows it', () =>
    expect(
      measureOf('mean of (if p becomes true then 9 else x)', 'p 5 6, x(1) 0 5, x(3) 5 10', 'state p, x: real'),
    ).toBe(2));
});

describe('a value with draws in it', () => {
  const obeys = (value, next) =>
    outcomeOf(
      `obeys (x = S and go ->> x = ${value})`,
      `go 0 1, x(0.5) 0 1, x(${next}) 1 2`,
      'state go, x: real\nfunction noisy(V, D) = if D > 0.5 then V + D else V - 1',
    );

  test.each([
    ['S + 0.1 * uniform(0, 1)', [0.5, 0.55, 0.6], [-1000.5, 0.49, 0.61]],
    ['S - uniform(1, 2) * uniform(-1, 3)', [-5.5, 2.5], [-5.6, 2.6]],
    ['clamp(S + normal(0, 1), 0, 1)', [0, 1], [-0.1, 1.1]],
    ['abs(normal(0, 1))', [0, 1e6], [-0.1]],
    ['normal(S, 0)', [0.5], [0.6]],
    ['round(uniform(0, 3))', [0, 3], [1.5, 4]],
    ['uniform(S, uniform(1, 2))', [0.5, 2], [0.4, 2.1]],
    ['uniform(-1, 2) ^ 2', [0, 4], [-0.1, 4.1]],
    ['(if uniform(0, 1) < 0.5 then 1 else S + uniform(4, 5))', [1, 5], [2, 6]],
    ['noisy(S, uniform(0, 1))', [-0.5, 1.4], [0, 1.6]],
  ])('%s is held to its bounds', (value, inside, outside) => {
    const outcomes = [...inside, ...outside].map((next) => obeys(value, next));
    expect(outcomes.map(({ results }) => results[0].verdict)).toEqual([
      ...inside.map(() => 'holds'),
      ...outside.map(() => 'fails'),
    ]);
    expect(outcomes.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  });

  test.each(['S + normal(0, 1)', '1 / uniform(-1, 1)'])('%s is said not to be checked', (value) =>
    expect(obeys(value, 77)).toMatchObject({
      results: [{ verdict: 'holds' }],
      diagnostics: [{ code: 'unchecked-value' }],
    }),
  );

  test('is bounded inside a term too', () => {
    const verdicts = [1.5, 2.5].map((level) =>
      verdictOf('obeys (go ->> belief(level(1 + uniform(0, 1))))', `go 0 1, belief(level(${level})) 1 2`),
    );
    expect(verdicts).toEqual(['holds', 'fails']);
  });

  test('at random: a run obeys its rule, and not the same rule moved out of reach', () => {
    for (let seed = 0; seed < 25 * Number(process.env.MORE_SEEDS ?? 1); seed++) {
      const { pick } = chanceOf(seed + 0.9375);
      const value = (depth) => {
        const inner = () => value(depth - 1);
        if (depth === 0) return pick('S', '0.3', 'uniform(-1, 2)', 'uniform(0, 1)', 'tanh(normal(0, 1))');
        return pick(
          () => `(${inner()} ${pick('+', '-', '*')} ${inner()})`,
          () => `${pick('abs', 'exp', 'floor', 'sin', 'round', 'atan')}(${inner()})`,
          () => `${pick('min', 'max', 'hypot')}(${inner()}, ${inner()})`,
          () => `(${inner()} ${pick('/ uniform(1, 2)', 'mod 0.7', '^ 2', '^ 3')})`,
          () => `(if uniform(0, 1) < 0.5 then ${inner()} else ${inner()})`,
        );
      };
      const written = value(1 + (seed % 2));
      const [own, moved] = [written, `${written} + 1e6`].map((each) =>
        fileOf(
          `time 0 to 20\nstate x: real, y: real\ngiven x = 0.5\nrule each step: x = S ->> y = ${each}\nproperty p: obeys model`,
        ),
      );
      const trace = simulate(own, { seed });
      expect(
        [own, moved].map((file) => checkReport(file, trace).results[0]?.verdict),
        written,
      ).toEqual(['holds', 'fails']);
    }
  });
});

describe('data that break the declarations', () => {
  const DESK = 'sort Client = ann, bo\nstate request(Client), grant(Client), temp: real, load(Client): 0 to 3\n';

  test('an atom outside its sort draws a warning, with the nearest member', () => {
    const property = 'property answered: forall C: whenever request(C), grant(C) within 5';
    const { results, diagnostics } = reportOn(
      DESK + property,
      'request(ann),0,1; grant(ann),2,3; request(Bo),4,5; request(cy),6,7',
    );
    expect(results).toMatchObject([{ verdict: 'holds' }]);
    expect(diagnostics).toMatchObject([
      { code: 'wrong-sort', file: 'data.csv', line: 4, suggestion: 'Did you mean bo?' },
      { code: 'wrong-sort', line: 5 },
    ]);
  });

  test.each([
    ['temp(20),0,5; "temp(50.5 °C)",5,6', /^row 3: temp is declared to be a number, but here it is '50.5 °C'/],
    ['temp(20),0,5; temp(90),2,3', /^row 3: temp is 90 here but 20 in row 2, both at time 2/],
  ])('%s refuses only the properties that read it', (rows, message) => {
    const report = reportOn(
      `${DESK}property cool: never temp > 40\nproperty asked: eventually request(ann)`,
      `${rows}; request(ann),0,1`,
    );
    expect(report).toMatchObject({
      results: [{ property: 'asked' }],
      refused: [{ property: 'cool', messages: [expect.stringMatching(message)] }],
    });
  });

  test('at random: each planted fault is found at its row, and clean data draw nothing', () => {
    const FAULTS = [
      [(time) => `"load(al, 1)",${time},${time + 1}`, 'wrong-sort'],
      [(time) => `"load(bo, 4)",${time + 100},${time + 101}`, 'wrong-sort'],
      [(time) => `"load(bo, 1.5)",${time + 100},${time + 101}`, 'wrong-sort'],
      [(time) => `"load(bo, high)",${time + 100},${time + 101}`, 'not-a-number'],
      [(time) => `"load(ann, 3)",${time + 0.25},${time + 0.5}`, 'contradiction'],
    ];
    const file = fileOf(`${DESK}property light: forall C: never load(C) > 2`);
    for (let seed = 0; seed < 20; seed++) {
      const { below } = chanceOf(seed + 0.03125);
      const rows = Array.from(
        { length: 16 },
        (_, i) => `"load(${i % 2 ? 'bo' : 'ann'}, ${below(3)})",${i >> 1},${(i >> 1) + 1}`,
      );
      const [[fault, code], at] = [FAULTS[seed % FAULTS.length], below(16)];
      expect(checkReport(file, csv(rows.join('; '))).diagnostics).toEqual([]);
      const planted = rows.toSpliced(at, 0, fault(below(8))).join('; ');
      expect(checkReport(file, csv(planted)).diagnostics, planted).toMatchObject([{ code, line: at + 2 }]);
    }
  });

  test('a run is held to the sorts that it had', () => {
    const file = fileOf(
      'param n = 2\nsort A = 1 to n\nstate p(A)\ngiven p(1), p(2)\nproperty all_p: forall X: A: eventually p(X)',
    );
    expect(checkReport(file, simulate(file, { settings: { n: 3 } })).results).toMatchObject([{ verdict: 'fails' }]);
  });
});

describe('a vacuous verdict blames the right premise', () => {
  const NAMED = `state request, ack, service
property acked: whenever request, ack within 2
property served: whenever request, service within 2`;
  const OTHERWISE = 'held, but never with the other conditions met: request';
  test.each([
    ['acked implies served', ['never held: acked']],
    ['acked implies (served and (whenever ack, service))', ['never held: acked']],
    ['(eventually ack) implies (whenever ack and request, service)', ['never held: ack and request']],
    ['whenever request, service within 2 after ack', [OTHERWISE]],
    ['forall t: t > 5 implies (request at t implies ack at t)', [`${OTHERWISE} at t`]],
    ['obeys (request ->>[0, 0, 2, 1] ack)', [expect.stringMatching(/^held in rule .*, but never .*: request$/)]],
  ])('%s', (formula, lines) => {
    const result = resultOf(formula, 'request 1 2, ack 8 9, service 8 9', NAMED);
    expect(remarksOn(result)).toMatch(/^vacuous/);
    expect(evidenceFor(result, [])).toEqual(lines);
  });
});

describe('lint refuses what no trace makes decidable', () => {
  const errorsOf = (text) =>
    lint(fileOf(`param rate = 1\ninput state a, x: real\n${text}`)).filter(({ severity }) => severity === 'error');
  test.each([
    'property p: forall t, u: a at t and a at u implies t * u < 9',
    'property p: forall X: real: X > 3',
    'property p: forall t: sin(t) < 2 or a at t in monday',
    'property p: forall traces g: count(t where a at t in g) > 0',
    'experiment e:\n  measure m = count(t where a at t)',
  ])('%s', (text) => expect(errorsOf(text)).toMatchObject([{ code: 'undecidable' }]));

  test.each([
    'property p: forall t, u: (a becomes true) at t and (a becomes true) at u implies t * u < 9',
    'property p(t: time): t * t < 9',
    'property p: forall t, u: a at t and a at u implies rate * t <= u',
    'property p: trace2.seed > 0 and always a in tuesday',
  ])('but not %s', (text) => expect(errorsOf(text)).toEqual([]));
});

test('JUnit has its remarks in the text of a failure, a skip or an error', () => {
  const text = `state p, q, r
property late: whenever p, q within 5
property idle: whenever q, p
property hard: forall X: real: X > 3`;
  const xml = formatJUnit(reportOn(text, 'r,0,10; p,8,9'));
  expect(xml).toMatch(/<failure [^>]*>1 violation, cut short by the end of the trace\n/);
  expect(xml).toMatch(/<skipped [^>]*>vacuous: its premise never held\nnever held: q</);
  expect(xml).toMatch(/<error [^>]*>This cannot be decided exactly/);
  expect(xml).toContain('tests="3" failures="1" errors="1" skipped="1"');
});

test('progress rises within one long search', () => {
  const rows = Array.from({ length: 700 }, (_, i) => `p(${i}),${i},${i + 1}`).join('; ');
  const shares = [];
  const file = fileOf('property whole: forall t, u, X, Y: p(X) at t and p(Y) at u implies (X * 1001 + Y) mod 1 = 0');
  checkReport(file, csv(rows), { evidence: false, onProgress: (share) => shares.push(share) });
  expect(new Set(shares.filter((share) => share > 0 && share < 1)).size).toBeGreaterThan(1);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
});
