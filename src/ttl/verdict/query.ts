import type { Code } from '../../core/term-table.js';
import type { Goal } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import { Planner } from '../plan/planner.js';
import { Stuck, timesOf, type Plan } from '../plan/step.js';
import { compilePlan } from '../run/compile.js';
import { Machine, type Setting, type Step } from '../run/machine.js';

/** Terms for variables, and instants for times. */
export type Fixed = ReadonlyMap<Var, Code>;

export const NOTHING_FIXED: Fixed = new Map();

export function machineWith(fixed: Fixed, setting: Setting, times: readonly Var[] = []): Machine {
  const machine = new Machine(setting, times);
  for (const [{ id }, value] of fixed) machine.slots[id] = value;
  return machine;
}

/** A planned search for the values of some variables that meet a goal. */
export class Query {
  private constructor(
    readonly setting: Setting,
    readonly goal: Goal,
    readonly variables: readonly Var[],
    readonly fixed: Fixed,
    readonly plan: Plan,
  ) {}

  static of(setting: Setting, goal: Goal, variables: readonly Var[] = [], fixed: Fixed = NOTHING_FIXED): Query | Stuck {
    const known = { bound: new Set(fixed.keys()), anchored: new Set<Var>() };
    const plan = new Planner(setting.world).plan(
      goal,
      known,
      variables.filter(({ isTime }) => !isTime),
    );
    return plan instanceof Stuck ? plan : new Query(setting, goal, variables, fixed, plan);
  }

  /** Calls the step that `visitor` gives for each solution, until it gives true, and tells whether it did. */
  run(visitor: (machine: Machine) => Step): boolean {
    const machine = machineWith(
      this.fixed,
      this.setting,
      timesOf(
        this.plan,
        this.variables.filter((each) => !this.fixed.has(each)),
      ),
    );
    return machine.start(compilePlan(this.plan, machine, visitor(machine)));
  }

  hasSolution(): boolean {
    return this.run(() => () => true);
  }
}

/** Nothing if it cannot be decided. */
export function isMet(setting: Setting, goal: Goal, fixed: Fixed = NOTHING_FIXED): boolean | undefined {
  const query = Query.of(setting, goal, [], fixed);
  return query instanceof Stuck ? undefined : query.hasSolution();
}
