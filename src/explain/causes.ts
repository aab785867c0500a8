import { formatPattern } from '../core/pattern.js';
import type { Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Firing } from '../engine/options.js';
import { conditionOf } from '../model/walk.js';
import type { History } from './history.js';
import { withAnyValue, partsOfAtom } from './lookup.js';
import { Snapshot, type Ground } from './snapshot.js';
import { keyAndValue } from './words.js';

/** An atom at a time, and the firing that makes it hold. */
export interface Link {
  readonly atom: Atom;
  readonly time: Time;
  readonly firing: Firing;
}

export function distinct(grounds: readonly Ground[]): Ground[] {
  return [...new Map(grounds.map((ground) => [formatPattern(ground.atom), ground])).values()];
}

/** When to read a firing's antecedent, to account for its effect. */
export function readingTime(history: History, { atom, time, firing }: Link): Time {
  const { since, until, effect } = firing;
  // An antecedent can go on holding for other reasons than those it began with, as `mood(A) > 0.4` does.
  return effect?.start === since && time < until && !history.isPersistent(atom) ? time : since;
}

/** What a firing's antecedent rested on. A fact's rests on nothing. */
export function groundsOf(history: History, { origin, binding }: Firing, time: Time): Ground[] {
  if (!('timing' in origin)) return [];
  const grounds: Ground[] = [];
  const goal = { formula: conditionOf(origin), truth: true };
  new Snapshot(history.lookup, time).meets(goal, new Map(Object.entries(binding)), grounds);
  return distinct(grounds);
}

/** The atoms that are one quantity at different times. In a classic model a last number is taken for its value. */
export function familyOf(history: History, atom: Atom): string {
  const { args } = partsOfAtom(atom);
  const carries = history.model.states.length > 0 ? keyAndValue(history.model, atom) : typeof args.at(-1) === 'number';
  return formatPattern(carries ? withAnyValue(atom) : atom);
}

/**
 * Goes back round a cycle of causes for as long as it repeats. `cycle` runs from an effect to the link before `from`,
 * which is of the same family and rule. Gives the oldest atom of that family, and the number of rounds.
 */
export function unwind(
  history: History,
  cycle: readonly Link[],
  from: Link,
): { atom: Atom; time: Time; rounds: number } {
  const stages = [...cycle.slice(1), cycle[0]].map(({ atom, firing }) => ({ family: familyOf(history, atom), firing }));
  let link = from;
  for (let rounds = 0; ; rounds++) {
    const start = link;
    for (const [i, stage] of stages.entries()) {
      const time = readingTime(history, link);
      const atom = groundsOf(history, link.firing, time).find(
        (ground) => ground.truth && familyOf(history, ground.atom as Atom) === stage.family,
      )?.atom as Atom | undefined;
      const firing = atom === undefined ? undefined : history.causesOf(atom, true, time).at(0);
      if (atom && firing?.origin === stage.firing.origin && firing !== start.firing) link = { atom, time, firing };
      else if (atom && i === stages.length - 1 && firing !== start.firing) return { atom, time, rounds: rounds + 1 };
      else return { atom: start.atom, time: start.time, rounds };
    }
  }
}
