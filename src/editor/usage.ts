import type { Span } from '../core/diagnostic.js';
import { labelOf, oneLine } from './describe.js';
import type { Names } from './names.js';
import { placeKey, type Occurrence } from './occurrence.js';

/** A rule, fact, function or property that has to do with a state. */
export interface StateUse {
  /** Such as `rule contagion`. */
  readonly label: string;
  /** Where the state, or the function that reads it, is written. */
  readonly span: Span;
  /** The function through which it reads the state. */
  readonly through?: string;
}

export interface StateUsage {
  readonly producers: readonly StateUse[];
  readonly readers: readonly StateUse[];
}

const PRODUCING = new Set(['rule', 'define', 'given']);
const WITHOUT_EFFECT = new Set(['draw', 'closed']);

/** In `state input(Role)|asks(Info)` the engine's state is the bar, but the modeller's is `asks`. */
export function isState(occurrence: Occurrence, names: Names): boolean {
  if (occurrence.kind !== 'term') return occurrence.kind === 'state';
  return names
    .declarationsOf(occurrence)
    .some(({ place }) => place?.declaration.keyword === 'state' && place.layout.key(place.index - 1) === '|');
}

export function produces({ role, place }: Occurrence, names: Names): boolean {
  if (!place) return role === 'produces';
  const { layout, index, declaration } = place;
  const bar = layout.key(index - 1) === '|' ? names.atToken(layout.source, index - 1) : undefined;
  return (bar?.role ?? role) === 'produces' && PRODUCING.has(declaration.keyword);
}

/** Each declaration once. What makes the model go comes before what observes it. */
export function usageOf(state: Occurrence, wholes: readonly Names[]): StateUsage {
  const [producers, readers] = [new Map<string, StateUse>(), new Map<string, StateUse>()];
  for (const names of wholes) {
    const read = new Map([[state.key, state]]);
    for (const what of read.values()) {
      const through = what === state ? undefined : what.name;
      for (const each of names.of(what)) {
        const { role, span, place } = each;
        if (role === 'declares' || WITHOUT_EFFECT.has(place?.declaration.keyword ?? '')) continue;
        const uses = !through && produces(each, names) ? producers : readers;
        const id = placeKey(place?.declaration.span ?? span);
        const label = place ? labelOf(place) : oneLine(span) || 'the file';
        if (!uses.has(id)) uses.set(id, { label, span, ...(through && { through }) });
        const called = place?.declaration.keyword === 'function' && names.atToken(span.source, place.declaration.body);
        if (called && !read.has(called.key)) read.set(called.key, called);
      }
    }
  }
  const observes = ({ label }: StateUse): number => Number(!/^(rule|define|function)\b/.test(label));
  return {
    producers: [...producers.values()],
    readers: [...readers.values()].sort((a, b) => observes(a) - observes(b)),
  };
}
