import type { Code } from '../../core/term-table.js';
import type { Goal } from '../logic/goal.js';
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

  private constructor(
    readonly environment: Environment,
    readonly goal: Goal,
    readonly variables: readonly Var[],
    readonly fixed: Fixed,
    readonly plan: Plan,
  ) {}

  static of(
    environment: Environment,
    goal: Goal,
    variables: readonly Var[] = [],
    fixed: Fixed = NOTHING_FIXED,
  ): Query | Stuck {
    const times = variables.filter((each) => each.isTime && !fixed.has(each));
    const known = { bound: new Set(fixed.keys()), anchored: new Set<Var>(), focus: times[0] };
    const plan = new Planner(environment).plan(
      withBetweens(goal, times, known.bound),
      known,
      variables.filter(({ isTime }) => !isTime),
    );
    return plan instanceof Stuck ? plan : new Query(environment, goal, variables, fixed, plan);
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
    return this.run(() => () => true);
  }
}

/** Nothing if it cannot be decided. */
export function isMet(environment: Environment, goal: Goal, fixed: Fixed = NOTHING_FIXED): boolean | undefined {
  const query = Query.of(environment, goal, [], fixed);
  return query instanceof Stuck ? undefined : query.hasSolution();
}
