import type { Span } from '../../core/diagnostic.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import { BUILTINS } from '../../model/builtins.js';
import { writeAggregate } from './aggregate.js';
import type { Coder, Values } from './coder.js';
import { writeElement, writeKept } from './column-coder.js';
import type { Slot, Value } from './goal.js';
import type { Site } from './support.js';
import { notFinite, type Writer } from './writer.js';

/** Writes the code that computes values. Where a value is absent, that code rejects the present solution. */
export class ValueCoder implements Values {
  private readonly out: Writer;

  constructor(private readonly goals: Coder) {
    this.out = goals.out;
  }

  /** A name for the value, which is refused if it is not finite. */
  checked(value: Value): string {
    const name = this.out.constant(this.unchecked(value));
    if (value.kind === 'builtin')
      this.out.line(`if (${notFinite(name)}) ${this.refusal('refuseNotFinite', value.span)}`);
    if (value.kind !== 'slot' && isNumeric(value)) this.out.numbers.add(name);
    return name;
  }

  /** Adding 0 turns -0 into 0, so that equal numbers have equal codes. */
  unchecked(value: Value): string {
    const text = this.expression(value);
    if (value.kind !== 'builtin') return text;
    if (!this.out.keepsVariables) return `${text} + 0`;
    // Where each step waits for the last one's variables, a branch adds nothing to the wait.
    const name = this.out.constant(text);
    return `(${name} === 0 ? 0 : ${name})`;
  }

  /** A statement that throws, naming the variables that are bound here. */
  refusal(method: 'refuseNotFinite' | 'refuseAbsent' | 'refuseWeights', span?: Span): string {
    const named = [...this.out.names].filter(([slot]) => slot.name !== undefined);
    const site: Site = { origin: this.goals.origin, span, names: named.map(([slot]) => slot.name as string) };
    return `${this.goals.support}.${method}(${this.out.object(site)}, [${named.map(([, name]) => name).join(', ')}]);`;
  }

  /** The value as an operand: a symbol makes the result NaN. */
  number(value: Value): string {
    if (isNumeric(value)) return this.expression(value);
    const name = this.out.constant(this.expression(value));
    if (this.out.numbers.has(name)) return name;
    return `(${name} < ${FIRST_SYMBOL} ? ${name} : ${this.goals.support}.notANumber(${name}))`;
  }

  private expression(value: Value): string {
    const { out, goals } = this;
    switch (value.kind) {
      case 'slot':
        return out.names.get(value) as string;
      case 'code':
        return value.code < 0 ? `(${value.code})` : String(value.code);
      case 'parameter':
        return out.parameter(value.index);
      case 'now':
      case 'period':
        return value.kind;
      case 'builtin':
        return this.builtin(value);
      case 'compound': {
        const args = value.args.map((arg) => this.checked(arg));
        const parts = out.object(new Float64Array(args.length + 1).fill(value.functor));
        args.forEach((arg, i) => out.line(`${parts}[${i + 1}] = ${arg};`));
        return out.constant(`${goals.support}.compound(${parts}, ${out.object(goals.origin)})`);
      }
      case 'if': {
        const condition = goals.holds(value.condition);
        return this.firstOf([
          (give) => {
            out.rejectIf(`!${condition}`);
            give(value.then);
          },
          (give) => {
            out.rejectIf(condition);
            give(value.otherwise);
          },
        ]);
      }
      case 'under': {
        const { goal, otherwise } = value;
        return this.firstOf([
          (give) => {
            goals.solve(goal.goals, goal.locals);
            give(value.value);
          },
          (give) => otherwise && give(otherwise),
        ]);
      }
      case 'aggregate':
        return writeAggregate(goals, value);
      case 'element':
        return writeElement(out, value, this.expression(value.at));
      case 'draw': {
        const over = value.over.map((slot) => out.names.get(slot) ?? '0').join(', ');
        const key = `${out.linked(({ chance }) => chance)}.key(cells, offset, now, ${value.site}, [${over}])`;
        return out.constant(`${key}.${value.normal ? 'normal' : 'uniform'}()`);
      }
    }
  }

  /** The value that the first of the attempts gives without rejecting. */
  private firstOf(attempts: readonly ((give: (value: Value) => void) => void)[]): string {
    const { out } = this;
    const result = out.variable('0');
    const { reject } = out;
    out.numbers.add(result);
    out.block((leave) => {
      const give = (value: Value): void => {
        const name = this.checked(value);
        if (!out.numbers.has(name)) out.numbers.delete(result);
        out.line(`${result} = ${name}; ${leave}`);
      };
      for (const attempt of attempts) out.block(() => attempt(give));
      out.line(reject);
    });
    return result;
  }

  private builtin({ name, args }: Value & { kind: 'builtin' }): string {
    const operands = args.map((arg) => this.number(arg));
    if (name === '+' || name === '-' || name === '*') return `(${operands.join(` ${name} `)})`;
    if (name === 'exp') return writeKept(this.out, this.out.object(BUILTINS.exp.apply), operands[0]);
    const call = (): string => `${this.out.object(BUILTINS[name].apply)}(${operands.join(', ')})`;
    if (name !== '/' && name !== 'mod') return call();
    const divisor = (operands[1] = this.out.constant(operands[1]));
    return `(${divisor} === 0 ? ${this.goals.support}.dividedByZero() : ${name === '/' ? operands.join(' / ') : call()})`;
  }
}

/** Whether a value is sure to be a number. A slot's sort is tested before anything else uses the slot. */
export function isNumeric(value: Value): boolean {
  if (value.kind === 'slot') return hasNumericSort(value);
  if (value.kind === 'code') return value.code < FIRST_SYMBOL;
  if (value.kind === 'parameter' || value.kind === 'element') return value.isNumber;
  if (value.kind === 'aggregate') return !value.operator.startsWith('arg');
  return value.kind === 'builtin' || value.kind === 'draw' || value.kind === 'now' || value.kind === 'period';
}

function hasNumericSort({ sort }: Slot): boolean {
  return sort.kind === 'real' || sort.kind === 'integer' || sort.kind === 'range';
}
