import { isPatternVariable, type Pattern } from '../../core/pattern.js';
import { constant, type AtomExpr, type Expr, type Formula, type Variable } from '../../model/formula.js';
import type { Constants } from './constants.js';
import { foregoneOutcome } from './foregone.js';
import { BREAK } from './layout.js';
import { SortNames } from './sorts.js';
import { capitalName, spellName } from './spelling.js';

/** How tightly a form binds, from loosest to tightest. */
export const [OPEN_ENDED, IMPLIES, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, PART, PRIMARY] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
];

export type Printed = readonly [text: string, level: number];

const INFIX_LEVELS: ReadonlyMap<string, number> = new Map([
  ['+', SUM],
  ['-', SUM],
  ['*', PRODUCT],
  ['/', PRODUCT],
  ['mod', PRODUCT],
]);

export function bracket([text, level]: Printed, least: number): string {
  return level < least ? `(${text})` : text;
}

/** Writes expressions and state formulas in `.leadsto`. */
export class Printer {
  readonly sorts: SortNames;
  /** What there is to say about the statement that is being printed. */
  readonly notes: string[] = [];
  protected readonly inProperties: boolean = false;
  private variables = new Map<string, string>();
  private declared = new Map<string, Variable>();

  constructor(
    private readonly constants: Constants,
    sortNames: readonly string[],
  ) {
    this.sorts = new SortNames(this, sortNames);
  }

  /** Prints a declaration, whose variables are its own. */
  declaration<Result>(print: () => Result): Result {
    const outer = [this.variables, this.declared] as const;
    [this.variables, this.declared] = [new Map(), new Map()];
    try {
      return print();
    } finally {
      [this.variables, this.declared] = outer;
    }
  }

  name(name: string, arity: number): string {
    return spellName(name, arity, this.inProperties);
  }

  variable(name: string): string {
    let spelling = this.variables.get(name);
    if (spelling !== undefined) return spelling;
    const taken = new Set(this.variables.values());
    spelling = capitalName(name, (candidate) => taken.has(candidate) || this.sorts.isName(candidate));
    this.variables.set(name, spelling);
    this.sorts.avoid(spelling);
    return spelling;
  }

  /** A variable's first spelling is the closest to its classic one, and draws depend on those of a rule's own. */
  declare(variables: readonly Variable[]): void {
    for (const variable of variables) {
      this.declared.set(variable.name, variable);
      this.variable(variable.name);
    }
  }

  binders(variables: readonly Variable[]): string {
    this.declare(variables);
    return variables.map(({ name, sort }) => `${this.variable(name)}: ${this.sorts.reference(sort, name)}`).join(', ');
  }

  expr(expr: Expr, least: number = SUM): string {
    const parameter = this.constants.nameOf(expr);
    return parameter === undefined ? bracket(this.printExpr(expr), least) : this.name(parameter, 0);
  }

  setting(name: string, value: Expr): string {
    return `${this.name(name, 0)} = ${this.expr(value)}`;
  }

  formula(formula: Formula, least: number = OPEN_ENDED): string {
    return bracket(this.printFormula(formula), least);
  }

  atom({ name, args }: AtomExpr): string {
    return this.call(name, args, (arg, least) => this.expr(arg, least))[0];
  }

  pattern(pattern: Pattern, least: number = PART): string {
    if (isPatternVariable(pattern))
      return /^_(value)?$/.test(pattern.variable) ? pattern.variable : this.variable(pattern.variable);
    if (typeof pattern !== 'object') return this.expr(constant(pattern), least);
    return bracket(
      this.call(pattern.name, pattern.args, (arg, inner) => this.pattern(arg, inner)),
      least,
    );
  }

  /** `name(a, b)`, or `a | b`. */
  call<Arg>(name: string, args: readonly Arg[], print: (arg: Arg, least: number) => string): Printed {
    if (name === '|' && args.length === 2) return [`${print(args[0], PRIMARY)} | ${print(args[1], PART)}`, PART];
    const list = args.length > 0 ? `(${args.map((arg) => print(arg, OPEN_ENDED)).join(`,${BREAK}`)})` : '';
    return [this.name(name, args.length) + list, PRIMARY];
  }

  protected printExpr(expr: Expr): Printed {
    switch (expr.kind) {
      case 'constant': {
        const { value } = expr;
        if (value === Math.PI) return ['pi', PRIMARY];
        if (typeof value === 'number') return [String(value), value < 0 ? SIGN : PRIMARY];
        if (typeof value === 'string') return [this.name(value, 0), PRIMARY];
        return this.call(value.name, value.args, (arg, least) => this.expr(constant(arg), least));
      }
      case 'variable':
        return [this.variable(expr.name), PRIMARY];
      case 'compound':
        return this.call(expr.name, expr.args, (arg, least) => this.expr(arg, least));
      case 'builtin':
        return this.arithmetic(expr.name, expr.args);
      case 'if': {
        const branches = `then ${this.expr(expr.then)} else ${this.expr(expr.otherwise)}`;
        return [`if ${this.formula(expr.condition, IMPLIES)} ${branches}`, OPEN_ENDED];
      }
      default:
        throw new Error(`A classic file gave an expression of kind ${expr.kind}.`);
    }
  }

  protected printFormula(formula: Formula): Printed {
    switch (formula.kind) {
      case 'truth':
        return [String(formula.value), PRIMARY];
      case 'atom':
        return [this.atom(formula.atom), PART];
      case 'compare': {
        const outcome = foregoneOutcome(formula, [...this.declared.values()]);
        if (outcome === undefined)
          return [`${this.expr(formula.left)} ${formula.operator} ${this.expr(formula.right)}`, COMPARISON];
        this.notes.push(`A comparison of terms of different sorts is always ${outcome} here, and is written as that.`);
        return [String(outcome), PRIMARY];
      }
      case 'member':
        return [`${this.expr(formula.value)} in ${this.sorts.reference(formula.sort, 'member')}`, COMPARISON];
      case 'not':
        return [`not ${this.formula(formula.operand, formula.operand.kind === 'compare' ? SUM : NOT)}`, NOT];
      case 'and':
      case 'or': {
        const operands = formula.operands.map((operand) => this.formula(operand, NOT));
        return [operands.join(`${BREAK}${formula.kind} `), formula.kind === 'and' ? AND : OR];
      }
      case 'implies':
        return [`${this.formula(formula.premise, OR)}${BREAK}implies ${this.formula(formula.conclusion)}`, OPEN_ENDED];
      case 'forall':
      case 'exists':
        return [`${formula.kind} ${this.binders(formula.variables)}:${BREAK}${this.formula(formula.body)}`, OPEN_ENDED];
      default:
        throw new Error(`A classic file gave a formula of kind ${formula.kind}.`);
    }
  }

  private arithmetic(name: string, args: readonly Expr[]): Printed {
    const level = INFIX_LEVELS.get(name);
    if (level) return [`${this.expr(args[0], level)}${BREAK}${name} ${this.expr(args[1], level + 1)}`, level];
    if (name === 'negate') return [`-${this.expr(args[0], POWER)}`, SIGN];
    if (name === '^') return [`${this.expr(args[0], PRIMARY)} ^ ${this.expr(args[1], POWER)}`, POWER];
    return [`${name}(${args.map((arg) => this.expr(arg)).join(', ')})`, PRIMARY];
  }
}
