import type { Span } from '../../core/diagnostic.js';
import { constant, TRUE, type Expr, type Sort } from '../../model/formula.js';
import type { Fact } from '../../model/model.js';
import { contains, contentsOf } from '../declare/sort-algebra.js';
import type { FactSyntax } from '../syntax/declarations.js';
import type { Node } from '../syntax/tree.js';
import type { Namespace } from './context.js';

const FOR_EVER = constant(Infinity);
const NO_VARIABLES: Fact['variables'] = [];

/**
 * A short cut for what generated models hold tens of thousands of: a fact of listed names and numbers alone, with
 * nothing wrong in it. For any other it gives nothing.
 */
export function plainFact(
  { binders, when }: FactSyntax,
  item: Node,
  span: Span,
  namespace: Namespace,
): Fact | undefined {
  const assigns = item.kind === 'compare' && item.operators.length === 1 && item.operators[0] === '=';
  const head = assigns ? item.operands[0] : item;
  if (binders.length > 0 || when.period || head.kind !== 'name') return undefined;
  const state = namespace.states.find(head.name, head.args.length);
  if (!state || assigns !== (state.value !== undefined) || (!assigns && head.name === 'nothing')) return undefined;
  const args = head.args.map((arg, i) => plainTerm(arg, state.args[i]));
  if (assigns) args.push(plainTerm(item.operands[1], state.value!));
  const from = when.from ? numberIn(when.from) : namespace.clock.get('start');
  const to = when.to ? numberIn(when.to) : when.oneStep ? from + namespace.clock.get('step') : Infinity;
  if (args.includes(undefined) || !(from < to)) return undefined;
  const { report } = namespace;
  if (report.mention) {
    report.mention('state', head, 'produces');
    for (const term of assigns ? [...head.args, item.operands[1]] : head.args)
      if (term.kind === 'name') report.mention('term', term);
  }
  const atom = { name: head.name, args: args as Expr[], span: item.span };
  return {
    span,
    variables: NO_VARIABLES,
    guard: TRUE,
    consequent: { kind: 'literal', atom, truth: true, span: item.span },
    from: constant(from, when.from?.span),
    to: to === Infinity ? FOR_EVER : constant(to, when.to?.span),
    period: undefined,
  };
}

function numberIn(node: Node): number {
  return node.kind === 'number' ? node.value : NaN;
}

function plainTerm(node: Node, sort: Sort): Expr | undefined {
  if (node.kind === 'number') return contains(sort, node.value) ? constant(node.value, node.span) : undefined;
  const isSymbol = node.kind === 'name' && node.spelling !== 'variable' && node.args.length === 0;
  return isSymbol && contentsOf(sort).symbols.has(node.name) ? constant(node.name, node.span) : undefined;
}
