// Each fast path shows in the rows that a search visits, which do not depend on the machine.
import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { check } from '../../src/ttl/check.js';
import { CompiledCache } from '../../src/ttl/compiled.js';
import { World } from '../../src/ttl/data/world.js';
import { Examples } from '../../src/ttl/evidence/examples.js';
import { newContext } from '../../src/ttl/lower/formulas.js';
import { compileMeasure, measure } from '../../src/ttl/measure.js';
import { Scanner } from '../../src/ttl/run/scanner.js';
import { compileProperty, judge } from '../../src/ttl/verdict/judge.js';
import { survey } from '../../src/ttl/verdict/survey.js';
import { chanceOf, DECLARATIONS, inUnit, randomTrace, writersOf } from './random.js';
import { load, loadClassic, traceOf, wordsOf } from './support.js';

function workOf(property, traces) {
  const context = newContext(new World(traces), property.dialect === 'classic', {});
  const examples = new Examples(context, 3, () => ({ trace: '', traceIndex: 0 }));
  const { verdict } = judge(property, compileProperty(property, context), context, examples);
  return { verdict, work: context.meter.work };
}

describe('a formula about several times visits each row a few dozen times at most', () => {
  const STEPS = 5000;
  const read = (name) => readFileSync(new URL(`../../bench/cliffs/${name}`, import.meta.url), 'utf8');
  const text = `${read('ordinary.leadsto')}\n${read('reworded.leadsto').replace(/^use.*/m, '')}
state half: real
define half = skill / 2
property two_states: forall t, u: t <= u implies (skill at t) + (half at t) <= (skill at u) + (half at u)
sort Door = front, back
state shuts(Door)
given shuts(front), shuts(back) during 8 to 9 every 10
property between_for_each: not exists t, z, D: t < z and opens at t and shuts(D) at z and (duration of works from t to z) < 2
property never_both: forall t, u: t < u and opens at t implies not ((works and closes) at u)`;
  const { models, properties } = load(text, { until: STEPS });
  const trace = simulate(models[0]);
  test.each(properties.map((property) => [property.name, property]))('%s', (name, property) => {
    const { verdict, work } = workOf(property, [trace]);
    expect(verdict).toBe(name.endsWith('fails') ? 'fails' : 'holds');
    // Trying each pair would take 2,500 for each step, or 25 for the states that change once in ten steps.
    expect(work / STEPS).toBeLessThan(/^(between|since|works|ready|never_both)/.test(name) ? 12 : 60);
  });
});

test.each([
  ['holds', 'forall([z:interval > t], implies(@z closes, exists([u:interval > t], and(u < z, @u works))))'],
  ['fails', 'forall([z:interval < t], implies(@z closes, exists([u:interval > z], and(u < t, @u works))))'],
  ['holds', 'exists([u:interval =< t], and(@u opens, forall([z:interval > u], implies(z =< t, @z opens))))'],
  ['fails', 'exists([u:interval < t], and(@u closes, forall([z:interval > u], implies(z =< t, @z works))))'],
])('a classic formula about three times looks no further than it has to: %s %s', (expected, body) => {
  const rows = Array.from({ length: 500 }, (_, i) =>
    ['opens', 'works', 'closes'].map((atom, k) => `${atom} ${9 * i + 3 * k} ${9 * i + 3 * k + 1}`),
  );
  const text = `denotes(p, forall([t:interval], implies(@t opens, ${body}))).`;
  const [property] = loadClassic(text.replace(/@(\w) (\w+)/g, 'holds(state(trace1, time($1)), $2, true)')).properties;
  const context = newContext(new World([traceOf(rows.flat().join(', '), { end: 4500 })]), true, {});
  const count = survey(compileProperty(property, context)[0].violations, 1).count;
  expect(count).toBe(expected === 'holds' ? 0 : body.startsWith('forall') ? 499 : 500);
  expect(context.meter.work / rows.length).toBeLessThan(40);
});

test('a second trace of another span adds no work to a classic check', () => {
  const rows = (count) =>
    Array.from({ length: count }, (_, i) => `ask(${i}) ${4 * i} ${4 * i + 1}, get(${i}) ${4 * i + 2} ${4 * i + 3}`);
  const [long, short] = [200, 5].map((count) => traceOf(rows(count).join(', '), { end: 4 * count }));
  const holds = (atom, time, truth) => `holds(state(trace1, time(${time})), ${atom}, ${truth})`;
  const [property] = loadClassic(`denotes(p, forall([t:interval, n:integer],
    implies(${holds('ask(n)', 't', true)}, or(n < 0, forall([u:interval < t], ${holds('get(n)', 'u', false)}))))).`).properties;
  const [alone, both] = [[long], [long, short]].map((traces) => workOf(property, traces));
  expect(both.verdict).toBe('holds');
  expect(both.work).toBeLessThan(alone.work + 1000);
});

describe('compiling once', () => {
  const expressionOf = (text) =>
    load(`param cap = 1\nstate p, x: real\nexperiment e:\n  measure m = ${text}`).experiments[0].measures[0].value;

  /** The values of a measure on some traces, and how often it was compiled for them. */
  function measured(text, traces) {
    let compilations = 0;
    const cache = new CompiledCache((expression, context) => (compilations++, compileMeasure(expression, context)));
    const expression = expressionOf(text);
    return [traces.map((trace) => cache.use(expression, trace, {}, (value) => value())), compilations];
  }
  const under = (cap, rows, end = 10) => traceOf(rows, { parameters: { cap }, end });

  test('serves other rows, spans and values of parameters', () => {
    const traces = [under(1, 'x(2) 0 3'), under(3, 'x(2) 0 3, x(4) 3 15', 20), under(0, '')];
    expect(measured('duration of (x > cap)', traces)).toEqual([[3, 12, 0], 1]);
  });

  test('compiles again for a parameter that scales a time, and for other closed atoms', () => {
    const scaled = 'if (exists t: p at t and cap * t > 4) then 1 else 0';
    expect(
      measured(
        scaled,
        [1, 1, 3].map((cap) => under(cap, 'p 0 2')),
      ),
    ).toEqual([[0, 0, 1], 2]);
    expect(measured('duration of (not p)', [traceOf('p 0 2'), traceOf('p 0 2', { closed: [] })])).toEqual([[8, 0], 2]);
  });

  test('a statistic of one state reads its column, and binds no row', () => {
    const trace = traceOf(Array.from({ length: 100 }, (_, i) => `x(${i % 7}) ${i} ${i + 1}`).join(', '), { end: 100 });
    const rowsBound = vi.spyOn(Scanner.prototype, 'next');
    const texts = ['peak of x from 1 to 6', 'lowest of x from 1.5 to 7', 'mean of x from 0.5 to 3'];
    expect(texts.map((text) => measure(expressionOf(text), trace))).toEqual([5, 1, 1.2]);
    expect(rowsBound).not.toHaveBeenCalled();
    expect(measure(expressionOf('mean of (x + 0) from 0.5 to 3'), trace)).toBe(1.2);
    expect(rowsBound).toHaveBeenCalled();
    rowsBound.mockRestore();
  });

  test('a kept property has the verdicts of a fresh one, on random traces of any span', () => {
    const verdicts = new Set();
    for (let seed = 0; seed < 25; seed++) {
      const chance = chanceOf(seed + 0.8125);
      const formula = writersOf(chance).formula({}, 1 + (seed % 3));
      const [property] = load(`${DECLARATIONS}property tested: ${inUnit(formula)}`).properties;
      const traces = [0, 1, 0, 2].map((start) => randomTrace(chance, start, 4 + chance.below(4))());
      const [kept, fresh] = [false, true].map((evidence) =>
        check([property], traces, { evidence }).results.map(wordsOf),
      );
      expect(kept, formula).toEqual(fresh);
      verdicts.add(new Set(kept).size);
    }
    expect(verdicts).toContain(2);
  });
});
