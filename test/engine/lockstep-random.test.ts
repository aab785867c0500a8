import { afterEach, expect, test, vi } from 'vitest';
import { LeadstoError } from '../../src/core/diagnostic.js';
import { formatTerm } from '../../src/core/term.js';
import { Execution } from '../../src/engine/execution.js';
import { Bursts } from '../../src/engine/lockstep/burst.js';
import { Simulation } from '../../src/engine/simulation.js';
import { referenceSimulate } from '../reference/simulate.js';
import { classicModel, exactLinesOf, model } from '../support/models.js';
import { dice } from './dice.js';
import {
  randomClassicStepModel,
  randomSmallModel,
  randomStepModel,
  withoutObstaclesToRerun,
} from './random-step-models.js';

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
    const trace = simulation.finish();
    const lines = exactLinesOf(trace.intervals());
    return { result: { lines, warnings: warnings.sort() }, inStep: simulation.rulesInStep.length > 0, trace };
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

test.each([
  { kind: 'models of 4 agents', count: 12, write: (seed) => randomStepModel(seed) },
  { kind: 'small models', count: 25, write: randomSmallModel },
])('a rerun of random $kind gives what a run by events does', { timeout: 120_000 * MORE }, ({ count, write }) => {
  vi.spyOn(Bursts.prototype, 'isWorthwhile').mockImplementation((steps) => steps % 3 > 0);
  const rewind = vi.spyOn(Execution.prototype, 'rewind');
  for (let seed = 0; seed < count * MORE; seed++) {
    const text = seed % 4 === 0 ? write(seed) : withoutObstaclesToRerun(write(seed), seed);
    const loaded = model(text);
    let spare;
    for (const gain of [0.3, 0.8, 0.5, 0.5, -0.4]) {
      const varied = { ...loaded, parameters: { ...loaded.parameters, gain } };
      const { result, trace } = outcomeOf(varied, { seed, spare });
      expect(result, `seed ${seed}, gain ${gain}:\n${text}\n`).toEqual(
        outcomeOf(varied, { seed, ...BY_EVENTS }).result,
      );
      spare = trace;
    }
  }
  expect(rewind.mock.calls.length).toBeGreaterThan(count * MORE * 0.5);
});

/** Feeds a run in slices, and gives all that it reads after each. */
function readingsOf(loaded, options) {
  const { below, pick } = dice(options.seed);
  const simulation = new Simulation(loaded, options);
  const readings = [];
  try {
    for (let time = loaded.step; time < loaded.end; time += loaded.step * (1 + below(3))) {
      simulation.advance(time);
      readings.push(simulation.read().map(formatTerm));
      const atom = pick(
        'pulse',
        'pulse',
        { name: 'on', args: [below(4)] },
        { name: 'alive', args: [below(4)] },
        { name: 'marked', args: [0] },
      );
      if (below(2)) simulation.feed(atom, { from: time + pick(0, 0, 1), truth: below(9) > 0 });
    }
    return {
      result: [readings, exactLinesOf(simulation.finish().intervals())],
      inStep: simulation.rulesInStep.length > 0,
    };
  } catch (problem) {
    if (!(problem instanceof LeadstoError)) throw problem;
    return { result: [readings, problem.diagnostics[0].code], inStep: false };
  }
}

test(
  'random models that are fed and read as they go stay in lockstep, and give the same',
  { timeout: 120_000 * MORE },
  () => {
    let inStep = 0;
    for (let seed = 200; seed < 200 + 10 * MORE; seed++) {
      const text = randomStepModel(seed);
      const [found, expected] = [{ seed }, { seed, ...BY_EVENTS }].map((options) => readingsOf(model(text), options));
      expect(found.result, `seed ${seed}:\n${text}\n`).toEqual(expected.result);
      if (found.inStep) inStep++;
    }
    expect(inStep).toBeGreaterThan(4 * MORE);
  },
);
