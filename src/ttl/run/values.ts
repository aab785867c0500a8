import { FIRST_SYMBOL, isUsableNumber, type Code, type TermTable } from '../../core/term-table.js';
import { BUILTINS, type Builtin } from '../../model/builtins.js';
import { hasDraw, isKnown, isTimed, type Value, type Var } from '../logic/value.js';
import type { Machine } from './machine.js';
import { Operand } from './operand.js';
import { compileRange, Range } from './ranges.js';

export type Matcher = (code: Code) => boolean;

function constantOperand(code: Code): Operand {
  return new Operand(Float64Array.of(code), 0, undefined, true);
}

/** What depends only on constants is computed at once, unless it is not finite, which counts only where it is used. */
function computed(
  inputs: readonly Operand[],
  { environment }: Machine,
  filler: (cell: Float64Array) => () => void,
): Operand {
  const cell = new Float64Array(1);
  const operand = new Operand(cell, 0, filler(cell));
  if (!inputs.every(({ isConstant }) => isConstant)) return operand;
  const { count, span } = environment.notFinite;
  const code = operand.read();
  if (environment.notFinite.count === count) return constantOperand(code);
  Object.assign(environment.notFinite, { count, span });
  return operand;
}

export function compileValue(value: Value, machine: Machine): Operand {
  if (value.kind === 'code') return constantOperand(value.code);
  if (value.kind === 'variable') return new Operand(machine.slots, value.variable.id, undefined);
  if (value.kind === 'draw') return constantOperand(NaN);
  if (value.kind === 'possible') return compilePossible(value, machine);
  const args = value.args.map((arg) => compileValue(arg, machine));
  if (value.kind === 'builtin') return computed(args, machine, (cell) => builtinFiller(value, args, cell, machine));
  return computed(args, machine, (cell) => {
    if (value.kind === 'piece') {
      const [pieces, [arg], isEnd] = [machine.environment.pieces(), args, value.side === 'end'];
      return () => void (cell[0] = isEnd ? pieces.endOf(arg.read()) : pieces.timeOf(arg.read()));
    }
    if (value.kind === 'lookup') {
      const [{ apply }, [arg]] = [value, args];
      return () => void (cell[0] = apply(arg.read()));
    }
    return () => {
      const parts = [value.functor, ...args.map((arg) => arg.read())];
      cell[0] = parts.some(Number.isNaN) ? NaN : machine.world.terms.compound(parts);
    };
  });
}

/** Another tool's arithmetic may differ from ours in the last digits. */
const TOLERANCE = 1e-9;

function compilePossible(
  { args: [value, wanted], onUnbounded }: Value & { kind: 'possible' },
  machine: Machine,
): Operand {
  const [found, cell] = [compileValue(value, machine), new Float64Array(1)];
  const exact = hasDraw(wanted) ? undefined : compileValue(wanted, machine);
  const range = compileRange(wanted, (part) => {
    const known = hasDraw(part) ? undefined : compileValue(part, machine);
    return known && new Range((own) => own.setTo(known.read()));
  });
  const isPossible = (): boolean => {
    const number = found.read();
    const slack = TOLERANCE * Math.max(1, Math.abs(number));
    if (exact) {
      const code = exact.read();
      return code === number || (code < FIRST_SYMBOL && Math.abs(number - code) <= slack);
    }
    const { low, high, isWhole } = range.read();
    if (low === -Infinity && high === Infinity) onUnbounded();
    if (!(number < FIRST_SYMBOL)) return wanted.kind === 'compound';
    return (
      low - slack <= number && number <= high + slack && (!isWhole || Math.abs(number - Math.round(number)) <= slack)
    );
  };
  return new Operand(cell, 0, () => void (cell[0] = Number(isPossible())));
}

export function roundTime(time: Code, { resolution }: Machine): Code {
  return Number.isInteger(time) ? time : resolution.round(time);
}

/** The value in ticks, or NaN if it is no number. */
export function compileTicks(value: Value, machine: Machine): Operand {
  const [{ resolution }, operand] = [machine, compileValue(value, machine)];
  return computed([operand], machine, (cell) => () => {
    const time = operand.read();
    cell[0] = time < FIRST_SYMBOL ? resolution.toTicks(Math.max(-1e250, Math.min(time, 1e250))) : NaN;
  });
}

function builtinFiller(
  value: Value & { kind: 'builtin' },
  args: readonly Operand[],
  cell: Float64Array,
  machine: Machine,
): () => void {
  const { name, span } = value;
  const { apply } = BUILTINS[name] as Builtin;
  if (args.length > 2) {
    return () => {
      const numbers = args.map((arg) => arg.read());
      cell[0] = numbers.every((number) => number < FIRST_SYMBOL) ? apply(...numbers) : NaN;
    };
  }
  const [left, right = constantOperand(0)] = args;
  const sign = name === '+' ? 1 : name === '-' ? -1 : 0;
  // A sum of times is exact. A product is rounded only where it is used as a time.
  const isRounded = sign !== 0 && isTimed(value);
  return () => {
    const a = left.read();
    const b = right.read();
    if (!(a < FIRST_SYMBOL && b < FIRST_SYMBOL)) return void (cell[0] = NaN);
    const result = sign === 0 ? apply(a, b) : a + sign * b;
    if (isUsableNumber(result)) cell[0] = (isRounded ? roundTime(result, machine) : result) + 0;
    else cell[0] = machine.environment.notFinite.note(span);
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
  return (code) => code === known.read();
}

export function compoundMatcher(functor: Code, args: readonly Matcher[], terms: TermTable): Matcher {
  return (code) => {
    const at = terms.argumentsOf(code, functor, args.length);
    return at >= 0 && args.every((arg, i) => arg(terms.parts[at + i]));
  };
}
