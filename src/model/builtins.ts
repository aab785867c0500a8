import { ELEMENTARY } from '../core/math/elementary.js';

export interface Builtin {
  /** min and max take this many or more. */
  readonly arity: number;
  readonly apply: (...args: number[]) => number;
}

const unary = (apply: (x: number) => number): Builtin => ({ arity: 1, apply });
const binary = (apply: (x: number, y: number) => number): Builtin => ({ arity: 2, apply });

/** The mathematics of every notation. Where a result is undefined, these give NaN, which the caller reports. */
export const BUILTINS = {
  '+': binary((x, y) => x + y),
  '-': binary((x, y) => x - y),
  '*': binary((x, y) => x * y),
  '/': binary((x, y) => (y === 0 ? NaN : x / y)),
  '^': binary(ELEMENTARY.pow),
  negate: unary((x) => 0 - x),
  /** Takes the divisor's sign. */
  mod: binary((x, y) => {
    const rest = x % y;
    return rest !== 0 && rest < 0 !== y < 0 ? rest + y : rest;
  }),
  min: binary(Math.min),
  max: binary(Math.max),
  exp: unary(ELEMENTARY.exp),
  sqrt: unary(Math.sqrt),
  abs: unary(Math.abs),
  log: unary((x) => (x === 0 ? NaN : ELEMENTARY.log(x))),
  log10: unary((x) => (x === 0 ? NaN : ELEMENTARY.log10(x))),
  sin: unary(ELEMENTARY.sin),
  cos: unary(ELEMENTARY.cos),
  tan: unary(ELEMENTARY.tan),
  tanh: unary(ELEMENTARY.tanh),
  asin: unary(ELEMENTARY.asin),
  acos: unary(ELEMENTARY.acos),
  atan: unary(ELEMENTARY.atan),
  atan2: binary(ELEMENTARY.atan2),
  hypot: binary((x, y) => Math.sqrt(x * x + y * y)),
  sign: unary(Math.sign),
  /** Halves go away from zero. */
  round: unary((x) => Math.sign(x) * Math.round(Math.abs(x))),
  truncate: unary(Math.trunc),
  floor: unary(Math.floor),
  ceiling: unary(Math.ceil),
  clamp: { arity: 3, apply: (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high) },
} satisfies Record<string, Builtin>;

export type BuiltinName = keyof typeof BUILTINS;

export function isBuiltin(name: string): name is BuiltinName {
  return Object.hasOwn(BUILTINS, name);
}
