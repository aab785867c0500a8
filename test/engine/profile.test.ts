import { expect, test } from 'vitest';
import { profile } from '../../src/library/profile.js';
import { firstDifference, load, simulate } from '../../src/index.js';

const MIXED = `sort Agent = 1 to 300
time 0 to 3 step 0.1
state working(Agent), effort: real, mood(Agent): real
given forall W: Agent: working(W) during W * 0.003 to W * 0.003 + 0.5001 every 1
given mood(A) = A initially
define effort = sum(W * 0.1 for W where working(W))
rule fade: mood(A) = M ->> mood(A) = 0.9 * M`;

test('a profile counts what each rule did, and leaves the trace as it is', () => {
  const file = load(MIXED);
  const { parts, traces } = profile(file);
  expect(firstDifference(traces[0], simulate(file))).toBeUndefined();
  expect(parts.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1);
  const named = (name) => parts.find((part) => part.name === name);
  expect(named('rule fade')).toMatchObject({ isInStep: true, instants: 29 });
  expect(named('definition of effort').isInStep).toBe(false);
  expect(named('definition of effort').instants).toBeGreaterThan(1500);
});

/** With a clock that moves by one at each look, a rule's time is the number of its calls. */
function adviceFor(text, name) {
  const { now } = performance;
  let looks = 0;
  performance.now = () => looks++;
  try {
    return profile(load(text))
      .parts.find((part) => part.name === name)
      .advice.join(' ');
  } finally {
    performance.now = now;
  }
}

test('a slow rule is told what would make it fast', () => {
  expect(adviceFor(MIXED, 'definition of effort')).toMatch(/^`sum\(W \* 0.1 .* is added up afresh.*Sum whole numbers/);
  const interrupted = `time 0 to 50
state bell
persistent state x: real
given x = 0 initially
given bell from 1.5
rule grow: x = X and not bell ->> x = X + 1
rule shrink: x = X and bell ->> x = X - 1`;
  expect(adviceFor(interrupted, 'rule shrink')).toMatch(/bell changes in mid-step, at time 1.5\. Let that change only/);
});
