import type { Span } from '../../core/diagnostic.js';
import type { AggregateName, Comparison } from '../../model/formula.js';
import { minus, valueOf, variablesOfLinear, type Linear } from './linear.js';
import {
  isTimed,
  valuesOfDomain,
  variablesOfValue,
  variablesOfValues,
  type Domain,
  type Value,
  type Var,
} from './value.js';

/** A time in a trace. In a classic property it is the start of the piece with this number. */
export interface Moment {
  readonly trace: Value;
  readonly time: Linear;
  readonly piece?: Value;
  /** It follows an `at`, and is not the bound of a window or a time that a measure looks at. */
  readonly isWritten?: boolean;
}

/** A row of the trace holds the moment. */
export interface AtomGoal {
  readonly kind: 'atom';
  readonly name: string;
  readonly args: readonly Value[];
  /** A bit for each of the table's truth values that counts. */
  readonly truths: number;
  readonly moment: Moment;
  readonly isInRule?: boolean;
  readonly span?: Span;
}

/** `sum < 0`, where the sum holds times. */
export interface OrderGoal {
  readonly kind: 'order';
  readonly operator: '<' | '<=' | '=';
  readonly sum: Linear;
  readonly negated?: boolean;
  /** The same equation between values. Once its times are pinned, that can bind a variable. */
  readonly equation?: Goal;
  readonly span?: Span;
}

export interface CompareGoal {
  readonly kind: 'compare';
  readonly operator: Comparison;
  readonly left: Value;
  readonly right: Value;
  /** Not the same as the opposite operator: it is true of what is absent. */
  readonly negated?: boolean;
  readonly span?: Span;
}

export interface MemberGoal {
  readonly kind: 'member';
  readonly value: Value;
  readonly domain: Domain;
}

export interface ExistsGoal {
  readonly kind: 'exists';
  readonly variables: readonly Var[];
  readonly body: Goal;
  /** The body is a conjunction whose every part has at most one solution at a time, given those before it. */
  readonly isFunctional?: boolean;
  /** Those that its parts do not show. */
  readonly trends?: ReadonlyMap<Var, Trend>;
}

/** 1 if a goal that holds still does when a time is later, and -1 if when it is earlier; 0 if both, and NaN if neither. */
export type Trend = number;

/** The trend of a conjunction or a disjunction. */
export function bothTrends(a: Trend, b: Trend): Trend {
  return a === 0 ? b : b === 0 || a === b ? a : NaN;
}

/** The times at which a state formula holds. */
export interface Timeline {
  readonly time: Var;
  readonly body: Goal;
}

/** An episode is a maximal interval of a timeline. `at` is its start, its end, in it, or just after a time in it. */
export interface EpisodeGoal {
  readonly kind: 'episode';
  readonly timeline: Timeline;
  readonly at: Linear;
  readonly where: 'start' | 'end' | 'within' | 'after';
  /** The gaps between episodes count too, and the first and last of them have no outer bound. */
  readonly withGaps?: boolean;
  /** `inside` is 1 for an episode and 0 for a gap; `count` and `total` are of the episodes that came before. */
  readonly outputs: Partial<Readonly<Record<'start' | 'end' | 'inside' | 'count' | 'total', Var>>>;
  readonly span?: Span;
}

/** Over the distinct bindings of `variables`. `locals` are all that the body declares, those included. */
export interface AggregateGoal {
  readonly kind: 'aggregate';
  /** `mean` is weighted by the times of its one variable. */
  readonly operator: AggregateName | 'mean';
  readonly variables: readonly Var[];
  readonly locals: readonly Var[];
  readonly body: Goal;
  readonly value: Value;
  readonly result: Var;
  /** It stands in a rule that the trace has to obey, and so has to round as the engine does. */
  readonly isInRule?: boolean;
}

/** The ticks of a clock from `from` up to `to`. The body binds `period`, given the time of a tick. */
export interface ClockGoal {
  readonly kind: 'clock';
  readonly time: Var;
  readonly from: Value;
  readonly to: Value;
  readonly period: Var;
  readonly body: Goal;
}

/** What a variable of an infinite sort ranges over if nothing else binds it, such as the terms in the trace. */
export interface DefaultRangeGoal {
  readonly kind: 'default-range';
  readonly variable: Var;
  readonly domain: () => Domain;
}

/** The two-valued core that every formula lowers to. Negation is pushed inwards as far as it goes. */
export type Goal =
  | { readonly kind: 'and' | 'or'; readonly parts: readonly Goal[] }
  | { readonly kind: 'not'; readonly body: Goal }
  | ExistsGoal
  | AtomGoal
  | OrderGoal
  | CompareGoal
  | MemberGoal
  | EpisodeGoal
  | AggregateGoal
  | ClockGoal
  | DefaultRangeGoal;

export const ALWAYS: Goal = { kind: 'and', parts: [] };
export const NEVER: Goal = { kind: 'or', parts: [] };

function join(kind: 'and' | 'or', goals: readonly Goal[]): Goal {
  const parts: Goal[] = [];
  for (const goal of goals) {
    if (goal.kind === kind) parts.push(...goal.parts);
    else parts.push(goal);
  }
  return parts.length === 1 ? parts[0] : { kind, parts };
}

export function and(...goals: readonly Goal[]): Goal {
  return join('and', goals);
}

export function or(...goals: readonly Goal[]): Goal {
  return join('or', goals);
}

export function conjuncts(goal: Goal): readonly Goal[] {
  return goal.kind === 'and' ? goal.parts : [goal];
}

export function exists(variables: readonly Var[], ...parts: readonly Goal[]): Goal {
  return variables.length === 0 ? and(...parts) : { kind: 'exists', variables, body: and(...parts) };
}

export function not(goal: Goal): Goal {
  switch (goal.kind) {
    case 'and':
      return or(...goal.parts.map(not));
    case 'or':
      return and(...goal.parts.map(not));
    case 'not':
      return goal.body;
    case 'compare':
    case 'order':
      return { ...goal, negated: !goal.negated };
    default:
      return { kind: 'not', body: goal };
  }
}

export function compare(left: Value, operator: Comparison, right: Value, span?: Span): Goal {
  return { kind: 'compare', operator, left, right, span };
}

/** Compares two sums, whether or not they hold times. */
export function order(left: Linear, operator: Comparison, right: Linear, span?: Span): Goal {
  if (left.times.length + right.times.length === 0) return compare(left.rest, operator, right.rest, span);
  if (operator === '!=') return or(order(left, '<', right, span), order(right, '<', left, span));
  if (operator === '>' || operator === '>=') return order(right, operator === '>' ? '<' : '<=', left, span);
  const equation = operator === '=' ? compare(valueOf(left), '=', valueOf(right), span) : undefined;
  return { kind: 'order', operator, sum: minus(left, right), equation, span };
}

export function subgoalsOf(goal: Goal): readonly Goal[] {
  if ('parts' in goal) return goal.parts;
  if ('body' in goal) return [goal.body];
  return goal.kind === 'episode' ? [goal.timeline.body] : [];
}

/** The goal and all that it holds. */
export function goalsIn(goal: Goal, found: Goal[] = []): Goal[] {
  found.push(goal);
  for (const child of subgoalsOf(goal)) goalsIn(child, found);
  return found;
}

export function atomsIn(goal: Goal): AtomGoal[] {
  return goalsIn(goal).filter((each) => each.kind === 'atom');
}

/** The variables that a goal itself names, leaving aside the goals within it. */
function ownVariables(goal: Goal): readonly Var[] {
  switch (goal.kind) {
    case 'atom':
      return variablesOfValues([goal.moment.trace, ...goal.args], variablesOfLinear(goal.moment.time));
    case 'order':
      return variablesOfLinear(goal.sum);
    case 'compare':
      return variablesOfValues([goal.left, goal.right]);
    case 'member':
      return variablesOfValues([goal.value, ...valuesOfDomain(goal.domain)]);
    case 'episode':
      return [...variablesOfLinear(goal.at), ...Object.values(goal.outputs)];
    case 'aggregate':
      return [goal.result, ...variablesOfValue(goal.value)];
    case 'clock':
      return variablesOfValues([goal.from, goal.to], [goal.time]);
    default:
      return [];
  }
}

function declaredBy(goal: Goal): readonly Var[] {
  if (goal.kind === 'exists') return goal.variables;
  if (goal.kind === 'aggregate') return goal.locals;
  if (goal.kind === 'clock') return [goal.period];
  return goal.kind === 'episode' ? [goal.timeline.time] : [];
}

/** The planner asks this over and over, so the answer is kept on the goal. */
export function freeVariables(goal: Goal & { free?: readonly Var[] }): readonly Var[] {
  if (goal.free) return goal.free;
  const free: Var[] = [];
  const add = (variables: readonly Var[], declared = declaredBy(goal)): void => {
    for (const each of variables) if (!free.includes(each) && !declared.includes(each)) free.push(each);
  };
  // The time of a timeline may also be the one at which an episode is looked up.
  add(ownVariables(goal), goal.kind === 'episode' ? [] : undefined);
  for (const child of subgoalsOf(goal)) add(freeVariables(child));
  return (goal.free = free);
}

/** Whether solving a goal may fix a time at one instant, which later goals could use as a number. */
export function canPin(goal: Goal, time: Var): boolean {
  switch (goal.kind) {
    case 'and':
      return goal.parts.some((part) => canPin(part, time));
    case 'or':
      return goal.parts.length > 0 && goal.parts.every((part) => canPin(part, time));
    case 'exists':
      return canPin(goal.body, time);
    case 'atom':
      return goal.args.flatMap(variablesOfValue).includes(time);
    case 'episode':
      return (goal.where === 'start' || goal.where === 'end') && freeVariables(goal).includes(time);
    case 'order':
      return goal.operator === '=' && !goal.negated && freeVariables(goal).includes(time);
    default:
      return false;
  }
}

/** One or more comparisons, and none of times, which are rounded before they are compared. */
export function isComparisonOfValues(goal: Goal): boolean {
  if (goal.kind === 'compare') return !isTimed(goal.left) && !isTimed(goal.right);
  return 'parts' in goal && goal.parts.every(isComparisonOfValues);
}
