import { describe, expect, test } from 'vitest';
import { check } from '../../src/ttl/check.js';
import { worldOf } from '../../src/ttl/compiled.js';
import { newContext } from '../../src/ttl/lower/formulas.js';
import { grade } from '../../src/ttl/margin/margin.js';
import { marginOverTime } from '../../src/ttl/margin/over-time.js';
import { Solver } from '../../src/ttl/margin/solve.js';
import { jsonReport } from '../../src/ttl/report/json.js';
import { remarksOn } from '../../src/ttl/report/text.js';
import { DECLARATIONS, randomProperty, randomRun } from './margin-cases.js';
import { chanceOf } from './random.js';
import { bindingsOf, load, loadClassic, outcomeOf, resultOf, traceOf } from './support.js';

const seeds = (count) => Array.from({ length: count * Number(process.env.MORE_SEEDS ?? 1) }, (_, i) => i);
const spelt = (text, { wobble = 0, shortened = 0 } = {}) =>
  text.replaceAll('§', wobble ? ` + ${wobble} * wobble` : '').replace(/‹(\d+)›/g, (_, w) => `(${w - shortened})`);

describe('on random properties', { timeout: 600_000 }, () => {
  test('the margin is that of the plain evaluator, and no smaller change alters the verdict', () => {
    let finite = 0;
    for (const seed of seeds(60)) {
      const chance = chanceOf(seed);
      const { run, trace } = randomRun(chance);
      const [text, expected] = randomProperty(chance, run);
      const label = `${seed}: ${spelt(text)} on ${JSON.stringify(run)}`;
      const { verdict, margin, marginAt } = resultOf(spelt(text), trace, DECLARATIONS, { margins: true });
      expect(margin, label).toBe(expected);
      if (margin === 0) continue;
      expect(verdict, label).toBe(margin > 0 ? 'holds' : 'fails');
      const most = Math.min(100, Math.abs(margin)) * 0.999;
      for (const wobble of [most, -most])
        expect(resultOf(spelt(text, { wobble }), trace, DECLARATIONS, { evidence: false }).verdict, label).toBe(
          verdict,
        );
      if (!Number.isFinite(margin)) continue;
      finite++;
      expect(marginAt, label).toBeDefined();
      // The comparison that is named is off by just the margin.
      const [left, right = { value: Number(/-?[\d.]+(?=\)?$)/.exec(marginAt.formula.text)) }] = marginAt.values;
      if (!/Vu|\) - \(/.test(text)) expect(Math.abs(left.value - right.value), label).toBe(Math.abs(margin));
    }
    expect(finite).toBeGreaterThan(25);
  });

  test('deadlines can be shortened by their margin in time, and no further', () => {
    let finite = 0;
    for (const seed of seeds(150)) {
      const chance = chanceOf(seed + 1e6);
      const { run, trace } = randomRun(chance);
      const [text] = randomProperty(chance, run);
      // Under a negation, a deadline is no longer one.
      if (!text.includes('‹') || /^\(not|implies .*‹|‹.* implies|\(not \(exists u/.test(text)) continue;
      const label = `${seed}: ${spelt(text)} on ${JSON.stringify(run)}`;
      const { timeMargin } = resultOf(spelt(text), trace, DECLARATIONS, { margins: true });
      const at = (shortened) => resultOf(spelt(text, { shortened }), trace, DECLARATIONS, { evidence: false }).verdict;
      const edge = Math.max(-50, Math.min(timeMargin, 50));
      if (timeMargin > -Infinity) expect(at(edge - 0.25), label).toBe('holds');
      if (timeMargin < Infinity) expect(at(edge + 0.25), label).toBe('fails');
      finite += Number.isFinite(timeMargin);
    }
    expect(finite).toBeGreaterThan(8);
  });
});

const STATES =
  'sort Agent = ann, bo\nsort Mode = calm, wild\nstate p, q, x: real, y(Agent): real, mode: Mode, n(real)\n';
const TRACE = traceOf(
  'x(1) 0 2, x(4) 2 5, x(2.5) 5 10, y(ann,1) 0 10, y(bo,2) 0 6, y(bo,4.75) 6 8, p 1 2, q 4.5 6, mode(calm) 0 10, n(3) 1 4',
);
const marginsOf = (formula, more = '') => resultOf(formula, TRACE, STATES + more, { margins: true });

describe('a margin', () => {
  test.each([
    ['always x < 5', 1],
    ['always x <= 4', 0],
    ['eventually x = 3', -0.5],
    ['always x != 3', 0.5],
    ['always y(bo) > 0', -Infinity],
    ['never y(bo) > 5', 0.25],
    ['always mode = calm', Infinity],
    ['eventually p', Infinity],
    ['(first time q) < 3', -Infinity],
    ['(peak of x) < 4.5', 0.5],
    ['forall X, t: n(X) at t implies X < 3.25', 0.25],
    ['forall A: Agent, B: Agent: A != B implies (eventually y(A) > y(B) - 7)', 6],
    ['x settles within 1 of 2 by 5', 0.5],
    ['always x > 0 after q', 2.5],
    ['always x < 3 between p and q', -1],
    ['forall t, u: abs((x at t) - (x at u)) < 3.1', 3.1 - 3],
  ])('of %s is %d', (formula, margin) => expect(marginsOf(formula).margin).toBe(margin));

  test('of 0 leaves the verdict to the exact checker', () => {
    expect(['always x <= 4', 'always x < 4'].map((each) => marginsOf(each).verdict)).toEqual(['holds', 'fails']);
  });

  test('is decided at a binding, a time and a comparison, also inside a named property', () => {
    const { margin, marginAt } = marginsOf('forall A: low(A)', 'property low(A: Agent): never y(A) > 5\n');
    expect([margin, bindingsOf(marginAt), marginAt.within]).toEqual([0.25, { A: 'bo', t: 6 }, ['low']]);
    expect(marginAt).toMatchObject({ formula: { text: 'y(A) > 5' }, truth: 'false', values: [{ value: 4.75 }] });
    expect(marginAt.bindings[1].during).toMatchObject({ from: 6, to: 8 });
  });

  test('says what it takes as fixed, or why there is none', () => {
    expect(marginsOf('always count(A where y(A) > 3) < 2')).toMatchObject({
      margin: 1,
      marginRemark: expect.stringMatching(/^this takes y\(A\) > 3 .* as fixed/),
    });
    expect(marginsOf('(duration of x > 3) < 5')).toMatchObject({
      ...{ margin: null, timeMargin: 2 },
      marginRemark: expect.stringMatching(/^x > 3 .* lies inside a count, a measure/),
    });
    expect(marginsOf('obeys (p ->> q)').marginRemark).toMatch(/is simply met or not/);
  });

  test.each([
    ['whenever p, q within 5', 1.5, 'its premise applied once; 1.5 to spare'],
    ['whenever p, q within 3', -0.5, '1 violation; 0.5 too late'],
    ['whenever q, p within 1', -Infinity, '1 violation; no later deadline would do'],
    ['eventually x > 3 within 2.1', 0.1, 'margin 1, 0.1 to spare'],
    ['x settles within 1 of 2 by 7', 2, 'margin 0.5, 2 to spare'],
    ['forall t, z: p at t and (q becomes false) at z implies exists u: t < u < z - 0.25 and q at u', 1.25, undefined],
    ['forall t: t >= 5 implies (x < 3) at t', undefined, 'its premise applied once; margin 0.5'],
    ['forall t: p at t implies exists u: t <= u and u - t <= 4 and q at u', 0.5, undefined],
  ])('in time of %s is %d', (formula, timeMargin, words) => {
    const result = marginsOf(formula);
    expect(result.timeMargin).toBe(timeMargin);
    if (words) expect(remarksOn(result)).toBe(words);
  });

  test('of a classic property goes through its intervals', () => {
    const text =
      'denotes(low, forall([t:interval, v:real], implies(holds(state(trace1, time(t)), x(v), true), v < 6))).';
    expect(check(loadClassic(text).properties, [TRACE], { margins: true }).results[0].margin).toBe(2);
  });

  test('is spelt out in JSON where it is infinite', () => {
    const margins = ['eventually p', 'never p'].map(
      (formula) =>
        JSON.parse(jsonReport(outcomeOf(formula, TRACE, STATES, { margins: true }), [TRACE])).results[0].margin,
    );
    expect(margins).toEqual(['Infinity', '-Infinity']);
  });

  test.each([
    ['forall A: always y(A) < 5', false, 0],
    ['whenever x > 3, y(bo) > 3 within 2 for at least 1', false, 0],
    ['x < 5 until y(bo) > 3', false, 0],
    ['forall t, u: t < u implies (x at t) <= (x at u) + 2', false, 0],
    ['exists t: forall u: (x at u) <= (x at t)', false, 0],
    ['whenever p, q within 5', true, 0],
    ['whenever p becomes true, q within 5', true, 0],
    ['x settles within 1 of 2 by 7', true, 0],
    ['forall t, u: abs((x at t) - (x at u)) < 4', false, 0],
    ['forall t, u: t < u implies (x at t) - (x at u) < 4', false, 0],
    ['whenever q, x > 0 since p', false, 0],
    [
      'forall t: p at t implies exists u: t < u <= t + 5 and q at u and forall z: t <= z < u implies (x > 0) at z',
      false,
      0,
    ],
    ['forall t, u: (x at t) / (x at u) < 9', false, 1],
  ])('of %s takes one sweep, unless it compares two times inseparably', (formula, isTime, bisections) => {
    const [property] = load(`${STATES}property tested: ${formula}`).properties;
    const context = newContext(worldOf(TRACE), false, {});
    const solver = new Solver(context, isTime);
    solver.best(grade(property.formula, property.span, context, isTime).blocks, new Map());
    expect(solver.bisections).toBe(bisections);
  });

  test.each([
    ['always x < 5', '0 2 4, 2 5 1, 5 10 2.5'],
    ['eventually x > 3', '0 2 -2, 2 5 1, 5 10 -0.5'],
    ['forall A: never y(A) > 5', '0 6 3, 6 8 0.25, 8 10 4'],
    ['whenever p, x > 3 within 0.5', '1 1.5 -2, 1.5 2 1'],
    ['exists A: always y(A) < 5', '0 10 4'],
  ])('over time of %s', (formula, steps) => {
    const [property] = load(`${STATES}property tested: ${formula}`).properties;
    expect(
      marginOverTime(property, TRACE, {})
        .map((step) => Object.values(step).join(' '))
        .join(', '),
    ).toBe(steps);
  });
});
