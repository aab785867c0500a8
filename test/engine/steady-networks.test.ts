// Rules that share a grid step together, rewrite values in place and cache their joins. These disturb each of those.
import { expect, test } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { referenceSimulate } from '../reference/simulate.js';
import { classicModel, exactLinesOf, model } from '../support/models.js';
import { solvingWhole } from './ways.js';

const NETWORK = `time 0 to 14
  sort Node = 0 to 19
  state level(Node): real
  state weight(Node, Node): real
  state seen(Node), mute(Node), top: Node
  given level(I) = I / 20 initially
  given forall I: Node, K: 1 to 3: weight((I * 7 + K * 3) mod 20, I) = K / 10`;

const flow = (input = 'sum(W * level(J) for J, W where weight(J, I) = W and not mute(J))') =>
  `rule flow: level(I) = X and Input = ${input} ->> level(I) = X / 2 + Input`;

test.each([
  ['nothing', flow()],
  ['a link that comes and goes', `${flow()}\ngiven weight(5, 5) = 0.9 during 4 to 8`],
  ['a gate that comes and goes', `${flow()}\ngiven mute(3) during 5 to 7`],
  ['a gate in mid-step', `${flow()}\ngiven mute(3) during 5.5 to 7`],
  ['a filter on the values', flow('sum(V for J, V where weight(J, I) > 0.1 and level(J) = V and V > 0.4)')],
  ['values that order the sum', flow('sum(V * W for V, W, J where weight(J, I) = W and level(J) = V)')],
  ['a reader with other timing', `${flow()}\nrule: level(I) > 0.5 ->>[0.3, 0.3, 2.5, 1] seen(I)`],
  ['a reader of one atom', `${flow()}\nrule: level(3) = X and X > 0.3 ->>[0, 0, 2, 1] seen(3)`],
  [
    'a reader by value',
    `${flow()}\ndefine top = I: X = max(level(J) for J) and I = argmin(K for K where level(K) = X)`,
  ],
  ['a sampled reader', `${flow()}\nrule every 0.7: sum(level(J) for J) > 9 ->> seen(0)`],
])('a network disturbed by %s agrees with the reference', (_, rest) => {
  const loaded = model(`${NETWORK}\n${rest}`);
  const expected = exactLinesOf(referenceSimulate(loaded).intervals());
  expect(expected.length).toBeGreaterThan(250);
  for (const share of [1, 0.7, 0]) {
    expect(exactLinesOf(solvingWhole(share, () => simulate(loaded)).intervals())).toEqual(expected);
  }
});

test.each([
  ['the value that was just replaced', 'interval([], range(4, 6), count(0, 3)).'],
  ['the value that comes next', 'interval([], range(3, 6), count(0, 4)).'],
  ['a second rule', 'leadsto([x:integer], count(1, x), count(0, x), standard).'],
  ['a false atom', 'interval([], range(2, 9), not(count(0, 50))).'],
])('a classic counter that is also given %s agrees with the reference', (_, more) => {
  const loaded = classicModel(`end_time(10). interval([i:between(0, 2)], range(0, 1), count(i, 0)). ${more}
    leadsto([i:integer, x:integer], count(i, x), count(i, x+1), standard).`);
  expect(exactLinesOf(simulate(loaded).intervals())).toEqual(exactLinesOf(referenceSimulate(loaded).intervals()));
});
