import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import studentCdf from '@stdlib/stats-base-dists-t-cdf';
import { describe, wilson } from './statistics.js';

/** What the pairs say of a difference. A field is left out where it would mean nothing, and `note` says why. */
export interface PairedTest {
  /** The number of pairs. */
  readonly n: number;
  /** The mean of the first values less that of the second. */
  readonly difference?: number;
  readonly low?: number;
  readonly high?: number;
  /** Cohen's d for pairs: the mean of the differences over their standard deviation. */
  readonly d?: number;
  /** Two-sided. */
  readonly p?: number;
  readonly note?: string;
}

export type Pair = readonly [number, number];

/** A spread below this share of the values is rounding. */
const ROUNDING = 100 * Number.EPSILON;

/** Student's test and interval for paired numbers. */
export function studentPaired(pairs: readonly Pair[], confidence: number): PairedTest {
  const {
    n,
    mean: difference,
    sd,
    low,
    high,
  } = describe(
    pairs.map(([a, b]) => a - b),
    confidence,
  );
  if (difference === undefined) return { n, note: 'No seed gives a value in both conditions.' };
  if (sd === undefined) return { n, difference, note: 'One pair of runs allows no test.' };
  const largest = pairs.reduce((most, [a, b]) => Math.max(most, Math.abs(a), Math.abs(b)), 0);
  if (sd <= ROUNDING * largest)
    return {
      n,
      difference,
      low: difference,
      high: difference,
      note: 'Every pair differs by the same amount, so there is no spread to test it against.',
    };
  const d = difference / sd;
  return { n, difference, low, high, d, p: 2 * studentCdf(-Math.abs(d) * Math.sqrt(n), n - 1) };
}

/**
 * McNemar's exact test for pairs of 0 and 1. The interval is Newcombe's for paired shares: it combines the two shares'
 * Wilson intervals by their correlation, which is corrected for continuity.
 */
export function mcNemar(pairs: readonly Pair[], confidence: number): PairedTest {
  const n = pairs.length;
  if (n === 0) return { n, note: 'No seed gives a verdict in both conditions.' };
  const counts = [0, 0, 0, 0];
  for (const [a, b] of pairs) counts[2 * a + b]++;
  const [neither, second, first, both] = counts;
  const [a, b] = [both + first, both + second].map((holding) => {
    const { low, high } = wilson(holding, n, confidence);
    return { below: holding / n - low, above: high - holding / n };
  });
  const excess = both * neither - first * second;
  const margins = Math.sqrt((both + first) * (second + neither) * (both + second) * (first + neither));
  const correlation = margins && (excess > 0 ? Math.max(excess - n / 2, 0) : excess) / margins;
  const combined = (x: number, y: number): number => Math.sqrt(x * x - 2 * correlation * x * y + y * y);
  const difference = (first - second) / n;
  return {
    n,
    difference,
    low: difference - combined(a.below, b.above),
    high: difference + combined(a.above, b.below),
    d: studentPaired(pairs, confidence).d,
    p: first === second ? 1 : Math.min(1, 2 * binomialCdf(Math.min(first, second), first + second, 0.5)),
  };
}

/** Holm's adjustment, in the order given. A missing p is no test, and does not count. */
export function holm(ps: readonly (number | undefined)[]): (number | undefined)[] {
  const tests = ps.flatMap((p, index) => (p === undefined ? [] : [{ p, index }])).sort((a, b) => a.p - b.p);
  const adjusted = [...ps];
  let highest = 0;
  tests.forEach(({ p, index }, rank) => {
    adjusted[index] = highest = Math.min(1, Math.max(highest, (tests.length - rank) * p));
  });
  return adjusted;
}
