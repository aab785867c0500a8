import type { Code } from '../../core/term-table.js';
import { canPin, type Goal } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import { withBetweens } from '../plan/between.js';
import { Planner } from '../plan/planner.js';
import { Stuck, timesOf, type Plan } from '../plan/step.js';
import { compileForStretches, compilePlan } from '../run/compile.js';
import { Machine, type Environment, type Step } from '../run/machine.js';

/** Terms for variables, and instants for times. */
export type Fixed = ReadonlyMap<Var, Code>;

export const NOTHING_FIXED: Fixed = new Map();

export function machineWith(fixed: Fixed, environment: Environment, times: readonly Var[] = []): Machine {
  const machine = new Machine(environment, times);
  for (const [{ id }, value] of fixed) machine.slots[id] = value;
  return machine;
}

/** A planned search for the values of some variables that meet a goal. */
export class Query {
  private times?: readonly Var[];
  private anyOne?: Query | Stuck;

  private constructor(
    readonly environment: Environment,
    readonly goal: Goal,
    readonly variables: readonly Var[],
    readonly fixed: Fixed,
    readonly plan: Plan,
  ) {}

  /** Its solutions are told apart by the variables up to the first time that stays open. Of a later, one value will do. */
  static of(
    environment: Environment,
    goal: Goal,
    variables: readonly Var[] = [],
    fixed: Fixed = NOTHING_FIXED,
  ): Query | Stuck {
    const times = variables.filter((each) => each.isTime && !fixed.has(each));
    const loose = times.filter((time) => !canPin(goal, time));
    const kept = times.filter((time) => loose.indexOf(time) < 1);
    const plan = planOf(environment, withBetweens(goal, loose.slice(1), new Set(fixed.keys())), variables, fixed, kept);
    if (plan instanceof Stuck) return plan;
    // A clock may have pinned the first after all.
    if (loose.length > 1 && plan.bound.has(loose[0])) return Query.ofAll(environment, goal, variables, fixed);
    return new Query(environment, goal, variables, fixed, plan);
  }

  /** Its solutions cover every value of every variable. */
  static ofAll(environment: Environment, goal: Goal, variables: readonly Var[], fixed: Fixed): Query | Stuck {
    const plan = planOf(environment, goal, variables, fixed, variables);
    return plan instanceof Stuck ? plan : new Query(environment, goal, variables, fixed, plan);
  }

  /** Whether events pin several of its times, so that going through its solutions would take each pair of those. */
  get isOverPairs(): boolean {
    return (
      this.variables.filter((each) => each.isTime && this.plan.bound.has(each) && !this.fixed.has(each)).length > 1
    );
  }

  /**
   * Calls the step that `visitor` gives for each solution, until it gives true, and tells whether it did. Given a time,
   * it may leave out solutions that differ only in the other open times.
   */
  run(visitor: (machine: Machine) => Step, time?: Var): boolean {
    this.times ??= timesOf(
      this.plan,
      this.variables.filter((each) => !this.fixed.has(each)),
    );
    const machine = machineWith(this.fixed, this.environment, this.times);
    machine.meter.outermost = undefined;
    const [{ plan }, visit] = [this, visitor(machine)];
    const keys = this.variables.filter((each) => plan.bound.has(each));
    return machine.start(
      time ? compileForStretches(plan, time, keys, machine, visit) : compilePlan(plan, machine, visit),
    );
  }

  hasSolution(): boolean {
    if (this.isOverPairs) this.anyOne ??= Query.of(this.environment, this.goal, [], this.fixed);
    return (this.anyOne instanceof Query ? this.anyOne : this).run(() => () => true);
  }
}

function planOf(
  environment: Environment,
  goal: Goal,
  variables: readonly Var[],
  fixed: Fixed,
  kept: readonly Var[],
): Plan | Stuck {
  const focus = variables.find((each) => each.isTime && !fixed.has(each));
  const terms = variables.filter(({ isTime }) => !isTime);
  return new Planner(environment).plan(goal, { bound: new Set(fixed.keys()), anchored: new Set(), focus, kept }, terms);
}

/** Nothing if it cannot be decided. */
export function isMet(environment: Environment, goal: Goal, fixed: Fixed = NOTHING_FIXED): boolean | undefined {
  const query = Query.of(environment, goal, [], fixed);
  return query instanceof Stuck ? undefined : query.hasSolution();
}
