import { bend } from './exponential.js';
import { exponentOf, fromHighWord, head, highWord, polynomial, scaled } from './floats.js';

const LOG_SERIES = [
  0.5999999999999946, 0.4285714285785502, 0.33333332981837743, 0.272728123808534, 0.23066074577556175,
  0.20697501780033842,
];
/** Constants, each with a short head and the tail that completes it. */
const LN2 = { whole: Math.LN2, head: 0.6931471824645996, tail: -1.904654299957768e-9 };
const LOG2E = { whole: Math.LOG2E, head: 1.4426950216293335, tail: 1.9259629911266175e-8 };
const TWO_THIRDS_LOG2E = { whole: 0.9617966939259756, head: 0.9617967009544373, tail: -7.028461650952758e-9 };
const LOG2_OF_THREE_HALVES = { head: 0.5849624872207642, tail: 1.350039202129749e-8 };

/** The base-2 logarithm in hand, as a head and a tail. */
const logarithm = new Float64Array(2);

/** x to the power y, as 2 to the power y log2(x), with that product carried in two floats. */
export function power(x: number, y: number): number {
  if (y === 1) return x;
  if (y === -1) return 1 / x;
  if (y === 2) return x * x;
  const size = Math.abs(x);
  // These results are exact, and the language prescribes them.
  if (y === 0 || size === 0 || size === 1 || !Number.isFinite(x) || !Number.isFinite(y)) return x ** y;
  if (x < 0 && !Number.isInteger(y)) return NaN;
  if (y === 0.5) return Math.sqrt(x);
  const sign = x < 0 && y % 2 !== 0 ? -1 : 1;
  if (highWord(y) <= 0x41e00000) takeLogarithm(size);
  else if (highWord(size) === 0x3fefffff || highWord(size) === 0x3ff00000) takeLogarithmNearOne(size - 1);
  else return size > 1 === y > 0 ? sign * Infinity : sign * 0;
  const yHead = head(y);
  return sign * twoToThe(yHead * logarithm[0], (y - yHead) * logarithm[0] + y * logarithm[1]);
}

function takeLogarithmNearOne(excess: number): void {
  const bend = excess * excess * (0.5 - excess * (1 / 3 - excess * 0.25));
  const most = LOG2E.head * excess;
  const rest = excess * LOG2E.tail - bend * LOG2E.whole;
  logarithm[0] = head(most + rest);
  logarithm[1] = rest - (logarithm[0] - most);
}

/** With x scaled to m near a centre c of 1 or 1.5, log(m / c) is an odd series in s = (m - c) / (m + c). */
function takeLogarithm(x: number): void {
  let exponent = exponentOf(x);
  let m = scaled(x, -exponent);
  const fraction = highWord(m) & 0xfffff;
  const isMiddle = fraction > 0x3988e && fraction < 0xbb67a;
  if (fraction >= 0xbb67a) {
    m /= 2;
    exponent++;
  }
  const centre = isMiddle ? 1.5 : 1;
  const inverse = 1 / (m + centre);
  const s = (m - centre) * inverse;
  const sHead = head(s);
  const sumHead = fromHighWord(((highWord(m) >> 1) | 0x20000000) + (isMiddle ? 0xc0000 : 0x80000));
  const sTail = inverse * (m - centre - sHead * sumHead - sHead * (m - (sumHead - centre)));

  const square = s * s;
  const higher = square * square * polynomial(LOG_SERIES, square) + sTail * (sHead + s);
  const factorHead = head(3 + sHead * sHead + higher);
  const factorTail = higher - (factorHead - 3 - sHead * sHead);
  const most = sHead * factorHead;
  const rest = sTail * factorHead + factorTail * s;
  const seriesHead = head(most + rest);
  const seriesTail = rest - (seriesHead - most);

  const centreHead = isMiddle ? LOG2_OF_THREE_HALVES.head : 0;
  const centreTail = isMiddle ? LOG2_OF_THREE_HALVES.tail : 0;
  const high = TWO_THIRDS_LOG2E.head * seriesHead;
  const low = TWO_THIRDS_LOG2E.tail * seriesHead + seriesTail * TWO_THIRDS_LOG2E.whole + centreTail;
  logarithm[0] = head(high + low + centreHead + exponent);
  logarithm[1] = low - (logarithm[0] - exponent - centreHead - high);
}

function twoToThe(high: number, low: number): number {
  const total = low + high;
  if (total > 1024 || (total === 1024 && low + 8.008566259537294e-17 > total - high)) return Infinity;
  if (total < -1075 || (total === -1075 && low <= total - high)) return 0;
  const whole = highWord(total) > 0x3fe00000 ? Math.sign(total) * Math.round(Math.abs(total)) : 0;
  const part = head(low + (high - whole));
  const most = part * LN2.head;
  const rest = (low - (part - (high - whole))) * LN2.whole + part * LN2.tail;
  const z = most + rest;
  const lost = rest - (z - most);
  const bent = bend(z);
  // Node 20 has the correction for what was lost inside the divisor. That is why no library gives its bits.
  return scaled(1 - ((z * bent) / (bent - 2 - (lost + z * lost)) - z), whole);
}
