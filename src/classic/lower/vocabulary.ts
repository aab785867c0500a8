import { didYouMean } from '../../core/suggest.js';
import { isFiniteSort, isMember } from '../../model/evaluate.js';
import { constant, type Comparison, type Expr, type Formula, type Sort, type Variable } from '../../model/formula.js';
import { isTyped, type Node } from '../syntax/node.js';
import { reference } from '../../model/build.js';
import type { Context, Scope } from './context.js';
import { Expressions, type ExpressionRules } from './expressions.js';
import { Sorts, type SortDefinition } from './sorts.js';

export const COMPARISONS: ReadonlyMap<string, Comparison> = new Map([
  ['<', '<'],
  ['>', '>'],
  ['=<', '<='],
  ['<=', '<='],
  ['>=', '>='],
  ['=', '='],
  ['==', '='],
  ['=:=', '='],
  ['is', '='],
  ['\\=', '!='],
  ['\\==', '!='],
  ['=\\=', '!='],
]);
const COMPARE_TERMS = ['=', '==', '\\=', '\\=='];

export const NUMBER_SORTS: readonly [string, Sort][] = [
  ['real', { kind: 'real' }],
  ['integer', { kind: 'integer' }],
];

/** What sets properties apart from models. */
export interface Dialect extends ExpressionRules {
  readonly sorts: readonly [string, Sort][];
  /** `=` computes every function, and an ordering of what is no number is an error. */
  readonly numeric?: boolean;
}

export interface Declarations {
  readonly scope: Scope;
  readonly variables: readonly Variable[];
  /** The bounds of the variables, and what their sorts cannot say. */
  readonly guards: readonly Formula[];
}

export function isComparison(node: Node): boolean {
  return node.kind === 'compound' && node.args.length === 2 && COMPARISONS.has(node.name);
}

/** What models and properties share: sorts, variables, expressions and comparisons. */
export class Vocabulary {
  readonly expressions: Expressions;
  readonly sorts: Sorts;

  constructor(
    readonly file: Context,
    definitions: readonly SortDefinition[],
    private readonly dialect: Dialect = { sorts: NUMBER_SORTS },
  ) {
    this.expressions = new Expressions(file, { ...dialect, undeclared: (node, scope) => this.undeclared(node, scope) });
    this.sorts = new Sorts(file, this.expressions, definitions, new Map(dialect.sorts));
  }

  /** `[k:between(1, 5) < 3, c:colour]` */
  declare(unresolved: Node, outer: Scope): Declarations {
    const node = isTyped(unresolved) ? unresolved : outer.resolve(unresolved);
    const items = node.kind === 'list' ? node.args : [node];
    const scope = outer.inner();
    const variables: Variable[] = [];
    const guards: Formula[] = [];
    const declared = new Map<string, Node>();
    for (const item of items) {
      const typed = this.declaredBy(item, scope);
      const [{ name }, sortNode] = typed.args;
      const earlier = declared.get(name);
      if (earlier && this.file.show(earlier) === this.file.show(sortNode)) continue;
      if (earlier) this.file.fail(typed, 'duplicate', `The variable ${name} is declared with two sorts.`);
      declared.set(name, sortNode);
      const { sort, test } = this.sorts.lower(sortNode, scope);
      const variable = scope.declare(name, sort, typed);
      variables.push(variable);
      if (test) guards.push(test(reference(variable)));
      if (test) this.file.uses.set(variable, 1);
    }
    for (const item of items) if (isComparison(item)) guards.push(...this.comparisons(item, scope));
    return { scope, variables, guards };
  }

  /** Editing leaves variables behind. One of an infinite sort that nothing uses changes no meaning. */
  needed({ variables }: Declarations): Variable[] {
    const isIdle = ({ sort }: Variable): boolean =>
      sort.kind !== 'interval' && sort.kind !== 'trace' && !isFiniteSort(sort);
    return variables.filter((variable) => this.file.uses.has(variable) || !isIdle(variable));
  }

  /** The links of a chain such as `0 < x < 3`. */
  comparisons(node: Node, scope: Scope): Formula[] {
    const { operands, operators } = chainOf(node);
    return operators.map((name, i): Formula => {
      const sides = [operands[i], operands[i + 1]];
      const [left, right] = COMPARE_TERMS.includes(name) ? this.terms(sides, scope) : this.numbers(sides, scope);
      const span = operators.length > 1 ? { ...this.file.span(sides[0]), to: sides[1].to } : this.file.span(node);
      return { kind: 'compare', operator: COMPARISONS.get(name) as Comparison, left, right, span };
    });
  }

  private terms(sides: readonly Node[], scope: Scope): Expr[] {
    const { expressions } = this;
    const computing =
      this.dialect.numeric && sides.every((side) => expressions.yieldOf(side, scope, true) === 'number');
    return sides.map((side) => expressions.term(side, scope, computing));
  }

  private numbers(sides: readonly Node[], scope: Scope): Expr[] {
    const { expressions, file } = this;
    if (this.dialect.numeric)
      return sides.map((side) => expressions.number(side, scope, 'Each side of this comparison'));
    return sides.map((side) => {
      const expr = expressions.term(side, scope, true);
      const culprit = expressions.notANumber(side, scope);
      if (!culprit) return expr;
      const message = `${file.show(culprit)} is not a number, so this comparison never holds.`;
      file.warn(culprit, 'not-a-number', message, expressions.suggestNumber(culprit, scope));
      return expr;
    });
  }

  /** In `u:interval > t:interval`, the first variable that is new. */
  private declaredBy(item: Node, scope: Scope): Node {
    const typed = chainOf(item).operands.filter(isTyped);
    const found = typed.find(({ args }) => !scope.lookup(args[0].name)) ?? typed[0];
    if (found) return found;
    const message = `Expected a variable with its sort, as in x:real, but found ${this.file.show(item)}.`;
    return this.file.fail(item, 'bad-variable', message);
  }

  /** `ann:person` is the member itself, and `a:b` an ordinary term unless b is a sort. */
  private undeclared(node: Node, scope: Scope): Expr | undefined {
    const [{ name }, sortNode] = node.args;
    if (!this.sorts.has(sortNode, scope)) return undefined;
    const { sort } = this.sorts.lower(sortNode, scope);
    const isNamed = sort.kind === 'trace' ? /^trace\d+$/.test(name) : sort.kind === 'listed' && isMember(name, sort);
    if (isNamed) return constant(name, this.file.span(node));
    const suggestion = didYouMean(name, scope.visible()) ?? `Add ${this.file.show(node)} to a list of variables.`;
    return this.file.fail(node, 'unknown-variable', `The variable ${name} is not declared.`, suggestion);
  }
}

/** A chain may lean either way, since `0 <= x < 3` is saved as `<=(0, x < 3)`. */
export function chainOf(node: Node): { operands: Node[]; operators: string[] } {
  if (!isComparison(node)) return { operands: [node], operators: [] };
  const [left, right] = node.args.map(chainOf);
  return {
    operands: [...left.operands, ...right.operands],
    operators: [...left.operators, node.name, ...right.operators],
  };
}
