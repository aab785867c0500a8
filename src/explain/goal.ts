import type { Span } from '../core/diagnostic.js';
import type { Formula } from '../model/formula.js';

/** A formula with the truth that is asked of it. */
export interface Goal {
  readonly formula: Formula;
  readonly truth: boolean;
  /** The text as it was written, with any `not` before it. */
  readonly span?: Span;
}

/** The operands of `and`, `or` or `implies`, each with the truth that helps the whole to its own. */
export function operandGoals({ formula, truth }: Goal): Goal[] {
  if (formula.kind === 'implies') {
    return [
      { formula: formula.premise, truth: !truth },
      { formula: formula.conclusion, truth },
    ];
  }
  return formula.kind === 'and' || formula.kind === 'or'
    ? formula.operands.map((part) => ({ formula: part, truth }))
    : [];
}

/** The goals that must all be met. */
export function conjunctsOf(goal: Goal): Goal[] {
  const { formula, truth, span = formula.span } = goal;
  if (formula.kind === 'not') {
    const inner = conjunctsOf({ formula: formula.operand, truth: !truth });
    return inner.map((part) => ({ ...part, span }));
  }
  if (formula.kind === 'truth' && formula.value === truth) return [];
  const parts = operandGoals(goal);
  return parts.length > 0 && (formula.kind === 'and') === truth
    ? parts.flatMap(conjunctsOf)
    : [{ formula, truth, span }];
}
