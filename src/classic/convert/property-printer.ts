import { TRUE, type Expr, type Formula, type Variable } from '../../model/formula.js';
import { unusedName } from '../unused-name.js';
import { BREAK } from './layout.js';
import { COMPARISON, IMPLIES, OPEN_ENDED, PART, PRIMARY, Printer, type Printed } from './printer.js';
import type { Named } from './rewrite.js';

/** A property that is used by others. One classic definition gives several if its uses differ in meaning. */
export interface Part {
  /** The classic name, or a helper's. */
  readonly origin: string;
  readonly declaration: string;
}

/** Writes properties that are over real time already. */
export class PropertyPrinter extends Printer {
  /** Those that have been used and are still to be declared. */
  readonly parts: Part[] = [];
  /** The names of the file's own properties. */
  readonly taken = new Set<string>();
  protected override readonly inProperties = true;
  private readonly names = new Map<string, string>();
  private readonly printed = new Map<Formula, string>();

  /** A parameter shows its sort only if it is a time or a trace: a classic one takes whatever it is given. */
  signature(parameters: readonly Variable[], body: Formula): string {
    const formals = parameters.map(
      ({ name, sort }) => this.variable(name) + (['time', 'trace'].includes(sort.kind) ? `: ${sort.kind}` : ''),
    );
    return `${formals.length > 0 ? `(${formals.join(', ')})` : ''}:${BREAK}${this.formula(body)}`;
  }

  protected override printFormula(formula: Formula): Printed {
    switch (formula.kind) {
      case 'holds': {
        const truth = formula.truth === 'true' ? '' : ` is ${formula.truth}`;
        return [
          `${this.formula(formula.state, PART)}${truth} at ${this.expr(formula.time)}${this.on(formula.trace)}`,
          COMPARISON,
        ];
      }
      case 'becomes':
        return [`${this.formula(formula.operand, PART)} becomes ${formula.truth}`, COMPARISON];
      case 'named':
        return this.call(this.nameOf(formula), formula.args, (arg) => this.expr(arg));
      default:
        return super.printFormula(formula);
    }
  }

  protected override printExpr(expr: Expr): Printed {
    switch (expr.kind) {
      case 'bound':
        return [expr.trace ? `${this.expr(expr.trace)}.${expr.side}` : expr.side, PRIMARY];
      case 'measure':
        return [`(duration of ${this.formula(expr.state, PART)}${this.on(expr.trace)})`, PRIMARY];
      case 'aggregate': {
        const where = expr.where === TRUE ? '' : `${BREAK}where ${this.formula(expr.where, IMPLIES)}`;
        return [
          `sum(${this.expr(expr.value, OPEN_ENDED)}${BREAK}for ${this.binders(expr.variables)}${where})`,
          PRIMARY,
        ];
      }
      default:
        return super.printExpr(expr);
    }
  }

  private on(trace: Expr | undefined): string {
    return trace ? ` in ${this.expr(trace, PRIMARY)}` : '';
  }

  private nameOf({ name: origin, parameters, body }: Named): string {
    if (parameters.length === 0) return origin;
    const text = this.printed.get(body) ?? this.declaration(() => this.signature(parameters, body));
    this.printed.set(body, text);
    let name = this.names.get(origin + text);
    if (name !== undefined) return name;
    name = unusedName(origin, (candidate) => this.taken.has(candidate));
    this.taken.add(name);
    this.names.set(origin + text, name);
    this.parts.push({ origin, declaration: `property ${this.name(name, parameters.length)}${text}` });
    return name;
  }
}
