// Formulas, expressions and rules. Each holds the others, since a property can ask that a trace obeys a rule.
import type { Span } from '../core/diagnostic.js';
import type { Pattern } from '../core/pattern.js';
import type { Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { BuiltinName } from './builtins.js';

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

export interface MaybeFixed {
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
  /** A named property, already expanded: its parameters in `body` are bound to `args`. `calm in g` reads it on g. */
  | (OnTrace & {
      readonly kind: 'named';
      readonly name: string;
      readonly parameters: readonly Variable[];
      readonly args: readonly Expr[];
      readonly body: Formula;
    })
  /** With `after` or `before`, the pattern holds in each stretch from the one event to the next of the other. */
  | (OnTrace & {
      readonly kind: 'pattern';
      readonly pattern: TemporalPattern;
      readonly after?: Formula;
      /** `after a for 10`: each stretch lasts at most this long. */
      readonly length?: Expr;
      readonly before?: Formula;
    })
  /** `obeys song`, `obeys model` */
  | (OnTrace & { readonly kind: 'obeys'; readonly model: RuleFrame; readonly rules: readonly Rule[] })
  /** Only in the expansion of `obeys`: the variables `start` and `end` bound a maximal interval of the state. */
  | (OnTrace & { readonly kind: 'episode'; readonly state: Formula; readonly start: string; readonly end: string })
  /** Only in the expansion of `obeys`: the variable `time` is a tick of a clock, whose period may read it. */
  | { readonly kind: 'tick'; readonly time: string; readonly from: Expr; readonly to: Expr; readonly period: Expr }
  /** A state formula, true at the instants at which its operand turns true, or stops being true. */
  | { readonly kind: 'becomes'; readonly operand: Formula; readonly truth: boolean }
  /** `q within the last 3 to 10`: a state formula, true where its operand held that long ago. */
  | { readonly kind: 'recently'; readonly operand: Formula; readonly notBefore?: Expr; readonly within: Expr }
  /** `p since q` as a state formula: q has held, now or earlier, and p ever since it last did. */
  | { readonly kind: 'since'; readonly left: Formula; readonly right: Formula }
  /** A state formula, true at the instants at which a value goes up, or down. */
  | { readonly kind: 'rises' | 'falls'; readonly value: Expr };

/** Every formula here is a state formula. */
export type TemporalPattern =
  | { readonly name: 'always' | 'never'; readonly state: Formula }
  /** `eventually p within 5 for at least 2` */
  | {
      readonly name: 'eventually';
      readonly state: Formula;
      readonly notBefore?: Expr;
      readonly within?: Expr;
      readonly lasting?: Expr;
    }
  /** `whenever p for 2, q within 3 for at least 1`. Without `within`, q comes at that time or any later one. */
  | {
      readonly name: 'whenever';
      readonly trigger: Formula;
      readonly heldFor?: Expr;
      readonly response: Formula;
      /** The 3 of `within 3 to 10`. */
      readonly notBefore?: Expr;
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

/** What a rule's meaning depends on, of the model that it stands in. */
export interface RuleFrame {
  /** `dt`. Classic models have none. */
  readonly step?: Time;
  /** Fixes every delay at `e + lambda * (f - e)`. */
  readonly lambda?: number;
  /**
   * A draw ignores the values in its binding, so that runs under other settings get the same draws. A run is then as
   * likely as before, but is not the one that its seed gives elsewhere.
   */
  readonly hasCommonDraws?: boolean;
  /** The values in force. In the rules and facts of a classic model they are already in place, as constants. */
  readonly parameters: Readonly<Record<string, Term>>;
  /** Classic models declare none. */
  readonly states: readonly StateDeclaration[];
  /** Atoms that match are false when nothing makes them true. The others are unknown. */
  readonly closed: readonly Pattern[];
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

export const TRUE: Formula = { kind: 'truth', value: true };

export function constant(value: Term, span?: Span): Expr {
  return { kind: 'constant', value, span };
}
