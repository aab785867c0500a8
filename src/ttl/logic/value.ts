import type { Span } from '../../core/diagnostic.js';
import { FIRST_SYMBOL, isUsableNumber, type Code } from '../../core/term-table.js';
import { BUILTINS, type Builtin, type BuiltinName } from '../../model/builtins.js';
import type { Variable } from '../../model/formula.js';

/** Later than any trace: the bound of what has none. */
export const FAR = 1e200;

/** One use of a declared variable, or a variable that lowering adds to hold a result. */
export interface Var {
  readonly id: number;
  readonly declaration?: Variable;
  /** A time stays a range in the zone, until something pins it to one instant. All others are bound to terms. */
  readonly isTime: boolean;
  /** The classic times that a variable counts: numbered pieces, or whole times. */
  grid?: 'pieces' | 'whole';
  domain?: Domain;
  /** Its number is a time or a duration, and so is rounded before it is compared. */
  isTimed?: boolean;
}

export interface VariableSupply {
  fresh(traits?: Partial<Omit<Var, 'id'>>): Var;
}

/** An expression that reads no state. It gives the code of a term, or NaN if it is absent. */
export type Value =
  | { readonly kind: 'code'; readonly code: Code }
  | { readonly kind: 'variable'; readonly variable: Var }
  | { readonly kind: 'compound'; readonly functor: Code; readonly args: readonly Value[] }
  | { readonly kind: 'builtin'; readonly name: BuiltinName; readonly args: readonly Value[]; readonly span?: Span }
  /** A look-up in the traces, such as a run's parameter. */
  | {
      readonly kind: 'lookup';
      readonly apply: (code: Code) => Code;
      readonly args: readonly [Value];
      readonly isTimed?: boolean;
      /** It gives this parameter, which has one value in the whole trace. */
      readonly parameter?: string;
    }
  /** Any number that a draw could give: between the arguments, or any at all unless they are equal. */
  | { readonly kind: 'draw'; readonly isBounded: boolean; readonly args: readonly [Value, Value] }
  /** 1 if the draws in the second argument could make it the first, and otherwise 0. */
  | { readonly kind: 'possible'; readonly args: readonly [Value, Value]; readonly onUnbounded: () => void }
  /** A bound of the classic piece with this number. */
  | { readonly kind: 'piece'; readonly side: 'begin' | 'end'; readonly args: readonly [Value] };

/** A sort, in codes. */
export type Domain =
  | { readonly kind: 'any' | 'real' | 'integer' | 'interval' }
  | { readonly kind: 'range'; readonly low: Value; readonly high: Value }
  | { readonly kind: 'listed'; readonly codes: readonly Code[] }
  | { readonly kind: 'compound'; readonly functor: Code; readonly parts: readonly Domain[] }
  | { readonly kind: 'union'; readonly parts: readonly Domain[] }
  /** Where a recursive sort contains itself. */
  | { readonly kind: 'tested'; readonly test: (code: Code) => boolean };

export function code(value: Code): Value {
  return { kind: 'code', code: value };
}

export function variable(of: Var): Value {
  return { kind: 'variable', variable: of };
}

export const ZERO = code(0);

export function isCode(value: Value, wanted: Code): boolean {
  return value.kind === 'code' && value.code === wanted;
}

export function builtin(name: BuiltinName, args: readonly Value[], span?: Span): Value {
  const numbers = args.map((arg) => (arg.kind === 'code' ? arg.code : NaN));
  const result = numbers.every((number) => number < FIRST_SYMBOL) ? (BUILTINS[name] as Builtin).apply(...numbers) : NaN;
  return isUsableNumber(result) ? code(result + 0) : { kind: 'builtin', name, args, span };
}

export function lookup(apply: (code: Code) => Code, arg: Value, isTimed = false): Value {
  return arg.kind === 'code' && !isTimed ? code(apply(arg.code)) : { kind: 'lookup', apply, args: [arg], isTimed };
}

export function variablesOfValue(value: Value): Var[] {
  return variablesOfValues([value]);
}

export function variablesOfValues(values: readonly Value[], found: Var[] = []): Var[] {
  for (const value of values) {
    if (value.kind === 'variable') found.push(value.variable);
    else if (value.kind !== 'code') variablesOfValues(value.args, found);
  }
  return found;
}

export function isKnown(value: Value, bound: ReadonlySet<Var>): boolean {
  if (value.kind === 'code') return true;
  return value.kind === 'variable' ? bound.has(value.variable) : value.args.every((arg) => isKnown(arg, bound));
}

/** Whether terms can be matched against the values. Bare variables are bound first, and the rest from left to right. */
export function areMatchable(values: readonly Value[], bound: ReadonlySet<Var>): boolean {
  const seen = new Set([...bound, ...variablesOfValues(values.filter(({ kind }) => kind === 'variable'))]);
  const isMatchable = (value: Value): boolean => {
    if (value.kind === 'variable') seen.add(value.variable);
    return value.kind === 'compound' ? value.args.every(isMatchable) : isKnown(value, seen);
  };
  return values.every(isMatchable);
}

/** Whether the value is in units of time. A ratio of two times is not, and nor is a time weighted by a level. */
export function isTimed(value: Value): boolean {
  if (value.kind === 'variable') return value.variable.isTime || !!value.variable.isTimed;
  if (value.kind === 'lookup') return !!value.isTimed;
  if (value.kind !== 'builtin') return value.kind === 'piece';
  if (value.name === '*') return value.args.some((arg, i) => isTimed(arg) && isCount(value.args[1 - i]));
  if (value.name === '/') return isTimed(value.args[0]) && !isTimed(value.args[1]);
  return ['+', '-', 'negate', 'abs', 'min', 'max', 'clamp', 'mod'].includes(value.name) && value.args.some(isTimed);
}

function isCount(value: Value): boolean {
  const kind = value.kind === 'variable' ? value.variable.domain?.kind : undefined;
  return kind === 'integer' || kind === 'range' || isConstant(value);
}

/** Whether the value follows from constants and parameters alone. */
export function isConstant(value: Value): boolean {
  if (value.kind === 'builtin') return value.args.every(isConstant);
  return value.kind === 'code' || (value.kind === 'lookup' && value.parameter !== undefined);
}

export function hasDraw(value: Value): boolean {
  return value.kind === 'draw' || ('args' in value && value.args.some(hasDraw));
}

export function valuesOfDomain(domain: Domain): Value[] {
  if (domain.kind === 'range') return [domain.low, domain.high];
  return 'parts' in domain ? domain.parts.flatMap(valuesOfDomain) : [];
}

export function isFiniteDomain(domain: Domain): boolean {
  if ('parts' in domain) return domain.parts.every(isFiniteDomain);
  return domain.kind === 'range' || domain.kind === 'listed' || domain.kind === 'interval';
}
