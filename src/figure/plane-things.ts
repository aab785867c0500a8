import type { PlaneLayer } from '../core/hints.js';
import { isPatternVariable, type Pattern } from '../core/pattern.js';
import { equalTerms, nameOf, type Term } from '../core/term.js';
import type { Trace } from '../trace/trace.js';
import { matchTracks } from './split.js';
import type { Point } from './thin.js';
import { captionOf, labelOf, sortByAtom, nextChange, valueAt, type Track, type Window } from './track.js';

type Bindings = ReadonlyMap<string, Term>;

/** One binding of a layer's variables: something that has a place. */
export interface Thing {
  readonly name: string;
  /** A track for each of the layer's patterns. */
  readonly tracks: readonly Track[];
  /** For each pattern of `showing`, its track if there is one. */
  readonly shown: readonly (Track | undefined)[];
}

export interface Cell {
  readonly x: number;
  readonly y: number;
  readonly track: Track;
}

/** `x(_), y(_)` means the same thing in both, so the nth `_` of each pattern becomes one variable. */
function nameWildcards(pattern: Pattern, counter = { next: 0 }): Pattern {
  if (typeof pattern !== 'object') return pattern;
  if (!isPatternVariable(pattern)) return { ...pattern, args: pattern.args.map((arg) => nameWildcards(arg, counter)) };
  return pattern.variable === '_' ? { variable: `_${counter.next++}` } : pattern;
}

/** The tracks that a pattern matches, with its variables' terms from left to right. */
export function matchPlaces(trace: Trace, pattern: Pattern): { track: Track; bindings: Bindings }[] {
  if (typeof pattern !== 'number') return matchTracks(trace, nameWildcards(pattern));
  const [start, end, value] = [trace.start, trace.end, pattern].map((number) => Float64Array.of(number));
  const span = { from: trace.start, to: trace.end };
  return [
    { track: { atom: String(pattern), numeric: true, start, end, value, otherwise: NaN, span }, bindings: new Map() },
  ];
}

function areCompatible(a: Bindings, b: Bindings): boolean {
  for (const [variable, term] of b) if (!equalTerms(a.get(variable) ?? term, term)) return false;
  return true;
}

/** Without variables, as in `x(red), y(red)`, a thing goes by its layer's label or its first pattern's arguments. */
function nameThing(layer: PlaneLayer, bindings: Bindings, { atom }: Track): string {
  if (bindings.size > 0) return [...bindings.values()].map(captionOf).join(', ');
  return layer.label ?? (typeof atom === 'string' ? '' : atom.args.slice(0, -1).map(captionOf).join(', '));
}

export function thingsOf(trace: Trace, layer: PlaneLayer): Thing[] {
  let joined = [{ bindings: new Map() as Bindings, tracks: [] as Track[] }];
  for (const pattern of layer.patterns) {
    const found = matchPlaces(trace, pattern);
    joined = joined.flatMap((sofar) =>
      found
        .filter(({ bindings }) => areCompatible(sofar.bindings, bindings))
        .map(({ bindings, track }) => ({
          bindings: new Map([...sofar.bindings, ...bindings]),
          tracks: [...sofar.tracks, track],
        })),
    );
  }
  const showing = (layer.showing ?? []).map((pattern) => matchPlaces(trace, pattern));
  return sortByAtom(joined, ({ tracks }) => tracks[0].atom).map(({ bindings, tracks }) => ({
    name: nameThing(layer, bindings, tracks[0]),
    tracks,
    shown: showing.map((found) => found.find((each) => areCompatible(bindings, each.bindings))?.track),
  }));
}

export function cellsOf(trace: Trace, layer: PlaneLayer): Cell[] {
  return matchPlaces(trace, layer.patterns[0]).flatMap(({ track, bindings }) => {
    const [x, y] = bindings.values();
    return typeof x === 'number' && typeof y === 'number' ? [{ x, y, track }] : [];
  });
}

export function stateName(pattern: Pattern): string {
  return typeof pattern === 'number' || (typeof pattern === 'object' && isPatternVariable(pattern))
    ? ''
    : labelOf(nameOf(pattern as string));
}

export function placeAt({ tracks }: Thing, time: number): Point | undefined {
  const place: Point = [valueAt(tracks[0], time), valueAt(tracks[1], time)];
  return place.some(Number.isNaN) ? undefined : place;
}

/** The unbroken stretches of a thing's way, in pixels, without the points that lie within a grain of the one before. */
export function trailOf(
  thing: Thing,
  { from, to }: Window,
  toPixels: (place: Point) => Point,
  grain: number,
): Point[][] {
  const stretches: Point[][] = [];
  let points: Point[] | undefined;
  let skipped: Point | undefined;
  const endStretch = (): void => {
    if (skipped) points?.push(skipped);
    points = skipped = undefined;
  };
  for (
    let time = from;
    time <= to;
    time = Math.min(nextChange(thing.tracks[0], time), nextChange(thing.tracks[1], time))
  ) {
    const place = placeAt(thing, time);
    if (!place) {
      endStretch();
      continue;
    }
    const [point, last] = [toPixels(place), points?.at(-1)];
    if (!points) stretches.push((points = []));
    skipped = last && Math.hypot(point[0] - last[0], point[1] - last[1]) < grain ? point : undefined;
    if (!skipped) points.push(point);
  }
  endStretch();
  return stretches;
}
