import { describe, expect, test } from 'vitest';
import { checkModel } from '../../src/engine/check-model.js';
import { simulate } from '../../src/engine/simulate.js';
import { exactLinesOf, model } from '../support/models.js';

/** The warnings of a run, whose trace must be that of a run that nobody listens to. */
function warningsOf(text, options = {}) {
  const warnings = [];
  const trace = simulate(model(text), { ...options, onWarning: (warning) => warnings.push(warning) });
  expect(exactLinesOf(trace.intervals())).toEqual(exactLinesOf(simulate(model(text), options).intervals()));
  return warnings.map(({ code, message }) => `${code}: ${message}`);
}

const once = (text) => [expect.stringMatching(text)];

describe('an atom outside its sorts', () => {
  const STATES = `time 0 to 8
param top = 7
sort Cell = 0 to 3
sort Place = at(Cell), home
state level: 0 to 3, steps: integer, cell(Cell), place(Place), label: any, size: real
persistent state kept: Cell
given level = 0, steps = 0, kept = 0, cell(0) initially
`;
  test.each([
    ['rule climb: level = L ->> level = L + 1', /^out-of-sort: the rule climb gives level = 4 at time 4, .* 0 to 3/],
    ['rule: cell(X) ->> cell(X + 2)', /gives cell\(4\) at time 2, but 4 is not of the sort Cell/],
    ['rule: cell(X) ->> place(at(X - 1))', /gives place\(at\(-1\)\) at time 1/],
    ['rule: steps = S ->> steps = S + 0.5', /gives steps = 0.5 at time 1, but 0.5 is not of the sort integer/],
    ['rule every 1: kept = K ->> kept = K + 2', /gives kept = 4 at time 2/],
    ['rule each step: true ->> cell(round(uniform(5, 6)))', /gives cell\([56]\) at time 1/],
    ['given forall K: Cell: cell(K + 1) at 5', /this fact gives cell\(4\) at time 5/],
  ])('is warned of: %s', (line, message) => expect(warningsOf(STATES + line)).toEqual(once(message)));

  test.each([
    'rule: level = L ->> level = min(L + 1, 3)',
    'rule: cell(X) and Y = X + 1 ->> cell(Y)',
    'rule: level = L and L < 3 ->> level = L + 1',
  ])('is not made by: %s', (line) => expect(warningsOf(STATES + line)).toEqual([]));

  test('is warned of where a parameter gives it', () => {
    const warnings = [];
    try {
      simulate(model(`${STATES}given cell(top) at 2`), { onWarning: (warning) => warnings.push(warning) });
    } catch (refusal) {
      warnings.push(refusal);
    }
    expect(warnings.map(({ message }) => message)).toEqual(once(/7/));
  });
});

describe('a lost update', () => {
  const fight = (times, rules) => `time 0 to 9
sort Foe = orc, wolf
state hit(Foe), potion
persistent state health: real, scars(Foe): real
given health = 10, scars(_) = 0 initially
given hit(orc) at ${times[0]}
given hit(wolf) at ${times[1]}
given potion at ${times[0] + 0.25}
${rules}`;
  const WOUND = 'rule wound when hit(X): health = H ->> health = H - 1';

  test.each([
    [[2, 2.5], WOUND, /^lost-update: an update of health is lost at time 3.5: the rule wound .* with 9, at 3/],
    [[2, 2], WOUND, /lost at time 3:/],
    [[2, 2], 'rule: hit(X) ->> health = health - 1', /lost at time 3:/],
    [[2, 2.5], 'function less(n) = health - n\nrule when hit(X): L = less(1) ->> health = L', /lost at time 3.5/],
    [[2, 6], `${WOUND}\nrule heal when potion: health = health + 5`, /the rule heal read a value that the rule wound/],
    [[2, 6], `${WOUND}\nrule reset when potion: health = 20 after 0.1`, /wound read a value that the rule reset/],
  ])('is warned of, with hits at %j: %s', (times, rules, message) => {
    expect(warningsOf(fight(times, rules))).toEqual(once(message));
  });

  test.each([
    [[2, 3], WOUND],
    [[2, 2.5], `${WOUND} after 0.001`],
    [[2, 2], 'rule every dt: health = health - count(A where hit(A))'],
    [[2, 2.5], 'rule when hit(X): scars(X) = scars(X) + 1'],
    [[2, 2.5], 'rule when hit(X): health > 0 ->> health = 5'],
    [[2, 2.5], 'rule when hit(X): health = max(health - 1, 10)'],
    [[2, 2], 'rule every 1: (exists X: hit(X)) ->> health = health - 1'],
    [[2, 6], `${WOUND}\nrule reset when potion: health = 20`],
  ])('does not happen, with hits at %j: %s', (times, rules) => expect(warningsOf(fight(times, rules))).toEqual([]));
});

describe('a frozen now', () => {
  const STATES = `time 0 to 9
state alive, ping, late, awake, age: real, x: real
persistent state born: real
given alive
given ping at 2
given awake during 2 to 6
given x = 0 initially
`;
  test.each([
    ['define age = now: alive', /^frozen-now: now stays 0 from time 0 to 9/],
    ['rule: awake ->> age = now - 1', /now stays 2 from time 2 to 6/],
    ['rule: alive ->> if now > 3 then late', /now stays 0/],
    ['rule: x = X ->> x = X + sin(now)', /now stays 0/],
    ['rule: alive ->> born = now', /now stays 0/],
  ])('is warned of: %s', (line, message) => expect(warningsOf(STATES + line)).toEqual(once(message)));

  test.each([
    'rule each step: alive ->> age = now',
    'rule every 1: age = now',
    'rule: ping ->>[0, 0, 1, 5] age = now',
    'rule: awake ->> born = now',
    'rule: x = X ->> x = X + 1 + now',
  ])('is not in: %s', (line) => {
    expect(warningsOf(STATES + line)).toEqual([]);
    expect(checkModel(model(STATES + line))).toEqual([]);
  });

  test('shows without a run where the antecedent never changes', () => {
    expect(checkModel(model(`${STATES}define age = now: alive`))).toMatchObject([{ code: 'frozen-now' }]);
  });
});

describe('a rounded step', () => {
  const MINUTES = `time 0 to 2 step 1/60
state n: real, bell
given n = 0 initially
given bell from 1
rule tick: n = N and Extra = (if bell then 1 else 0) ->> n = N + 1 + Extra`;

  test('is warned of, and blamed for the value that it loses', () => {
    expect(warningsOf(MINUTES)).toEqual([
      'rounded-step: The step is rounded to 0.016666667, so 120 steps end at 2.00000004 and not at 2: they drift by 4e-8.',
      expect.stringMatching(/^lost-value: .* which the rounded step has drifted away from/),
    ]);
    expect(checkModel(model(MINUTES))).toMatchObject([{ suggestion: expect.stringMatching('time 0 to 120 step 1') }]);
  });

  test.each([
    'rule every 1/3: p',
    'given p during 0 to 0.1 every 1/3',
    'given p initially\nrule: p ->>[0, 0, 1/3, 1/3] p',
  ])('has a like in: %s', (line) => {
    expect(warningsOf(`state p\n${line}`)).toEqual(once(/The period is rounded to 0.333333333, so 300 periods/));
  });

  test.each(['1/8', '0.1 * 3'])('is not %s', (step) => {
    expect(warningsOf(`time 0 to 3 step ${step}\nstate p\ngiven p`)).toEqual([]);
  });
});

test.each([
  ['state temp: real', 'temp = 1', 80, true],
  ['state temp: real', 'temp = 1', 99, false],
  ['persistent state temp: real', 'temp = 1', 10, false],
  ['state order', 'order', 10, true],
  ['state order', 'order', 60, false],
])('an input of "%s" (%s) that ends at %d of 100 draws a remark: %s', (state, fact, end, remarks) => {
  const inputs = [simulate(model(`time 0 to ${end}\n${state}\ngiven ${fact}`))];
  expect(warningsOf(state, { inputs })).toEqual(remarks ? once(`ends at ${end}, and the run at 100`) : []);
});

describe('further members of each kind', () => {
  const BELL = 'time 0 to 10\nstate n: real, m: real, bell\ngiven n = 0 initially\ngiven bell from 1.5\n';
  const HITS = `time 0 to 9
sort Foe = 1 to 2
state hit(Foe), left: real
persistent state health: real
given health = 10 initially
given forall F: Foe: hit(F) at 1.5 + F / 2
`;
  test.each([
    [`${BELL}define m = n + (if bell then 2 else 1)\nrule: m = M ->> n = M`, /^lost-value: n\(_\) .* from time 2/],
    [
      `${BELL}given m = 0 initially\nrule: n = N and E = (if bell then 2 else 1) ->> m = N + E\nrule: m = M ->> n = M`,
      /^lost-value: m\(_\) has no value from time 2/,
    ],
    [`${HITS}define left = health - 1\nrule when hit(F): health = left`, /^lost-update: .* at time 3.5/],
    [`${HITS}rule when hit(1): health = health - 1\nrule when hit(2): health = health * 2`, /that another rule was/],
    [`${HITS}rule when hit(F) and B = 20 - F: health = max(health, B)`, /^lost-update: .* replace with 19/],
    ['time 0 to 9\nstate x: real\ngiven x = now from 2', /^frozen-now: now stays 2 from time 2 to 9: in a fact/],
  ])('are warned of: %s', (text, message) => expect(warningsOf(text)).toEqual(once(message)));

  test.each([
    `${BELL}define m = (if bell then 2 else 1)\nrule: m = M ->> n = M`,
    `${HITS}rule when hit(F) and B = 20 + F: health = max(health, B)`,
    'time 0 to 9\nstate x: real\ngiven x = now during 0 to 2 every 2',
    'time 0 to 9\npersistent state x: real\ngiven x = now from 2',
  ])('leave out: %s', (text) => expect(warningsOf(text)).toEqual([]));
});
