import type { Diagnostic, Span } from '../core/diagnostic.js';
import type { Term } from '../core/term.js';
import type { Expr, Formula, Variable } from './formula.js';
import type { Model, Rule } from './model.js';

export interface Property {
  readonly name: string;
  readonly span: Span;
  /** Only properties without parameters are checked; the others serve as parts. */
  readonly parameters: readonly Variable[];
  readonly formula: Formula;
  /** Classic properties quantify over numbered intervals, and are checked once on the whole set of traces. */
  readonly dialect: 'leadsto' | 'classic';
  /** The properties that together should imply it, and where the file says so. A nameless one is named by its text. */
  readonly children?: readonly Property[];
  readonly relationSpan?: Span;
  /** What is wrong with an unfinished classic property. It is reported, and the others are still checked. */
  readonly errors?: readonly Diagnostic[];
}

/** A variable of sort `trace`, or a constant that names one. Left out, it is the trace being checked. */
export interface OnTrace {
  readonly trace?: Expr;
}

/** The times [from, to). A bound that is left out is the trace's own. */
export interface Window {
  readonly from?: Expr;
  readonly to?: Expr;
}

/** Atoms and state values stand only inside the state formulas and `value` expressions of these nodes. */
export type TemporalFormula =
  /** `p at t in g`: the state formula has this truth value. */
  | (OnTrace & {
      readonly kind: 'holds';
      readonly time: Expr;
      /** The time is the number of a classic interval. */
      readonly numbered?: boolean;
      readonly state: Formula;
      readonly truth: 'true' | 'false' | 'unknown';
    })
  /** A named property, already expanded: its parameters in `body` are bound to `args`. */
  | {
      readonly kind: 'named';
      readonly name: string;
      readonly parameters: readonly Variable[];
      readonly args: readonly Expr[];
      readonly body: Formula;
    }
  /** With `after` or `before`, the pattern holds in each stretch from the one event to the next of the other. */
  | (OnTrace & {
      readonly kind: 'pattern';
      readonly pattern: TemporalPattern;
      readonly after?: Formula;
      readonly before?: Formula;
    })
  /** `obeys song`, `obeys model` */
  | (OnTrace & { readonly kind: 'obeys'; readonly model: Model; readonly rules: readonly Rule[] })
  /** Only in the expansion of `obeys`: the variables `start` and `end` bound a maximal interval of the state. */
  | (OnTrace & { readonly kind: 'episode'; readonly state: Formula; readonly start: string; readonly end: string })
  /** Only in the expansion of `obeys`: the variable `time` is a tick of a clock, whose period may read it. */
  | { readonly kind: 'tick'; readonly time: string; readonly from: Expr; readonly to: Expr; readonly period: Expr }
  /** A state formula, true at the instants at which its operand turns true, or stops being true. */
  | { readonly kind: 'becomes'; readonly operand: Formula; readonly truth: boolean }
  /** A state formula, true at the instants at which a value goes up, or down. */
  | { readonly kind: 'rises' | 'falls'; readonly value: Expr };

/** Every formula here is a state formula. */
export type TemporalPattern =
  | { readonly name: 'always' | 'never'; readonly state: Formula }
  /** `eventually p within 5 for at least 2` */
  | { readonly name: 'eventually'; readonly state: Formula; readonly within?: Expr; readonly lasting?: Expr }
  /** `whenever p for 2, q within 3 for at least 1`. Without `within`, q comes at that time or any later one. */
  | {
      readonly name: 'whenever';
      readonly trigger: Formula;
      readonly heldFor?: Expr;
      readonly response: Formula;
      readonly within?: Expr;
      readonly lasting?: Expr;
    }
  /** With p as `left`. `p before q`: q holds only if p held earlier. `no q before p`: or holds then too. */
  | { readonly name: 'until' | 'since' | 'before' | 'not-before'; readonly left: Formula; readonly right: Formula }
  | { readonly name: 'in-order'; readonly states: readonly Formula[] }
  /** `x settles within 0.01 of 0.5 by 40` */
  | { readonly name: 'settles'; readonly value: Expr; readonly band: Expr; readonly target?: Expr; readonly by?: Expr };

export type TemporalExpr =
  /** `mood(bo) at t in g` */
  | (OnTrace & { readonly kind: 'at'; readonly value: Expr; readonly time: Expr })
  /** `start`, `end` */
  | (OnTrace & { readonly kind: 'bound'; readonly side: 'start' | 'end' })
  /** `first time p` is where p first starts, `last time p` where it last ends; `episodes` counts its intervals. */
  | (OnTrace &
      Window & {
        readonly kind: 'measure';
        readonly measure: 'first' | 'last' | 'duration' | 'episodes';
        readonly state: Formula;
      })
  /** `peak of mood(bo)`. The mean is weighted by time. */
  | (OnTrace &
      Window & {
        readonly kind: 'statistic';
        readonly statistic: 'peak' | 'lowest' | 'mean' | 'initial' | 'final';
        readonly value: Expr;
      })
  /** `start of p at t`: a bound of the maximal interval of p that holds t. */
  | (OnTrace & { readonly kind: 'edge'; readonly side: 'start' | 'end'; readonly state: Formula; readonly time: Expr })
  /** `margin of safe`, `time margin of answered`. It stands only in a measure. */
  | { readonly kind: 'margin'; readonly formula: Formula; readonly inTime: boolean }
  /** Classic `begin(I)`, `end(I)` and `interval(T)`. */
  | { readonly kind: 'piece'; readonly query: 'begin' | 'end' | 'interval'; readonly arg: Expr }
  | { readonly kind: 'last-piece' };
