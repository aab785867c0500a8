import { constant, TRUE, type Expr, type Formula, type Variable } from '../../model/formula.js';
import { hasKind, type Node } from '../../model/walk.js';
import { ANY } from '../declare/sort-algebra.js';
import type { Reporter } from '../report.js';
import { writtenText } from '../syntax/tree.js';
import { mentions, readsStates } from './dependence.js';
import { conjoin } from './variables.js';

/** Where in a consequent something is read. */
export interface Site {
  /** The conditions under which it is reached, as far as the antecedent can tell. */
  readonly path: readonly Formula[];
  /** Chance decides whether it is needed, so the rule must fire without it too. */
  readonly optional: boolean;
  /** The variables that the antecedent cannot know. */
  readonly late: ReadonlySet<string>;
  /** Inside a function's body: restates an expression in the terms of the rule. */
  readonly outward?: (expr: Expr) => Expr;
}

const [YES, NO] = [constant(1), constant(0)];
/** Stands in a binding for a value that is absent. */
const ABSENT = constant('(no value)');
const NO_VALUE: Expr = {
  kind: 'aggregate',
  operator: 'min',
  variables: [],
  where: { kind: 'truth', value: false },
  value: NO,
};

/** Whether the antecedent cannot know what a node needs: a draw, the time of the firing, or a late variable. */
export function isLate(node: Node, { late }: Site): boolean {
  return mentions(node, late) || hasKind(node, 'draw') || hasKind(node, 'now');
}

function oneIf(condition: Formula): Expr {
  return { kind: 'if', condition, then: YES, otherwise: NO, span: condition.span };
}

function equation(left: Expr, right: Expr): Formula {
  return { kind: 'compare', operator: '=', left, right, span: left.span };
}

/** Moves what a consequent reads into the antecedent, as variables that are named by the text that was read. */
export class Hoister {
  readonly variables: Variable[] = [];
  readonly conditions: Formula[] = [];
  private readonly known = new Map<string, Site>();

  constructor(
    private readonly reporter: Reporter,
    private readonly taken: Set<string> = new Set(),
  ) {}

  /** Those of the variables so far that the nodes rest on, with their conditions. */
  neededBy(nodes: readonly Node[]): Pick<Hoister, 'variables' | 'conditions'> {
    const variables: Variable[] = [];
    const conditions: Formula[] = [];
    for (let i = this.variables.length - 1; i >= 0; i--) {
      const names = new Set([this.variables[i].name]);
      if (![...nodes, ...conditions].some((node) => mentions(node, names))) continue;
      variables.unshift(this.variables[i]);
      conditions.unshift(this.conditions[i]);
    }
    return { variables, conditions };
  }

  /** For a further rule, whose variables must not take the same names. */
  fork(): Hoister {
    return new Hoister(this.reporter, this.taken);
  }

  expr(expr: Expr, site: Site): Expr {
    if (!readsStates(expr)) return expr;
    if (expr.kind === 'builtin' || expr.kind === 'compound')
      return { ...expr, args: expr.args.map((arg) => this.expr(arg, site)) };
    if (!isLate(expr, site)) return site.optional ? this.bindOptional(expr, site) : this.bind(expr, site);
    const maybe = { ...site, optional: true };
    switch (expr.kind) {
      case 'draw':
        return { ...expr, args: [this.expr(expr.args[0], site), this.expr(expr.args[1], site)] };
      case 'fallback':
        return { ...expr, value: this.expr(expr.value, maybe), fallback: this.expr(expr.fallback, maybe) };
      case 'if': {
        const { condition, then, otherwise } = this.branches(expr.condition, site);
        return {
          ...expr,
          condition,
          then: this.expr(expr.then, then),
          otherwise: this.expr(expr.otherwise, otherwise),
        };
      }
      case 'call':
        return this.call(expr, site);
      case 'aggregate': {
        const inner = hiding(expr.variables, maybe);
        return { ...expr, where: this.formula(expr.where, inner), value: this.expr(expr.value, inner) };
      }
      default:
        return this.refuse(expr, NO);
    }
  }

  /** A condition that reads no state, and the sites of its two branches. */
  branches(written: Formula, site: Site): { condition: Formula; then: Site; otherwise: Site } {
    const condition = this.formula(written, site);
    const chancy = { ...site, optional: true };
    if (isLate(written, site) || site.outward) return { condition, then: chancy, otherwise: chancy };
    const under = (formula: Formula): Site => ({ ...site, path: [...site.path, formula] });
    return { condition, then: under(condition), otherwise: under({ kind: 'not', operand: condition }) };
  }

  /** The result has two truth values. It agrees with the formula on whether that has the one given. */
  formula(formula: Formula, site: Site, truth = true): Formula {
    if (!readsStates(formula)) return formula;
    if (!isLate(formula, site)) {
      const holds = this.bind(oneIf(truth ? formula : { kind: 'not', operand: formula }), site);
      return equation(holds, truth ? YES : NO);
    }
    const maybe = { ...site, optional: true };
    switch (formula.kind) {
      case 'not':
        return { ...formula, operand: this.formula(formula.operand, site, !truth) };
      case 'and':
      case 'or':
        return { ...formula, operands: formula.operands.map((operand) => this.formula(operand, site, truth)) };
      case 'implies':
        return {
          ...formula,
          premise: this.formula(formula.premise, site, !truth),
          conclusion: this.formula(formula.conclusion, site, truth),
        };
      case 'compare':
        return { ...formula, left: this.expr(formula.left, maybe), right: this.expr(formula.right, maybe) };
      case 'member':
        return { ...formula, value: this.expr(formula.value, maybe) };
      case 'forall':
      case 'exists':
        return { ...formula, body: this.formula(formula.body, hiding(formula.variables, site), truth) };
      default:
        return this.refuse(formula, TRUE);
    }
  }

  /** A function that reads states and is given a draw. What it reads becomes further arguments. */
  private call(call: Expr & { kind: 'call' }, site: Site): Expr {
    const { definition } = call;
    const isEarly = call.args.map((arg) => !isLate(arg, site));
    const early = <Item>(items: readonly Item[]): Item[] => items.filter((_, i) => isEarly[i]);
    const late = new Set(definition.parameters.filter((_, i) => !isEarly[i]));
    const outward = (body: Expr): Expr => {
      const part = { ...definition, parameters: early(definition.parameters), body };
      const outer: Expr = { kind: 'call', definition: part, args: early(call.args), span: body.span };
      return site.outward?.(outer) ?? outer;
    };
    const before = this.variables.length;
    const body = this.expr(definition.body, { ...site, late, outward });
    const added = this.variables.slice(before).map(({ name }) => name);
    return {
      ...call,
      definition: { ...definition, parameters: [...definition.parameters, ...added], body },
      args: [
        ...call.args.map((arg) => this.expr(arg, site)),
        ...added.map((name): Expr => ({ kind: 'variable', name })),
      ],
    };
  }

  private bindOptional(expr: Expr, site: Site): Expr {
    const value = this.bind({ kind: 'fallback', value: expr, fallback: ABSENT, span: expr.span }, site);
    return { kind: 'if', condition: equation(value, ABSENT), then: NO_VALUE, otherwise: value, span: expr.span };
  }

  private bind(expr: Expr, site: Site): Expr {
    const { span } = expr;
    const text = span ? writtenText(span) : 'condition';
    const earlier = this.known.get(text);
    const isPlain = expr.kind === 'value' && !site.outward;
    if (isPlain && earlier && (earlier.path.length === 0 || earlier.path === site.path))
      return { kind: 'variable', name: text, span };
    let name = text;
    while (this.taken.has(name) || (!isPlain && /^\w+$/.test(name) && name === text)) name += "'";
    this.taken.add(name);
    if (isPlain && name === text) this.known.set(text, site);
    const read = site.outward?.(expr) ?? expr;
    const variable: Expr = { kind: 'variable', name, span };
    const value: Expr =
      site.path.length === 0 ? read : { kind: 'if', condition: conjoin(site.path), then: read, otherwise: NO, span };
    this.variables.push({ name, sort: ANY, span });
    this.conditions.push(equation(value, variable));
    return variable;
  }

  private refuse<Result>({ span }: Expr | Formula, standIn: Result): Result {
    const suggestion = 'Put the outcome in a state, and let a second rule read it.';
    this.reporter.error(
      'misplaced',
      'What a consequent reads cannot depend on a draw, on now, or on a forall that chance decides.',
      span,
      suggestion,
    );
    return standIn;
  }
}

export function hiding(variables: readonly Variable[], site: Site): Site {
  return { ...site, late: new Set([...site.late, ...variables.map(({ name }) => name)]) };
}
