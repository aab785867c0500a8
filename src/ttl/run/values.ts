import { FIRST_SYMBOL, indexOfCode, isUsableNumber, type Code, type TermTable } from '../../core/term-table.js';
import { BUILTINS, type Builtin } from '../../model/builtins.js';
import { isKnown, isTimed, type Value, type Var } from '../logic/value.js';
import type { Machine } from './machine.js';

export type Evaluator = () => Code;
export type Matcher = (code: Code) => boolean;

export function compileValue(value: Value, machine: Machine): Evaluator {
  switch (value.kind) {
    case 'code': {
      const { code } = value;
      return () => code;
    }
    case 'variable': {
      const [{ slots }, { id }] = [machine, value.variable];
      return () => slots[id];
    }
    case 'compound': {
      const args = value.args.map((arg) => compileValue(arg, machine));
      return () => {
        const parts = [value.functor, ...args.map((arg) => arg())];
        return parts.some(Number.isNaN) ? NaN : machine.world.terms.compound(parts);
      };
    }
    case 'lookup': {
      const [{ apply }, arg] = [value, compileValue(value.args[0], machine)];
      return () => apply(arg());
    }
    case 'builtin': {
      const computed = compileBuiltin(value, machine);
      // A sum of times is exact. A product is rounded only where it is used as a time.
      return (value.name === '+' || value.name === '-') && isTimed(value) ? rounded(computed, machine) : computed;
    }
  }
}

export function rounded(value: Evaluator, { resolution }: Machine): Evaluator {
  return () => {
    const time = value();
    return Number.isInteger(time) ? time : resolution.round(time);
  };
}

/** The value in ticks, or NaN if it is no number. */
export function compileTicks(value: Value, machine: Machine): Evaluator {
  const { resolution } = machine;
  const toTicks = (time: Code): number =>
    time < FIRST_SYMBOL ? resolution.toTicks(Math.max(-1e250, Math.min(time, 1e250))) : NaN;
  if (value.kind === 'code') {
    const ticks = toTicks(value.code);
    return () => ticks;
  }
  const time = compileValue(value, machine);
  return () => toTicks(time());
}

function compileBuiltin({ name, args, span }: Value & { kind: 'builtin' }, machine: Machine): Evaluator {
  const { apply } = BUILTINS[name] as Builtin;
  const operands = args.map((arg) => compileValue(arg, machine));
  const checked = (result: number): Code => {
    if (isUsableNumber(result)) return result + 0;
    machine.setting.notFinite.note(span);
    return NaN;
  };
  if (operands.length === 2) {
    const [left, right] = operands;
    return () => {
      const a = left();
      const b = right();
      return a < FIRST_SYMBOL && b < FIRST_SYMBOL ? checked(apply(a, b)) : NaN;
    };
  }
  return () => {
    const numbers = operands.map((operand) => operand());
    return numbers.every((number) => number < FIRST_SYMBOL) ? checked(apply(...numbers)) : NaN;
  };
}

/** Matches a term against a value, binding the variables that `bound` lacks, and adds those to `bound`. */
export function compileMatcher(value: Value, bound: Set<Var>, machine: Machine): Matcher {
  if (value.kind === 'variable' && !bound.has(value.variable)) {
    const [{ slots }, { id }] = [machine, value.variable];
    bound.add(value.variable);
    return (code) => {
      slots[id] = code;
      return true;
    };
  }
  if (value.kind === 'compound' && !isKnown(value, bound)) {
    const args = value.args.map((arg) => compileMatcher(arg, bound, machine));
    return compoundMatcher(value.functor, args, machine.world.terms);
  }
  const known = compileValue(value, machine);
  return (code) => code === known();
}

export function compoundMatcher(functor: Code, args: readonly Matcher[], terms: TermTable): Matcher {
  return (code) => {
    if (!(code >= FIRST_SYMBOL)) return false;
    const parts = terms.parts[indexOfCode(code)];
    return parts.length === args.length + 1 && parts[0] === functor && args.every((arg, i) => arg(parts[i + 1]));
  };
}
