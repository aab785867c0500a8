import { fail, warning, type Diagnostic, type Source, type Span } from '../../core/diagnostic.js';
import { raiseLimit, type Limits } from '../../core/limits.js';
import { formatTerm } from '../../core/term.js';
import { shortened } from '../../core/text.js';
import type { Expr, Variable } from '../../model/formula.js';
import { descendants, isTyped, leaf, termOf, type Node } from '../syntax/node.js';
import { unusedName } from '../unused-name.js';

/** What is known of one file while it is lowered. */
export class Context {
  /** By name, or for a compound such as `weight(a)` by its text. */
  readonly constants = new Map<string, Node>();
  /** The names of the compounds among the constants. */
  readonly constantFunctors = new Set<string>();
  readonly warnings: Diagnostic[] = [];
  /** How often each variable has been looked up. */
  readonly uses = new Map<Variable, number>();
  /** Off for the converter, which prints `2 * rate` rather than its value. */
  folds = true;
  /** While `folds` is off: the expressions that were written as the name of a constant. */
  readonly constantNames = new Map<Expr, string>();
  /** The size of all that names have been replaced by. */
  expanded = 0;
  private readonly warned = new Set<string>();

  constructor(
    readonly source: Source,
    readonly limits: Limits,
  ) {}

  span({ from, to }: Node): Span {
    return { source: this.source, from, to };
  }

  /** A node in few enough characters for a message. */
  show(node: Node): string {
    return shortened(this.source.text.slice(node.from, Math.min(node.to, node.from + 200)).replace(/\s+/g, ' '));
  }

  fail(node: Node, code: string, message: string, suggestion?: string): never {
    return fail(code, message, { span: this.span(node), suggestion });
  }

  /** Each message is given once, at its first place. */
  warn(node: Node, code: string, message: string, suggestion?: string): void {
    if (this.warned.has(message)) return;
    this.warned.add(message);
    this.warnings.push(warning(code, message, { span: this.span(node), suggestion }));
  }

  /** For what has to be computed now, even by the converter. */
  folding<Result>(work: () => Result): Result {
    const { folds } = this;
    this.folds = true;
    try {
      return work();
    } finally {
      this.folds = folds;
    }
  }

  /** Names that stand for terms can double a formula at every level. */
  countExpansion(node: Node, size: number): void {
    this.expanded += size;
    this.checkExpansion(node, this.expanded);
  }

  /** Refuses at once what would meet the limit only after much work. */
  checkExpansion(node: Node, size: number): void {
    if (size <= this.limits.expansion) return;
    const message = `Written out, ${this.show(node)} takes this past ${this.limits.expansion} terms.`;
    this.fail(node, 'limit', message, raiseLimit('expansion'));
  }
}

/** The variables and parameters that can be seen from one place. */
export class Scope {
  private readonly names = new Map<string, Node>();

  /** A definition's body sees none of its `caller`'s names, yet must not reuse those of the caller's variables. */
  constructor(
    readonly file: Context,
    private readonly parent?: Scope,
    private readonly caller?: Scope,
  ) {}

  inner(): Scope {
    return new Scope(this.file, this);
  }

  /** Lets a name stand for a node that is already closed. */
  alias(name: string, node: Node): void {
    this.names.set(name, node);
  }

  /** A variable whose name is taken gets another, so that nothing is ever captured. */
  declare(name: string, sort: Variable['sort'], node: Node): Variable {
    const unique = unusedName(name, (candidate) => this.isTaken(candidate));
    const variable = { name: unique, sort, span: this.file.span(node) };
    this.names.set(this.names.has(name) ? ` ${unique}` : name, leaf('variable', unique, variable, node.from, node.to));
    return variable;
  }

  lookup(name: string): Node | undefined {
    return this.names.get(name) ?? this.parent?.lookup(name);
  }

  /** The names in sight, for suggestions. */
  visible(): string[] {
    return [...this.names.keys(), ...(this.parent?.visible() ?? this.file.constants.keys())];
  }

  /** What a node stands for, if it names a variable, a parameter or a constant. Its arguments are left as they are. */
  resolve(node: Node): Node {
    if (node.kind === 'name' || node.kind === 'wildcard') return this.meaningOf(node, node) ?? node;
    if (node.kind !== 'compound') return node;
    if (isTyped(node)) return this.meaningOf(node.args[0], node) ?? node;
    return this.file.constantFunctors.has(node.name) ? this.compoundConstant(node) : node;
  }

  /** The node with every name resolved for good, so that it means the same in any scope. */
  close(unresolved: Node): Node {
    const node = this.resolve(unresolved);
    if (node.kind === 'name') return { ...node, kind: 'symbol' };
    return node.args.length === 0 ? node : { ...node, args: node.args.map((arg) => this.close(arg)) };
  }

  private meaningOf(name: Node, use: Node): Node | undefined {
    const bound = this.lookup(name.name);
    if (!bound) return name.kind === 'name' ? this.constant(name.name, use) : undefined;
    if (bound.kind !== 'variable') {
      if (bound.args.length > 0) this.file.countExpansion(use, descendants(bound).length);
      return bound;
    }
    const variable = bound.value as Variable;
    this.file.uses.set(variable, (this.file.uses.get(variable) ?? 0) + 1);
    return leaf('variable', bound.name, variable, use.from, use.to);
  }

  private constant(key: string, use: Node): Node | undefined {
    const value = this.file.constants.get(key);
    if (!value) return undefined;
    if (value.args.length > 0) this.file.countExpansion(use, descendants(value).length);
    const node = { ...this.resolve(value), from: use.from, to: use.to };
    return this.file.folds ? node : { ...node, constant: key };
  }

  private compoundConstant(node: Node): Node {
    const closed = { ...node, args: node.args.map((arg) => this.close(arg)) };
    if (isOpen(closed))
      this.file.fail(node, 'constant', `The constants ${node.name}(...) cannot be looked up through a variable.`);
    return this.constant(formatTerm(termOf(closed)), node) ?? node;
  }

  private isTaken(name: string): boolean {
    for (const node of this.names.values()) if (node.kind === 'variable' && node.name === name) return true;
    return (this.parent ?? this.caller)?.isTaken(name) ?? false;
  }
}

/** Whether a closed node holds a variable. */
export function isOpen(node: Node): boolean {
  return node.kind === 'variable' || node.args.some(isOpen);
}
