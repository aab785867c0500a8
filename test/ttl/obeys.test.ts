import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SimulationError } from '../../src/engine/options.js';
import { simulate } from '../../src/engine/simulate.js';
import { loadFile } from '../../src/node/sources.js';
import { check } from '../../src/ttl/check.js';
import { randomClassicModel, randomModel } from '../engine/random-models.js';
import { classicModel } from '../support/models.js';
import { bindingsOf, load, resultOf, traceOf, verdictOf } from './support.js';

const obeying = (model) => {
  const { span } = model.rules[0];
  return {
    name: 'obeys',
    span,
    parameters: [],
    dialect: 'leadsto',
    formula: { kind: 'obeys', model, rules: model.rules, span },
  };
};

describe('a recorded trace and a rule', () => {
  test.each([
    ['p ->>[0, 2, 1, 1] q', 'p 0 3, q 2.5 5.5', 'holds'],
    ['p ->>[0, 2, 1, 1] q', 'p 0 3, q 2.5 5.4', 'fails'],
    ['p ->>[0, 2, 1, 1] q', 'p 0 3, q 3.1 9', 'fails'],
    ['p ->>[0, 2, 1, 1] q', 'p 0 0.9', 'holds, vacuous'],
    ['p ->>[1, 1, 1, 1] q', 'p 7 10, q 9 10', 'holds'],
    ['p ->>[1, 1, 1, 1] q', 'p 7 10', 'fails'],
    ['p(X) ->>[0, 0, 1, 1] q(X) and not r', 'p(a) 0 1, q(a) 1 2, r 2 3', 'holds'],
    ['p(X) ->>[0, 0, 1, 1] q(X) and not r', 'p(a) 0 1, q(a) 1 2, r 1.5 3', 'fails'],
    ['p ->>[0, 0, 1, 2] choose(1: q, 1: r)', 'p 0 1, r 1 3', 'holds'],
    ['p ->>[0, 0, 1, 2] choose(1: q, 1: r)', 'p 0 1, r 1 2, q 2 3', 'fails'],
  ])('%s, on %s: %s', (rule, rows, verdict) => expect(verdictOf(`obeys (${rule})`, rows)).toBe(verdict));

  test('a violation names the rule, the firing and where the effect is missing', () => {
    const model =
      'sort Agent = ann, bo\nstate asks(Agent), gets(Agent), tired\nrule serve: asks(A) ->>[1, 1, 1, 2] gets(A)\nrule rest: tired ->> tired';
    const { violations, counterexamples } = resultOf(
      'obeys model',
      'asks(ann) 0 1, gets(ann) 2 4, asks(bo) 3 4, gets(bo) 5 6',
      model,
    );
    expect(violations).toBe(1);
    expect(bindingsOf(counterexamples[0])).toEqual({ A: 'bo', from: 3, to: 4, t: 6 });
    expect(counterexamples[0]).toMatchObject({
      within: ['rule serve'],
      formula: { text: 'gets(A)', line: 3 },
      time: 6,
    });
  });

  test('a model is obeyed vacuously only if none of its rules fires', () => {
    const model = 'state p, q, r\nrule: p ->> q\nrule: r ->> q';
    expect(['p 0 1, q 1 2', ''].map((rows) => verdictOf('obeys model', rows, model))).toEqual([
      'holds',
      'holds, vacuous',
    ]);
  });
});

describe('a simulated trace obeys its model', () => {
  const folder = join(import.meta.dirname, '../conformance/simulation');
  test.each(readdirSync(folder).filter((name) => name.endsWith('.lt')))('%s', (name) => {
    const [model] = loadFile(join(folder, name)).models;
    if (model.rules.length === 0) return expect(model.facts).not.toEqual([]);
    expect(check([obeying(model)], [simulate(model)]).results).toMatchObject([{ verdict: 'holds', vacuous: false }]);
  });

  test('at random, in either notation', { timeout: 600_000 }, () => {
    const count = 20 * Number(process.env.MORE_SEEDS ?? 1);
    let fired = 0;
    for (let seed = 0; seed < 2 * count; seed++) {
      const text = (seed % 2 ? randomModel : randomClassicModel)(seed);
      const model = seed % 2 ? load(text).models[0] : classicModel(text);
      let trace;
      try {
        trace = simulate(model, { seed });
      } catch (thrown) {
        if (thrown instanceof SimulationError) continue;
        throw thrown;
      }
      const { results, refused } = check([obeying(model)], [trace]);
      expect([...refused, ...results.flatMap((each) => each.counterexamples)], `seed ${seed}:\n${text}`).toEqual([]);
      if (!results[0].vacuous) fired++;
    }
    expect(fired).toBeGreaterThan(count);
  });

  const RULES = {
    'an aggregate': ['rule: mood(A) = M and S = avg(mood(B) for B) ->> mood(A) = M + 0.3 * (S - M)', '0.3', '0.31'],
    'a definition': ['define glad(A): mood(A) > 0.4', '0.4', '0.05'],
    'a random delay': ['rule: hit ->>[0.5, 2, 0.5, 1] glad(ann)', '0.5, 2', '2.5, 3'],
    'a draw in each step': ['rule noise each step: true ->> level = uniform(1, 2)', '1, 2', '3, 4'],
    'a choice in each step': [
      'rule flip each step: hit ->> choose(1: glad(ann), 1: glad(bo))',
      '1: glad(bo)',
      '0: glad(bo)',
    ],
    'a clock': ['rule every 0.7: stock = S ->> stock = S + period', '0.7', '0.8'],
    'a computed clock': ['rule every 3 / stock: stock = S ->> stock = S + 1', '3 / stock', '4 / stock'],
    'delays of a third': ['rule: hit ->>[1 / 3, 1 / 3, 1 / 3, 1 / 3] glad(ann)', '1 / 3]', '0.4]'],
    'a period in its condition': ['rule every 0.7: stock = S and S < 9 * period ->> stock = S + 1', 'S + 1', 'S + 2'],
    'a trigger': ['rule when hit: stock = S ->> stock = S + now after 0.25', '0.25', '0.2'],
  };
  test.each(Object.entries(RULES))('with %s, and does not obey another', (_, [rule, from, to]) => {
    const modelOf = (text) =>
      load(`sort Agent = ann, bo\ntime 0 to 10 step 0.5\nstate mood(Agent): real, glad(Agent), hit, level: real\npersistent state stock: real
given mood(ann) = 0.9, mood(bo) = 0.1, stock = 1 initially\ngiven hit during 1 to 2.5 every 3\n${text}`).models[0];
    const trace = simulate(modelOf(rule), { seed: 3 });
    const verdicts = [rule, rule.replace(from, to)].map((text) => check([obeying(modelOf(text))], [trace]).results[0]);
    expect(verdicts).toMatchObject([{ verdict: 'holds', vacuous: false }, { verdict: 'fails' }]);
  });

  test('to nine significant digits of a computed value', () => {
    const model = 'state x: real, y: real\nrule: x = V ->> y = V / 3';
    expect(
      ['0.33333333333', '0.3333'].map((y) => verdictOf('obeys model', traceOf(`x(1) 0 1, y(${y}) 1 2`), model)),
    ).toEqual(['holds', 'fails']);
  });
});
