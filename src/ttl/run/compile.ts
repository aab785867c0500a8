import type { Var } from '../logic/value.js';
import { standsApart, timesOf, type Plan, type Planned } from '../plan/step.js';
import { compileAggregate } from './aggregate.js';
import { compileBetween } from './between.js';
import { compileClock } from './clock.js';
import { compileCompare, compileOrder, compilePin } from './compare.js';
import { Cover } from './cover.js';
import { compileEpisode } from './episodes.js';
import { Machine, type Step } from './machine.js';
import { compileMember } from './members.js';
import { compileNearest } from './nearest.js';
import { compileAtom } from './scan.js';
import { compileSubformula, type Inner } from './subformula.js';
import { compileWhile } from './while.js';

/** Chains a plan's steps as closures, the last of which calls `next` for each solution. */
export function compilePlan(plan: Plan, machine: Machine, next: Step): Step {
  return compileSteps(plan, machine, next, undefined, false);
}

/** As `compilePlan`, but it may leave out solutions that add nothing to the stretches of a time, under some keys. */
export function compileForStretches(plan: Plan, time: Var, keys: readonly Var[], machine: Machine, next: Step): Step {
  const cover = new Cover(time, keys, machine);
  return hasUseFor(plan, cover, false)
    ? compileSteps(plan, machine, cover.last(next), cover, false)
    : compilePlan(plan, machine, next);
}

function hasUseFor({ steps }: Plan, cover: Cover, isNarrowed: boolean): boolean {
  return steps.some((step, i) => {
    const isAfter = isNarrowed || steps.slice(0, i).some((earlier) => cover.narrows(earlier));
    const branches = step.goal.kind === 'or' && !step.isTest && !step.nearest ? (step.inner ?? []) : [];
    return (isAfter && cover.searchesOthers(step)) || branches.some((branch) => hasUseFor(branch, cover, isAfter));
  });
}

function compileSteps(
  { steps }: Plan,
  machine: Machine,
  next: Step,
  cover: Cover | undefined,
  isNarrowed: boolean,
): Step {
  const narrowing = cover && !isNarrowed ? steps.findIndex((step) => cover.narrows(step)) : -1;
  return steps.reduceRight((after, step, i) => {
    const pinned = step.binds
      .filter(({ isTime }) => isTime)
      .reduce((rest, time) => compilePin(time, machine, rest), after);
    const isAfter = isNarrowed || (narrowing >= 0 && i > narrowing);
    const compiled = compileStep(step, machine, pinned, (branch) =>
      compileSteps(branch, machine, pinned, cover, isAfter),
    );
    return isAfter && cover?.searchesOthers(step) ? cover.around(compiled) : compiled;
  }, next);
}

function compileStep(step: Planned, machine: Machine, next: Step, compileBranch: (branch: Plan) => Step): Step {
  const { goal, bound, inner = [] } = step;
  const body = (): Inner => bodyOf(step, machine);
  if (step.between) return compileBetween(step.between, goal.kind === 'not', body(), machine, next);
  if (step.nearest) return compileNearest(step.nearest, goal, body(), machine, next);
  if (step.isTest) return compileSubformula(step, body(), machine, next);
  switch (goal.kind) {
    case 'atom': {
      const tests = inner.map((plan) => compilePlan(plan, machine, () => true));
      return step.direction ? compileWhile(goal, step, tests, machine, next) : compileAtom(goal, step, machine, next);
    }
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
      return alternatives(inner.map(compileBranch), machine);
  }
}

function bodyOf(step: Planned, outer: Machine): Inner {
  const [{ goal }, [plan]] = [step, step.inner as Plan[]];
  const { focus } = plan;
  if (step.isTest && focus && !standsApart(step))
    return { machine: outer, compile: (onSolution) => compileForStretches(plan, focus, [], outer, onSolution) };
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
