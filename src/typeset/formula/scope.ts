import type { Node, Word } from '../../language/syntax/tree.js';
import type { Variable } from '../../model/formula.js';
import { fenced, type Box } from '../math/box.js';

/** What loading a file found out about its text. */
export interface Meanings {
  /** A variable, or a word such as `parameter`, `state` or `builtin`. */
  of(name: Word): string | Variable | undefined;
  /** `x > 3 at t` as `(x > 3) at t`, where that is what it means. Any other node is itself. */
  asMeant(node: Node): Node;
}

/** The signs and conventions that a document uses, and therefore explains. */
export type Convention =
  'arrow' | 'sampled' | 'equation' | 'definition' | 'wildcard' | 'otherwise' | 'choice' | 'state' | 'value' | 'pattern';

/** All that printing a node depends on. */
export interface Scope {
  readonly meanings: Meanings;
  readonly conventions: Set<Convention>;
  /** Patterns are written as the formulas that they stand for. */
  readonly expands: boolean;
  /** Whether a named property is printed with a trace as its first parameter. */
  takesTrace(name: string): boolean;
  /** The trace that is checked, and whether anything has been printed that mentions it. */
  readonly checked: { readonly name: string; isMentioned: boolean };
  /** The trace that is read where a formula names none, if that is not the checked one. */
  readonly trace?: Node;
  /** In a difference equation: the time at which states are read, and the states that variables stand for. */
  readonly time?: Box;
  readonly values?: ReadonlyMap<string, Node>;
  /** The printer is recursive, and its parts descend through these. */
  formula(node: Node, scope: Scope): Printed;
  value(node: Node, scope: Scope): Printed;
}

/** How tightly a form binds, from the loosest. An `OPEN` one starts with a word and has no mark at its end. */
export const [OPEN, IFF, IMPLIES, OR, AND, RELATION, NOT, WORDED, SUM, BIG_SUM, PRODUCT, NEGATIVE, POWER, CLOSED] =
  Array(14).keys();

export interface Printed {
  readonly box: Box;
  readonly level: number;
}

export const closed = (box: Box): Printed => ({ box, level: CLOSED });

/** In brackets, unless it binds at least this tightly. Formulas take square ones, as in the papers. */
export function atLeast(least: number, { box, level }: Printed, fence: 'round' | 'square'): Box {
  return level >= least ? box : fenced(box, fence);
}

export function formulaIn(scope: Scope, node: Node, least = OPEN): Box {
  return atLeast(least, scope.formula(node, scope), 'square');
}

export function valueIn(scope: Scope, node: Node, least = OPEN): Box {
  return atLeast(least, scope.value(node, scope), 'round');
}
