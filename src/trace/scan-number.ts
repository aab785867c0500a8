import { asciiText } from './byte-cache.js';

const [MINUS, ZERO, NINE] = [45, 48, 57];
const POWERS = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));
/** More digits than this may not fit 31 bits. */
const SMALL_DIGITS = 9;

/**
 * Reads a decimal without an exponent into `into[slot]`, and gives the position after it, or -1 if there is none.
 * It makes no string, and returns no float, since either would be allocated for every number of a file.
 */
export function scanNumber(
  bytes: Uint8Array,
  from: number,
  decimalSign: number,
  into: Float64Array,
  slot: number,
): number {
  let at = from;
  let value = 0;
  let byte = bytes[at];
  for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) value = (value * 10 + byte - ZERO) | 0;
  if (at === from || at - from > SMALL_DIGITS || byte === decimalSign)
    return scanDecimal(bytes, from, decimalSign, into, slot);
  into[slot] = value;
  return at;
}

function scanDecimal(bytes: Uint8Array, from: number, decimalSign: number, into: Float64Array, slot: number): number {
  const first = bytes[from] === MINUS ? from + 1 : from;
  let at = first;
  let digits = 0;
  let point = -1;
  for (; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte >= ZERO && byte <= NINE) digits = digits * 10 + (byte - ZERO);
    else if (byte === decimalSign && point < 0) point = at;
    else break;
  }
  if (at === first || point === first || point === at - 1 || at - first > 40) return -1;
  // While the digits are exact, so are both sides of the division, and its result is the nearest float.
  const decimals = point < 0 ? 0 : at - point - 1;
  const isExact = digits < Number.MAX_SAFE_INTEGER && decimals < POWERS.length;
  const size = isExact ? digits / POWERS[decimals] : Number(asciiText(bytes, first, at).replace(',', '.'));
  into[slot] = first === from ? size : 0 - size;
  return at;
}
