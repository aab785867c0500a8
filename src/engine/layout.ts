import type { Span } from '../core/diagnostic.js';
import { TermTable } from '../core/term-table.js';
import { fixedValue, type ParameterValues } from '../model/evaluate.js';
import type { Expr } from '../model/formula.js';
import type { Fact, Model, Rule } from '../model/model.js';
import { Catalogue, type StateKey } from './catalogue.js';

/** What an effect came from, for messages. */
export interface Origin {
  /** `the rule song`, `this fact`, `the input orders.csv` */
  readonly label: string;
  readonly span?: Span;
}

export function originOf(origin: Rule | Fact): Origin {
  if (!('timing' in origin)) return { label: 'this fact', span: origin.span };
  return { label: origin.name === undefined ? 'this rule' : `the rule ${origin.name}`, span: origin.span };
}

/** `rate` or `1 - rate`: each run works it out once, into `runtime.parameters[index]`. */
export interface ParameterSlot {
  readonly kind: 'parameter';
  readonly index: number;
  readonly expr: Expr;
  readonly isNumber: boolean;
  /** Known only where the plan depends on it, as in `cell(X + stride)`. */
  isWhole?: boolean;
}

/** The numbers that a program's code knows things by: of states, terms, origins and parameters. */
export class Layout {
  readonly states: Catalogue;
  /** Each run starts from a copy. */
  readonly terms = new TermTable();
  readonly origins: Origin[] = [];
  readonly slots: ParameterSlot[] = [];
  /** A hidden state that holds the present step. A rule that reads it has a new binding in each step. */
  stepCounter: StateKey | undefined = undefined;
  private readonly slotsByKey = new Map<string | Expr, ParameterSlot>();

  constructor(private readonly model: Model) {
    this.states = new Catalogue(model);
  }

  slotFor(expr: Expr): ParameterSlot {
    const key = expr.kind === 'parameter' ? expr.name : expr;
    let slot = this.slotsByKey.get(key);
    if (!slot) {
      const isNumber = typeof fixedValue(expr, this.model.parameters) === 'number';
      this.slots.push((slot = { kind: 'parameter', index: this.slots.length, expr, isNumber, isWhole: undefined }));
      this.slotsByKey.set(key, slot);
    }
    return slot;
  }

  noteWhetherWhole(slot: ParameterSlot): void {
    slot.isWhole = Number.isSafeInteger(fixedValue(slot.expr, this.model.parameters));
  }

  /** Whether these values are of the kinds that the code was planned for. */
  suits(parameters: ParameterValues): boolean {
    return this.slots.every(({ expr, isNumber, isWhole }) => {
      if (expr.kind === 'builtin' && isWhole === undefined) return true;
      const value = fixedValue(expr, parameters);
      return (
        isNumber === (typeof value === 'number') && (isWhole === undefined || isWhole === Number.isSafeInteger(value))
      );
    });
  }

  countSteps(): StateKey {
    const kind = { truth: true, opposite: undefined, valued: true, persistent: true, declared: true, hidden: true };
    return (this.stepCounter ??= this.states.add({ name: 'step', arity: 1, ...kind }));
  }
}
