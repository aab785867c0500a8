import { contains, freeSlots, type Goal, type Slot, type Test } from './goal.js';
import { isRisky } from './plan.js';

/** The equations that compute an atom's argument and could be undefined, as in `cell((X + 1) mod size, Y)`. */
export function riskyKeysIn(goals: readonly Goal[]): Set<Goal> {
  const keys = new Set<Slot>();
  const equations: Test[] = [];
  for (const goal of goals) {
    contains(goal, (part) => {
      if (part.kind === 'compare' && part.operator === '=') equations.push(part);
      if (part.kind !== 'lookup') return false;
      for (const slot of (part.state.valued ? part.args.slice(0, -1) : part.args).flatMap(freeSlots)) keys.add(slot);
      return false;
    });
  }
  const givesKey = ({ left, right }: Test): boolean => keys.has(left as Slot) || keys.has(right as Slot);
  for (let known = 0; known < keys.size;) {
    known = keys.size;
    for (const slot of equations.filter(givesKey).flatMap(freeSlots)) keys.add(slot);
  }
  return new Set(equations.filter((each) => givesKey(each) && isRisky(each)));
}
