import { clash } from '../../language/declare/sort-algebra.js';
import type { Formula, Variable } from '../../model/formula.js';
import { yieldOfSort } from '../lower/arithmetic.js';
import { sortOfExpr } from '../lower/domain.js';

/** The outcome of a comparison that its sorts decide. A classic file may hold one, and the new notation refuses it. */
export function foregoneOutcome(
  { operator, left, right }: Formula & { kind: 'compare' },
  variables: readonly Variable[],
): boolean | undefined {
  const sorts = [left, right].map((side) => sortOfExpr(side, variables));
  const yields = sorts.map(yieldOfSort);
  if (operator !== '=' && operator !== '!=') return yields.includes('term') ? false : undefined;
  if (!yields.includes('term') || sorts.some(({ kind }) => kind === 'trace')) return undefined;
  return clash(sorts[0], sorts[1]) ? operator === '!=' : undefined;
}
