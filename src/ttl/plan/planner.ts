import {
  and,
  canPin,
  conjuncts,
  freeVariables,
  type AggregateGoal,
  type ClockGoal,
  type EpisodeGoal,
  type Goal,
} from '../logic/goal.js';
import { isFiniteDomain, isKnown, variable, variablesOfValue, type Var } from '../logic/value.js';
import { betweenOf } from './between.js';
import { costOf, isScan, type Sizes } from './cost.js';
import { isShiftedTime, planLeaf } from './leaves.js';
import { agentForNearest, monotoneAfter, nearestOf } from './nearest.js';
import { groupAbout, hidesLevel, scanForLevel, unfolded, unfoldsAtOnce } from './pairs.js';
import { MOST_SPLITS, split, splitByOrder, splitRatherThanCount } from './splits.js';
import { after, openTimesOf, Stuck, type Choice, type Knowledge, type Plan, type Planned } from './step.js';

/** A step to take, other goals to solve in the goal's place, or the reason why it has to wait. */
type Attempt = Planned | readonly Goal[] | Stuck | undefined;

const MOST_SHARED = 2;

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
      steps.push({ ...choice.step, later: pending });
      known = after(choice.step, known);
    }
    const unbound = wanted.filter((each) => !known.bound.has(each));
    return unbound.length > 0 ? new Stuck([goal], unbound) : { ...known, steps };
  }

  private choose(pending: readonly Goal[], known: Knowledge, wanted: readonly Var[]): Choice | Stuck {
    const forked = splitByOrder(pending);
    if (forked) return forked;
    const ranked = pending
      .map((goal, at) => ({ goal, at, cost: costOf(goal, pending, known, this.sizes) }))
      .sort((a, b) => a.cost - b.cost);
    const nearest = isScan(ranked[0].cost) ? this.nearest(pending, known, wanted) : undefined;
    if (nearest) return nearest;
    let reason: Stuck | undefined;
    for (const { goal, at, cost } of ranked) {
      const others = pending.toSpliced(at, 1);
      const rewritten =
        splitRatherThanCount(goal, pending, known) ??
        this.unfold(goal, others, known) ??
        (isScan(cost) ? this.furtherTime(goal, pending, known) : undefined);
      if (rewritten) return rewritten;
      const attempt = this.attempt(goal, known, others, wanted);
      if (attempt instanceof Stuck) reason ??= attempt;
      else if (attempt)
        return 'goal' in attempt
          ? (this.whileMonotone(attempt, others, known) ?? { step: attempt, pending: others })
          : { pending: pending.toSpliced(at, 1, ...attempt) };
    }
    const unbound = [...pending.flatMap(freeVariables), ...wanted].filter((each) => !known.bound.has(each));
    const ranges = pending.filter((goal) => goal.kind === 'default-range');
    const range = ranges.find(({ variable }) => unbound.includes(variable));
    const splits = pending.filter((goal) => goal.kind === 'or');
    // What one branch of a disjunction leaves unbound, the other goals may yet bind for that branch.
    if (splits.length > 0 && pending.length > 1 && !(range && splits.length > MOST_SPLITS))
      return split(splits[0], pending);
    if (range) {
      const member: Goal = { kind: 'member', value: variable(range.variable), domain: range.domain() };
      return { pending: pending.with(pending.indexOf(range), member) };
    }
    if (ranges.length === pending.length) return { pending: [] };
    const isOwnFault = pending.length > 1 && unbound.some((each) => !each.isTime && each.declaration);
    return reason && !isOwnFault ? reason : new Stuck(pending, unbound);
  }

  private nearest(pending: readonly Goal[], known: Knowledge, wanted: readonly Var[]): Choice | undefined {
    const { bound } = known;
    const found = nearestOf(pending, known);
    if (!found) {
      const agent = agentForNearest(pending, known);
      const step = agent && planLeaf(agent, bound, []);
      return step && { step, pending: pending.filter((goal) => goal !== agent) };
    }
    const { time, isLatest, state, rest } = found;
    const times = this.nested(state, { bound, anchored: new Set(), kept: [time] }, []);
    if (times instanceof Stuck) return undefined;
    const step = { goal: state, bound, binds: [], nearest: { time, isLatest }, inner: [times] };
    // Where an event would have pinned the time, the other goals may need it as a number.
    const isStuck = canPin(state, time) && this.plan(and(...rest), after(step, known), wanted) instanceof Stuck;
    return isStuck ? undefined : { step, pending: rest };
  }

  private whileMonotone(step: Planned, others: readonly Goal[], known: Knowledge): Choice | undefined {
    const found = monotoneAfter(step, others);
    if (!found) return undefined;
    const { direction, monotone, tests } = found;
    const inner = [tests, monotone].map((goals) => this.nested(and(...goals), after(step, known), []));
    if (!inner.every((plan): plan is Plan => !(plan instanceof Stuck))) return undefined;
    const pending = others.filter((goal) => !tests.includes(goal) && !monotone.includes(goal));
    return { step: { ...step, direction, inner }, pending };
  }

  private unfold(goal: Goal, others: readonly Goal[], known: Knowledge): Choice | undefined {
    if (goal.kind !== 'not' || goal.body.kind !== 'exists' || !goal.body.isFunctional) return undefined;
    const unbound = freeVariables(goal).filter((each) => !known.bound.has(each));
    if (!unbound.every(({ isTime }) => isTime) || (unbound.length < 2 && !unfoldsAtOnce(goal, known))) return undefined;
    if (conjuncts(goal.body.body).length < 2) return undefined;
    // Within each branch, the other goals can take their best place. With many negations, that would copy too much.
    const isShared = others.filter(({ kind }) => kind === 'not' || kind === 'or').length <= MOST_SHARED;
    return { pending: [...conjuncts(unfolded(goal.body, known, isShared ? others : [])), ...(isShared ? [] : others)] };
  }

  /** A better way to a time that no row has narrowed yet than by scanning for the goal. */
  private furtherTime(goal: Goal, pending: readonly Goal[], known: Knowledge): Choice | undefined {
    const [time, ...more] = openTimesOf(goal, known.bound);
    if (!time || more.length > 0 || known.anchored.has(time)) return undefined;
    const without = (taken: readonly Goal[]): Goal[] => pending.filter((each) => !taken.includes(each));
    const hidden = pending.find((each) => hidesLevel(each, known) && freeVariables(each).includes(time));
    if (hidden?.kind === 'exists') return { pending: [...without([hidden]), ...conjuncts(hidden.body)] };
    // Rows that a level rules out are skipped, so a scan for one goes first even where it is of another time.
    const others = openTimesOf(and(...pending), known.bound).filter((each) => !known.anchored.has(each));
    const level = [time, ...others].map((each) => scanForLevel(each, pending, known)).find(Boolean);
    const scan = level && this.attempt(level.scan, known, without(level.replaces), []);
    if (scan && 'goal' in scan) return { step: scan, pending: without(level.replaces) };
    const group = groupAbout(time, pending, known);
    const body = group && and(...group);
    const test = body && this.test({ kind: 'exists', variables: [], body }, body, { ...known, grouped: time });
    return test && !(test instanceof Stuck) ? { step: test, pending: without(group) } : undefined;
  }

  private attempt(goal: Goal, known: Knowledge, others: readonly Goal[], wanted: readonly Var[]): Attempt {
    const { bound } = known;
    const unbound = freeVariables(goal).filter((each) => !bound.has(each));
    const isNeeded = (each: Var): boolean =>
      wanted.includes(each) || others.some((other) => freeVariables(other).includes(each));
    const hasAllTerms = unbound.every(({ isTime }) => isTime);
    const isTest = hasAllTerms && unbound.length <= 1 && !unbound.some((time) => canPin(goal, time));
    const between = betweenOf(goal, bound);
    const states = between && this.nested(between.state, { bound, anchored: new Set() }, []);
    if (states && !(states instanceof Stuck)) return { goal, bound, binds: [], between, inner: [states] };
    switch (goal.kind) {
      case 'not':
        if (!hasAllTerms) return undefined;
        return this.test(goal, goal.body.kind === 'exists' ? goal.body.body : goal.body, known);
      case 'exists':
        return isTest ? this.test(goal, goal.body, known) : conjuncts(goal.body);
      case 'or': {
        const branches = this.branches(
          goal,
          isTest
            ? { ...known, focus: unbound[0], kept: unbound }
            : { ...known, kept: known.kept?.concat(others.flatMap(freeVariables)) },
          unbound.filter((each) => (each.isTime ? wanted.includes(each) : isNeeded(each))),
        );
        if (!isTest || branches instanceof Stuck) return branches;
        return { goal, bound, binds: [], isTest, inner: [{ ...known, focus: unbound[0], steps: [branches] }] };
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
        if (
          isIdle &&
          (!isFiniteDomain(goal.domain) ||
            goal.domain.kind === 'interval' ||
            (goal.domain.kind === 'listed' && goal.domain.codes.length > 0))
        )
          return [];
        return planLeaf(goal, bound, others);
      }
    }
  }

  private test(goal: Goal, body: Goal, known: Knowledge): Planned | Stuck {
    const open = openTimesOf(goal, known.bound);
    const inner = this.nested(body, { ...known, focus: open.length === 1 ? open[0] : undefined, kept: open }, []);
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
    const open = openTimesOf(goal, known.bound);
    if (goal.operator === 'mean' && open.length > 0) return new Stuck([goal], open);
    const counted = goal.operator === 'mean' ? [] : goal.variables;
    const inner = this.nested(goal.body, { ...known, focus: undefined, kept: undefined }, [
      ...counted,
      ...variablesOfValue(goal.value),
    ]);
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
    const inner = this.nested(body, { bound, anchored: new Set(), kept: [time, ...unbound] }, unbound);
    if (inner instanceof Stuck) return inner;
    const pinned = goal.where === 'start' || goal.where === 'end' ? goal.at.times.map(([each]) => each) : [];
    const binds = [...unbound, ...pinned, ...Object.values(goal.outputs)].filter((each) => !bound.has(each));
    return { goal, bound, binds, inner: [inner] };
  }

  private clock(goal: ClockGoal, known: Knowledge): Attempt {
    const { bound } = known;
    if (!isKnown(goal.from, bound) || !isKnown(goal.to, bound)) return undefined;
    const inner = this.nested(goal.body, { anchored: known.anchored, bound: new Set([...bound, goal.time]) }, [
      goal.period,
    ]);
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
