import { formatPattern } from '../core/pattern.js';
import { argsOf, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Firing } from '../engine/options.js';
import { conditionOf } from '../model/walk.js';
import { conjunctsOf } from './goal.js';
import { distinct, readingsOf, type Ground } from './ground.js';
import { effectOf, type History } from './history.js';
import { withAnyNumbers, withAnyValue } from './lookup.js';
import { Snapshot } from './snapshot.js';
import { keyAndValue } from './words.js';

/** An atom at a time, and the firing that makes it hold. */
export interface Link {
  readonly atom: Atom;
  readonly time: Time;
  readonly firing: Firing;
}

/**
 * When to read a firing's antecedent, to account for its effect at a time: as late as can give that effect. An
 * antecedent can go on holding for other reasons than those it began with, as `p or q` and `mood(A) > 0.4` do.
 */
export function readingTime(history: History, { atom, time, firing }: Link): Time {
  const { since, until } = firing;
  if (history.isPersistent(atom)) return since;
  const { start, delay } = effectOf(firing);
  const { resolution } = history.trace.data;
  const latest = resolution.round(Math.min(time - (start - since), until - (start - since - delay)));
  return latest > since && latest < until ? latest : since;
}

/** What a firing's antecedent rested on. A fact's rests on nothing. */
export function groundsOf(history: History, { origin, binding }: Firing, time: Time): Ground[] {
  if (!('timing' in origin)) return [];
  const grounds: Ground[] = [];
  const goal = { formula: conditionOf(origin), truth: true };
  new Snapshot(history.lookup, time).meets(goal, new Map(Object.entries(binding)), grounds);
  return distinct(grounds);
}

/**
 * The atoms that are one quantity at different times. Where a state has no declared value, numbers are taken for it:
 * in a classic model the last argument if that is one, and otherwise all of them.
 */
export function familyOf({ model }: History, atom: Atom): string {
  const carries = model.states.length > 0 ? keyAndValue(model, atom) : typeof argsOf(atom).at(-1) === 'number';
  return formatPattern(carries ? withAnyValue(atom) : withAnyNumbers(atom));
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
      // A firing that lasts is passed in one stride, to what began it.
      const { since, effect } = link.firing;
      const time = effect?.start === since ? readingTime(history, link) : since;
      const atom = groundIn(history, link.firing, time, stage.family);
      const firing = atom === undefined ? undefined : history.causesOf(atom, true, time).at(0);
      const isLast = i === stages.length - 1;
      // A round that takes no time is a recursive definition, which could go round for ever.
      if (!atom || firing === start.firing || (isLast && time >= start.time))
        return { atom: start.atom, time: start.time, rounds };
      if (firing?.origin === stage.firing.origin) link = { atom, time, firing };
      else return isLast ? { atom, time, rounds: rounds + 1 } : { atom: start.atom, time: start.time, rounds };
    }
  }
}

/** Conjunct by conjunct, since a value's own past is seldom inside the aggregates, which are dear to read each round. */
function groundIn(history: History, { origin, binding }: Firing, time: Time, family: string): Atom | undefined {
  if (!('timing' in origin)) return undefined;
  const [state, bindings] = [new Snapshot(history.lookup, time), new Map(Object.entries(binding))];
  for (const goal of conjunctsOf({ formula: conditionOf(origin), truth: true })) {
    const grounds: Ground[] = [];
    state.meets(goal, bindings, grounds);
    const found = readingsOf(grounds).find(({ atom, truth }) => truth && familyOf(history, atom as Atom) === family);
    if (found) return found.atom as Atom;
  }
  return undefined;
}
