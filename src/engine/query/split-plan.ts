import type { StateKey } from '../catalogue.js';
import { freeSlots, operandsOf, type Lookup, type Part, type Slot } from './goal.js';
import type { Step } from './plan.js';

/**
 * A plan in two parts. In `sum(W * mood(B) for B, W where weight(B, A) = W)`, which rows are joined stays the same
 * from step to step and can be cached. Only the values in those rows, and what follows from them, are worked out again.
 */
export interface SplitPlan {
  readonly joins: readonly Step[];
  readonly rest: readonly Step[];
  /** The slots from outside that the joins use. */
  readonly keys: readonly Slot[];
  /** The slots that the joins bind, apart from those that are read again. */
  readonly kept: readonly Slot[];
  /** Those of them that can take several values. */
  readonly ranging: readonly Slot[];
  /** The lookups whose last argument is read again. */
  readonly rereads: readonly Lookup[];
  /** The states whose every change spoils the cache. */
  readonly others: readonly StateKey[];
}

/** There is none where a test of a value decides which rows to join, or where no value is read. */
export function splitPlan(
  steps: readonly Step[],
  given: ReadonlySet<Slot>,
  isRewritten: (state: StateKey) => boolean,
): SplitPlan | undefined {
  const joinedOn = slotsJoinedOn(steps);
  const bound = new Set(given);
  const changing = new Set([...given].filter((slot) => slot.sort.kind === 'real' && !joinedOn.has(slot)));
  const [joins, rest, rereads, kept, ranging]: [Step[], Step[], Lookup[], Slot[], Slot[]] = [[], [], [], [], []];
  let filtered = false;
  for (const step of steps) {
    if (step.kind === 'branch' || step.kind === 'band' || step.kind === 'rows') return undefined;
    const used = partsOfStep(step).flatMap(freeSlots);
    const fresh = [...new Set(used)].filter((slot) => !bound.has(slot));
    const value = step.kind === 'join' ? step.lookup.args.at(-1) : undefined;
    const several = step.kind === 'enumerate' || (step.kind === 'join' && !givesOneValue(step.lookup, fresh));
    const isTest = step.kind === 'test' && step.goal.kind !== 'member';
    // An undefined comparison is refused only once all other goals are met, so it stays with the last of them.
    const computes =
      isTest && step.goal.kind === 'compare' && operandsOf(step.goal).some(({ kind }) => kind === 'builtin');
    if (filtered || computes || used.some((slot) => changing.has(slot))) {
      if (several) return undefined;
      rest.push(step);
      filtered ||= isTest;
      for (const slot of fresh) changing.add(slot);
    } else {
      joins.push(step);
      for (const slot of fresh) {
        const isOnlyRead =
          step.kind === 'join' && slot === value && !joinedOn.has(slot) && isOnlyLast(step.lookup, slot);
        if (isOnlyRead && isRewritten(step.lookup.state)) {
          rereads.push(step.lookup);
          changing.add(slot);
        } else {
          kept.push(slot);
          if (several && !(step.kind === 'join' && step.lookup.state.valued && slot === value)) ranging.push(slot);
        }
      }
    }
    for (const slot of fresh) bound.add(slot);
  }
  if (rereads.length === 0) return undefined;
  const parts = joins.flatMap(partsOfStep);
  const keys = [...new Set(parts.flatMap(freeSlots))].filter((slot) => given.has(slot));
  const others = parts.flatMap(lookupsIn).filter((lookup) => !rereads.includes(lookup));
  return { joins, rest, keys, kept, ranging, rereads, others: [...new Set(others.map(({ state }) => state))] };
}

/** The slots that pick rows, directly or through an equation. */
function slotsJoinedOn(steps: readonly Step[]): Set<Slot> {
  const seen = new Set<Slot>();
  const joinedOn = new Set<Slot>();
  for (const step of steps) {
    for (const slot of partsOfStep(step).flatMap(freeSlots)) {
      const isJoin = step.kind === 'join' || step.kind === 'enumerate';
      const isValue = step.kind === 'join' && step.lookup.args.at(-1) === slot && !seen.has(slot);
      if (isJoin && !isValue) joinedOn.add(slot);
      seen.add(slot);
    }
  }
  for (const step of steps.toReversed()) {
    if (step.kind !== 'bind' || !freeSlots(step.pattern).some((slot) => joinedOn.has(slot))) continue;
    for (const slot of freeSlots(step.value)) joinedOn.add(slot);
  }
  return joinedOn;
}

function givesOneValue({ state, args }: Lookup, fresh: readonly Slot[]): boolean {
  return state.valued && args.slice(0, -1).every((arg) => freeSlots(arg).every((slot) => !fresh.includes(slot)));
}

function isOnlyLast({ args }: Lookup, value: Slot): boolean {
  return args.slice(0, -1).every((arg) => !freeSlots(arg).includes(value));
}

function partsOfStep(step: Step): Part[] {
  if (step.kind === 'join') return [step.lookup];
  if (step.kind === 'bind') return [step.pattern, step.value];
  return 'goal' in step ? [step.goal] : [];
}

function lookupsIn(part: Part): Lookup[] {
  return part.kind === 'lookup' ? [part] : operandsOf(part).flatMap(lookupsIn);
}
