import type { Span } from '../core/diagnostic.js';
import type { Hints } from '../core/hints.js';
import type { Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Consequent, Expr, Formula, Rule, RuleFrame, Variable } from './formula.js';

export type { Consequent, IntervalTiming, Rule, SampledTiming, StateDeclaration } from './formula.js';

/** A model, resolved and checked. Settings that give it the same shape share all but `parameters` and `end`. */
export interface Model extends RuleFrame {
  /** The name of this run within a classic `model(...)` family, such as `post(2)`. */
  readonly runName?: string;
  readonly start: Time;
  readonly end: Time;
  /** The `time` line; of several, the one that gives the step. */
  readonly timeSpan?: Span;
  /** The texts of its functions and sorts, which its rules may hold written out or worked out. */
  readonly definitions?: readonly { readonly name: string; readonly span: Span }[];
  readonly facts: readonly Fact[];
  readonly rules: readonly Rule[];
  readonly hints: Hints;
}

/** The consequent holds on [from, to) for each binding that passes the guard, and again every `period`. */
export interface Fact {
  readonly span: Span;
  readonly variables: readonly Variable[];
  readonly guard: Formula;
  /** A constant may be infinite. */
  readonly from: Expr;
  readonly to: Expr;
  readonly period?: Expr;
  readonly consequent: Consequent;
  /** The table whose rows give values to the first variables, which have names such as `R.weight`. */
  readonly rows?: FactRows;
}

export interface FactRows {
  readonly file: string;
  /** For each variable, its value in each row. */
  readonly columns: readonly (readonly Term[])[];
  /** For each row, its line in the file. */
  readonly lines: readonly number[];
}
