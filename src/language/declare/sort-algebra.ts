import { formatName, formatTerm, signature, type Term } from '../../core/term.js';
import { isMember } from '../../model/evaluate.js';
import { constant, type Sort } from '../../model/formula.js';

/** Nothing is known. */
export const ANY: Sort = { kind: 'any' };
/** The modeller has said that any term will do. */
export const STATED_ANY: Sort = { kind: 'any' };
export const REAL: Sort = { kind: 'real' };
export const INTEGER: Sort = { kind: 'integer' };
export const TIME: Sort = { kind: 'time' };
export const TRACE: Sort = { kind: 'trace' };

export function listed(members: readonly Term[]): Sort {
  return { kind: 'listed', members };
}

export function unite(sorts: readonly Sort[]): Sort {
  const distinct = [...new Set(sorts)];
  return distinct.length === 1 ? distinct[0] : { kind: 'union', sorts: distinct };
}

/** The least sort, of those that are easily named, that holds them all. */
export function join(sorts: readonly Sort[]): Sort {
  return sorts.find((wide) => sorts.every((sort) => isWithin(sort, wide))) ?? unite(sorts);
}

/** The alternatives of a sort. A time counts as a real, and a range with a variable bound as any integer. */
export function alternativesOf(sort: Sort): readonly Sort[] {
  if (sort.kind === 'union') return sort.sorts.flatMap(alternativesOf);
  return [sort.kind === 'time' ? REAL : sort.kind === 'range' && !boundsOf(sort) ? INTEGER : sort];
}

/** The least and the greatest of a sort of numbers. */
function boundsOf(sort: Sort): [number, number] | undefined {
  if (sort.kind === 'real' || sort.kind === 'integer') return [-Infinity, Infinity];
  if (sort.kind !== 'range' || sort.low.kind !== 'constant' || sort.high.kind !== 'constant') return undefined;
  return [Math.ceil(sort.low.value as number), Math.floor(sort.high.value as number)];
}

export function contains(sort: Sort, term: Term): boolean {
  return sort.kind !== 'union' && sort.kind !== 'range'
    ? isMember(term, sort)
    : alternativesOf(sort).some((part) => isMember(term, part));
}

/** Sorts may contain themselves, so a pair that is met again while it is being worked out gets `assumed`. */
function byPair<Result>(work: (a: Sort, b: Sort) => Result, assumed: (a: Sort) => Result): typeof work {
  const known = new WeakMap<Sort, WeakMap<Sort, Result>>();
  return (a, b) => {
    let row = known.get(a);
    if (!row) known.set(a, (row = new WeakMap()));
    if (!row.has(b)) row.set(b, assumed(a)).set(b, work(a, b));
    return row.get(b) as Result;
  };
}

function sameShape(a: Sort & { kind: 'compound' }, b: Sort): b is Sort & { kind: 'compound' } {
  return b.kind === 'compound' && a.functor === b.functor && a.args.length === b.args.length;
}

export const isWithin: (narrow: Sort, wide: Sort) => boolean = byPair(
  (narrow, wide) =>
    narrow === wide ||
    alternativesOf(narrow).every((part) =>
      part.kind === 'listed'
        ? part.members.every((member) => contains(wide, member))
        : alternativesOf(wide).some((other) => isPartWithin(part, other)),
    ),
  () => true,
);

function isPartWithin(part: Sort, other: Sort): boolean {
  if (other.kind === 'any' || part === other) return true;
  if (part.kind === 'compound') {
    return sameShape(part, other) && part.args.every((arg, i) => isWithin(arg, other.args[i]));
  }
  const [inner, outer] = [boundsOf(part), boundsOf(other)];
  if (!inner || !outer || (part.kind === 'real' && other.kind !== 'real')) return false;
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

/** The terms that are in both. */
export const meet: (a: Sort, b: Sort) => Sort = byPair(
  (a, b) => {
    if (isWithin(a, b)) return a;
    if (isWithin(b, a)) return b;
    return unite(alternativesOf(a).flatMap((part) => alternativesOf(b).flatMap((other) => meetParts(part, other))));
  },
  (a) => a,
);

function meetParts(a: Sort, b: Sort): Sort[] {
  if (isPartWithin(a, b)) return [a];
  if (isPartWithin(b, a)) return [b];
  if (a.kind === 'listed') return [listed(a.members.filter((member) => isMember(member, b)))];
  if (b.kind === 'listed') return meetParts(b, a);
  if (a.kind === 'compound') {
    if (!sameShape(a, b)) return [];
    return [{ kind: 'compound', functor: a.functor, args: a.args.map((arg, i) => meet(arg, b.args[i])) }];
  }
  const [first, second] = [boundsOf(a), boundsOf(b)];
  if (!first || !second) return [];
  const [low, high] = [Math.max(first[0], second[0]), Math.min(first[1], second[1])];
  return [{ kind: 'range', low: constant(low), high: constant(high) }];
}

export function isEmpty(sort: Sort, open: readonly Sort[] = []): boolean {
  if (sort.kind === 'listed') return sort.members.length === 0;
  if (open.includes(sort)) return true;
  if (sort.kind === 'union') return sort.sorts.every((part) => isEmpty(part, [...open, sort]));
  if (sort.kind === 'compound') return sort.args.some((arg) => isEmpty(arg, [...open, sort]));
  const bounds = boundsOf(sort);
  return bounds !== undefined && bounds[0] > bounds[1];
}

/** Whether nothing is in both. A library's sort that nobody has filled clashes with nothing. */
export function clash(a: Sort, b: Sort): boolean {
  return a !== b && a.kind !== 'any' && b.kind !== 'any' && isEmpty(meet(a, b)) && !isEmpty(a) && !isEmpty(b);
}

/** What a sort spells out, as opposed to what it admits through `any`. */
export interface Contents {
  readonly symbols: ReadonlySet<string>;
  /** The sorts of a nested term's arguments, by its signature. */
  readonly functors: ReadonlyMap<string, readonly Sort[]>;
  readonly hasNumbers: boolean;
  readonly hasAny: boolean;
}

const contents = new WeakMap<Sort, Contents>();

export function contentsOf(sort: Sort): Contents {
  let found = contents.get(sort);
  if (!found) contents.set(sort, (found = gatherContents(alternativesOf(sort))));
  return found;
}

function gatherContents(parts: readonly Sort[]): Contents {
  const members = parts.flatMap((part) => (part.kind === 'listed' ? part.members : []));
  const columns = new Map<string, { sorts: Sort[]; terms: Term[] }[]>();
  const columnsOf = (name: string, args: readonly unknown[]): { sorts: Sort[]; terms: Term[] }[] => {
    const key = signature(name, args.length);
    if (!columns.has(key))
      columns.set(
        key,
        Array.from(args, () => ({ sorts: [], terms: [] })),
      );
    return columns.get(key)!;
  };
  for (const part of parts) {
    if (part.kind === 'compound')
      columnsOf(part.functor, part.args).forEach(({ sorts }, i) => sorts.push(part.args[i]));
  }
  for (const term of members) {
    if (typeof term === 'object') columnsOf(term.name, term.args).forEach(({ terms }, i) => terms.push(term.args[i]));
  }
  const sortOfColumn = ({ sorts, terms }: { sorts: Sort[]; terms: Term[] }): Sort =>
    unite(terms.length > 0 ? [...sorts, listed(terms)] : sorts);
  return {
    symbols: new Set(members.filter((member) => typeof member === 'string')),
    functors: new Map([...columns].map(([key, each]) => [key, each.map(sortOfColumn)])),
    hasNumbers: parts.some(boundsOf) || members.some((member) => typeof member === 'number'),
    hasAny: parts.some(({ kind }) => kind === 'any'),
  };
}

export function isNumeric(sort: Sort): boolean {
  const { symbols, functors, hasNumbers, hasAny } = contentsOf(sort);
  return hasNumbers && !hasAny && symbols.size + functors.size === 0;
}

const MOST_SHOWN = 6;

/** A sort as it is written. */
export function formatSort(sort: Sort): string {
  if (sort.name !== undefined) return sort.name;
  const some = (texts: string[]): string =>
    (texts.length > MOST_SHOWN ? [...texts.slice(0, MOST_SHOWN), '...'] : texts).filter(Boolean).join(', ');
  switch (sort.kind) {
    case 'listed':
      return some(sort.members.slice(0, MOST_SHOWN + 1).map(formatTerm));
    case 'union':
      return some(sort.sorts.map(formatSort));
    case 'compound':
      return `${formatName(sort.functor)}(${sort.args.map(formatSort).join(', ')})`;
    case 'range':
      return boundsOf(sort)?.join(' to ') ?? 'integer';
    default:
      return sort.kind;
  }
}

/** What follows "is" or "is not" in a message: `a number`, `in the sort Agent`. */
export function describeSort(sort: Sort): string {
  if (sort.name !== undefined) return `in the sort ${sort.name}`;
  const phrases: Partial<Record<Sort['kind'], string>> = {
    real: 'a number',
    integer: 'an integer',
    time: 'a time',
    trace: 'a trace',
    range: `an integer from ${formatSort(sort)}`,
  };
  return phrases[sort.kind] ?? `one of ${formatSort(sort)}`;
}
