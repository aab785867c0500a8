import { expect, test } from 'vitest';
import { DrawKey } from '../../src/core/random.js';
import { latinHypercube, seedOf } from '../../src/experiment/design.js';
import { decide } from '../../src/experiment/sequential-test.js';
import { describe, studentCritical, wilson } from '../../src/experiment/statistics.js';

test.each([
  [0.95, 1, 12.706205],
  [0.95, 2, 4.302653],
  [0.95, 9, 2.262157],
  [0.99, 29, 2.756386],
  [0.9, 120, 1.657651],
  [0.95, 1e6, 1.959966],
  [0.95, Infinity, 1.959964],
  [0.999, Infinity, 3.290527],
])("Student's t at %d with %d degrees of freedom is the tables' %d", (confidence, freedom, critical) => {
  expect(studentCritical(confidence, freedom)).toBeCloseTo(critical, 5);
});

test('mean, spread and interval', () => {
  const found = describe([2, 4, 4, 4, 5, 5, 7, 9], 0.95);
  const margin = (2.364624 * Math.sqrt(32 / 7)) / Math.sqrt(8);
  expect(found).toMatchObject({ n: 8, mean: 5, min: 2, max: 9 });
  expect(found.sd).toBeCloseTo(Math.sqrt(32 / 7), 12);
  expect(found.low).toBeCloseTo(5 - margin, 5);
  expect(found.high).toBeCloseTo(5 + margin, 5);
});

test('too few values have no spread, equal values have none, and a large mean costs no digits', () => {
  expect(describe([], 0.95)).toEqual({ n: 0 });
  expect(describe([3], 0.95)).toEqual({ n: 1, mean: 3, min: 3, max: 3 });
  expect(describe([0.1, 0.1, 0.1], 0.95)).toMatchObject({ mean: 0.1, sd: 0, low: 0.1, high: 0.1 });
  expect(describe([1e12 + 1, 1e12 + 2, 1e12 + 3], 0.95).sd).toBe(1);
});

test("the ends of Wilson's interval are the shares from which the count is 1.96 deviations away", () => {
  const { low, high } = wilson(81, 263, 0.95);
  const deviations = (share) => (81 - 263 * share) / Math.sqrt(263 * share * (1 - share));
  expect(deviations(low)).toBeCloseTo(1.959964, 5);
  expect(deviations(high)).toBeCloseTo(-1.959964, 5);
  expect(wilson(0, 20, 0.95)).toEqual({ low: 0, high: expect.closeTo(3.841459 / 23.841459, 6) });
  expect(wilson(20, 20, 0.95)).toEqual({ low: expect.closeTo(20 / 23.841459, 6), high: 1 });
});

const CLAIM = { property: 'p', bound: 'at least', share: 0.9, confidence: 0.95 } as const;

test('an unbroken record decides a claim at the first run at which the likelihood ratio reaches 20', () => {
  const ratio = (runs) => (1 - 0.9 ** (runs + 1)) / ((runs + 1) * 0.1 * 0.9 ** runs);
  expect([ratio(42) < 20, ratio(43) < 20]).toEqual([true, false]);
  expect([decide(CLAIM, 42, 0), decide(CLAIM, 43, 0)]).toEqual(['undecided', 'supported']);
  expect([decide(CLAIM, 0, 1), decide(CLAIM, 0, 2)]).toEqual(['undecided', 'refuted']);
});

/** The exact chance of each decision within some runs, by following every count that is still undecided. */
function chancesOfDeciding(chance, runs) {
  const chances = { supported: 0, refuted: 0, undecided: 0 };
  let open = [1];
  for (let run = 1; run <= runs; run++) {
    open = [...open, 0].map((_, against) => {
      const weight = (open[against] ?? 0) * chance + (open[against - 1] ?? 0) * (1 - chance);
      const decision = weight > 0 ? decide(CLAIM, run - against, against) : 'undecided';
      if (decision !== 'undecided') chances[decision] += weight;
      return decision === 'undecided' ? weight : 0;
    });
  }
  return chances;
}

test('looking after every run keeps each wrong decision under 5%, even at the claimed share itself', () => {
  const { supported, refuted } = chancesOfDeciding(0.9, 1000);
  expect(supported).toBeLessThan(0.05);
  expect(refuted).toBeLessThan(0.05);
});

test('a share that is clearly above or below the claim is found to be', () => {
  expect(chancesOfDeciding(0.97, 500).supported).toBeGreaterThan(0.99);
  expect(chancesOfDeciding(0.75, 500).refuted).toBeGreaterThan(0.99);
});

test('a Latin hypercube has one point in each stratum of each range, in unrelated orders', () => {
  const ranges = [
    { name: 'a', low: 0, high: 1 },
    { name: 'b', low: -10, high: 10 },
  ];
  const points = latinHypercube(ranges, 50, 7);
  const strata = ranges.map(({ name, low, high }) =>
    points.map((point) => Math.floor((((point[name] as number) - low) / (high - low)) * 50)),
  );
  for (const each of strata) expect(each.toSorted((a, b) => a - b)).toEqual([...Array(50).keys()]);
  expect(strata[0]).not.toEqual(strata[1]);
  expect(latinHypercube(ranges, 50, 7)).toEqual(points);
  expect(latinHypercube(ranges, 50, 8)).not.toEqual(points);
});

test('experiments with neighbouring seeds share no run, and the draws of repeats are spread evenly', () => {
  const seeds = [1, 2, 3].flatMap((seed) => Array.from({ length: 2000 }, (_, i) => seedOf(seed, i + 1)));
  expect(new Set(seeds).size).toBe(6000);
  const draws = seeds.map((seed) => DrawKey.ofSeed(seed).uniform());
  expect(describe(draws, 0.95)).toMatchObject({ mean: expect.closeTo(0.5, 1), sd: expect.closeTo(0.2887, 2) });
});
