import type { Span } from '../../core/diagnostic.js';
import type { BuiltinName } from '../../model/builtins.js';
import type { AggregateName, Comparison } from '../../model/formula.js';
import { tokenize } from './lexer.js';

/** Where the span points into a file of another notation, `written` is the text that was generated for it. */
export interface WrittenSpan extends Span {
  readonly written?: string;
}

export interface Word {
  readonly name: string;
  readonly span: Span;
}

/** `ann`, `A`, `mood(A)`, `'Deep Blue'`. `part|atom` is the name `|` with two arguments. */
export interface NameNode extends Word {
  readonly kind: 'name';
  readonly spelling: 'name' | 'variable' | 'quoted';
  readonly args: readonly Node[];
}

/** `A`, `A: Agent`, `u < t` */
export interface Binder extends Word {
  readonly sort?: Node;
  readonly bound?: { readonly operator: Comparison; readonly limit: Node };
}

/** The further words of a form over time, such as `within 5` and `in g`. */
export type Clauses = Partial<
  Record<
    | 'time'
    | 'trace'
    | 'part'
    | 'from'
    | 'to'
    | 'within'
    | 'notBefore'
    | 'length'
    | 'lasting'
    | 'heldFor'
    | 'target'
    | 'by'
    | 'after'
    | 'before',
    Node
  >
>;

export type PatternName =
  'always' | 'never' | 'eventually' | 'whenever' | 'until' | 'since' | 'before' | 'not-before' | 'in-order' | 'settles';

export type TemporalForm =
  | { readonly form: 'at'; readonly truth?: 'true' | 'false' | 'unknown' }
  | { readonly form: 'pattern'; readonly name: PatternName }
  | { readonly form: 'event'; readonly name: 'true' | 'false' | 'rises' | 'falls' }
  | { readonly form: 'measure'; readonly name: 'first' | 'last' | 'duration' | 'episodes' }
  | { readonly form: 'statistic'; readonly name: 'peak' | 'lowest' | 'mean' | 'initial' | 'final' }
  | { readonly form: 'edge'; readonly name: 'start' | 'end' }
  | { readonly form: 'margin'; readonly inTime: boolean }
  /** `q within the last 10` */
  | { readonly form: 'recently' }
  /** `calm in g` */
  | { readonly form: 'on-trace' }
  /** `g.rate` */
  | { readonly form: 'field'; readonly name: string }
  | { readonly form: 'obeys'; readonly rule: Word | RuleSyntax };

export type TemporalNode = TemporalForm & {
  readonly kind: 'temporal';
  readonly operands: readonly Node[];
  readonly clauses: Clauses;
  readonly span: Span;
};

/** One tree serves terms, formulas, consequents and sorts: where a node stands decides what it is. */
export type Node =
  | NameNode
  | TemporalNode
  | ({ readonly span: Span } & (
      | { readonly kind: 'number'; readonly value: number }
      | { readonly kind: 'arithmetic'; readonly operator: BuiltinName; readonly operands: readonly Node[] }
      | { readonly kind: 'compare'; readonly operators: readonly Comparison[]; readonly operands: readonly Node[] }
      | {
          /** A `range` is `1 to 5`, a `member` is `X in Sort`, and a `group` is in brackets. */
          readonly kind: 'and' | 'or' | 'not' | 'implies' | 'iff' | 'if' | 'otherwise' | 'member' | 'range' | 'group';
          readonly operands: readonly Node[];
        }
      | { readonly kind: 'choose'; readonly options: readonly { readonly weight: Node; readonly body: Node }[] }
      | {
          readonly kind: 'forall' | 'exists';
          readonly binders: readonly Binder[];
          readonly where?: Node;
          readonly body: Node;
        }
      | {
          readonly kind: 'aggregate';
          readonly operator: AggregateName;
          readonly binders: readonly Binder[];
          readonly where?: Node;
          readonly body?: Node;
        }
    ));

export type NodeOf<Kind extends Node['kind']> = Node & { readonly kind: Kind };

export interface RuleSyntax {
  readonly name?: Word;
  readonly span: Span;
  readonly binders: readonly Binder[];
  readonly antecedent?: Node;
  readonly consequent: Node;
  readonly timing:
    | { readonly kind: 'interval'; readonly efgh?: readonly Node[]; readonly eachStep: boolean }
    | { readonly kind: 'instant' }
    | {
        readonly kind: 'sampled';
        readonly period?: Node;
        readonly trigger?: Node;
        readonly delay?: Node;
        readonly duration?: Node;
      };
}

export function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'number':
      return [];
    case 'name':
      return node.args;
    case 'choose':
      return node.options.flatMap(({ weight, body }) => [weight, body]);
    case 'temporal':
      return [...node.operands, ...present(Object.values(node.clauses))];
    case 'forall':
    case 'exists':
    case 'aggregate':
      return [...partsOfBinders(node.binders), ...present([node.where, node.body])];
    default:
      return node.operands;
  }
}

/** Whether the bare name stands in the node, other than under a binder of that name. */
export function usesName(node: Node, name: string): boolean {
  if ('binders' in node && node.binders.some((binder) => binder.name === name)) return false;
  return isWord(node, name) || childrenOf(node).some((child) => usesName(child, name));
}

/** The bounds of binders and of their ranges. The name of a sort is left out, since it looks like a variable. */
export function partsOfBinders(binders: readonly Binder[]): Node[] {
  return present(binders.flatMap(({ sort, bound }) => [sort?.kind === 'range' ? sort : undefined, bound?.limit]));
}

export function present<Item>(items: readonly (Item | undefined)[]): Item[] {
  return items.filter((item) => item !== undefined);
}

export function ungroup(node: Node): Node {
  return node.kind === 'group' ? ungroup(node.operands[0]) : node;
}

/** Whether the node is this bare, unquoted word. */
export function isWord(node: Node, word: string): boolean {
  return node.kind === 'name' && node.name === word && node.spelling !== 'quoted' && node.args.length === 0;
}

/** The text of a node on one line, without comments. */
export function writtenText(span: WrittenSpan): string {
  const text = span.written ?? span.source.text.slice(span.from, span.to);
  if (!/[^\S ]|#| {2}/.test(text)) return text;
  const tokens = tokenize(text);
  return tokens
    .map(({ from, to }, i) => (/\s/.test(text.slice(tokens[i - 1]?.to ?? 0, from)) ? ' ' : '') + text.slice(from, to))
    .join('');
}
