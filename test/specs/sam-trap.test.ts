import { describe, expect, test } from 'vitest';
import { DrawKey } from '../../src/core/random.js';
import { textOf } from '../../src/core/diagnostic.js';
import { check, explain, formatExplanation, load, runExperiment, simulate } from '../../src/index.js';
import { assetPath } from '../../src/node/assets.js';
import { readSource, readUsedFile } from '../../src/node/sources.js';

/** The experiment's file, with an edit made to the text of each file that it uses. */
const loadTrap = (edit = (text) => text, name = 'experiment') =>
  load(readSource(assetPath(`specs/sam-trap/${name}.leadsto`)), {
    read: (used) => readUsedFile(used) && edit(readUsedFile(used)),
  });

const replacing = (from, to) => (text) => text.replace(from, to);

const TRIALS = {
  full_off: { awareness: 'full', surprise: 'off' },
  full_on: { awareness: 'full', surprise: 'on' },
  reduced_off: { awareness: 'reduced', surprise: 'off' },
  reduced_on: { awareness: 'reduced', surprise: 'on' },
  site_known: { awareness: 'full', surprise: 'on', sam_known: 'yes' },
};
const run = (file, trial) => simulate(file, { settings: TRIALS[trial] });

describe('the table of trials', () => {
  const scaled = (factor) => (text) =>
    text.replace(/(connection\(A, .*\) = )([\d.]+)/g, (_, head, weight, at) => head + Math.min(1, weight * factor(at)));
  const scattered = (seed) => scaled((at) => (DrawKey.ofSeed(seed).withNumber(at).uniform() < 0.5 ? 0.9 : 1.1));
  const moved = (x, y) => (text) =>
    text.replace('site_x = 2 ', `site_x = ${x} `).replace('site_y = -28 ', `site_y = ${y} `);

  test.each([
    ['as shipped', undefined],
    ['with the site 3 km further north and east', moved(5, -25)],
    ['with the site 3 km further south and west', moved(-1, -31)],
    ['with every weight 10% lower', scaled(() => 0.9)],
    ['with every weight 10% higher', scaled(() => 1.1)],
    ['with each weight 10% lower or higher', scattered(1)],
    ['with each weight 10% lower or higher, another way', scattered(2)],
  ])('comes out as expected %s', (_, edit) => {
    const file = loadTrap(edit);
    if (edit) expect(file.sources.map(({ text }) => text)).not.toEqual(loadTrap().sources.map(({ text }) => text));
    const result = runExperiment(file);
    expect(result.runs.map(({ status }) => status)).toEqual(Array(5).fill('ok'));
    expect(result.unmet, result.tables['runs.csv']).toBe(0);
  });
});

test('the surprised agent zigzags before turning away, with a real witness', () => {
  const file = loadTrap();
  const [result] = check(file, run(file, 'full_on'), { properties: ['surprised_agent_zigzags_before_turning_away'] });
  expect(result).toMatchObject({ verdict: 'holds', vacuous: false });
  expect(result.witnesses).not.toHaveLength(0);
});

test.each([
  [
    'surprised_agent_zigzags_before_turning_away',
    replacing('[0, 0, 3.5, 9] chooses(A, zigzag)', '[0, 0, 3.5, 9] withdrawing(A)'),
    ['full_on'],
  ],
  [
    'surprise_changes_nothing_with_reduced_awareness',
    replacing(/(?<=define slowness\(A\) = ).*/, 'if surprise = on and A in Agent then 2 else 1'),
    ['reduced_off', 'reduced_on'],
  ],
  [
    'reduced_awareness_reacts_later',
    replacing('present(blue_radar)) = 7', 'present(blue_radar)) = 0'),
    ['full_off', 'reduced_off'],
  ],
])('%s fails on a model broken to violate it', (property, edit, trials) => {
  const verdictOf = (file) =>
    check(
      file,
      trials.map((trial) => run(file, trial)),
      { properties: [property] },
    )[0];
  expect(verdictOf(loadTrap())).toMatchObject({ verdict: 'holds', vacuous: false });
  expect(verdictOf(loadTrap(edit)).verdict).toBe('fails');
});

test('awareness sets only the time limits, surprise only switches its model, and no rule reads the clock', () => {
  const [model] = loadTrap().models;
  const readers = (word) => model.rules.map(({ span }) => textOf(span)).filter((text) => word.test(text));
  expect(readers(/\b(awareness|budget)\b/)).toEqual([expect.stringMatching(/^define time_limit/)]);
  expect(readers(/\bsurprise\b/)).toEqual([expect.stringMatching(/^define applies/)]);
  expect(readers(/\bnow\b/)).toEqual([]);
});

test.each([
  [
    'full_on',
    /`not surprised\(A\)` stopped holding[^]*surprised\(red\) holds[^]*out_of_order\(in_sam_range,incoming_sam_missile\)[^]*future\(in_sam_range\)/,
  ],
  ['reduced_on', /future\(incoming_sam_missile\)\) = 0 throughout[^]*out_of_time/],
])('why Red threw no chaff in %s', (trial, reason) => {
  const trace = run(loadTrap(), trial);
  for (const time of [85, 110]) expect(formatExplanation(explain(trace, 'performs(red,chaff)', time))).toMatch(reason);
});

test('in the study, survival needs awareness, and at full awareness a surprise that fades fast', () => {
  const file = loadTrap(undefined, 'study');
  const survivors = (budget, decay) =>
    [1, 2, 3, 4].filter((seed) => {
      const trace = simulate(file, { seed, settings: { noise: 0.2, budget, surprise_decay: decay } });
      return check(file, trace)[0].verdict === 'holds';
    }).length;
  expect(survivors(1, 1)).toBeGreaterThan(survivors(1, 0.1));
  expect(survivors(1, 1)).toBeGreaterThan(survivors(0.75, 1));
});
