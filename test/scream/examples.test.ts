import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { atomsAt, check, formatTerm, load, runExperiment, simulate, valueAt } from '../../src/index.js';
import { assetPath } from '../../src/node/assets.js';
import { loadFile } from '../../src/node/sources.js';

const breakfast = { ...loadFile(assetPath('specs/breakfast/experiment.leadsto')), options: {} };

test('the breakfast experiment comes out as it expects', () => {
  const { runs, errors, unmet } = runExperiment(breakfast);
  expect([runs.length, errors, unmet]).toEqual([6, 0, 0]);
});

test('breakfast has the recurrent network that the paper describes', () => {
  const trace = simulate(breakfast, { until: 6 });
  const edges = atomsAt(trace, 5, 'feeds(_,_,_)').map(({ args }) => args.map((arg) => formatTerm(arg)).join(' '));
  const diner = (id, foods) => [
    ...foods.map((food) => `eats(${id},${food}) 'Eats-meal'(${id}) 1`),
    `'Eats-meal'(${id}) 'Breakfasts'(${id}) 1`,
    `morning 'Breakfasts'(${id}) 1`,
    `afternoon 'Breakfasts'(${id}) -10`,
    `'Breakfasts'(${id}) 'Breakfast-time' 1`,
    `'Breakfast-time' 'Breakfasts'(${id}) 1`,
  ];
  expect(edges.sort()).toEqual([...diner(86, [6, 20, 31]), ...diner(99, [7, 19, 31])].sort());
});

test("the manual's first mind does what the manual says", () => {
  const page = readFileSync(assetPath('docs/scream.md'), 'utf8');
  const [mind, model] = [...page.matchAll(/^```\w+\r?\n(.*?)^```/gms)].map(([, block]) => block);
  const file = load(model, { read: (name) => (name === 'circus.scream' ? mind : undefined) });
  const trace = simulate(file);
  expect(check(file, trace).map(({ verdict }) => verdict)).toEqual(['holds', 'holds']);
  expect(valueAt(trace, 'emotion(ann,fear)', 9)).toBeCloseTo(0.55, 9);
});
