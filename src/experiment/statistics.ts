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

const criticalValues = new Map<string, number>();

/** The t for which P(|T| < t) is the confidence. Infinite freedom gives the normal distribution's. */
export function studentCritical(confidence: number, freedom: number): number {
  const key = `${confidence} ${freedom}`;
  let critical = criticalValues.get(key);
  if (critical === undefined) {
    const tails = freedom === Infinity ? normalTails : (t: number): number => studentTails(t, freedom);
    critical = solveFalling(tails, 1 - confidence);
    criticalValues.set(key, critical);
  }
  return critical;
}

function studentTails(t: number, freedom: number): number {
  return Math.exp(logPartialBeta(freedom / (freedom + t * t), freedom / 2, 0.5) - logBeta(freedom / 2, 0.5));
}

/** P(|Z| > z), by the series z + z^3/3 + z^5/(3*5) + ... for the area around the mean. */
function normalTails(z: number): number {
  let sum = 0;
  for (let term = z, odd = 3; sum + term !== sum; term *= (z * z) / odd, odd += 2) sum += term;
  return 1 - 2 * sum * Math.exp((-z * z) / 2 - Math.log(2 * Math.PI) / 2);
}

function solveFalling(falling: (x: number) => number, target: number): number {
  let [low, high] = [0, 1];
  while (falling(high) > target && high < 1e18) [low, high] = [high, high * 2];
  for (let i = 0; i < 60; i++) {
    const middle = (low + high) / 2;
    if (falling(middle) > target) low = middle;
    else high = middle;
  }
  return high;
}

/** The logarithm of the integral of p^(a-1) (1-p)^(b-1) from 0 to x. */
export function logPartialBeta(x: number, a: number, b: number): number {
  if (x <= (a + 1) / (a + b + 2)) return a * Math.log(x) + b * Math.log1p(-x) - Math.log(a * betaFraction(x, a, b));
  // The continued fraction converges slowly here, but quickly for the other tail.
  const whole = logBeta(a, b);
  const rest = b * Math.log1p(-x) + a * Math.log(x) - Math.log(b * betaFraction(1 - x, b, a));
  return whole + Math.log1p(-Math.exp(rest - whole));
}

/** 1 + d1 / (1 + d2 / (1 + ...)), the continued fraction of the incomplete beta function, by Lentz's method. */
function betaFraction(x: number, a: number, b: number): number {
  const tiny = 1e-300;
  let [value, above, below] = [1, 1, 0];
  for (let k = 1; k < 100_000; k++) {
    const m = k >> 1;
    const term = ((k % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x) / ((a + k - 1) * (a + k));
    above = 1 + term / above || tiny;
    below = 1 / (1 + term * below || tiny);
    value *= above * below;
    if (k % 2 && Math.abs(above * below - 1) < 1e-15) break;
  }
  return value;
}

function logBeta(a: number, b: number): number {
  return logGamma(a) + logGamma(b) - logGamma(a + b);
}

/** Stirling's series, after stepping up to where it is exact to a float's last digits. */
function logGamma(x: number): number {
  if (x < 20) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}
