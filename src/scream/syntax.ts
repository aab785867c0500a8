import type { Span } from '../core/diagnostic.js';

export interface Name {
  readonly text: string;
  readonly span: Span;
}

export interface Quantity {
  readonly value: number;
  readonly span: Span;
}

/** A slot's variable, or one fixed entity: a number, or a label in double quotes. */
export type Argument = Name | { readonly entity: number | string; readonly span: Span };

/** `eats {{ID1 ID2} 1.0}`: a cue of a context, or an action that a context expands to. */
export interface Link {
  readonly name: Name;
  readonly args: readonly Argument[];
  readonly weight: Quantity;
  readonly span: Span;
}

/** `noon 0.2` */
export interface NamedQuantity {
  readonly name: Name;
  readonly quantity: Quantity;
}

/** The span of a statement is its keyword and name, which is what a message points at. */
interface Named {
  readonly name: Name;
  readonly span: Span;
}

/** `c eats {ID1 ID2}` */
export interface ConceptStatement extends Named {
  readonly kind: 'c';
  readonly slots: readonly Name[];
}

/** `S Breakfasts {ID} {morning {{} 1.0}} {ii 1.0}` */
export interface PatternStatement extends Named {
  readonly kind: 'S' | 'XQ';
  readonly slots: readonly Name[];
  readonly links: readonly Link[];
  readonly bias: number;
}

/** `ca Breakfasts {ID} {greet {{ID} 1.0}}` */
export interface ExpansionStatement extends Named {
  readonly kind: 'ca';
  readonly slots: readonly Name[];
  readonly links: readonly Link[];
}

/** `sa noon {eats 0.2}` */
export interface SpreadingStatement extends Named {
  readonly kind: 'sa';
  readonly targets: readonly NamedQuantity[];
}

/** `cee clown 1 fear 0.6 0.7` */
export interface EmotionStatement extends Named {
  readonly kind: 'cee';
  readonly effects: readonly { readonly emotion: Name; readonly weight: number; readonly target: number }[];
}

/** `raw base-mood 1`, `decay Resentful 600` */
export interface LevelStatement extends Named {
  readonly kind: 'raw' | 'rise' | 'decay';
  readonly value: number;
}

/** `fuzzy fear {Low 0 High 1} {width 0.3}` */
export interface FuzzyStatement extends Named {
  readonly kind: 'fuzzy';
  readonly sets: readonly NamedQuantity[];
  readonly width: number;
}

/** `set capacity 7` */
export interface SettingStatement extends Named {
  readonly kind: 'set';
  readonly value: number | string;
}

/** `profile timid {cee clown 1 fear 2 0.9}` */
export interface ProfileStatement extends Named {
  readonly kind: 'profile';
  readonly body: readonly Statement[];
}

/** `include "emotions.scream"`. The name is the path. */
export interface IncludeStatement extends Named {
  readonly kind: 'include';
}

export type Statement =
  | ConceptStatement
  | PatternStatement
  | ExpansionStatement
  | SpreadingStatement
  | EmotionStatement
  | LevelStatement
  | FuzzyStatement
  | SettingStatement
  | ProfileStatement
  | IncludeStatement;

export function ofKind<Kind extends Statement['kind']>(
  statements: readonly Statement[],
  ...kinds: Kind[]
): (Statement & { kind: Kind })[] {
  return statements.filter((statement): statement is Statement & { kind: Kind } =>
    kinds.includes(statement.kind as Kind),
  );
}

export function variablesOf(link: Link): Name[] {
  return link.args.filter((arg) => 'text' in arg);
}
