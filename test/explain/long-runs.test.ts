import { expect, test } from 'vitest';
import { model } from '../support/models.js';
import { ask } from './support.js';

test('a run with too many firings to keep still knows its facts and its rare firings', { timeout: 120_000 }, () => {
  const loaded = model(`time 0 to 8500
sort K = 1 to 100
state n(K): real, kick, out
persistent state armed
given n(K) = 0 initially
given kick at 3
rule arm: kick ->> armed
rule up: n(K) = N ->> n(K) = N + 1
rule fire: armed and not kick and n(1) > 8000 ->> out`);
  const answer = ask(loaded, 'out', 8400);
  expect(answer).toMatch(/armed holds from 4 on: by the rule arm/);
  expect(answer).toMatch(/kick does not hold at \d+\n.*a fact gives it from 3 to 4/);
  expect(answer).toMatch(/too long to follow further back; ask about it at \d+/);
});

test('a chain of many rounds through one atom folds', { timeout: 60_000 }, () => {
  const blink = model('time 0 to 100001\nstate on, off\ngiven on initially\nrule a: on ->> off\nrule b: off ->> on');
  expect(ask(blink, 'on', 100_000)).toContain('49999 rounds of the rule b');
});
