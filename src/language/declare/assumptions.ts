import { LeadstoError } from '../../core/diagnostic.js';
import { equalTerms, type Term } from '../../core/term.js';
import { evaluate, fixedValue, isFixed, NO_BINDINGS, type ParameterValues } from '../../model/evaluate.js';
import { constant, type Expr } from '../../model/formula.js';
import { mapChildren, type Change, type Node } from '../../model/walk.js';

/**
 * All that resolving a file has asked about the values of its parameters: whether `1 / rate` is finite, which branch
 * `mode = fast` takes, what a sort's bound is. The result serves any other values that give the same answers.
 */
export class Assumptions {
  /** Those with which the file is resolved, in an order in which each default needs only earlier ones. */
  readonly values: Record<string, Term> = Object.create(null);
  private readonly tests: ((values: ParameterValues) => boolean)[] = [];
  private readonly pinned = new Set<Expr | string>();

  /** Answers a question about the present values, and assumes that answer. */
  ask<Answer>(question: (values: ParameterValues) => Answer): Answer {
    const answer = question(this.values);
    this.tests.push((values) => question(values) === answer);
    return answer;
  }

  /** The same for the values of some expressions. One that is not known before the run has none. */
  askOf<Answer>(exprs: readonly (Expr | undefined)[], question: (...terms: (Term | undefined)[]) => Answer): Answer {
    const asked = (values: ParameterValues): Answer =>
      question(...exprs.map((expr) => expr && fixedValue(expr, values)));
    return exprs.some((expr) => expr?.fixed) ? this.ask(asked) : asked(this.values);
  }

  /** Marks an operation as fixed, if its operands are and it has a value. What has none is left for the run to report. */
  mark(expr: Expr, operands: readonly Expr[]): Expr {
    const hasValue = operands.every(isFixed) && this.ask((values) => valueIfAny(expr, values) !== undefined);
    return hasValue ? { ...expr, fixed: true } : expr;
  }

  /** Puts constants in place of the parameters, which from here on shape the result. */
  readonly pin: Change = <Part extends Node>(node: Part): Part => {
    const expr = node as Expr;
    if (!expr.fixed) return mapChildren(node, this.pin);
    const value = fixedValue(expr, this.values)!;
    const key = expr.kind === 'parameter' ? expr.name : expr;
    if (!this.pinned.has(key)) this.tests.push((values) => equalTerms(fixedValue(expr, values)!, value));
    this.pinned.add(key);
    return constant(value, expr.span) as Part;
  };

  /** The tests run in order, since a later one may rest on an earlier one. */
  holdFor(values: ParameterValues): boolean {
    return this.tests.every((test) => test(values));
  }
}

export function valueIfAny(expr: Expr, values?: ParameterValues): Term | undefined {
  try {
    return evaluate(expr, NO_BINDINGS, values);
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return undefined;
    throw thrown;
  }
}
