import { afterEach, expect, test, vi } from 'vitest';
import { LeadstoError } from '../../src/core/diagnostic.js';
import { Bursts } from '../../src/engine/lockstep/burst.js';
import { Simulation } from '../../src/engine/simulation.js';
import { referenceSimulate } from '../reference/simulate.js';
import { classicModel, exactLinesOf, model } from '../support/models.js';
import { randomClassicStepModel, randomSmallModel, randomStepModel } from './random-step-models.js';

/** MORE_SEEDS=20 searches twenty times as far. */
const MORE = Number(process.env.MORE_SEEDS ?? 1);

/** A listener to every firing keeps a run out of lockstep. */
const BY_EVENTS = { onFiring() {} };

afterEach(() => vi.restoreAllMocks());

function outcomeOf(loaded, options, slices = []) {
  const warnings = [];
  const simulation = new Simulation(loaded, { ...options, onWarning: ({ code }) => warnings.push(code) });
  try {
    for (const time of slices) simulation.advance(time);
    const lines = exactLinesOf(simulation.finish().intervals());
    return { result: { lines, warnings: warnings.sort() }, inStep: simulation.rulesInStep.length > 0 };
  } catch (problem) {
    if (!(problem instanceof LeadstoError)) throw problem;
    return { result: { error: problem.diagnostics[0].code, end: problem.traceSoFar.end }, inStep: false };
  }
}

test.each([
  { kind: 'models of 4 agents', count: 25, write: (seed) => randomStepModel(seed), load: model },
  { kind: 'models of 100 agents', count: 3, write: (seed) => randomStepModel(seed, 100, 2), load: model },
  { kind: 'small models', count: 25, write: randomSmallModel, load: model },
  { kind: 'classic models', count: 15, write: randomClassicStepModel, load: classicModel },
])('random $kind give in lockstep what they give by events', { timeout: 120_000 * MORE }, ({ count, write, load }) => {
  vi.spyOn(Bursts.prototype, 'isWorthwhile').mockReturnValue(true);
  let inStep = 0;
  for (let seed = 0; seed < count * MORE; seed++) {
    const text = write(seed);
    const loaded = load(text);
    const where = `seed ${seed}:\n${text}\n`;
    const expected = outcomeOf(loaded, { seed, ...BY_EVENTS }).result;
    const whole = outcomeOf(loaded, { seed });
    expect(whole.result, where).toEqual(expected);
    expect(outcomeOf(loaded, { seed }, [0.6, 1, 1.75]).result, where).toEqual(expected);
    if (whole.inStep) inStep++;
    if (!expected.lines) continue;
    const only = [{ name: load === model ? 'x' : 'level', args: [1, { variable: '_' }] }];
    const kept = expected.lines.filter((line) => /^(x|level)\(1,/.test(line));
    expect(outcomeOf(loaded, { seed, only }).result.lines, where).toEqual(kept);
  }
  expect(inStep).toBeGreaterThan(count * MORE * 0.6);
});

test('random models give in lockstep what the plain evaluator gives', { timeout: 120_000 * MORE }, () => {
  let compared = 0;
  for (let seed = 100; seed < 100 + 6 * MORE; seed++) {
    const text = randomStepModel(seed, 3, 3);
    const loaded = model(text);
    const { result, inStep } = outcomeOf(loaded, { seed });
    if (!inStep) continue;
    expect(result.lines, `seed ${seed}:\n${text}\n`).toEqual(
      exactLinesOf(referenceSimulate(loaded, { seed }).intervals()),
    );
    compared++;
  }
  expect(compared).toBeGreaterThan(3 * MORE);
});
