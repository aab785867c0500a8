import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, formatTerm, intervals, load, runExperiment, simulate } from '../../src/index.js';
import { loadFile, readUsedFile } from '../../src/node/sources.js';
import { ROOT } from '../support/cli.js';
import { coarseHistory } from '../support/history.js';

const FOLDER = join(ROOT, 'specs/sam-trap');

const extended = (text) =>
  load({ name: join(FOLDER, 'mine.leadsto'), text: `use "model.leadsto"\n${text}` }, { read: readUsedFile });

const onsets = (trace, pattern) =>
  intervals(trace, pattern)
    .sort((a, b) => a.start - b.start)
    .map(({ atom }) => formatTerm(atom));

// The digests are of the traces that release 0.1.0 makes, with its own standard library.
test.each([
  [{ surprise: 'off' }, 'ed6e6e64d974a014'],
  [{}, '57191dc8d08b5331'],
  [{ awareness: 'reduced' }, 'adc07547ccedbaf7'],
  [{ noise: 0.3, sam_known: 'yes', importance_weight: 0.2 }, '937ab7292ae20f0d'],
])('a copy of the released example keeps its trace with %o', (settings, digest) => {
  const trace = simulate(loadFile(join(ROOT, 'test/specs/released-sam-trap/model.leadsto')), { settings, seed: 1 });
  const history = Object.entries(coarseHistory(trace)).map(String).sort().join('\n');
  expect(createHash('sha256').update(history).digest('hex').slice(0, 16)).toBe(digest);
});

test('a site that is given only a place fires, and an agent meets each missile in turn', () => {
  const file = extended(`sort Site += sam2\ngiven x(sam2) = -8, y(sam2) = 21 initially\ntime 0 to 220 step 0.5`);
  const trace = simulate(file, { settings: { surprise: 'off' } });
  expect(onsets(trace, 'launched(_)')).toEqual(['launched(sam)', 'launched(sam2)']);
  expect(onsets(trace, 'performs(red, chaff)')).toHaveLength(2);
  expect(onsets(trace, 'defeated(_)')).toEqual(['defeated(sam)', 'defeated(sam2)']);
});

test('an agent and a defender that are given only a place fly', () => {
  const trace = simulate(
    extended(`sort Agent += second\nsort Aircraft += guard
      given x(second) = 0, y(second) = 100, x(guard) = 30, y(guard) = 110 initially`),
    { until: 70 },
  );
  expect(onsets(trace, 'performs(_, evade)').sort()).toEqual(['performs(red,evade)', 'performs(second,evade)']);
});

test('in the ambush, the wingman keeps its head because of parameters of its own', () => {
  const file = loadFile(join(FOLDER, 'ambush.leadsto'));
  const { runs, unmet } = runExperiment(file);
  expect([runs.map(({ status }) => status), unmet]).toEqual([Array(4).fill('ok'), 0]);
  const likeRed = simulate(file, { settings: { wingman_surprise_decay: 0.1, wingman_surprise_threshold: 0.6 } });
  expect(onsets(likeRed, 'destroyed(_)')).toEqual(['destroyed(red)', 'destroyed(wingman)']);
});

test('a seed draws an order of attention, which matters only when time is short', () => {
  const file = loadFile(join(FOLDER, 'attention.leadsto'));
  // The seeds of the experiment's first two repeats.
  const verdicts = (awareness) =>
    [1, 950932329].map((seed) => {
      const trace = simulate(file, { seed, until: 60, settings: { awareness, attention_order: 'random' } });
      return check(file, trace, { properties: ['evades_promptly'] })[0].verdict;
    });
  expect(new Set(verdicts('full'))).toEqual(new Set(['holds']));
  expect(new Set(verdicts('reduced'))).toEqual(new Set(['holds', 'fails']));
});
