import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadClassicModel } from '../../src/classic/load.js';
import { lint } from '../../src/language/lint.js';
import { loadFile } from '../../src/node/sources.js';
import { ROOT } from '../support/cli.js';
import { brief, load } from './support.js';

const MODEL = `sort Agent = ann, bo
param mode = on in on, off
state mood(Agent): real, steps: integer, hears(Agent, Agent), busy(Agent), sings(Agent)
given mood(A) = 0.1, steps = 0 initially
given hears(ann, bo), busy(ann), sings(ann)
rule: mood(A) = M and steps = S ->> mood(A) = M + 0.1 and steps = S + 1
`;
const warningsOf = (text) => lint(load(MODEL + text)).map(brief);
const EXACT = 'This compares computed reals with =, so rounding may make it false.';

describe('lint', () => {
  it('warns of a state that nothing produces, and of the first rule that waits for it', () => {
    expect(warningsOf('state late, cross, loud\nrule sulk: late ->> cross\nrule shout: cross ->> loud')).toEqual([
      [
        'late',
        'Nothing produces the state late.',
        'Give it a fact or a rule. If it comes from outside, declare it an input state.',
      ],
      ['late', 'The rule sulk can never fire: nothing produces late.'],
    ]);
  });

  it.each([
    ['busy(bo)', 'busy(bo)', 'nothing produces busy(bo)'],
    ['busy(A) and not busy(A)', 'not busy(A)', 'it needs both busy(A) and its opposite'],
    ['mood(A) > 5 and mood(A) <= 5', 'mood(A) <= 5', 'it needs both mood(A) > 5 and mood(A) <= 5'],
    ['busy(A) and 3 > 4', '3 > 4', '3 > 4 is always false'],
  ])('sees that %s never holds', (antecedent, place, reason) => {
    expect(warningsOf(`rule r: ${antecedent} ->> sings(bo)`)).toEqual([
      [place, `The rule r can never fire: ${reason}.`],
    ]);
  });

  it('sees a duration that is longer than the run', () => {
    expect(warningsOf('rule: busy(A) ->>[0, 0, 200, 1] sings(A)')).toEqual([
      ['200', 'This rule can never fire: its antecedent must hold for 200, and the run lasts 100.'],
    ]);
  });

  it('sees a value that is updated but never started', () => {
    expect(warningsOf('state level: real\nrule grow: level = L ->> level = 2 * L')).toEqual([
      [
        'level',
        'The rule grow can never fire: level comes only from rules that never fire.',
        'Give it a start, with a fact that holds initially.',
      ],
    ]);
  });

  it.each([
    ['rule: mood(A) = 0.3 ->> sings(A)', 'mood(A) = 0.3', 'mood(A), 0.3'],
    ['rule: mood(A) = M and M * 3 = 0.9 ->> sings(A)', 'M * 3 = 0.9', 'M * 3, 0.9'],
    ['rule: steps / 10 = 0.3 ->> sings(ann)', 'steps / 10 = 0.3', 'steps / 10, 0.3'],
    ['function f(x) = if x = 1 then 1 else 0\nrule: f(mood(A)) > 0 ->> sings(A)', 'x = 1', 'x, 1'],
    ['property p: eventually mood(ann) = mood(bo)', 'mood(ann) = mood(bo)', 'mood(ann), mood(bo)'],
  ])('warns of = in %s', (text, place, sides) =>
    expect(warningsOf(text)).toEqual([[place, EXACT, `Write near(${sides}).`]]),
  );

  it('warns of a variable that stands only under a not', () => {
    expect(warningsOf('rule: not hears(A, B) ->> sings(A)')).toEqual([
      [
        'B',
        'B stands only under this not, so the rule fires if any one B fails it.',
        'To say that there is none, write _ for B.',
      ],
    ]);
  });

  it.each([
    'input state order(Agent), input\npersistent input state level: real\nrule: order(A) and level > 0 and\ninput ->> sings(A)',
    'rule: mode = off and busy(A) ->> sings(A)',
    'rule: busy(bo) or not hears(A, _) ->> sings(A)',
    'rule: steps * 2 = 4 and round(mood(A)) = 1 and near(mood(A), 0.3) ->> sings(A)',
    'rule: Half = mood(A) / 2 and Half >= 5 and Half <= 5 ->> sings(A)',
    'rule: sum(V for B, V where V = mood(B) / 2) > 1 ->> sings(ann)',
    'state order\nrule: order ->> sings(bo)\nexperiment e:\n  input "orders.csv"',
  ])('has nothing against %s', (text) => expect(warningsOf(text)).toEqual([]));

  it('finds a misspelt atom in a classic model', () => {
    const text = 'interval([], range(0, 5), raining).\nleadsto([], rainng, wet, standard).';
    expect(lint(loadClassicModel({ name: 'm.lt', text }, {})).map((each) => brief(each).slice(1))).toEqual([
      ['Nothing produces the state rainng.', 'Did you mean raining?'],
      ['This rule can never fire: nothing produces rainng.'],
    ]);
  });

  it('does not take the inputs of a library for mistakes', () => {
    const folder = join(ROOT, 'specs/lib');
    const codes = readdirSync(folder).flatMap((name) =>
      lint(loadFile(join(folder, name))).map(({ code }) => `${name} ${code}`),
    );
    expect(codes.filter((code) => code.includes('never'))).toEqual([]);
  });
});

describe('a rule that only a parameter switches off is not said never to fire', () => {
  const SWITCHES = `param mode = off in on, off
param n = 2
param horizon = 5
time 0 to horizon step n
sort Cell = 1 to n
state a, b, x: real, at(integer)
input state y: real
function enabled(v) = if mode = on then v else 0
function twice(v) = 2 * enabled(v)
function slot() = n + 1
given a, x = 1, at(slot())
`;
  const idleIn = (rule) => lint(load(SWITCHES + rule)).filter(({ code }) => code === 'never-fires');

  it.each([
    'enabled(1) > 0 ->>',
    'twice(1) > 0 ->>',
    'n^2 > 9 ->>',
    '3 in Cell ->>',
    'dt > 2 ->>',
    'at(7) ->>',
    'x > enabled(0) + 5 and x < 3 ->>',
    'a ->>[0, 0, 20, 1]',
  ])('%s', (rule) => expect(idleIn(`rule r: a and ${rule} b`)).toEqual([]));

  it('unlike one that no setting helps', () => {
    expect(idleIn('function same(v) = v\nrule r: a and same(1) > 2 and n > 0 ->> b')).toHaveLength(1);
  });
});
