import { LIST, makeAtom, type Term } from '../../core/term.js';
import type { Variable } from '../../model/formula.js';

/**
 * A `wildcard` is an unquoted capital or `_`. The reader gives no `symbol` or `variable`: they are what a name turns
 * out to be once it has been looked up. A `flat` statement is a simple fact that has only been skimmed.
 */
export type NodeKind = 'number' | 'name' | 'wildcard' | 'compound' | 'list' | 'symbol' | 'variable' | 'flat';

/** A Prolog term as written. All kinds share one shape, which keeps the reader fast. */
export interface Node {
  readonly kind: NodeKind;
  readonly name: string;
  /** The number, or the variable. */
  readonly value: number | Variable | undefined;
  readonly args: readonly Node[];
  readonly from: number;
  readonly to: number;
  /** For the converter: the constant whose name stood here. */
  readonly constant?: string;
}

const NO_ARGS: readonly Node[] = [];

export function leaf(kind: NodeKind, name: string, value: Node['value'], from: number, to: number): Node {
  return { kind, name, value, args: NO_ARGS, from, to };
}

export function compound(name: string, args: readonly Node[], from: number, to: number): Node {
  return { kind: 'compound', name, value: undefined, args, from, to };
}

export function list(args: readonly Node[], from: number, to: number): Node {
  return { kind: 'list', name: LIST, value: undefined, args, from, to };
}

export function isName(node: Node): boolean {
  return node.kind === 'name' || node.kind === 'symbol';
}

/** Whether the node is `name(...)` with this many arguments, or with none the name itself. */
export function is(node: Node, name: string, arity: number): boolean {
  return node.name === name && node.args.length === arity && (node.kind === 'compound' || isName(node));
}

/** `name:Sort` */
export function isTyped(node: Node): boolean {
  return is(node, ':', 2) && (isName(node.args[0]) || node.args[0].kind === 'wildcard');
}

/** The node itself and everything inside it. */
export function descendants(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  for (const arg of node.args) descendants(arg, found);
  return found;
}

export function hasWildcard(node: Node): boolean {
  return node.kind === 'wildcard' || node.args.some(hasWildcard);
}

/** The term as it stands, with nothing computed. */
export function termOf(node: Node): Term {
  return node.kind === 'number' ? (node.value as number) : makeAtom(node.name, node.args.map(termOf));
}

export function nodeOf(term: Term, from: number, to: number): Node {
  if (typeof term === 'number') return leaf('number', '', term, from, to);
  if (typeof term === 'string') return leaf('name', term, undefined, from, to);
  const args = term.args.map((arg) => nodeOf(arg, from, to));
  return term.name === LIST ? list(args, from, to) : compound(term.name, args, from, to);
}
