import type { Span } from '../core/diagnostic.js';
import type { Term } from '../core/term.js';
import type { BuiltinName } from './builtins.js';
import type { OnTrace, TemporalExpr, TemporalFormula } from './property.js';

/** Where a node came from, for messages and evidence. */
export interface Located {
  readonly span?: Span;
}

export type Sort = { readonly name?: string } & (
  | { readonly kind: 'any' | 'real' | 'integer' }
  /** The integers from low to high, inclusive. The bounds may use variables declared earlier. */
  | { readonly kind: 'range'; readonly low: Expr; readonly high: Expr }
  | { readonly kind: 'listed'; readonly members: readonly Term[] }
  /** `before(Event, Event)` */
  | { readonly kind: 'compound'; readonly functor: string; readonly args: readonly Sort[] }
  | { readonly kind: 'union'; readonly sorts: readonly Sort[] }
  /** In properties only. `interval` is the classic sort of numbered pieces. */
  | { readonly kind: 'time' | 'trace' | 'interval' }
);

/** Every variable is declared by a rule, a fact, a quantifier or an aggregate. An inner one hides an outer one. */
export interface Variable extends Located {
  readonly name: string;
  readonly sort: Sort;
}

/** `mood(A, M)`. A state's value is its last argument. */
export interface AtomExpr extends Located {
  readonly name: string;
  readonly args: readonly Expr[];
}

export type AggregateName = 'sum' | 'product' | 'count' | 'avg' | 'min' | 'max' | 'argmin' | 'argmax';

/**
 * `avg(N for B, N where hears(A, B) and mood(B) = N)`: over the distinct bindings of `variables`, in the order of
 * terms. A binding under which `value` is absent is left out. Over nothing, sum and count are 0, product is 1, and the
 * others are absent. argmin and argmax give the first variable of the first binding with the extreme value.
 */
export interface Aggregate extends Located {
  readonly kind: 'aggregate';
  readonly operator: AggregateName;
  readonly variables: readonly Variable[];
  readonly where: Formula;
  readonly value: Expr;
}

interface MaybeFixed {
  /**
   * Marks a parameter of a rule or fact, and whatever follows from such parameters and constants alone: `rate`,
   * `1 - rate`, `f(rate)`. It has one value for a whole run, which `fixedValue` gives, and is never absent.
   */
  readonly fixed?: boolean;
}

/** An expression gives a term, or is absent. Absence spreads outwards, and makes a comparison false. */
export type Expr = Located &
  MaybeFixed &
  (
    | { readonly kind: 'constant'; readonly value: Term }
    | { readonly kind: 'variable'; readonly name: string }
    /**
     * `rate`. In a rule or fact, its value is in the model's `parameters`. A property reads it, or `g.rate`, from the
     * trace, and the fallback serves a trace that records no parameters.
     */
    | (OnTrace & { readonly kind: 'parameter'; readonly name: string; readonly fallback?: Term })
    /** `before(X, y)`: builds a term, or takes one apart where it stands in an atom or an equation. */
    | { readonly kind: 'compound'; readonly name: string; readonly args: readonly Expr[] }
    /** `X + 1`, `exp(X)` */
    | { readonly kind: 'builtin'; readonly name: BuiltinName; readonly args: readonly Expr[] }
    /** A call of a user's function. */
    | { readonly kind: 'call'; readonly definition: FunctionDefinition; readonly args: readonly Expr[] }
    /** `otherwise` is taken when the condition is false or unknown. Only the branch taken is evaluated. */
    | { readonly kind: 'if'; readonly condition: Formula; readonly then: Expr; readonly otherwise: Expr }
    /** `mood(A)`: the value of a state. The atom lacks its last argument. */
    | { readonly kind: 'value'; readonly atom: AtomExpr }
    /** `mood(A) otherwise 0`: the fallback stands in for an absent value. */
    | { readonly kind: 'fallback'; readonly value: Expr; readonly fallback: Expr }
    | Aggregate
    /** `uniform(low, high)`, `normal(mean, deviation)`. In consequents and facts. */
    | { readonly kind: 'draw'; readonly distribution: 'uniform' | 'normal'; readonly args: readonly [Expr, Expr] }
    /** In consequents: when the antecedent began to hold, or the instant of the sample. */
    | { readonly kind: 'now' }
    /** In a rule sampled on a clock: the time to its next tick. */
    | { readonly kind: 'period' }
    | TemporalExpr
  );

/** The body uses only the parameters. It may read states, and does not draw or call itself. */
export interface FunctionDefinition extends Located {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly body: Expr;
}

/** `=` and `!=` compare any terms, and `=` can bind a variable. The others are false unless both sides are numbers. */
export type Comparison = '=' | '!=' | '<' | '<=' | '>' | '>=';

/** Over a state, formulas have three values, with Kleene's connectives. Over traces they have two. */
export type Formula = Located &
  (
    | { readonly kind: 'truth'; readonly value: boolean }
    | { readonly kind: 'atom'; readonly atom: AtomExpr }
    | { readonly kind: 'compare'; readonly operator: Comparison; readonly left: Expr; readonly right: Expr }
    | { readonly kind: 'member'; readonly value: Expr; readonly sort: Sort }
    | { readonly kind: 'not'; readonly operand: Formula }
    | { readonly kind: 'and' | 'or'; readonly operands: readonly Formula[] }
    | { readonly kind: 'implies'; readonly premise: Formula; readonly conclusion: Formula }
    | { readonly kind: 'forall' | 'exists'; readonly variables: readonly Variable[]; readonly body: Formula }
    | TemporalFormula
  );

export const TRUE: Formula = { kind: 'truth', value: true };

export function constant(value: Term, span?: Span): Expr {
  return { kind: 'constant', value, span };
}
