import type { Term } from '../../core/term.js';
import { evaluate, NO_BINDINGS } from '../../model/evaluate.js';
import type { Expr, Sort } from '../../model/formula.js';
import type { Program } from '../declare/program.js';
import type { Node } from '../syntax/tree.js';
import { constantContext, reading } from './context.js';
import { lowerExpression, NUMBER, type Expected } from './expression.js';

/** What must be known before the run, with its value under the present settings. */
export interface Known {
  readonly expr: Expr;
  readonly value: Term;
}

/** The sort only tells what names mean: the caller checks it. */
export function constantOf(node: Node, program: Program, sort: Sort): Term | undefined {
  return pinned(knownOf(node, program, { sort, as: 'setting' }), program);
}

export function numberOf(node: Node, program: Program): number | undefined {
  return pinned(knownOf(node, program, NUMBER), program) as number | undefined;
}

function pinned(known: Known | undefined, { assumptions }: Program): Term | undefined {
  if (known) assumptions.pin(known.expr);
  return known?.value;
}

export function knownOf(node: Node, program: Program, expected: Expected): Known | undefined {
  const { report } = program;
  const typed = reading({ ...constantContext(program), certain: true }, (context) =>
    lowerExpression(node, context, expected),
  );
  if (!typed) return undefined;
  return report.attempt(() => {
    const value = evaluate(typed.expr, NO_BINDINGS, program.assumptions.values);
    if (value !== undefined) return { expr: typed.expr, value };
    const suggestion = 'Aggregates and quantifiers are worked out during the run: use a function.';
    report.error('not-constant', 'This must be known before the run.', node.span, suggestion);
    return undefined;
  }, node.span);
}
