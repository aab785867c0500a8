import { highWord, polynomial, scaled } from './floats.js';

const EXP_SERIES = [
  0.16666666666666602, -0.0027777777777015593, 6.613756321437934e-5, -1.6533902205465252e-6, 4.1381367970572385e-8,
];
const EXPM1_SERIES = [
  1, -0.03333333333333313, 0.0015873015872548146, -7.93650757867488e-5, 4.008217827329362e-6, -2.0109921818362437e-7,
];
const LN2 = { head: 0.6931471803691238, tail: 1.9082149292705877e-10 };

/** For a small x, the c for which exp(x) = 1 + x + x c / (2 - c). */
export function bend(x: number): number {
  return x - x * x * polynomial(EXP_SERIES, x * x);
}

/** The whole number of times that log(2) goes into x, to leave at most about half of it. */
function doublingsIn(x: number): number {
  const word = highWord(x);
  if (word <= 0x3fd62e42) return 0;
  return word < 0x3ff0a2b2 ? Math.sign(x) : Math.trunc(Math.LOG2E * x + (x < 0 ? -0.5 : 0.5));
}

export function exponential(x: number): number {
  if (x > 709.782712893384) return Infinity;
  if (x < -745.1332191019411) return 0;
  if (x === 1) return Math.E;
  if (Math.abs(x) < 2 ** -28) return 1 + x;
  const doublings = doublingsIn(x);
  const high = x - doublings * LN2.head;
  const low = doublings * LN2.tail;
  const c = bend(high - low);
  return scaled(1 - (low - ((high - low) * c) / (2 - c) - high), doublings);
}

export function hyperbolicTangent(x: number): number {
  const size = Math.abs(x);
  if (size < 2 ** -28) return x;
  if (!(size < 22)) return Math.sign(x);
  const growth = exponentialLessOne(size >= 1 ? 2 * size : -2 * size);
  return Math.sign(x) * (size >= 1 ? 1 - 2 / (growth + 2) : -growth / (growth + 2));
}

/** For an x from -2 to 0, or from 2 to 44. */
function exponentialLessOne(x: number): number {
  const doublings = doublingsIn(x);
  const high = x - doublings * LN2.head;
  const low = doublings * LN2.tail;
  const r = high - low;
  const lost = high - r - low;
  const halfSquare = r * (0.5 * r);
  const series = polynomial(EXPM1_SERIES, halfSquare);
  const t = 3 - series * (0.5 * r);
  const ratio = halfSquare * ((series - t) / (6 - r * t));
  // exp(r) is 1 + r - shortfall.
  const shortfall = r * (ratio - lost) - lost - halfSquare;
  if (doublings === 0) return r - shortfall;
  if (doublings === -1) return 0.5 * (r - shortfall) - 0.5;
  if (doublings < 0 || doublings > 56) return scaled(1 - (shortfall - r), doublings) - 1;
  const one = scaled(1, -doublings);
  return scaled(doublings < 20 ? 1 - one - (shortfall - r) : r - (shortfall + one) + 1, doublings);
}
