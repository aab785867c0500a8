import { freeVariables, type Goal, type Moment } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import type { Between } from './between.js';
import type { Limit } from './limits.js';

/** What is known at some point of a plan. */
export interface Knowledge {
  /** The variables that have a term, and the times that are pinned to an instant. */
  readonly bound: ReadonlySet<Var>;
  /** The times that a row of the trace has narrowed, and the classic ones that a row has bound. */
  readonly anchored: ReadonlySet<Var>;
  /** The one time whose stretches the search is for. Of any other, it is enough that there is one. */
  readonly focus?: Var;
  /** The times whose values matter to whoever asks, if that is known. Of any other, one value is enough. */
  readonly kept?: readonly Var[];
  /** The goals about this time are one test already. */
  readonly grouped?: Var;
}

/** The goals of a conjunction in the order in which they are solved, and what is known after them. */
export interface Plan extends Knowledge {
  readonly steps: readonly Planned[];
}

export interface Planned {
  readonly goal: Goal;
  /** What is bound before this step, and what it adds. */
  readonly bound: ReadonlySet<Var>;
  readonly binds: readonly Var[];
  /** A plan for each branch of a disjunction, or one for the goal's body. */
  readonly inner?: readonly Plan[];
  /** The body is solved only to learn at which times it has a solution. */
  readonly isTest?: boolean;
  readonly limits?: readonly Limit[];
  /** The goals of its conjunction that are still to come. */
  readonly later?: readonly Goal[];
  /** The step asks for a time between two others, and its one inner plan finds the times that would do. */
  readonly between?: Between;
  /** The step picks the nearest of the times that its one inner plan finds. */
  readonly nearest?: { readonly time: Var; readonly isLatest: boolean };
  /** The step goes through numbered times this way. Its first inner plan picks among them, and its second says how far. */
  readonly direction?: 'forwards' | 'backwards';
}

/** A step to take, if any, and the goals that are left. */
export interface Choice {
  readonly step?: Planned;
  readonly pending: readonly Goal[];
}

/** What is known once a step is taken. */
export function after({ goal, binds, limits }: Planned, known: Knowledge): Knowledge {
  const { bound, anchored } = known;
  const narrowed =
    goal.kind === 'order' || goal.kind === 'compare' ? [] : freeVariables(goal).filter(({ isTime }) => isTime);
  const counter = goal.kind === 'atom' && limits && counterOf(goal.moment, bound);
  return {
    ...known,
    bound: new Set([...bound, ...binds]),
    anchored: new Set([...anchored, ...narrowed, ...(counter ? [counter] : [])]),
  };
}

/** Goals that cannot be solved in any order. */
export class Stuck {
  constructor(
    readonly goals: readonly Goal[],
    readonly unbound: readonly Var[],
  ) {}
}

/** The unbound classic variable that a moment consists of, which the rows of an atom can bind. */
export function counterOf({ piece, time }: Moment, bound: ReadonlySet<Var>): Var | undefined {
  const value = piece ?? (time.times.length === 0 ? time.rest : undefined);
  if (value?.kind !== 'variable' || bound.has(value.variable)) return undefined;
  return value.variable.grid === (piece ? 'pieces' : 'whole') ? value.variable : undefined;
}

/** Whether a step's body can be searched without the zone around it. Each time in a zone makes every row dearer. */
export function standsApart({ goal, bound, isTest, nearest }: Planned): boolean {
  if (nearest) return false;
  if (goal.kind === 'episode' || goal.kind === 'clock') return true;
  return (
    (!!isTest || goal.kind === 'aggregate') && freeVariables(goal).every((each) => !each.isTime || bound.has(each))
  );
}

/** The times that a plan's zone needs, besides those given. */
export function timesOf(plan: Plan, given: readonly Var[] = []): Var[] {
  const times = new Set(given.filter(({ isTime }) => isTime));
  const gather = ({ steps }: Plan): void => {
    for (const step of steps) {
      if (step.between) times.add(step.between.time);
      for (const each of openTimesOf(step.goal, step.bound)) times.add(each);
      if (step.inner && !standsApart(step)) step.inner.forEach(gather);
    }
  };
  gather(plan);
  return [...times];
}

export function openTimesOf(goal: Goal, bound: ReadonlySet<Var>): Var[] {
  return freeVariables(goal).filter((each) => each.isTime && !bound.has(each));
}
