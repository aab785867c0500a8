import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { lintSpecification } from '../../src/load/lint.js';
import { readTraceFile } from '../../src/node/index.js';
import { referenceSimulate } from '../reference/simulate.js';
import { ROOT } from '../support/cli.js';
import { linesOf } from '../support/models.js';
import { load, modelOf, verdicts } from './support.js';

const textOf = (name) => readFileSync(join(ROOT, 'specs', name, 'model.leadsto'), 'utf8');
const failing = (text, trace) =>
  Object.entries(verdicts(load(text).properties, [trace])).flatMap(([name, verdict]) =>
    verdict === 'fails' ? [name] : [],
  );

// The test of docs/gallery.md runs the experiments and draws the figures.
describe.each([
  ['first', 100, '[2, 5,', '[6, 7,', 'rain_wets'],
  [
    'ants',
    7,
    'P > 0 and carrying(A) ->> progress(A) = P - 1',
    'P > 1 and carrying(A) ->> progress(A) = P - 1',
    'food_comes_home',
  ],
  ['contagion', 2, 'eli, P) from 15', 'eli, P) from 39', 'group_converges'],
  ['organisation', 12, ' and not large(C)', '', 'large_claims_are_approved'],
  ['adaptive-network', undefined, 'hebbian(persistence)', 'scaled_sum(1)', 'tone_alone_evokes_response'],
])('%s', (name, until, right, wrong, property) => {
  const text = textOf(name);

  it('has no warnings, and its properties hold', () => {
    expect(lintSpecification(load(text))).toEqual([]);
    for (const seed of [1, 2]) expect(failing(text, simulate(modelOf(text), { seed }))).toEqual([]);
  });

  it(`breaks ${property} when it is changed`, () => {
    expect(failing(text, simulate(modelOf(text.replace(right, wrong)), { seed: 1 }))).toContain(property);
  });

  // The network has a direct loop of its own, in networks.test.ts.
  if (until)
    it('starts as the reference evaluator says', () => {
      const model = modelOf(text, { until, settings: name === 'ants' ? { ants: 3 } : {} });
      expect(linesOf(simulate(model, { seed: 1 }).intervals())).toEqual(linesOf(referenceSimulate(model).intervals()));
    });
});

it('has a first model of five lines, which the gallery shows', () => {
  expect(textOf('first').trim().split('\n')).toHaveLength(5);
  expect(readFileSync(join(ROOT, 'docs/gallery.md'), 'utf8')).toContain(textOf('first'));
});

it("finds in the organisation's log that the assessor stood in for the manager", () => {
  const [log] = readTraceFile(join(ROOT, 'specs/organisation/log.csv'));
  expect(failing(textOf('organisation'), log)).toEqual([
    'four_eyes',
    'everyone_keeps_to_their_role',
    'manager_approves',
  ]);
});
