import { fail } from '../../core/diagnostic.js';
import { BUILTINS } from '../../model/builtins.js';
import { isFiniteSort } from '../../model/evaluate.js';
import type { StateKey } from '../catalogue.js';
import { axesIn, type Axis } from './band.js';
import { all, contains, freeSlots, isConstant, isIntegral, isPattern, operandsOf } from './goal.js';
import type { Goal, Lookup, Part, Slot, TableRows, Test, Value } from './goal.js';

export type Step =
  /** Every slot of the goal is bound. */
  | { readonly kind: 'test'; readonly goal: Goal }
  | { readonly kind: 'join'; readonly lookup: Lookup }
  /** `Y = X + 1`, `pair(A, B) = P` */
  | { readonly kind: 'bind'; readonly pattern: Value; readonly value: Value }
  /** Tries each member of a finite sort. */
  | { readonly kind: 'enumerate'; readonly slot: Slot; readonly goal: Goal & { kind: 'member' | 'between' } }
  | { readonly kind: 'rows'; readonly goal: TableRows }
  /** Of the bindings of `slots` that some steps give by themselves, those that lie within a range on each axis. */
  | {
      readonly kind: 'band';
      readonly slots: readonly Slot[];
      readonly steps: readonly Step[];
      readonly axes: readonly Axis[];
    }
  /** Gathers the bindings of `slots` from each branch of an `or`. */
  | { readonly kind: 'branch'; readonly slots: readonly Slot[]; readonly branches: readonly (readonly Step[])[] };

/** Lower goes first: filters, then what binds at most once, then joins by an index, then whatever multiplies. */
const COST = {
  comparison: 0,
  probe: 1,
  binding: 2,
  valueLookup: 3,
  nestedTest: 4,
  aggregate: 5,
  earlyBinding: 9,
  indexedJoin: 10,
  riskyBinding: 20,
  tableRows: 24,
  scan: 25,
  opening: 30,
  branch: 35,
  enumeration: 40,
  /** Within a recursion, everything else goes first, so that no atom is asked for without need. */
  recursive: 100,
};

interface Option {
  readonly cost: number;
  readonly goal: Goal;
  /** Left out for an `exists` whose goals join the others. */
  readonly step?: Step;
  /** The goal must still be tested afterwards. */
  readonly keep?: boolean;
}

/** Orders goals by what is bound, so that the order in which conjuncts were written does not matter. */
export class Planner {
  constructor(
    /** Of several states that would have to be scanned, the position of the one to take first. */
    private readonly pickScan: (lookups: readonly Lookup[]) => number,
    private readonly recursive: ReadonlySet<StateKey> = new Set(),
    private readonly early: ReadonlySet<Goal> = new Set(),
  ) {}

  /** Steps that meet the goals and bind every slot in `wanted`. */
  plan(goals: readonly Goal[], given: Iterable<Slot>, wanted: readonly Slot[]): Step[] {
    const steps = this.attempt(goals, new Set(given), wanted);
    if (Array.isArray(steps)) return steps;
    const name = steps.name ?? 'a value';
    fail('unbound', `nothing gives ${name} a value, and its sort is not finite`, {
      span: steps.span,
      suggestion: `Use ${name} in a positive atom of the condition, or give it a finite sort.`,
    });
  }

  /** The steps, or a slot that nothing binds. */
  private attempt(goals: readonly Goal[], bound: Set<Slot>, wanted: readonly Slot[]): Step[] | Slot {
    const steps: Step[] = [];
    let pending = [...goals];
    while (pending.length > 0) {
      const best = this.cheapest(pending, bound);
      if (!best) break;
      const band = best.cost >= COST.tableRows && this.band(pending, bound);
      if (band) {
        steps.push(band.step);
        pending = pending.filter((goal) => !band.goals.includes(goal));
        for (const slot of band.step.slots) bound.add(slot);
        continue;
      }
      const { goal, step, keep } = this.offsetFor(best, pending, bound) ?? best;
      if (!keep) pending.splice(pending.indexOf(goal), 1);
      if (!step) {
        pending.push(...(goal as Goal & { kind: 'all' }).goals);
        continue;
      }
      steps.push(step);
      for (const slot of freeSlots(goal)) bound.add(slot);
    }
    // A variable of an infinite sort that nothing mentions can be anything.
    pending = pending.filter((goal) => goal.kind !== 'member' || goal.value.kind !== 'slot');
    const unbound = [...pending.flatMap(freeSlots), ...wanted].filter((slot) => !bound.has(slot));
    return unbound.find((slot) => slot.name && !isFiniteSort(slot.sort)) ?? unbound[0] ?? steps;
  }

  private cheapest(pending: readonly Goal[], bound: ReadonlySet<Slot>): Option | undefined {
    let best: Option | undefined;
    const scans: Option[] = [];
    const consider = (option: Option | undefined): void => {
      if (!option) return;
      const own = option.cost === COST.riskyBinding && this.early.has(option.goal) ? COST.earlyBinding : option.cost;
      const cost = own + (option.step && this.isRecursive(option.goal) ? COST.recursive : 0);
      if (!best || cost < best.cost) best = { ...option, cost };
      if (option.cost === COST.scan) scans.push({ ...option, cost });
    };
    for (const goal of pending) {
      consider(optionFor(goal, bound));
      if (best?.cost === COST.comparison) return best;
    }
    for (const goal of pending) {
      if (goal.kind === 'any' && (!best || best.cost > COST.branch)) consider(this.branch(goal, pending, bound));
    }
    const tied = scans.filter(({ cost }) => cost === best?.cost);
    return tied.length > 1 ? tied[this.pickScan(tied.map(({ goal }) => goal as Lookup))] : best;
  }

  /** No atom gives `DX` a value in `alive(X + DX, Y)`. Trying its values first turns a search into a few lookups. */
  private offsetFor({ step, cost }: Option, pending: readonly Goal[], bound: ReadonlySet<Slot>): Option | undefined {
    if (step?.kind !== 'join' || cost < COST.indexedJoin) return undefined;
    const equations = pending.filter((goal): goal is Test => goal.kind === 'compare' && goal.operator === '=');
    if (equations.length === 0) return undefined;
    const fromAtoms = withEquations([...bound, ...pending.flatMap(slotsLookedUp)], equations);
    const isOffset = (slot: Slot): boolean =>
      !fromAtoms.has(slot) && equations.some((each) => freeSlots(each).includes(slot));
    const options = pending
      .filter((goal) => freeSlots(goal).some(isOffset) && slotsLookedUp(goal).length === 0)
      .flatMap((goal) => (goal.kind === 'any' ? this.branch(goal, pending, bound) : optionFor(goal, bound)) ?? [])
      .filter((option) => option.cost >= COST.branch);
    const safe = equations.filter((each) => !isRisky(each) || this.early.has(each));
    const before = withEquations(bound, safe);
    const after = withEquations([...bound, ...options.flatMap(({ goal }) => freeSlots(goal))], safe);
    const { args, state } = step.lookup;
    const keys = (state.valued ? args.slice(0, -1) : args).flatMap(freeSlots);
    return keys.some((slot) => after.has(slot) && !before.has(slot)) ? options[0] : undefined;
  }

  /** Where every binding of some goals would be tried, and a comparison then keeps only the near ones. */
  private band(
    pending: readonly Goal[],
    bound: ReadonlySet<Slot>,
  ): { step: Step & { kind: 'band' }; goals: readonly Goal[] } | undefined {
    const found = bound.size > 0 && this.recursive.size === 0 ? axesIn(pending, bound) : [];
    if (found.length === 0) return undefined;
    const apart = pending.filter(
      (goal) =>
        freeSlots(goal).every((slot) => !bound.has(slot)) &&
        !isRisky(goal) &&
        !contains(goal, ({ kind }) => kind === 'aggregate' || kind === 'period'),
    );
    const goals = connectedGoals(apart, freeSlots(found[0].coordinate));
    const slots = [...new Set(goals.flatMap(freeSlots))];
    const axes = found.filter(({ coordinate }) => freeSlots(coordinate).every((slot) => slots.includes(slot)));
    const steps = axes.length > 0 && this.attempt(goals, new Set(), slots);
    return Array.isArray(steps) ? { step: { kind: 'band', slots, steps, axes }, goals } : undefined;
  }

  private isRecursive(goal: Goal): boolean {
    return (
      this.recursive.size > 0 && contains(goal, (part) => part.kind === 'lookup' && this.recursive.has(part.state))
    );
  }

  /** A branch that does not mention a slot takes it from its sort. */
  private branch(goal: Goal & { kind: 'any' }, pending: readonly Goal[], bound: ReadonlySet<Slot>): Option | undefined {
    const slots = freeSlots(goal).filter((slot) => !bound.has(slot));
    if (slots.length === 0) return undefined;
    const sorts = pending.filter(
      (other) =>
        (other.kind === 'member' || other.kind === 'between') &&
        freeSlots(other).every((slot) => bound.has(slot) || slots.includes(slot)),
    );
    const branches = goal.goals.map((part) => this.attempt([all([part]), ...sorts], new Set(bound), slots));
    if (!branches.every((steps) => Array.isArray(steps))) return undefined;
    return { cost: COST.branch, goal, step: { kind: 'branch', slots, branches } };
  }
}

/** The goals that share slots with the given ones, directly or through each other. */
export function connectedGoals(goals: readonly Goal[], slots: readonly Slot[]): Goal[] {
  const reached = new Set(slots);
  const touches = (goal: Goal): boolean => freeSlots(goal).some((slot) => reached.has(slot));
  for (let size = 0; size < reached.size;) {
    size = reached.size;
    for (const goal of goals) if (touches(goal)) for (const slot of freeSlots(goal)) reached.add(slot);
  }
  return goals.filter(touches);
}

function slotsLookedUp(part: Part): readonly Slot[] {
  return part.kind === 'lookup' ? freeSlots(part) : operandsOf(part).flatMap(slotsLookedUp);
}

/** Some slots, and all that the equations then bind. */
function withEquations(slots: Iterable<Slot>, equations: readonly Test[]): Set<Slot> {
  const bound = new Set(slots);
  for (let size = -1; size < bound.size;) {
    size = bound.size;
    for (const each of equations) if (optionFor(each, bound)) for (const slot of freeSlots(each)) bound.add(slot);
  }
  return bound;
}

function optionFor(goal: Goal, bound: ReadonlySet<Slot>): Option | undefined {
  const isReady = (part: Part): boolean => freeSlots(part).every((slot) => bound.has(slot));
  if (isReady(goal)) return { cost: testCost(goal), goal, step: { kind: 'test', goal } };
  switch (goal.kind) {
    case 'lookup':
      return { cost: joinCost(goal, isReady), goal, step: { kind: 'join', lookup: goal } };
    case 'compare':
      return goal.operator === '=' ? bindingOption(goal, isReady) : undefined;
    case 'rows':
      if (goal.above && !isReady(goal.above)) return undefined;
      return { cost: goal.isSingle ? COST.probe : COST.tableRows, goal, step: { kind: 'rows', goal } };
    case 'all':
      return { cost: goal.locals.length === 0 ? COST.binding : COST.opening, goal };
    case 'member':
    case 'between': {
      const finite = goal.kind === 'member' ? isFiniteSort(goal.sort) : isReady(goal.low) && isReady(goal.high);
      if (!finite || goal.value.kind !== 'slot') return undefined;
      return { cost: COST.enumeration, goal, step: { kind: 'enumerate', slot: goal.value, goal } };
    }
    default:
      return undefined;
  }
}

function testCost(goal: Goal): number {
  if (goal.kind === 'lookup') return COST.probe;
  if (contains(goal, (part) => part.kind === 'aggregate')) return COST.aggregate;
  if (goal.kind === 'none' && goal.goal.kind === 'lookup') return COST.probe + 0.5;
  if (!contains(goal, (part) => part.kind === 'lookup' || part.kind === 'all' || part.kind === 'none'))
    return COST.comparison;
  return COST.nestedTest + (isRisky(goal) ? 0.5 : 0);
}

function joinCost({ state, args }: Lookup, isReady: (part: Part) => boolean): number {
  const ready = args.map(isReady);
  if (state.valued && ready.slice(0, -1).every(Boolean)) return COST.valueLookup;
  const open = ready.filter((known) => !known).length / (args.length + 1);
  return args.some((arg, i) => ready[i] && freeSlots(arg).length > 0) ? COST.indexedJoin + open : COST.scan;
}

/** The smallest state goes outermost; of equals, the one that binds most. */
export function cheapestScan(lookups: readonly Lookup[], sizeOf: (state: StateKey) => number): number {
  const costs = lookups.map(({ state, args }) => COST.scan + Math.log2(sizeOf(state) + 1) / 10 - args.length / 1000);
  return costs.indexOf(Math.min(...costs));
}

function bindingOption(goal: Test, isReady: (part: Part) => boolean): Option | undefined {
  const [value, pattern] = isReady(goal.left) ? [goal.left, goal.right] : [goal.right, goal.left];
  if (!isReady(value)) return undefined;
  if (!isPattern(pattern)) {
    const step = inverse(pattern, value);
    return step && { cost: COST.binding, goal, step, keep: true };
  }
  const aggregates = contains(value, (part) => part.kind === 'aggregate');
  const cost = aggregates ? COST.aggregate : isRisky(value) ? COST.riskyBinding : COST.binding;
  return { cost, goal, step: { kind: 'bind', pattern, value } };
}

/** From `T = X + 1` and T, an integer X follows exactly. This lets `cell(X + 1)` be joined from either side. */
export function inverse(sum: Value, total: Value): (Step & { kind: 'bind' }) | undefined {
  if (sum.kind !== 'builtin' || (sum.name !== '+' && sum.name !== '-')) return undefined;
  const [slot, offset] = sum.name === '+' && isConstant(sum.args[0]) ? sum.args.toReversed() : sum.args;
  const isWhole = offset.kind === 'code' ? Number.isSafeInteger(offset.code) : 'isWhole' in offset && offset.isWhole;
  if (!isIntegral(slot) || !isWhole) return undefined;
  const difference: Value = { kind: 'builtin', name: sum.name === '+' ? '-' : '+', args: [total, offset] };
  const isNumber: Goal = { kind: 'member', value: total, sort: { kind: 'integer' } };
  return { kind: 'bind', pattern: slot, value: { kind: 'under', goal: all([isNumber]), value: difference } };
}

/** Whether it could be undefined, as a division can. Such a part waits for the conditions that may guard it. */
export function isRisky(part: Part): boolean {
  return contains(part, (inner) => inner.kind === 'builtin' && !BUILTINS[inner.name].total);
}
