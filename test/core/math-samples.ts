// Arguments for the elementary functions: ordinary ones, any bits at all, and those near where a formula changes.
import { createHash } from 'node:crypto';
import { DrawKey } from '../../src/core/random.js';

const EDGES = [
  ...[0, 1, 2, 3, 0.5, 0.3, 22, 0.4375, 0.6875, 1.1875, 2.4375, 0.975, 0.78125, 0.6744, 1024, 1074, 1075],
  ...[Infinity, NaN, 5e-324, 1e308, 709.782712893384, 745.1332191019411, 2 ** 31, 2 ** 64, 2 ** -27, 2 ** -28],
  ...[Math.LN2 / 4, Math.LN2 / 2, Math.LN2 * 0.75, Math.LN2 * 1.5, Math.SQRT2, Math.sqrt(3), Math.sqrt(1.5)],
];

function argumentsFrom(seed) {
  let draws = 0;
  const key = DrawKey.ofSeed(seed);
  const uniform = () => key.withNumber(draws++).uniform();
  const below = (n) => Math.floor(uniform() * n);
  const bits = new BigInt64Array(1);
  const float = new Float64Array(bits.buffer);
  const near = (x) => ((float[0] = x), (bits[0] += BigInt(Math.round((uniform() - 0.5) * 2 ** below(36)))), float[0]);
  const kinds = [
    uniform,
    () => uniform() * 10,
    () => uniform() * 750,
    () => uniform() * 2 ** (below(140) - 70),
    () => ((bits[0] = (BigInt(below(2 ** 31)) << 32n) + BigInt(below(2 ** 32))), float[0]),
    () => below(100),
    () => EDGES[below(EDGES.length)],
    () => near(EDGES[below(EDGES.length)]),
    () => near((below(2 ** below(22)) * Math.PI) / 4),
  ];
  return () => kinds[below(kinds.length)]() * (below(3) ? 1 : -1);
}

const next = argumentsFrom(1);
export const SAMPLES = Array.from({ length: 20_000 }, () => [next(), next()]);

/** Stands for a function's results on all the samples. */
export function digestOf(apply) {
  const results = SAMPLES.map(([x, y]) => apply(x, y)).map((result) => (Object.is(result, -0) ? '-0' : result));
  return createHash('sha256').update(results.join()).digest('hex').slice(0, 16);
}
