import { bisectRight } from 'd3';
import { matches, type Pattern } from '../core/pattern.js';
import { argsOf, compareTerms, formatTerm, makeAtom, nameOf, type Atom, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';

/** Stands where the number was, in the atom of a numeric track. */
export const HOLE = '\u0000value';

export interface Window {
  readonly from: Time;
  readonly to: Time;
}

/**
 * The history of one atom or of one number, as intervals in order of time that do not overlap.
 * An atom's values are 1 for true, 0 for false and NaN for unknown.
 */
export interface Track {
  readonly atom: Atom;
  readonly numeric: boolean;
  readonly start: Float64Array;
  readonly end: Float64Array;
  readonly value: Float64Array;
  /** The value between the intervals. */
  readonly otherwise: number;
  /** The run's own span, outside which nothing is known. */
  readonly span: Window;
  /** Each interval is an observation at its start. */
  readonly isObserved?: boolean;
  /** Around a mean over runs. */
  readonly band?: { readonly lower: Float64Array; readonly upper: Float64Array };
}

/** The first interval that ends after `time`. */
export function firstAfter(track: Track, time: Time): number {
  return bisectRight(track.end, time);
}

export function valueAt(track: Track, time: Time): number {
  if (time < track.span.from || time >= track.span.to) return NaN;
  const row = firstAfter(track, time);
  return track.start[row] <= time ? track.value[row] : track.otherwise;
}

/** The first time after `time` at which an interval or the span starts or ends. */
export function nextChange(track: Track, time: Time): Time {
  if (time < track.span.from) return track.span.from;
  const row = firstAfter(track, time);
  if (row === track.end.length) return time < track.span.to ? track.span.to : Infinity;
  return track.start[row] > time ? track.start[row] : track.end[row];
}

export function isConstant({ start, end, span }: Track): boolean {
  return start.length === 0 || (start.length === 1 && start[0] <= span.from && end[0] >= span.to);
}

/** The least and greatest values in a window, bands included; infinities if there are none. */
export function extentOf(tracks: Iterable<Track>, { from, to }: Window): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const track of tracks) {
    const { lower, upper } = track.band ?? { lower: track.value, upper: track.value };
    for (let row = firstAfter(track, from); row < lower.length && track.start[row] < to; row++) {
      if (lower[row] < low) low = lower[row];
      if (upper[row] > high) high = upper[row];
    }
  }
  return [low, high];
}

/** `mood(ann)` for `mood(ann, HOLE)`. */
export function withoutValue(atom: Atom): Atom {
  const args = argsOf(atom);
  return args.at(-1) === HOLE ? makeAtom(nameOf(atom), args.slice(0, -1)) : atom;
}

export function withValue(term: Term, value: number): Term {
  if (typeof term !== 'object') return term === HOLE ? value : term;
  return { name: term.name, args: term.args.map((arg) => withValue(arg, value)) };
}

/** With zeros before the numbers in its names, so that `agent2` sorts before `agent10`. */
function padded(term: Term): Term {
  if (typeof term === 'number') return term;
  const name = nameOf(term).replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return makeAtom(name, argsOf(term).map(padded));
}

/** In the order of a legend: by the state's name, and then by the arguments. */
export function sortByAtom<T>(items: readonly T[], atomOf: (item: T) => Atom): T[] {
  return items
    .map((item) => ({ item, key: padded(atomOf(item)) as Atom }))
    .sort((a, b) => compareTerms(nameOf(a.key), nameOf(b.key)) || compareTerms(a.key, b.key))
    .map(({ item }) => item);
}

const WRITTEN_HOLE = formatTerm(HOLE);

export function labelOf(term: Term): string {
  return formatTerm(typeof term === 'number' ? term : withoutValue(term)).replaceAll(WRITTEN_HOLE, '_');
}

/** An argument on its own, as in a legend. A proper name has its quotes only to tell it from a variable. */
export function captionOf(term: Term): string {
  return typeof term === 'string' && /^\p{Lu}[\p{L}\p{M}\d_ .'’-]*$/u.test(term) ? term : labelOf(term);
}

/** `mood(_, _)`, `mood(_)` and `mood` all select the curve of `mood(ann)`. */
export function selects(pattern: Pattern, atom: Atom): boolean {
  return pattern === nameOf(atom) || matches(pattern, atom) || matches(pattern, withoutValue(atom));
}
