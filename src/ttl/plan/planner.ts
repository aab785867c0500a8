import {
  and,
  subgoalsOf,
  conjuncts,
  exists,
  freeVariables,
  not,
  or,
  type AggregateGoal,
  type ClockGoal,
  type EpisodeGoal,
  type ExistsGoal,
  type Goal,
} from '../logic/goal.js';
import { isFiniteDomain, isKnown, variable, variablesOfValue, type Var } from '../logic/value.js';
import { costOf, type Sizes } from './cost.js';
import { isShiftedTime, planLeaf } from './leaves.js';
import { counterOf, Stuck, type Knowledge, type Plan, type Planned } from './step.js';

/** A step to take, other goals to solve in the goal's place, or the reason why it has to wait. */
type Attempt = Planned | readonly Goal[] | Stuck | undefined;

/** Each split doubles the plan. Beyond this many, going through a variable's default range is the lesser cost. */
const MOST_SPLITS = 4;

/** Orders conjunctions so that each goal finds bound what it needs, and the rows of the trace bind the rest. */
export class Planner {
  private readonly failures = new Map<Goal, Map<string, Stuck>>();

  constructor(private readonly sizes: Sizes) {}

  /** `wanted` are the variables that every solution has to bind. */
  plan(goal: Goal, given: Knowledge, wanted: readonly Var[]): Plan | Stuck {
    const steps: Planned[] = [];
    let known = given;
    for (let pending = conjuncts(goal); pending.length > 0;) {
      const choice = this.choose(pending, known, wanted);
      if (choice instanceof Stuck) return choice;
      pending = choice.pending;
      if (!choice.step) continue;
      steps.push(choice.step);
      known = after(choice.step, known);
    }
    const unbound = wanted.filter((each) => !known.bound.has(each));
    return unbound.length > 0 ? new Stuck([goal], unbound) : { steps, ...known };
  }

  private choose(
    pending: readonly Goal[],
    known: Knowledge,
    wanted: readonly Var[],
  ): { step?: Planned; pending: readonly Goal[] } | Stuck {
    const ranked = pending
      .map((goal, at) => ({ goal, at, cost: pending.length > 1 ? costOf(goal, known, this.sizes) : 0 }))
      .sort((a, b) => a.cost - b.cost);
    let reason: Stuck | undefined;
    for (const { goal, at } of ranked) {
      const others = pending.toSpliced(at, 1);
      const attempt = this.attempt(goal, known, others, wanted);
      if (attempt instanceof Stuck) reason ??= attempt;
      else if (attempt)
        return 'goal' in attempt
          ? { step: attempt, pending: others }
          : { pending: pending.toSpliced(at, 1, ...attempt) };
    }
    const unbound = [...pending.flatMap(freeVariables), ...wanted].filter((each) => !known.bound.has(each));
    const ranges = pending.filter((goal) => goal.kind === 'default-range');
    const range = ranges.find(({ variable }) => unbound.includes(variable));
    const splits = pending.filter((goal) => goal.kind === 'or');
    // What one branch of a disjunction leaves unbound, the other goals may yet bind for that branch.
    if (splits.length > 0 && pending.length > 1 && !(range && splits.length > MOST_SPLITS)) {
      const at = pending.indexOf(splits[0]);
      const branches = subgoalsOf(splits[0]).map((part) => and(...pending.toSpliced(at, 1, part)));
      return { pending: [or(...branches)] };
    }
    if (range) {
      const member: Goal = { kind: 'member', value: variable(range.variable), domain: range.domain() };
      return { pending: pending.with(pending.indexOf(range), member) };
    }
    if (ranges.length === pending.length) return { pending: [] };
    const isOwnFault = pending.length > 1 && unbound.some((each) => !each.isTime && each.declaration);
    return reason && !isOwnFault ? reason : new Stuck(pending, unbound);
  }

  private attempt(goal: Goal, known: Knowledge, others: readonly Goal[], wanted: readonly Var[]): Attempt {
    const { bound } = known;
    const unbound = freeVariables(goal).filter((each) => !bound.has(each));
    const isNeeded = (each: Var): boolean =>
      wanted.includes(each) || others.some((other) => freeVariables(other).includes(each));
    const hasAllTerms = unbound.every(({ isTime }) => isTime);
    const isTest = hasAllTerms && unbound.length <= 1 && !unbound.some((time) => canPin(goal, time));
    switch (goal.kind) {
      case 'not':
        if (!hasAllTerms) return undefined;
        if (unbound.length > 1 && goal.body.kind === 'exists' && goal.body.isFunctional) return [unfolded(goal.body)];
        return this.test(goal, goal.body.kind === 'exists' ? goal.body.body : goal.body, known);
      case 'exists':
        return isTest ? this.test(goal, goal.body, known) : conjuncts(goal.body);
      case 'or': {
        const branches = this.branches(
          goal,
          known,
          unbound.filter((each) => (each.isTime ? wanted.includes(each) : isNeeded(each))),
        );
        if (!isTest || branches instanceof Stuck) return branches;
        return { goal, bound, binds: [], isTest, inner: [{ ...known, steps: [branches] }] };
      }
      case 'aggregate':
        return unbound.every((each) => each.isTime || each === goal.result) ? this.aggregate(goal, known) : undefined;
      case 'episode':
        return this.episode(goal, known);
      case 'clock':
        return this.clock(goal, known);
      case 'default-range':
        return bound.has(goal.variable) ? [] : undefined;
      case 'order': {
        const isPinned = unbound.length > 0 && unbound.every(({ isTime }) => !isTime);
        return isPinned && goal.equation && !goal.negated ? [goal.equation] : planLeaf(goal, bound, others);
      }
      default: {
        const isPiece = goal.kind === 'member' && goal.value.kind === 'variable' && goal.domain.kind === 'interval';
        if (isPiece && known.anchored.has(goal.value.variable)) return [];
        const isIdle =
          goal.kind === 'member' &&
          goal.value.kind === 'variable' &&
          unbound.includes(goal.value.variable) &&
          !isNeeded(goal.value.variable);
        if (isIdle && (!isFiniteDomain(goal.domain) || (goal.domain.kind === 'listed' && goal.domain.codes.length > 0)))
          return [];
        return planLeaf(goal, bound, others);
      }
    }
  }

  private test(goal: Goal, body: Goal, known: Knowledge): Attempt {
    const inner = this.nested(body, known, []);
    return inner instanceof Stuck ? inner : { goal, bound: known.bound, binds: [], isTest: true, inner: [inner] };
  }

  private branches(goal: Goal & { parts: readonly Goal[] }, known: Knowledge, wanted: readonly Var[]): Planned | Stuck {
    const inner: Plan[] = [];
    for (const part of goal.parts) {
      const plan = this.nested(part, known, wanted);
      if (plan instanceof Stuck) return plan;
      inner.push(plan);
    }
    const binds = freeVariables(goal).filter(
      (each) => !known.bound.has(each) && inner.every(({ bound }) => bound.has(each)),
    );
    return { goal, bound: known.bound, binds, inner };
  }

  private aggregate(goal: AggregateGoal, known: Knowledge): Attempt {
    const open = freeVariables(goal).filter((each) => each.isTime && !known.bound.has(each));
    if (goal.operator === 'mean' && open.length > 0) return new Stuck([goal], open);
    const counted = goal.operator === 'mean' ? [] : goal.variables;
    const inner = this.nested(goal.body, known, [...counted, ...variablesOfValue(goal.value)]);
    if (inner instanceof Stuck) {
      const outer = inner.unbound.filter((each) => each.isTime && freeVariables(goal).includes(each));
      return outer.length > 0 ? new Stuck([goal], outer) : inner;
    }
    // A time that only the body pins would leave the aggregate with a different value at every instant.
    const leaked = open.filter((each) => inner.bound.has(each));
    if (leaked.some((time) => variablesOfValue(goal.value).includes(time))) return new Stuck([goal], leaked);
    return { goal, bound: known.bound, binds: known.bound.has(goal.result) ? [] : [goal.result], inner: [inner] };
  }

  private episode(goal: EpisodeGoal, { bound }: Knowledge): Attempt {
    const { time, body } = goal.timeline;
    const unbound = freeVariables(body).filter((each) => each !== time && !bound.has(each));
    if (!isShiftedTime(goal.at, bound) || (goal.withGaps && unbound.length > 0)) return undefined;
    const inner = this.nested(body, { bound, anchored: new Set() }, unbound);
    if (inner instanceof Stuck) return inner;
    const pinned = goal.where === 'start' || goal.where === 'end' ? goal.at.times.map(([each]) => each) : [];
    const binds = [...unbound, ...pinned, ...Object.values(goal.outputs)].filter((each) => !bound.has(each));
    return { goal, bound, binds, inner: [inner] };
  }

  private clock(goal: ClockGoal, known: Knowledge): Attempt {
    const { bound } = known;
    if (!isKnown(goal.from, bound) || !isKnown(goal.to, bound)) return undefined;
    const inner = this.nested(goal.body, { ...known, bound: new Set([...bound, goal.time]) }, [goal.period]);
    return inner instanceof Stuck
      ? inner
      : { goal, bound, binds: bound.has(goal.time) ? [] : [goal.time], inner: [inner] };
  }

  /** A goal that has to wait is tried again after every step, so its failures are remembered. */
  private nested(goal: Goal, known: Knowledge, wanted: readonly Var[]): Plan | Stuck {
    const keyOf = (): string =>
      [freeVariables(goal).filter((each) => known.bound.has(each)), wanted]
        .map((list) => list.map(({ id }) => id))
        .join(';');
    const failures = this.failures.get(goal);
    const plan = failures?.get(keyOf()) ?? this.plan(goal, known, wanted);
    if (plan instanceof Stuck) this.failures.set(goal, (failures ?? new Map()).set(keyOf(), plan));
    return plan;
  }
}

function after({ goal, binds, limits }: Planned, { bound, anchored }: Knowledge): Knowledge {
  const narrowed =
    goal.kind === 'order' || goal.kind === 'compare' ? [] : freeVariables(goal).filter(({ isTime }) => isTime);
  const counter = goal.kind === 'atom' && limits && counterOf(goal.moment, bound);
  return {
    bound: new Set([...bound, ...binds]),
    anchored: new Set([...anchored, ...narrowed, ...(counter ? [counter] : [])]),
  };
}

/** Whether solving a goal may fix a time at one instant, which later goals could use as a number. */
function canPin(goal: Goal, time: Var): boolean {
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

/**
 * `not (x at t <= x at u)`: a value is absent, or they are all there and the comparison fails. That turns one negation
 * about several times into scans, and negations about one.
 */
function unfolded({ variables, body }: ExistsGoal): Goal {
  const unfold = ([first, ...rest]: readonly Goal[], left: readonly Var[]): Goal => {
    const own = left.filter((each) => freeVariables(first).includes(each));
    const failure = not(exists(own, first));
    if (rest.length === 0) return failure;
    return or(
      exists(
        own,
        first,
        unfold(
          rest,
          left.filter((each) => !own.includes(each)),
        ),
      ),
      failure,
    );
  };
  return unfold(conjuncts(body), variables);
}
