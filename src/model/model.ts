import type { Span } from '../core/diagnostic.js';
import type { Hints } from '../core/hints.js';
import type { Pattern } from '../core/pattern.js';
import type { Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { AtomExpr, Expr, Formula, Located, Sort, Variable } from './formula.js';

/** A model, resolved and checked. Settings that give it the same shape share all but `parameters` and `end`. */
export interface Model {
  /** The name of this run within a classic `model(...)` family, such as `post(2)`. */
  readonly runName?: string;
  readonly start: Time;
  readonly end: Time;
  /** `dt`. Classic models have none. */
  readonly step?: Time;
  readonly stepSpan?: Span;
  /** Fixes every delay at `e + lambda * (f - e)`. */
  readonly lambda?: number;
  /** The values in force. In the rules and facts of a classic model they are already in place, as constants. */
  readonly parameters: Readonly<Record<string, Term>>;
  /** Classic models declare none. */
  readonly states: readonly StateDeclaration[];
  /** Atoms that match are false when nothing makes them true. The others are unknown. */
  readonly closed: readonly Pattern[];
  readonly facts: readonly Fact[];
  readonly rules: readonly Rule[];
  readonly hints: Hints;
}

export interface StateDeclaration extends Located {
  readonly name: string;
  /** Counts the value, where there is one. */
  readonly arity: number;
  /** The last argument is a value, of which there is one at a time. */
  readonly valued: boolean;
  readonly persistent: boolean;
  /** Of the arguments and the value. */
  readonly sorts: readonly Sort[];
  /** It comes from outside, so nothing in the model need produce it. */
  readonly input?: boolean;
}

/** Reads no state: a front end moves what a consequent reads into the antecedent, as further variables. */
export type Consequent = Located &
  (
    | { readonly kind: 'literal'; readonly atom: AtomExpr; readonly truth: boolean }
    | { readonly kind: 'all'; readonly parts: readonly Consequent[] }
    /** For every binding, over finite sorts, that passes the guard. With no variables it is a condition. */
    | {
        readonly kind: 'each';
        readonly variables: readonly Variable[];
        readonly guard: Formula;
        readonly body: Consequent;
      }
    /** The condition is decided once, so one that draws takes just one of the branches. */
    | { readonly kind: 'if'; readonly condition: Formula; readonly then: Consequent; readonly otherwise?: Consequent }
    /** One option, with a chance in proportion to its weight. */
    | { readonly kind: 'choice'; readonly options: readonly { readonly weight: Expr; readonly body: Consequent }[] }
  );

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
}

export interface Rule {
  readonly name?: string;
  readonly span: Span;
  /** A firing is one binding of these, over one maximal interval. */
  readonly variables: readonly Variable[];
  readonly antecedent: Formula;
  readonly consequent: Consequent;
  readonly timing: IntervalTiming | SampledTiming;
}

/** e, f, g and h use only constants and the rule's variables. */
export interface IntervalTiming {
  readonly kind: 'interval';
  readonly e: Expr;
  readonly f: Expr;
  readonly g: Expr;
  readonly h: Expr;
  /** Each step of the model is a firing of its own, and so draws afresh. */
  readonly eachStep?: boolean;
}

/**
 * Each binding of `variables` samples when `trigger` becomes true for it, and, given a period, on a clock of its own
 * from then on while the trigger holds. At a sample, each binding of the rule's further variables under which the
 * antecedent holds is a firing, with its effect on [now + delay, now + delay + duration).
 */
export interface SampledTiming {
  readonly kind: 'sampled';
  /** These are not repeated in the rule's own list. */
  readonly variables: readonly Variable[];
  readonly trigger: Formula;
  /** Evaluated at each tick. It may read states. */
  readonly period?: Expr;
  readonly delay: Expr;
  /** Persistent states ignore it. */
  readonly duration: Expr;
}
