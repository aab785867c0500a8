import { axesIn } from '../query/band.js';
import { all, contains, equation, freeSlots, operandsOf, temporary } from '../query/goal.js';
import type { Conjunction, Goal, Part, Slot } from '../query/goal.js';
import { boundBy, type Skeleton, type Steadiness } from './binding.js';

/** Steady slots that are bound together, and so share a table. */
export interface Group extends Skeleton {
  /** Its goals use slots from outside. Otherwise one table serves all their bindings, and pairs are never stored. */
  readonly isInner: boolean;
  readonly isSingle: boolean;
}

export interface Surroundings {
  /** What is worked out at each step, for each binding. */
  readonly rest: readonly Part[];
  readonly isSteadyOutside: (slot: Slot) => boolean;
  readonly isSteady: (part: Part) => boolean;
  /** Pairs are to be found by a changing distance, so no comparison is a reason to store them. */
  readonly isByBand: boolean;
  /** How many groups may have several rows: any number, one, or the inner one only with nothing beside it. */
  readonly apart: 'any' | 'one' | 'none';
}

/** Stands for every slot from outside. */
const OUTSIDE: Slot = { kind: 'slot', sort: { kind: 'any' } };

/** Splits a skeleton into the parts that have nothing to do with each other. A goal in none of them is left for the step. */
export function groupsOf(
  { steady, goals }: Skeleton,
  { rest, isSteadyOutside, isSteady, isByBand, apart }: Surroundings,
): Group[] {
  const joined = new Map<Slot, Set<Slot>>([OUTSIDE, ...steady].map((slot) => [slot, new Set([slot])]));
  const setsOf = (part: Part): Set<Slot>[] =>
    freeSlots(part).flatMap((slot) => joined.get(slot) ?? (isSteadyOutside(slot) ? [joined.get(OUTSIDE)!] : []));
  const join = (sets: readonly Set<Slot>[]): void => {
    const union = new Set(sets.flatMap((set) => [...set]));
    for (const slot of union) joined.set(slot, union);
  };
  const groups = (): Group[] =>
    [...new Set(joined.values())].flatMap((set) => {
      const own = steady.filter((slot) => set.has(slot));
      const isInner = set.has(OUTSIDE);
      const within = goals.filter((goal) =>
        freeSlots(goal).length > 0 ? setsOf(goal).every((its) => its === set) : isInner,
      );
      const isSingle = boundBy(within, own, 'single').size === own.length;
      return within.length > 0 || apart === 'none' ? [{ steady: own, goals: within, isInner, isSingle }] : [];
    });

  if (apart === 'none') join([...joined.values()]);
  // Nearly every pair differs, so that is no reason to store pairs.
  const isFilter = (goal: Goal): boolean =>
    goal.kind === 'compare' &&
    (goal.operator === '!=' ||
      (isByBand &&
        boundBy(
          goals.filter((other) => other !== goal),
          steady,
          'sorts',
        ).size === steady.length));
  for (const goal of goals) if (!isFilter(goal)) join(setsOf(goal));
  // What is steady for a pair is worth storing, unless a changing comparison may rule most pairs out.
  const mayBeSparse = rest.some((part) => isComparison(part) && freeSlots(part).length > 1);
  const visit = (part: Part): void => {
    if (part.kind === 'lookup' || (part.kind === 'builtin' && !mayBeSparse && isSteady(part))) join(setsOf(part));
    else operandsOf(part).forEach(visit);
  };
  rest.forEach(visit);
  const ranging = groups().filter(({ isSingle }) => !isSingle);
  if (apart === 'one' && ranging.length > 1) join(ranging.map((group) => joined.get(group.steady[0])!));
  return groups();
}

/** Whether a distance that changes limits the bindings. */
export function isBanded({ goals, locals }: Conjunction, steadiness: Steadiness): boolean {
  const bound = new Set([...freeSlots(all(goals, locals)), ...boundBy(goals, locals, 'single')]);
  const isRead = (slot: Slot): boolean =>
    goals.some((goal) => freeSlots(goal).includes(slot) && !steadiness.isSteady(goal, () => true));
  return axesIn(goals, bound).some(({ coordinate }) => freeSlots(coordinate).some(isRead));
}

/** The same, where `tribe(A) = T and tribe(B) = T` reads two values and compares them. */
export function withValuesApart({ goals, locals }: Conjunction): Conjunction {
  const values: Slot[] = [];
  const apart = goals.flatMap((goal): Goal[] => {
    if (goal.kind !== 'lookup' || !goal.state.valued || goal.state.hidden) return [goal];
    const value = temporary();
    values.push(value);
    return [{ kind: 'lookup', state: goal.state, args: goal.args.with(-1, value) }, equation(goal.args.at(-1)!, value)];
  });
  return all(apart, [...locals, ...values]);
}

function isComparison(part: Part): part is Goal {
  return part.kind === 'compare' && part.operator !== '=' && !contains(part, ({ kind }) => kind === 'aggregate');
}
