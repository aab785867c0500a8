// How observations are taken to scatter around the model: numbers normally, and truth values as a coin falls.
import { deviation, mean, rollup, sum } from 'd3';
import type { Time } from '../../core/time.js';
import type { Score } from '../optimise/problem.js';
import type { Kind } from './observations.js';
import type { FitError } from './result.js';

export interface Observation {
  readonly participant?: string;
  readonly label: string;
  readonly state: string;
  readonly kind: Kind;
  /** A target has none. */
  readonly time?: Time;
  readonly value: number;
  /** Where the model's value is among a run's numbers. */
  readonly position: number;
}

/** An observation beside what the model gives for it. */
export interface Compared extends Observation {
  readonly output: number;
}

/**
 * By state. For numbers it is the scale that residuals are divided by. For truth values it is the least probability
 * that either outcome is given, so that one miss is not infinitely bad.
 */
export type Noise = ReadonlyMap<string, number>;

const LEAST_PROBABILITY = 1e-9;

export interface NoiseModel {
  readonly first: Noise;
  /** The states whose noise is estimated from the residuals. */
  readonly estimated: ReadonlySet<string>;
  /** Whether the scales are the residuals' true standard deviations, or only in proportion to them. */
  readonly variance: 'known' | 'estimated' | 'none';
}

/** `given` are the scales that the user set. `repeat` is 1 for a model that does not draw. */
export function noiseModelOf(
  all: readonly Observation[],
  given: ReadonlyMap<string, number>,
  isAuto: boolean,
  repeat: number,
): NoiseModel {
  const hasTruths = all.some(({ kind }) => kind !== 'number');
  const estimated = new Set<string>();
  const first = rollup(
    all,
    (observations): number => {
      const [{ kind, state, time, value }] = observations;
      if (kind === 'chance') return LEAST_PROBABILITY;
      // Half a run for and half a run against. A model without chance errs at some rate, which is estimated.
      if (kind === 'truth' && repeat === 1) estimated.add(state);
      if (kind === 'truth') return 0.5 / (repeat + 1);
      if (given.has(state) || !(isAuto || hasTruths)) return given.get(state) ?? 1;
      if (time !== undefined) estimated.add(state);
      return deviation(observations, (each) => each.value) || Math.abs(value) || 1;
    },
    ({ state }) => state,
  );
  const isTargets = all.every(({ time }) => time === undefined);
  const hasErrors = all.every(({ state }) => given.has(state));
  return {
    first,
    estimated,
    variance: hasTruths || (isTargets && hasErrors) ? 'known' : isTargets ? 'none' : 'estimated',
  };
}

/** The noise under which the residuals are most likely. */
export function reestimated(noise: Noise, { estimated, first }: NoiseModel, all: readonly Compared[]): Noise {
  const found = rollup(
    all.filter(({ state }) => estimated.has(state)),
    (compared): number => {
      const [{ kind, state }] = compared;
      const squares = sum(compared, ({ value, output }) => (value - output) ** 2);
      if (kind === 'truth') return Math.min(0.49, (squares + 0.5) / (compared.length + 1));
      return Math.max(Math.sqrt(squares / compared.length), 1e-6 * (first.get(state) as number));
    },
    ({ state }) => state,
  );
  return new Map([...noise, ...found]);
}

/** The cost is the sum of squares for numbers, and the deviance for truth values, where the weights are Fisher's scoring. */
export function scorerOf(observations: readonly Observation[], noise: Noise): (outputs: Float64Array) => Score {
  const spreads = observations.map(({ state }) => noise.get(state) as number);
  return (outputs) => {
    const [residuals, weights] = [new Float64Array(outputs.length), new Float64Array(outputs.length)];
    let cost = 0;
    observations.forEach(({ kind, value }, i) => {
      if (kind === 'number') {
        weights[i] = 1 / spreads[i];
        residuals[i] = (outputs[i] - value) * weights[i];
        cost += residuals[i] ** 2;
        return;
      }
      const chance = spreads[i] + (1 - 2 * spreads[i]) * outputs[i];
      const deviation = Math.sqrt(chance * (1 - chance));
      weights[i] = (1 - 2 * spreads[i]) / deviation;
      residuals[i] = (chance - value) / deviation;
      cost += outputs[i] >= 0 && outputs[i] <= 1 ? -2 * Math.log(value ? chance : 1 - chance) : Infinity;
    });
    return { cost, residuals, weights };
  };
}

export function scaleOf({ kind, state }: Observation, noise: Noise): number {
  return kind === 'number' ? (noise.get(state) as number) : 1;
}

export function errorOf(all: readonly Compared[], noise?: Noise): FitError {
  const means = rollup(
    all,
    (some) => mean(some, ({ value }) => value) as number,
    ({ state }) => state,
  );
  const squares = (from: (each: Compared) => number): number =>
    sum(all, (each) => ((each.value - from(each)) / (noise ? scaleOf(each, noise) : 1)) ** 2);
  const [sse, total] = [squares(({ output }) => output), squares(({ state }) => means.get(state) as number)];
  return { n: all.length, sse, rmse: Math.sqrt(sse / all.length), r2: total > 0 ? 1 - sse / total : null };
}

/** With the number of the noise's own parameters that were estimated, which AIC and BIC count too. */
export function logLikelihoodOf(
  all: readonly Observation[],
  cost: number,
  noise: Noise,
  { variance, estimated }: NoiseModel,
): { value: number; parameters: number } {
  const numbers = all.filter(({ kind }) => kind === 'number');
  const constant = sum(numbers, (each) => Math.log(2 * Math.PI * scaleOf(each, noise) ** 2));
  if (variance === 'known') return { value: -(cost + constant) / 2, parameters: estimated.size };
  const value = variance === 'none' ? NaN : -(all.length * (Math.log(cost / all.length) + 1) + constant) / 2;
  return { value, parameters: Math.max(1, estimated.size) };
}
