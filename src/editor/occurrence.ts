import type { Span } from '../core/diagnostic.js';
import type { Role } from '../language/report.js';
import type { Variable } from '../model/formula.js';
import type { Declaration, Layout } from './layout.js';

/** One place where a name is written, and what it means there. */
export interface Occurrence {
  /** Such as `state`, `term`, `parameter`, `sort`, `rule`, `variable` or `builtin`. */
  readonly kind: string;
  /** As it is written, without quotes. */
  readonly name: string;
  readonly arity: number;
  /** The same for all occurrences of one thing. */
  readonly key: string;
  readonly role: Role;
  readonly span: Span;
  /** Nothing for one that a file of another notation gives rise to. Its span is then that file's statement. */
  readonly place?: Place;
  readonly variable?: Variable;
  /** It stands in text that could not be resolved, and could mean something else. */
  readonly doubtful?: boolean;
}

export interface Place {
  readonly layout: Layout;
  readonly index: number;
  readonly declaration: Declaration;
}

const TOLD_APART_BY_ARITY = new Set(['state', 'function', 'term']);

export function keyOf(kind: string, name: string, arity: number): string {
  return TOLD_APART_BY_ARITY.has(kind) ? `${kind} ${name}/${arity}` : `${kind} ${name}`;
}

/** A variable goes by the offset of its binder or, if it has none, by that of its declaration. */
export function keyOfVariable(name: string, { source, from }: Span): string {
  return `variable ${name} ${from} ${source.name}`;
}

export function occurrenceAt(place: Place, kind: string, role: Role, details?: Partial<Occurrence>): Occurrence {
  const { layout, index } = place;
  const [name, arity] = [layout.tokens[index].text, details?.arity ?? layout.arityOf(index)];
  return { kind, name, arity, key: keyOf(kind, name, arity), role, span: layout.span(index), place, ...details };
}

export function placeKey({ source, from }: Span): string {
  return `${from} ${source.name}`;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}
