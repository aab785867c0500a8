import log from '@stdlib/math-base-special-ln';
import quarterTurnsOfLarge from '@stdlib/math-base-special-rempio2';
import { arccosine, arcsine, arctangent, direction, quarterTurns, sineAfter, tangentAfter } from './angles.js';
import { exponential, hyperbolicTangent } from './exponential.js';
import { exponentOf, highWord, scaled } from './floats.js';
import { power } from './power.js';

/** The functions of `Math` whose last bit the language leaves to the runtime. */
export type Elementary = Pick<
  Math,
  'exp' | 'log' | 'log10' | 'sin' | 'cos' | 'tan' | 'tanh' | 'asin' | 'acos' | 'atan' | 'atan2' | 'pow'
>;

const LOG10_OF_2 = { head: 0.30102999566361177, tail: 3.694239077158931e-13 };

/**
 * Node 20's results from exact operations alone, and so in any runtime. Node 20 follows the formulas and coefficients
 * of Sun's fdlibm. In this folder the order of every sum and product is part of the result. @stdlib supplies
 * the parts in which it agrees with Node 20; its exp, sin, cos, tan, pow and the others differ in the last bit.
 */
export function portableMath(): Elementary {
  const rest = [0.5, 0.5];
  const reduce = (x: number): number => (highWord(x) <= 0x413921fb ? quarterTurns : quarterTurnsOfLarge)(x, rest);
  const isSmall = (x: number): boolean => highWord(x) <= 0x3fe921fb;
  const sine = (x: number, ahead: number): number =>
    isSmall(x) ? sineAfter(ahead, x, 0, true) : sineAfter(reduce(x) + ahead, rest[0], rest[1], false);
  return {
    exp: exponential,
    log,
    log10(x) {
      if (!(x > 0 && x < Infinity)) return log(x);
      const exponent = exponentOf(x) + (x < 1 ? 1 : 0);
      return exponent * LOG10_OF_2.tail + 0.4342944819032518 * log(scaled(x, -exponent)) + exponent * LOG10_OF_2.head;
    },
    sin: (x) => sine(x, 0),
    cos: (x) => sine(x, 1),
    tan: (x) => (isSmall(x) ? tangentAfter(0, x, 0) : tangentAfter(reduce(x), rest[0], rest[1])),
    tanh: hyperbolicTangent,
    asin: arcsine,
    acos: arccosine,
    atan: arctangent,
    atan2: direction,
    pow: power,
  };
}
