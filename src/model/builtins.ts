import { ELEMENTARY } from '../core/math/elementary.js';

export interface Builtin {
  readonly arity: number;
  readonly apply: (...args: number[]) => number;
  /** It takes `arity` arguments or more. */
  readonly variadic?: boolean;
  /** It is defined for all numbers, so the engine need not wait for a condition that guards it. */
  readonly total?: boolean;
  /**
   * For lint: its result is always `whole`, is `exact` for whole numbers, or is one of its arguments, `picked` up to
   * its sign. Any other result may be rounded.
   */
  readonly result?: 'whole' | 'exact' | 'picked';
}

type Traits = Omit<Builtin, 'arity' | 'apply'>;

const unary = (apply: (x: number) => number, traits?: Traits): Builtin => ({ arity: 1, apply, ...traits });
const binary = (apply: (x: number, y: number) => number, traits?: Traits): Builtin => ({ arity: 2, apply, ...traits });

const EXACT: Traits = { total: true, result: 'exact' };
const PICKED: Traits = { total: true, result: 'picked' };
const WHOLE: Traits = { total: true, result: 'whole' };

const TABLE = {
  '+': binary((x, y) => x + y, EXACT),
  '-': binary((x, y) => x - y, EXACT),
  '*': binary((x, y) => x * y, EXACT),
  '/': binary((x, y) => (y === 0 ? NaN : x / y)),
  '^': binary(ELEMENTARY.pow),
  negate: unary((x) => 0 - x, PICKED),
  /** Takes the divisor's sign. */
  mod: binary(
    (x, y) => {
      const rest = x % y;
      return rest !== 0 && rest < 0 !== y < 0 ? rest + y : rest;
    },
    { result: 'exact' },
  ),
  min: binary(Math.min, { ...PICKED, variadic: true }),
  max: binary(Math.max, { ...PICKED, variadic: true }),
  exp: unary(ELEMENTARY.exp),
  sqrt: unary(Math.sqrt),
  abs: unary(Math.abs, PICKED),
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
  sign: unary(Math.sign, { result: 'whole' }),
  /** Halves go away from zero. */
  round: unary((x) => Math.sign(x) * Math.round(Math.abs(x)), WHOLE),
  truncate: unary(Math.trunc, { result: 'whole' }),
  floor: unary(Math.floor, WHOLE),
  ceiling: unary(Math.ceil, WHOLE),
  clamp: {
    arity: 3,
    apply: (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high),
    result: 'picked',
  },
} satisfies Record<string, Builtin>;

export type BuiltinName = keyof typeof TABLE;

/**
 * The mathematics of every notation, for the engine, the checker, why and lint alike. Where a result is undefined,
 * these give NaN, which the caller reports.
 */
export const BUILTINS: Readonly<Record<BuiltinName, Builtin>> = TABLE;

export function isBuiltin(name: string): name is BuiltinName {
  return Object.hasOwn(BUILTINS, name);
}
