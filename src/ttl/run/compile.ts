import { standsApart, timesOf, type Plan, type Planned } from '../plan/step.js';
import { compileAggregate } from './aggregate.js';
import { compileClock } from './clock.js';
import { compileCompare, compileOrder, compilePin } from './compare.js';
import { compileEpisode } from './episodes.js';
import { Machine, type Step } from './machine.js';
import { compileMember } from './members.js';
import { compileAtom } from './scan.js';
import { compileSubformula, type Inner } from './subformula.js';

/** Chains a plan's steps as closures, the last of which calls `next` for each solution. */
export function compilePlan({ steps }: Plan, machine: Machine, next: Step): Step {
  return steps.reduceRight((after, step) => {
    const pinned = step.binds
      .filter(({ isTime }) => isTime)
      .reduce((rest, time) => compilePin(time, machine, rest), after);
    return compileStep(step, machine, pinned);
  }, next);
}

function compileStep(step: Planned, machine: Machine, next: Step): Step {
  const { goal, bound, inner = [] } = step;
  const body = (): Inner => bodyOf(step, machine);
  if (step.isTest) return compileSubformula(step, body(), machine, next);
  switch (goal.kind) {
    case 'atom':
      return compileAtom(goal, step, machine, next);
    case 'compare':
      return compileCompare(goal, bound, machine, next);
    case 'order':
      return compileOrder(goal, bound, machine, next);
    case 'member':
      return compileMember(goal, step, machine, next);
    case 'clock':
      return compileClock(goal, bound, body(), machine, next);
    case 'episode':
      return compileEpisode(goal, step, body(), machine, next);
    case 'aggregate':
      return compileAggregate(goal, step, body(), machine, next);
    default:
      return alternatives(
        inner.map((branch) => compilePlan(branch, machine, next)),
        machine,
      );
  }
}

function bodyOf(step: Planned, outer: Machine): Inner {
  const [{ goal }, [plan]] = [step, step.inner as Plan[]];
  if (!standsApart(step))
    return { machine: outer, compile: (onSolution, part = plan) => compilePlan(part, outer, onSolution) };
  const given = goal.kind === 'episode' ? [goal.timeline.time] : goal.kind === 'aggregate' ? goal.variables : [];
  const machine = new Machine(outer.environment, timesOf(plan, given), outer);
  return {
    machine,
    compile(onSolution, part = plan) {
      const search = compilePlan(part, machine, onSolution);
      return () => machine.start(search);
    },
  };
}

function alternatives(branches: readonly Step[], { zone }: Machine): Step {
  const saved = zone.copy();
  return () => {
    zone.save(saved);
    for (const branch of branches) {
      if (branch()) return true;
      zone.restore(saved);
    }
    return false;
  };
}
