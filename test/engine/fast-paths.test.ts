// Each fast path gives the trace of the plain evaluator, and is shown to be taken: one that quietly fell out of use
// would pass every other test.
import { afterEach, expect, test, vi } from 'vitest';
import { Choice } from '../../src/engine/lockstep/choose.js';
import { programOf } from '../../src/engine/program.js';
import { Batches } from '../../src/engine/rules/batches.js';
import { Consequence } from '../../src/engine/rules/consequence.js';
import { DemandSolver } from '../../src/engine/rules/demand.js';
import { Watch } from '../../src/engine/rules/watch.js';
import { Simulation } from '../../src/engine/simulation.js';
import { referenceSimulate } from '../reference/simulate.js';
import { exactLinesOf, model } from '../support/models.js';

afterEach(() => vi.restoreAllMocks());

/** The calls of some methods in a run by events alone that agrees with the reference. */
function callsIn(text, ...methods) {
  vi.spyOn(Choice, 'for').mockReturnValue(undefined);
  const spies = methods.map(([owner, name]) => vi.spyOn(owner.prototype, name));
  const loaded = model(text);
  const lines = exactLinesOf(new Simulation(loaded).finish().intervals());
  expect(lines).toEqual(exactLinesOf(referenceSimulate(loaded).intervals()));
  return spies.map(({ mock }) => mock);
}

const FLOW = `time 0 to 7
  sort Node = 0 to 5
  state level(Node): real, weight(Node, Node): real
  given level(I) = I / 8 during 0 to 0.7
  given forall I: Node, K: 1 to 2: weight((I + K) mod 6, I) = K / 10
  rule: level(I) = X and Input = sum(W * level(J) for J, W where weight(J, I) = W)
    ->>[0, 0, 0.7, 0.7] level(I) = X / 2 + Input`;

test('a few changes among many atoms are followed one by one', () => {
  const [{ calls }] = callsIn(
    `time 0 to 8
    sort Node = 0 to 59
    state lit(Node), seen(Node)
    given forall I: 0 to 49: lit(I)
    given forall I: 50 to 55: lit(I) from I - 49
    rule: lit(I) ->>[0.5, 0.5, 0.25, 0.1] seen(I)`,
    [Watch, 'update'],
  );
  expect(calls.map(([wide]) => wide)).toEqual([true, ...Array(6).fill(false)]);
});

test('bindings that all change together fire as one batch, and none is followed', () => {
  const [batches, updates] = callsIn(FLOW, [Batches, 'next'], [Watch, 'update']);
  expect([batches.calls.length, updates.calls.length]).toEqual([10, 0]);
});

test('firings that are alike are emitted together', () => {
  const [together, singly] = callsIn(
    `time 0 to 6
    sort Node = 0 to 9
    state lit(Node), seen(Node)
    given ${[0, 1, 2].map((i) => `lit(${i})`).join(', ')} during 1 to 3
    rule: lit(I) ->>[0.5, 0.5, 1, 0.25] seen(I)`,
    [Consequence, 'emitAll'],
    [Consequence, 'emit'],
  );
  expect([together.calls.length, singly.calls.length]).toEqual([2, 0]);
});

test.each([
  ['in rounds, if it is positive', 'reached(A) and edge(A, B)', 0],
  ['on demand, if it passes through a negation', 'not reached(A) and edge(A, B)', 1],
])('a cycle of definitions is derived %s', (_, condition, solvings) => {
  const [{ calls }] = callsIn(
    `time 0 to 2
    sort Node = 0 to 4
    state edge(Node, Node), reached(Node)
    given reached(0)
    given forall I: 0 to 3: edge(I, I + 1)
    define reached(B): ${condition}`,
    [DemandSolver, 'solve'],
  );
  expect(calls).toHaveLength(solvings);
});

test('a fact of constants and parameters is put on the agenda without any code', () => {
  const { facts, groundFacts } = programOf(
    model('param rate = 2\nstate x(1 to 2): real\ngiven x(1) = 1 - rate from rate\ngiven x(2) = uniform(0, rate)'),
  );
  expect([groundFacts.length, facts.length]).toEqual([1, 1]);
});
