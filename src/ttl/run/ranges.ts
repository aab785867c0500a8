import { FIRST_SYMBOL } from '../../core/term-table.js';
import { BUILTINS, type Builtin, type BuiltinName } from '../../model/builtins.js';
import type { Value } from '../logic/value.js';

// Interval arithmetic: bounds on what a value can come out as, given bounds on some of its parts.

export class Range {
  low = 0.5;
  high = 0.5;
  /** It can only be a whole number. */
  isWhole = false;

  /** `update` works the bounds out anew from those of the parts. */
  constructor(private readonly update?: (range: Range) => void) {}

  /** Bounds in either order. One that is no number leaves that side open, and one that is absent both. */
  set(a: number, b: number): void {
    const low = a <= b ? a : b;
    const high = a <= b ? b : a;
    const isKnown = low <= high && low < FIRST_SYMBOL;
    this.low = isKnown ? low : -Infinity;
    this.high = isKnown && high < FIRST_SYMBOL ? high : Infinity;
  }

  setTo(number: number): void {
    this.set(number, number);
    this.isWhole = Number.isInteger(number);
  }

  read(): this {
    if (this.update !== undefined) this.update(this);
    return this;
  }
}

const ROUNDING: readonly BuiltinName[] = ['round', 'truncate', 'floor', 'ceiling', 'sign'];
const KEEPS_WHOLE: readonly BuiltinName[] = ['+', '-', '*', 'negate', 'abs', 'min', 'max', 'clamp', 'mod'];
/** Each of these rises with each of its arguments, or falls with its only one, also as floats. */
const MONOTONE: readonly BuiltinName[] = [...ROUNDING, 'negate', 'min', 'max', 'clamp', 'sqrt'];
/** These are monotone but for an error in the last digit. */
const NEARLY_MONOTONE: readonly BuiltinName[] = ['exp', 'log', 'log10', 'tanh', 'atan', 'asin', 'acos'];
const LAST_DIGITS = 1e-15;

/** `rangeOf` gives the range of each part that is not to be taken further apart. */
export function compileRange(value: Value, rangeOf: (part: Value) => Range | undefined): Range {
  const given = rangeOf(value);
  if (given) return given;
  if (value.kind !== 'builtin' && value.kind !== 'draw') return new Range((range) => range.set(NaN, NaN));
  const args = value.args.map((arg) => compileRange(arg, rangeOf));
  if (value.kind === 'draw') {
    return new Range((range) => {
      range.set(Math.min(args[0].read().low, args[1].read().low), Math.max(args[0].high, args[1].high));
      if (!value.isBounded && range.low < range.high) range.set(NaN, NaN);
    });
  }
  const bound = boundsOfBuiltin(value.name, args);
  const [rounds, keepsWhole] = [ROUNDING.includes(value.name), KEEPS_WHOLE.includes(value.name)];
  return new Range((range) => {
    let isWhole = keepsWhole;
    for (let i = 0; i < args.length; i++) if (!args[i].read().isWhole) isWhole = false;
    range.isWhole = rounds || isWhole;
    bound(range);
  });
}

function boundsOfBuiltin(name: BuiltinName, args: readonly Range[]): (range: Range) => void {
  const { apply } = BUILTINS[name] as Builtin;
  const [a, b] = args;
  const ends = (range: Range): void =>
    args.length > 2
      ? range.set(apply(...args.map(({ low }) => low)), apply(...args.map(({ high }) => high)))
      : range.set(apply(a.low, (b ?? a).low), apply(a.high, (b ?? a).high));
  const corners = (range: Range): void => {
    const p = apply(a.low, b.low);
    const q = apply(a.low, b.high);
    const r = apply(a.high, b.low);
    const s = apply(a.high, b.high);
    range.set(Math.min(p, q, r, s), Math.max(p, q, r, s));
  };
  const hasZero = ({ low, high }: Range): boolean => low <= 0 && high >= 0;
  if (name === '+') return (range) => range.set(a.low + b.low, a.high + b.high);
  if (MONOTONE.includes(name)) return ends;
  if (name === '-') return (range) => range.set(a.low - b.high, a.high - b.low);
  if (name === '*') return corners;
  if (name === '/') return (range) => (hasZero(b) ? range.set(NaN, NaN) : corners(range));
  if (name === 'abs') return (range) => range.set(Math.max(0, a.low, -a.high), Math.max(-a.low, a.high));
  return (range) => {
    if (args.every(({ low, high }) => low === high)) return ends(range);
    if (NEARLY_MONOTONE.includes(name)) ends(range);
    else if (name === '^' && (a.low >= 0 || (b.isWhole && b.low === b.high && b.low > 0))) {
      corners(range);
      if (hasZero(a)) range.set(Math.min(range.low, 0), range.high);
    } else if (name === 'mod' && !hasZero(b)) range.set(Math.min(0, b.low), Math.max(0, b.high));
    else if (name === 'sin' || name === 'cos') range.set(-1, 1);
    else if (name === 'atan2') range.set(-Math.PI, Math.PI);
    else if (name === 'hypot') range.set(0, apply(Math.max(-a.low, a.high), Math.max(-b.low, b.high)));
    else range.set(NaN, NaN);
    range.set(range.low - Math.abs(range.low) * LAST_DIGITS, range.high + Math.abs(range.high) * LAST_DIGITS);
  };
}
