import type { Expr, Sort } from '../../model/formula.js';
import { ANY, REAL } from '../declare/sort-algebra.js';

export interface Typed {
  readonly expr: Expr;
  readonly sort: Sort;
}

export interface Expected {
  readonly sort: Sort;
  /**
   * A `place` in an atom gives a variable its sort, and a function's `argument` does so for want of a place. An
   * `operand` is only checked. A `hint`, a `setting` and a `term` tell what a name means, and refuse nothing.
   */
  readonly as: 'place' | 'argument' | 'operand' | 'hint' | 'setting' | 'term';
}

export const ANYTHING: Expected = { sort: ANY, as: 'operand' };

export const NUMBER: Expected = { sort: REAL, as: 'operand' };

/** Stands in for what has an error, and causes no further one. */
export const BROKEN: Typed = { expr: { kind: 'variable', name: '' }, sort: ANY };

export function isChecked({ as }: Expected): boolean {
  return as === 'place' || as === 'argument' || as === 'operand';
}
