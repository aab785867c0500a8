import { isFiniteSort } from '../../model/evaluate.js';
import type { StateKey } from '../catalogue.js';
import { all, freeSlots, isPattern, operandsOf, type Goal, type Part, type Slot, type Test } from '../query/goal.js';

/** How slots may get their values: one each, or also from the atoms of a state, or also from their sorts. */
type Means = 'single' | 'atoms' | 'sorts';

/** Which of some slots the goals bind, if all other slots are bound. */
export function boundBy(goals: readonly Goal[], slots: Iterable<Slot>, means: Means): Set<Slot> {
  const open = new Set(slots);
  const bound = new Set<Slot>();
  const isReady = (part: Part): boolean => freeSlots(part).every((slot) => !open.has(slot));
  const gains = (goal: Goal): Iterable<Slot> => {
    switch (goal.kind) {
      case 'lookup':
        return means !== 'single' || (goal.state.valued && goal.args.slice(0, -1).every(isReady))
          ? freeSlots(goal)
          : [];
      case 'compare':
        return sidesOf(goal).some(([pattern, value]) => isPattern(pattern) && isReady(value)) ? freeSlots(goal) : [];
      case 'member':
        return means === 'sorts' && goal.value.kind === 'slot' && isFiniteSort(goal.sort) ? [goal.value] : [];
      case 'between':
        return means === 'sorts' && goal.value.kind === 'slot' && isReady(goal.low) && isReady(goal.high)
          ? [goal.value]
          : [];
      case 'all':
        return means === 'single' ? [] : boundBy(goal.goals, [...open, ...goal.locals], means);
      case 'any': {
        const branches = means === 'single' ? [new Set()] : goal.goals.map((part) => boundBy([part], open, means));
        const wanted = freeSlots(goal).filter((slot) => open.has(slot));
        return branches.every((branch) => wanted.every((slot) => branch.has(slot))) ? wanted : [];
      }
      default:
        return [];
    }
  };
  for (let size = -1; size !== open.size;) {
    size = open.size;
    for (const goal of goals)
      if (!isReady(goal)) for (const slot of gains(goal)) if (open.delete(slot)) bound.add(slot);
  }
  return bound;
}

/** Both ways of reading an equation. */
function sidesOf({ operator, left, right }: Test): [Test['left'], Test['left']][] {
  if (operator !== '=') return [];
  return [
    [left, right],
    [right, left],
  ];
}

/** What can be worked out of a conjunction before the first step. */
export interface Skeleton {
  /** The locals whose possible values are the same at every step. */
  readonly steady: readonly Slot[];
  /** Goals that every solution meets, and that bind those locals. */
  readonly goals: readonly Goal[];
}

/** Tells what is steady, and so stays the same for a whole run, from what changes. */
export class Steadiness {
  private readonly known = new WeakMap<Part, boolean>();

  constructor(readonly changing: ReadonlySet<StateKey>) {}

  isSteady(part: Part, isSteadySlot: (slot: Slot) => boolean): boolean {
    return !this.changes(part) && freeSlots(part).every(isSteadySlot);
  }

  skeletonOf(goals: readonly Goal[], locals: readonly Slot[], isSteadyOutside: (slot: Slot) => boolean): Skeleton {
    const steady = new Set(locals);
    const isSteadySlot = (slot: Slot): boolean => steady.has(slot) || (!locals.includes(slot) && isSteadyOutside(slot));
    for (;;) {
      const { size } = steady;
      // Trying every member of a sort against a changing value would work too, but reading the value is quicker.
      for (const [pattern, value] of goals.flatMap((goal) => (goal.kind === 'compare' ? sidesOf(goal) : []))) {
        if (!isPattern(pattern) || this.isSteady(value, isSteadySlot)) continue;
        for (const slot of freeSlots(pattern)) if (!freeSlots(value).includes(slot)) steady.delete(slot);
      }
      if (steady.size < size) continue;
      const relaxed = goals.flatMap((goal) => this.relax(goal, isSteadySlot) ?? []);
      const [byAtoms, byAnyMeans] = [boundBy(relaxed, steady, 'atoms'), boundBy(relaxed, steady, 'sorts')];
      const joinedLate = goals.filter((goal) => goal.kind === 'lookup' && !relaxed.includes(goal)).flatMap(freeSlots);
      for (const slot of steady) if (!(joinedLate.includes(slot) ? byAtoms : byAnyMeans).has(slot)) steady.delete(slot);
      if (steady.size === size) return { steady: [...steady], goals: relaxed };
    }
  }

  /** A steady goal that follows from the given one, if there is any. */
  private relax(goal: Goal, isSteadySlot: (slot: Slot) => boolean): Goal | undefined {
    if (this.isSteady(goal, isSteadySlot)) return goal;
    if (goal.kind === 'all') {
      const { goals, steady } = this.skeletonOf(goal.goals, goal.locals, isSteadySlot);
      return goals.length > 0 ? all(goals, steady) : undefined;
    }
    if (goal.kind !== 'any') return undefined;
    const goals = goal.goals.flatMap((part) => this.relax(part, isSteadySlot) ?? []);
    return goals.length === goal.goals.length ? { kind: 'any', goals } : undefined;
  }

  private changes(part: Part): boolean {
    let changes = this.known.get(part);
    if (changes === undefined) {
      const { kind } = part;
      changes = kind === 'element' || kind === 'draw' || kind === 'now' || kind === 'period';
      changes ||= part.kind === 'lookup' && this.changing.has(part.state);
      this.known.set(part, (changes ||= operandsOf(part).some((operand) => this.changes(operand))));
    }
    return changes;
  }
}
