import { deviation, mean, quantileSorted } from 'd3';
import { Draws } from '../draws.js';

/** One output's values. Each list has one for every sample. */
export interface Outputs {
  readonly base: readonly number[];
  /** At an independent point. Only Sobol's method has them. */
  readonly other: readonly number[];
  /** For each factor, at the base point with that factor changed. */
  readonly changed: readonly (readonly number[])[];
}

export interface Bootstrapped {
  readonly value: number;
  readonly low: number;
  readonly high: number;
  /** The value in each resample. All statistics of one output have the same resamples. */
  readonly resampled: Float64Array;
}

/** Values that differ by less than this share differ by rounding. */
const ROUNDING = 1e-13;

/** The means of some series over the samples: first as they are, and then in each of many resamples. */
function resampledMeans(series: readonly (readonly number[])[], resamples: number, seed: number): Float64Array[] {
  const count = series[0].length;
  const draws = new Draws(seed, 'bootstrap');
  const picks = Int32Array.from({ length: Math.max(count, 1 << 14) + count }, () => draws.below(count));
  const means = series.map(() => new Float64Array(resamples + 1));
  const weights = new Float64Array(count).fill(1);
  for (let round = 0; round <= resamples; round++) {
    if (round > 0) {
      // A hash for every pick would cost more than the runs. A stretch of picks, turned by a draw, serves as well.
      const [from, turn] = [draws.below(picks.length - count), draws.below(count)];
      weights.fill(0);
      for (let i = 0; i < count; i++) weights[(picks[from + i] + turn) % count]++;
    }
    series.forEach((values, k) => {
      let sum = 0;
      for (let i = 0; i < count; i++) sum += weights[i] * values[i];
      means[k][round] = sum / count;
    });
  }
  return means;
}

/** The 95% percentile interval. */
export function intervalOf(resampled: Float64Array): { low: number; high: number } {
  const sorted = [...resampled.filter(Number.isFinite).sort()];
  return { low: quantileSorted(sorted, 0.025) ?? NaN, high: quantileSorted(sorted, 0.975) ?? NaN };
}

function bootstrapped(all: Float64Array): Bootstrapped {
  return { value: all[0], ...intervalOf(all.subarray(1)), resampled: all.subarray(1) };
}

export function spreadOf({ base, other }: Outputs): { mean: number; sd: number } {
  const all = [...base, ...other];
  const [centre = NaN, sd = NaN] = [mean(all), deviation(all)];
  return { mean: centre, sd: sd <= ROUNDING * Math.abs(centre) ? 0 : sd };
}

/**
 * For each factor, the first-order estimator of Saltelli and others, "Variance based sensitivity analysis of model
 * output", and Jansen's for the total. The outputs are standardised first, so that a large mean adds no noise.
 */
export function sobolIndices(
  outputs: Outputs,
  resamples: number,
  seed: number,
): Record<'first' | 'total', Bootstrapped>[] {
  const { mean: centre, sd } = spreadOf(outputs);
  const [base, other, ...changed] = [outputs.base, outputs.other, ...outputs.changed].map((values) =>
    values.map((value) => (value - centre) / sd),
  );
  const series = [
    base.map((value, i) => (value + other[i]) / 2),
    base.map((value, i) => (value ** 2 + other[i] ** 2) / 2),
    ...changed.flatMap((values) => [
      values.map((value, i) => other[i] * (value - base[i])),
      values.map((value, i) => (value - base[i]) ** 2 / 2),
    ]),
  ];
  const [means, squares, ...parts] = resampledMeans(series, resamples, seed);
  const shareOf = (part: Float64Array): Bootstrapped =>
    bootstrapped(part.map((value, i) => value / (squares[i] - means[i] ** 2)));
  return changed.map((_, j) => ({ first: shareOf(parts[2 * j]), total: shareOf(parts[2 * j + 1]) }));
}

/** `steps` has, for each factor and sample, the change as a share of the factor's range. */
export function morrisEffects(
  { base, changed }: Outputs,
  steps: readonly (readonly number[])[],
  resamples: number,
  seed: number,
): { mu: number; sigma: number; muStar: Bootstrapped }[] {
  const effects = changed.map((values, j) => values.map((value, i) => (value - base[i]) / steps[j][i]));
  const sizes = resampledMeans(
    effects.map((values) => values.map(Math.abs)),
    resamples,
    seed,
  );
  return effects.map((values, j) => ({
    mu: mean(values) ?? NaN,
    sigma: deviation(values) ?? NaN,
    muStar: bootstrapped(sizes[j]),
  }));
}
