/** More digits than this show the noise of floats. */
const MOST_DIGITS = 15;
/** From here on, a rounded number is written with an exponent. */
export const LARGE = 1e9;

function magnitudeOf(value: number): number {
  return Math.floor(Math.log10(Math.abs(value)));
}

/** The significant digits, `least` or more, that it takes to see numbers vary between `low` and `high`. */
export function digitsBetween(low: number, high: number, least: number): number {
  if (!(low < high)) return least;
  const needed = magnitudeOf(Math.max(-low, high)) - magnitudeOf(high - low) + 2;
  return Math.max(least, Math.min(MOST_DIGITS, needed));
}

/** Rounds to significant digits, but keeps those before the point: 1235000 for 1234567.8 would look exact. */
export function rounded(value: number, digits: number): number {
  const whole = Math.abs(value) < LARGE ? magnitudeOf(value) + 1 : 0;
  return Number(value.toPrecision(Math.max(digits, whole)));
}

/** A number for a sentence or a table. */
export function brief(value: number, digits: number = 4): string {
  if (!Number.isFinite(value)) return String(value);
  return value !== 0 && Math.abs(value) < 1e-4
    ? value.toExponential(digits - 1).replace(/\.?0*e/, 'e')
    : String(rounded(value, digits));
}
