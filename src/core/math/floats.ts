const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

const MOST_HALF = 540;
const POWERS_OF_TWO = new Float64Array(2 * MOST_HALF + 1);
for (let i = 0, power = 2 ** -MOST_HALF; i < POWERS_OF_TWO.length; i++, power *= 2) POWERS_OF_TWO[i] = power;

/** The upper half of a float, without its sign: the exponent and 20 bits of the fraction. Ranges are told apart by it. */
export function highWord(x: number): number {
  float[0] = x;
  return words[1] & 0x7fffffff;
}

export function fromHighWord(word: number): number {
  words[1] = word;
  words[0] = 0;
  return float[0];
}

/** The leading 21 bits of a number. The product of two such heads is exact. */
export function head(x: number): number {
  float[0] = x;
  words[0] = 0;
  return float[0];
}

/** The whole part of the base-2 logarithm of a positive number. */
export function exponentOf(x: number): number {
  const biased = highWord(x) >> 20;
  return biased === 0 ? exponentOf(x * 2 ** 54) - 54 : biased - 1023;
}

/** x times 2 to a whole power, rounded once. The product must not be far outside the range of floats. */
export function scaled(x: number, power: number): number {
  const half = power >> 1;
  return x * POWERS_OF_TWO[MOST_HALF + half] * POWERS_OF_TWO[MOST_HALF + ((power - half) | 0)];
}

/** By Horner's rule, with the constant term first. */
export function polynomial(coefficients: readonly number[], x: number): number {
  let sum = coefficients[coefficients.length - 1];
  for (let i = coefficients.length - 2; i >= 0; i--) sum = coefficients[i] + x * sum;
  return sum;
}
