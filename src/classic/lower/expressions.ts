import { didYouMean } from '../../core/suggest.js';
import { isUsableNumber } from '../../core/term-table.js';
import type { Term } from '../../core/term.js';
import type { BuiltinName } from '../../model/builtins.js';
import { applyBuiltin } from '../../model/evaluate.js';
import { constant, type Expr, type Formula, type Variable } from '../../model/formula.js';
import { isName, isTyped, nodeOf, type Node } from '../syntax/node.js';
import { FUNCTION_NAMES, NAMED_NUMBERS, operationOf, yieldOfSort, type Operation, type Yield } from './arithmetic.js';
import type { Context, Scope } from './context.js';

/** What a kind of file adds to expressions. */
export interface ExpressionRules {
  /** Whether a resolved node is a number of its own kind, such as `begin(t)`. */
  isSpecial?(node: Node, scope: Scope, computing: boolean): boolean;
  special?(node: Node, scope: Scope): Expr;
  /** The meaning of `name:Sort` where the name is not declared. Nothing makes it an ordinary term. */
  undeclared?(node: Node, scope: Scope): Expr | undefined;
}

export class Expressions {
  constructor(
    private readonly file: Context,
    private readonly rules: ExpressionRules = {},
  ) {}

  /** An argument of an atom. With `computing`, an operand of arithmetic, in which every function computes. */
  term(unresolved: Node, scope: Scope, computing: boolean = false): Expr {
    const { file } = this;
    const node = scope.resolve(unresolved);
    const span = file.span(node);
    if (node.constant !== undefined) {
      const expr = this.term({ ...node, constant: undefined }, scope, computing);
      file.constantNames.set(expr, node.constant);
      return expr;
    }
    if (node.kind === 'number') return constant(node.value as number, span);
    if (node.kind === 'variable') return { kind: 'variable', name: node.name, span };
    if (node.kind === 'wildcard') return this.refuseWildcard(node);
    if (this.rules.special && this.rules.isSpecial?.(node, scope, computing)) return this.rules.special(node, scope);
    if (node.args.length === 0) return constant((computing && NAMED_NUMBERS.get(node.name)) || node.name, span);
    const operation = operationOf(node, computing);
    if (operation) return this.arithmetic(node, operation, scope);
    return (isTyped(node) && this.rules.undeclared?.(node, scope)) || this.compound(node, scope);
  }

  /** An expression that has to be a number, such as a delay. `role` names it in the message. */
  number(node: Node, scope: Scope, role: string): Expr {
    const expr = this.term(node, scope, true);
    const culprit = this.notANumber(node, scope);
    if (!culprit) return expr;
    const message = `${role} must be a number, and ${this.file.show(culprit)} is not.`;
    return this.file.fail(culprit, 'not-a-number', message, this.suggestNumber(culprit, scope));
  }

  /** A number that is known before the run. */
  fixedNumber(node: Node, scope: Scope, role: string): number {
    const { file } = this;
    const expr = file.folding(() => this.number(node, scope, role));
    if (expr.kind === 'constant') return expr.value as number;
    return file.fail(node, 'not-a-number', `${role} must be a number, and ${file.show(node)} has no finite value.`);
  }

  /** An argument of a sort or a property: closed, and computed as far as it can be before the run. */
  computed(node: Node, scope: Scope): Node {
    const expr = this.yieldOf(node, scope, false) === 'number' && this.file.folding(() => this.term(node, scope));
    return expr && expr.kind === 'constant' ? nodeOf(expr.value, node.from, node.to) : scope.close(node);
  }

  yieldOf(unresolved: Node, scope: Scope, computing: boolean): Yield {
    const node = scope.resolve(unresolved);
    if (node.kind === 'number' || this.rules.isSpecial?.(node, scope, computing)) return 'number';
    if (node.kind === 'variable') return yieldOfSort((node.value as Variable).sort);
    if (isName(node)) return computing && NAMED_NUMBERS.has(node.name) ? 'number' : 'term';
    if (!operationOf(node, computing)) return 'term';
    const operands = node.args.map((arg) => this.yieldOf(arg, scope, true));
    return operands.includes('term') ? 'term' : operands.includes('either') ? 'either' : 'number';
  }

  /** The innermost part that keeps an expression from being a number. */
  notANumber(unresolved: Node, scope: Scope): Node | undefined {
    const node = scope.resolve(unresolved);
    if (!operationOf(node, true)) return this.yieldOf(node, scope, true) === 'term' ? node : undefined;
    for (const arg of node.args) {
      const culprit = this.notANumber(arg, scope);
      if (culprit) return culprit;
    }
    return undefined;
  }

  suggestNumber(culprit: Node, scope: Scope): string | undefined {
    if (culprit.kind === 'compound') return didYouMean(culprit.name, FUNCTION_NAMES);
    if (!isName(culprit)) return undefined;
    return (
      didYouMean(culprit.name, scope.visible()) ?? 'Give it a value with constant(...), or declare it as a variable.'
    );
  }

  builtin(name: BuiltinName, args: readonly Expr[], node: Node): Expr {
    const span = this.file.span(node);
    const values = this.file.folds ? valuesOf(args) : undefined;
    const value = values ? applyBuiltin(name, values) : NaN;
    // What has no finite value is left for the run, which reports it only if it is ever reached.
    return isUsableNumber(value) ? constant(value, span) : { kind: 'builtin', name, args, span };
  }

  private arithmetic(node: Node, { builtin }: Operation, scope: Scope): Expr {
    const operands = node.args.map((arg) => this.yieldOf(arg, scope, true));
    if (operands.includes('term')) {
      this.warnOfSlip(node, scope);
      return this.compound(node, scope);
    }
    const args = node.args.map((arg) => this.term(arg, scope, true));
    const computed = builtin === 'same' ? args[0] : this.builtin(builtin, args, node);
    if (!operands.includes('either')) return computed;
    // Each level holds its operands three times over.
    this.file.countExpansion(node, 3 ** this.mixedDepth(node, scope));
    const tests = args
      .filter((_, i) => operands[i] === 'either')
      .map((value): Formula => ({ kind: 'member', value, sort: { kind: 'real' } }));
    const otherwise: Expr = { kind: 'compound', name: node.name, args };
    return { kind: 'if', condition: { kind: 'and', operands: tests }, then: computed, otherwise, span: computed.span };
  }

  private mixedDepth(unresolved: Node, scope: Scope): number {
    const node = scope.resolve(unresolved);
    if (!operationOf(node, true) || this.yieldOf(node, scope, true) !== 'either') return 0;
    return 1 + Math.max(...node.args.map((arg) => this.mixedDepth(arg, scope)));
  }

  /** `left-right` is a name of sorts, but `x + rte` with a numeric x is a constant that was never defined. */
  private warnOfSlip(node: Node, scope: Scope): void {
    const culprit = this.notANumber(node, scope) as Node;
    const isNumeric = (part: Node): boolean => {
      const resolved = scope.resolve(part);
      if (operationOf(resolved, true)) return resolved.args.some(isNumeric);
      return resolved.kind === 'variable' && (resolved.value as Variable).sort.kind === 'real';
    };
    if (culprit.kind === 'variable' || !isNumeric(node)) return;
    const message = `${this.file.show(culprit)} is not a number, so the arithmetic around it stays an ordinary term.`;
    this.file.warn(culprit, 'not-a-number', message, this.suggestNumber(culprit, scope));
  }

  private compound(node: Node, scope: Scope): Expr {
    const { name } = node;
    const span = this.file.span(node);
    const args = node.args.map((arg) => this.term(arg, scope));
    const values = this.file.folds ? valuesOf(args) : undefined;
    return values ? constant({ name, args: values }, span) : { kind: 'compound', name, args, span };
  }

  private refuseWildcard(node: Node): never {
    const { name } = node;
    const suggestion = name.startsWith('_')
      ? 'Declare a variable for it, as name:Sort.'
      : `Write '${name}' for a name or a constant, or declare it as '${name}':Sort.`;
    return this.file.fail(node, 'wildcard', `${name} is a wildcard, which cannot stand here.`, suggestion);
  }
}

function valuesOf(args: readonly Expr[]): Term[] | undefined {
  const values: Term[] = [];
  for (const arg of args) {
    if (arg.kind !== 'constant') return undefined;
    values.push(arg.value);
  }
  return values;
}
