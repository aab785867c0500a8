import { describe, expect, test } from 'vitest';
import { classicModel, model } from '../support/models.js';
import { ask } from './support.js';

test('an antecedent that goes on for another reason is read when it gave the effect asked about', () => {
  const loaded = model('state p, q, r\ngiven p during 2 to 7\ngiven q from 5\nrule: p or q ->> r');
  expect(ask(loaded, 'r', 3)).toMatch(/\n└ p holds/);
  expect(ask(loaded, 'r', 30)).toMatch(/\n└ q holds/);
});

test('a threshold is given with both its sides', () => {
  const loaded = model(
    'param limit = 3\nstate x: real, high, low\ngiven x = 5\ndefine high: x > limit\ndefine low: x < limit',
  );
  expect(ask(loaded, 'high', 1)).toContain('as `x > limit` (5 against 3)');
  expect(ask(loaded, 'low', 1)).toContain('`x < limit` (5 against 3) did not hold');
});

describe('a state that keeps itself going', () => {
  const fire = model(`state fire, fuel, ping, pong
given fire initially
given fuel during 0 to 10
given fuel from 12
rule burn: fire and fuel ->> fire
rule: ping ->> pong
rule: pong ->> ping`);

  test('is traced to what began it', () => {
    expect(ask(fire, 'fire', 8)).toMatch(/burn has kept it going since 0.*\n.*fire holds from 0 to 11: given/);
  });

  test('is traced, long after it stopped, to what stopped it', () => {
    expect(ask(fire, 'fire', 90)).toMatch(/at all times since 11[^]*`fuel` did not hold at 10/);
  });

  test('is said never to have started', () => {
    expect(ask(fire, 'ping', 90).split('\n').at(-1)).toMatch(/ping does not hold at 88 or before/);
  });

  test.each([
    ['at(0, a)', 'at(x, a), at(x+1, a)', 'at(_, a)'],
    ['pos(cell(0))', 'pos(cell(x)), pos(cell(x+1))', 'pos(_)'],
  ])('folds wherever its number stands: %s', (first, step, question) => {
    const loaded = classicModel(
      `end_time(40).\ninterval([], range(0,1), ${first}).\nleadsto([x:integer], ${step}, efgh(0,0,1,1)).`,
    );
    expect(ask(loaded, question, 20)).toContain('19 rounds of a rule');
  });
});

describe('an open atom', () => {
  const loaded = model(`open state sun, moon
state cloud, dull, dark
given cloud during 2 to 7
rule hide: cloud ->> not sun
rule: not sun ->> dull
rule: not moon ->> dark`);

  test('that is false is a cause like any other', () => {
    expect(ask(loaded, 'dull', 5)).toMatch(/^.*\n└ sun is false from 3 to 8: by the rule hide/);
  });

  test('that is unknown under a negation is asked what could have made it false', () => {
    expect(ask(loaded, 'dull', 12)).toMatch(/needs it to be false\n.*the rule hide.*\n.*`cloud` did not hold at 10/);
    expect(ask(loaded, 'dark', 12)).toContain('no rule or fact can make it false');
  });

  test('that is unknown is neither', () => {
    expect(ask(loaded, 'sun', 12)).toMatch(/nor is it false\n.*the rule hide/);
  });
});

describe('a sampled rule', () => {
  const loaded = model(`state hit, armed, boom, alive, ok, beat, flash, calm
persistent state v: real, mode: any
given hit from 3
given armed from 5
given alive from 1.5
given v = 1, mode = idle initially
rule when hit: armed ->> boom
rule when hit: flash
rule every 4 while alive: ok ->> beat
rule every 2: v = V ->> v = V
rule every 1: if calm then mode = resting`);

  test.each([
    ['boom', 20, '`armed` did not hold at 3, when it sampled'],
    ['flash', 20, 'it samples only when `hit` becomes true, and last did at 3'],
    // Its clock ticks at 1.5, 5.5 and so on, and an effect starts a tick after its sample.
    ['beat', 20, '`ok` did not hold at 13.5, when it sampled'],
    ['v', 21, 'it last fired at 18, and gave v = 1'],
    ['mode', 20, 'it fired at 19, but it gave nothing'],
  ])('%s at %s', (atom, time, reason) => expect(ask(loaded, atom, time)).toContain(reason));
});

test('a persistent atom says what could have ended it', () => {
  const loaded = model('persistent state ajar\nstate push\ngiven ajar initially\nrule shut: push ->> not ajar');
  expect(ask(loaded, 'ajar', 20)).toMatch(/nothing has ended it since\n.*shut: `push` did not hold at 19/);
});

test('a value that is another says what stopped the one asked for', () => {
  const loaded = model(`sort Mode = idle, busy
state mode: Mode, work
rule rest: not work ->> mode = idle
rule toil: work ->> mode = busy`);
  expect(ask(loaded, 'mode = busy', 5)).toMatch(/mode = idle from 1 on[^]*toil: `work` did not hold at 4/);
});

test('numbers that differ only beyond the digits shown are given in full', () => {
  const loaded = model('state x: real, exact\ngiven x = 0.1 + 0.2\nrule: x = 0.3 ->> exact');
  expect(ask(loaded, 'x = 0.3', 5)).toContain('the exact atom is x = 0.30000000000000004');
  expect(ask(loaded, 'exact', 5)).toContain('(0.30000000000000004 against 0.3)');
});

test('a value that a consequent reads is said to be absent', () => {
  const loaded = model('state p, mood: real, shown: real\ngiven p\nrule: p ->> shown = mood');
  expect(ask(loaded, 'shown', 5)).toContain('`mood` had no value at 4');
});

test('an input state without an input says so', () => {
  expect(ask(model('input state order'), 'order', 5)).toContain('the run had no input');
});

describe('in a classic model', () => {
  const loaded = classicModel(`end_time(40).
${[0, 2, 4, 6, 8].map((time) => `interval([], range(${time}, ${time + 1}), sees(food(apple), 3)).`).join('\n')}
leadsto([x:real], and(sees(food(apple), x), x > 100), feast, efgh(0,0,1,1)).`);

  test('of many facts only the nearest are given', () => {
    expect(ask(loaded, 'sees(food(apple), 3)', 5).match(/from \d to \d/g)).toEqual(['from 4 to 5', 'from 6 to 7']);
  });

  test('a misspelt name is noticed', () => {
    expect(ask(loaded, 'sees(food(aple), 3)', 5)).toContain('Did you mean apple?');
  });

  test('a test of a variable leads to the atom that bound it', () => {
    expect(ask(loaded, 'feast', 5)).toMatch(/`x > 100`.*\n.*sees\(food\(apple\),3\) holds from 4 to 5/);
  });
});

test('a value that was lost in mid-step is shown to be, whichever value is asked for', () => {
  const loaded = model(`state level: real, inflow: real
given level = 0 initially
given inflow = 1 during 0 to 3.5
given inflow = 2 from 3.5
rule: level = L and inflow = I ->> level = L + I`);
  expect(ask(loaded, 'level = 9', 4.2)).toMatch(/from 3 to 3.5, for 0.5 of the needed 1.*in mid-step/);
});

test.each(['forall A: not ill(A) or calm', 'not (exists A: ill(A))'])(
  'an unknown atom is found inside `%s`',
  (formula) => {
    const loaded = model(`sort A = ann, bo
open state ill(A)
state calm, safe
given not ill(ann)
rule: (${formula}) ->> safe`);
    expect(ask(loaded, 'safe', 5)).toContain('ill(bo) is unknown at 4, and a negation needs it to be false');
  },
);
