import type { Text } from '../document.js';
import { commas, fenced, row, run, sign, SPACE, type Box } from '../math/box.js';
import { numeral } from '../math/signs.js';

export const MISSING = '–';

type Value = number | null | undefined;

const isNumber = (value: Value): value is number => Number.isFinite(value);
const magnitudeOf = (value: number): number => Math.floor(Math.log10(Math.abs(value)));

/** The decimals that show an uncertainty to two digits. Nothing, if there is none. */
export function decimalsFor(uncertainty: Value): number | undefined {
  return isNumber(uncertainty) && uncertainty > 0 ? 1 - magnitudeOf(Number(uncertainty.toPrecision(2))) : undefined;
}

/** To some decimals, or else to `digits` significant digits without trailing zeros. Digits before the point stay. */
export function roundedBox(value: number, decimals?: number, digits = 4): Box {
  if (!Number.isFinite(value)) return numeral(String(value));
  const magnitude = value === 0 ? 0 : magnitudeOf(value);
  const wanted = decimals === undefined ? digits : magnitude + 1 + decimals;
  if (magnitude >= 9 || (magnitude < -4 && (decimals === undefined || decimals > 6))) {
    const text = value.toExponential(Math.min(11, Math.max(0, wanted - 1)));
    return numeral(decimals === undefined ? text.replace(/\.?0+e/, 'e') : text);
  }
  const fixed = value.toFixed(Math.max(0, Math.min(wanted, 12) - magnitude - 1));
  const text = decimals === undefined && fixed.includes('.') ? fixed.replace(/\.?0+$/, '') : fixed;
  return numeral(Number(text) === 0 ? text.replace('-', '') : text);
}

export function numberCell(value: Value, decimals?: number, digits?: number): Text {
  return typeof value === 'number' && !Number.isNaN(value) ? [roundedBox(value, decimals, digits)] : [MISSING];
}

/** An end that the data leave open is infinite. */
export function intervalBox(low: Value, high: Value, decimals?: number): Box {
  return fenced(commas([roundedBox(low ?? -Infinity, decimals), roundedBox(high ?? Infinity, decimals)]), 'square');
}

export function intervalCell(low: Value, high: Value, decimals?: number): Text {
  return isNumber(low) || isNumber(high) ? [intervalBox(low, high, decimals)] : [MISSING];
}

/** `0.52 (0.13)` */
export function withSpread(value: Box, spread: Box): Box {
  return run([value, fenced(spread)], { gap: SPACE });
}

export function probabilityCell(p: Value): Text {
  return isNumber(p) && p < 0.001 ? [row(sign('{<}\\,', 1), numeral('0.001'))] : numberCell(p, 3);
}

export const percent = (share: number): string => `${Number((share * 100).toPrecision(6))}%`;
