import { FIRST_SYMBOL } from '../../core/term-table.js';
import { BUILTINS } from '../../model/builtins.js';
import { freeSlots, isIntegral, operandsOf, type Goal, type Lookup, type Part, type Slot, type Value } from './goal.js';
import { inverse } from './plan.js';

/** 1 where more atoms can only add solutions, -1 where they can only remove some, and 0 where they can do both. */
export type Polarity = -1 | 0 | 1;

/** One place where a condition reads a state. */
export interface Occurrence {
  readonly lookup: Lookup;
  readonly polarity: Polarity;
  /** The goals that must hold for this lookup to matter. */
  readonly context: readonly Goal[];
  /** It is a conjunct, or a negated conjunct, whose variables are all the rule's own. */
  readonly direct: boolean;
  /** Given an atom here, these goals find the bindings that rest on it. Absent under a negation or in a value. */
  readonly beside: readonly Goal[] | undefined;
}

export function occurrencesIn(goals: readonly Goal[], slots: readonly Slot[]): Occurrence[] {
  const found: Occurrence[] = [];
  const visit = (
    part: Part,
    polarity: Polarity,
    context: readonly Goal[],
    top: boolean,
    beside?: readonly Goal[],
  ): void => {
    if (part.kind === 'lookup') {
      found.push({
        lookup: part,
        polarity,
        context,
        beside,
        direct: top && freeSlots(part).every((slot) => slots.includes(slot)),
      });
    } else if (part.kind === 'none') {
      visit(part.goal, (0 - polarity) as Polarity, context, top && polarity === 1 && part.goal.kind === 'lookup');
    } else if (part.kind === 'all') {
      for (const goal of part.goals)
        visit(goal, polarity, [...part.goals, ...context], false, beside && [...without(part.goals, goal), ...beside]);
    } else {
      const isValue = part.kind === 'if' || part.kind === 'under' || part.kind === 'aggregate';
      const inner = part.kind === 'aggregate' ? [...part.goal.goals, ...context] : context;
      for (const child of operandsOf(part))
        visit(
          child,
          isValue ? 0 : polarity,
          child.kind === 'all' ? context : inner,
          false,
          part.kind === 'any' ? beside : undefined,
        );
    }
  };
  for (const goal of goals) visit(goal, 1, goals, true, without(goals, goal));
  return found;
}

function without(goals: readonly Goal[], goal: Goal): Goal[] {
  return goals.filter((other) => other !== goal);
}

/**
 * How to get from a changed atom to the rule's bindings that it can affect. In `sum(mood(B) for B where hears(A, B))`
 * a change of `mood(B)` leads through `hears(A, B)` to A.
 */
export function routeFrom(
  { lookup, context }: Occurrence,
  slots: readonly Slot[],
): { goals: Goal[]; reached: Set<Slot> } {
  const reached = new Set(freeSlots(lookup));
  const goals: Goal[] = [];
  const leadsOn = (goal: Goal): boolean => {
    const free = freeSlots(goal);
    const gains = free.filter((slot) => !reached.has(slot));
    if (!free.some((slot) => reached.has(slot) && !slots.includes(slot)) || gains.length === 0) return false;
    if (!gains.some((slot) => slots.includes(slot)) && slots.some((slot) => reached.has(slot))) return false;
    if (goal.kind !== 'compare') return goal.kind === 'lookup';
    const { operator, left, right } = goal;
    const gives = (slot: Value, value: Value): boolean =>
      slot.kind === 'slot' && isWholeArithmetic(value) && freeSlots(value).every((each) => reached.has(each));
    if (operator === '=' && (gives(left, right) || gives(right, left))) return true;
    return operator === '=' && left.kind === 'slot' && reached.has(left) && inverse(right, left) !== undefined;
  };
  for (let next = context.find(leadsOn); next; next = context.find(leadsOn)) {
    goals.push(next.kind === 'lookup' ? { ...next, lately: true } : next);
    for (const slot of freeSlots(next)) reached.add(slot);
  }
  return { goals, reached };
}

/** `W mod 10`: it has a value wherever a route may compute it, with no condition to guard it. */
function isWholeArithmetic(value: Value): boolean {
  if (value.kind !== 'builtin') return isIntegral(value) || (value.kind === 'code' && value.code < FIRST_SYMBOL);
  const divisor = value.name === 'mod' || value.name === '/' ? value.args[1] : undefined;
  const isTotal = BUILTINS[value.name].total || (divisor?.kind === 'code' && divisor.code !== 0);
  return isTotal && value.args.every(isWholeArithmetic);
}
