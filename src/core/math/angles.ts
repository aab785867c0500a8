import smallTangent from '@stdlib/math-base-special-kernel-tan';
import { fromHighWord, head, highWord, polynomial } from './floats.js';

const SINE_SERIES = [
  0.00833333333332249, -0.0001984126982985795, 2.7557313707070068e-6, -2.5050760253406863e-8, 1.58969099521155e-10,
];
const SINE_CUBIC = -0.16666666666666632;
const COSINE_SERIES = [
  0.0416666666666666, -0.001388888888887411, 2.480158728947673e-5, -2.7557314351390663e-7, 2.087572321298175e-9,
  -1.1359647557788195e-11,
];
const ARCSINE_ABOVE = [
  0.16666666666666666, -0.3255658186224009, 0.20121253213486293, -0.04005553450067941, 0.0007915349942898145,
  3.479331075960212e-5,
];
const ARCSINE_BELOW = [1, -2.403394911734414, 2.0209457602335057, -0.6882839716054533, 0.07703815055590194];
const ARCTANGENT_EVEN = [
  0.3333333333333293, 0.14285714272503466, 0.09090887133436507, 0.06661073137387531, 0.049768779946159324,
  0.016285820115365782,
];
const ARCTANGENT_ODD = [
  -0.19999999999876483, -0.11111110405462356, -0.0769187620504483, -0.058335701337905735, -0.036531572744216916,
];
const QUARTER = Math.PI / 2;
/** What pi / 2 exceeds its float by. */
const QUARTER_TAIL = 6.123233995736766e-17;

/** pi / 2 in three pieces of 33 bits, each with all that follows it. */
const QUARTER_PIECES = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21];
const QUARTER_RESTS = [6.077100506506192e-11, 2.0222662487959506e-21, 8.4784276603689e-32];

/**
 * The nearest whole number of quarter turns in an angle below 800,000. What is left goes into `rest`, as a float and
 * its tail. The more digits cancel, the more pieces of pi / 2 are taken off.
 */
export function quarterTurns(angle: number, rest: number[]): number {
  const sign = Math.sign(angle);
  const word = highWord(angle);
  const turns = word < 0x4002d97c ? 1 : Math.trunc(sign * angle * (2 / Math.PI) + 0.5);
  let left = sign * angle - turns * QUARTER_PIECES[0];
  let owed = turns * QUARTER_RESTS[0];
  const mayCancel = turns >= 32 || word === highWord(turns * QUARTER);
  for (let piece = 1; mayCancel && piece <= (turns === 1 ? 1 : 2); piece++) {
    if (turns > 1 && (word >> 20) - (highWord(left - owed) >> 20) <= (piece === 1 ? 16 : 49)) break;
    const before = left;
    const taken = turns * QUARTER_PIECES[piece];
    left = before - taken;
    owed = turns * QUARTER_RESTS[piece] - (turns === 1 ? 0 : before - left - taken);
  }
  rest[0] = sign * (left - owed);
  rest[1] = sign * (left - (left - owed) - owed);
  return sign * turns;
}

/** The sine of `turns` quarter turns plus an angle of at most an eighth, given as a float and its tail. */
export function sineAfter(turns: number, x: number, tail: number, isExact: boolean): number {
  const value = turns & 1 ? smallCosine(x, tail) : smallSine(x, tail, isExact);
  return turns & 2 ? -value : value;
}

/** The tangent, likewise. */
export function tangentAfter(turns: number, x: number, tail: number): number {
  if (!(Math.abs(x) < 2 ** -28)) return smallTangent(x, tail, turns & 1 ? -1 : 1);
  if (!(turns & 1)) return x;
  const inverse = -1 / (x + tail);
  const [angleHead, inverseHead] = [head(x + tail), head(inverse)];
  return inverseHead + inverse * (1 + inverseHead * angleHead + inverseHead * (tail - (angleHead - x)));
}

function smallSine(x: number, tail: number, isExact: boolean): number {
  if (highWord(x) < 0x3e400000) return x;
  const square = x * x;
  const cube = square * x;
  const series = polynomial(SINE_SERIES, square);
  if (isExact) return x + cube * (SINE_CUBIC + square * series);
  return x - (square * (0.5 * tail - cube * series) - tail - cube * SINE_CUBIC);
}

function smallCosine(x: number, tail: number): number {
  const word = highWord(x);
  if (word < 0x3e400000) return 1;
  const square = x * x;
  const higher = square * (square * polynomial(COSINE_SERIES, square)) - x * tail;
  // Taken from both 1 and half the square, this leaves both differences exact.
  const shift = word < 0x3fd33333 ? 0 : word > 0x3fe90000 ? 0.28125 : fromHighWord(word - 0x200000);
  return 1 - shift - (0.5 * square - shift - higher);
}

/** asin(r) / r - 1, for the r whose square is given. */
function arcsineExcess(square: number): number {
  return (square * polynomial(ARCSINE_ABOVE, square)) / polynomial(ARCSINE_BELOW, square);
}

export function arcsine(x: number): number {
  const size = Math.abs(x);
  if (size < 0.5) return highWord(x) < 0x3e400000 ? x : x + x * arcsineExcess(x * x);
  const square = (1 - size) * 0.5;
  const root = Math.sqrt(square);
  const excess = arcsineExcess(square);
  if (highWord(x) >= 0x3fef3333) return Math.sign(x) * (QUARTER - (2 * (root + root * excess) - QUARTER_TAIL));
  const small = 2 * root * excess - (QUARTER_TAIL - 2 * tailOfRoot(square, root));
  return Math.sign(x) * (QUARTER / 2 - (small - (QUARTER / 2 - 2 * head(root))));
}

export function arccosine(x: number): number {
  if (x === 1) return 0;
  if (Math.abs(x) < 0.5) return QUARTER - (x - (QUARTER_TAIL - x * arcsineExcess(x * x)));
  const square = (1 - Math.abs(x)) * 0.5;
  const root = Math.sqrt(square);
  const extra = arcsineExcess(square) * root;
  return x < 0 ? Math.PI - 2 * (root + (extra - QUARTER_TAIL)) : 2 * (head(root) + (extra + tailOfRoot(square, root)));
}

function tailOfRoot(square: number, root: number): number {
  const rootHead = head(root);
  return (square - rootHead * rootHead) / (root + rootHead);
}

/** Measured from the nearest of the angles whose tangents are 0, 0.5, 1, 1.5 and infinite. */
export function arctangent(x: number): number {
  const size = Math.abs(x);
  if (size < 0.4375) return highWord(x) < 0x3e400000 ? x : x - arctangentShortfall(x);
  const from = (angle: number, tail: number, tangent: number): number =>
    Math.sign(x) * (angle - (arctangentShortfall(tangent) - tail - tangent));
  if (size < 0.6875) return from(0.4636476090008061, 2.2698777452961687e-17, (2 * size - 1) / (2 + size));
  if (size < 1.1875) return from(QUARTER / 2, QUARTER_TAIL / 2, (size - 1) / (size + 1));
  if (size < 2.4375) return from(0.982793723247329, 1.3903311031230998e-17, (size - 1.5) / (1 + 1.5 * size));
  return from(QUARTER, QUARTER_TAIL, -1 / size);
}

/** x - atan(x), for a small x. */
function arctangentShortfall(x: number): number {
  const square = x * x;
  const fourth = square * square;
  return x * (square * polynomial(ARCTANGENT_EVEN, fourth) + fourth * polynomial(ARCTANGENT_ODD, fourth));
}

/** The angle of the point (x, y). */
export function direction(y: number, x: number): number {
  // On an axis or at infinity, the language prescribes a multiple of pi / 4.
  if (x === 0 || y === 0 || !Number.isFinite(x) || !Number.isFinite(y)) return Math.atan2(y, x);
  if (x === 1) return arctangent(y);
  const steepness = (highWord(y) - highWord(x)) >> 20;
  if (steepness > 60) return Math.sign(y) * QUARTER;
  const angle = x < 0 && steepness < -60 ? 0 : arctangent(Math.abs(y / x));
  return Math.sign(y) * (x > 0 ? angle : Math.PI - (angle - 2 * QUARTER_TAIL));
}
