import type { Term } from '../../core/term.js';
import { evaluate, NO_BINDINGS } from '../../model/evaluate.js';
import type { Expr, Sort } from '../../model/formula.js';
import type { Node } from '../syntax/tree.js';
import { constantContext, reading, type Namespace } from './context.js';
import { lowerExpression } from './descend.js';
import { NUMBER, type Expected } from './typed.js';

/** What must be known before the run, with its value under the present settings. */
export interface Known {
  readonly expr: Expr;
  readonly value: Term;
}

/** The sort only tells what names mean: the caller checks it. */
export function constantOf(node: Node, namespace: Namespace, sort: Sort): Term | undefined {
  return pinned(knownOf(node, namespace, { sort, as: 'setting' }), namespace);
}

export function numberOf(node: Node, namespace: Namespace): number | undefined {
  return pinned(knownOf(node, namespace, NUMBER), namespace) as number | undefined;
}

function pinned(known: Known | undefined, { assumptions }: Namespace): Term | undefined {
  if (known) assumptions.pin(known.expr);
  return known?.value;
}

export function knownOf(node: Node, namespace: Namespace, expected: Expected): Known | undefined {
  const { report } = namespace;
  const typed = reading({ ...constantContext(namespace), certain: true }, (context) =>
    lowerExpression(node, context, expected),
  );
  if (!typed) return undefined;
  return report.attempt(() => {
    const value = evaluate(typed.expr, NO_BINDINGS, namespace.assumptions.values);
    if (value !== undefined) return { expr: typed.expr, value };
    const suggestion = 'Aggregates and quantifiers are worked out during the run: use a function.';
    report.error('not-constant', 'This must be known before the run.', node.span, suggestion);
    return undefined;
  }, node.span);
}
