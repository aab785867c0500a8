import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import studentQuantile from '@stdlib/stats-base-dists-t-quantile';

export interface Bounds {
  readonly low: number;
  readonly high: number;
}

export interface Description {
  /** How many values there are. The rest is left out where there are too few. */
  readonly n: number;
  readonly mean?: number;
  /** The sample standard deviation. */
  readonly sd?: number;
  /** Student's interval for the mean. */
  readonly low?: number;
  readonly high?: number;
  readonly min?: number;
  readonly max?: number;
}

/** Welford's method, which loses no digits to a large mean and gives equal values a spread of exactly 0. */
export function describe(values: Iterable<number>, confidence: number): Description {
  let [n, mean, squares, min, max] = [0, 0, 0, Infinity, -Infinity];
  for (const value of values) {
    const step = value - mean;
    mean += step / ++n;
    squares += step * (value - mean);
    min = Math.min(min, value);
    max = Math.max(max, value);
  }
  if (n < 2) return n === 0 ? { n } : { n, mean, min, max };
  const sd = Math.sqrt(squares / (n - 1));
  const margin = (studentCritical(confidence, n - 1) * sd) / Math.sqrt(n);
  return { n, mean, sd, low: mean - margin, high: mean + margin, min, max };
}

/** Wilson's score interval for a share. */
export function wilson(successes: number, trials: number, confidence: number): Bounds {
  const z = studentCritical(confidence, Infinity);
  const centre = successes + z ** 2 / 2;
  const margin = z * Math.sqrt((successes * (trials - successes)) / trials + z ** 2 / 4);
  return {
    low: successes === 0 ? 0 : (centre - margin) / (trials + z ** 2),
    high: successes === trials ? 1 : (centre + margin) / (trials + z ** 2),
  };
}

/** A band asks for the same value at every instant. */
const criticalValues = new Map<string, number>();

/** The t for which P(|T| < t) is the confidence. Infinite freedom gives the normal distribution's. */
export function studentCritical(confidence: number, freedom: number): number {
  const key = `${confidence} ${freedom}`;
  let critical = criticalValues.get(key);
  if (critical === undefined) {
    const tail = (1 - confidence) / 2;
    critical = -(freedom === Infinity ? normalQuantile(tail, 0, 1) : studentQuantile(tail, freedom));
    criticalValues.set(key, critical);
  }
  return critical;
}
