import type { Term } from '../../core/term.js';
import { evaluate } from '../../model/evaluate.js';
import type { Sort } from '../../model/formula.js';
import type { Program } from '../declare/program.js';
import type { Node } from '../syntax/tree.js';
import { constantContext, reading } from './context.js';
import { lowerExpression, NUMBER, type Expected } from './expression.js';

/** The value of what must be known before the run. The sort only tells what names mean: the caller checks it. */
export function constantOf(node: Node, program: Program, sort: Sort): Term | undefined {
  return valueOf(node, program, { sort, as: 'setting' });
}

export function numberOf(node: Node, program: Program): number | undefined {
  return valueOf(node, program, NUMBER) as number | undefined;
}

function valueOf(node: Node, program: Program, expected: Expected): Term | undefined {
  const { report } = program;
  const typed = reading({ ...constantContext(program), certain: true }, (context) =>
    lowerExpression(node, context, expected),
  );
  if (!typed) return undefined;
  return report.attempt(() => {
    const value = evaluate(typed.expr);
    if (value !== undefined) return value;
    const suggestion = 'Aggregates and quantifiers are worked out during the run: use a function.';
    report.error('not-constant', 'This must be known before the run.', node.span, suggestion);
    return undefined;
  }, node.span);
}
