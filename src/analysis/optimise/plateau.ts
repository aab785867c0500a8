import { together, type Work } from '../work.js';
import { evaluate, positionsOf, withVariables, type Evaluated, type Point, type Problem } from './problem.js';
import { profileEnd, type ProfileEnd } from './profile.js';
import type { Texture } from './surface.js';

/** Any value on a plateau fits alike, and the middle is the least wrong. A variable is `idle` if its whole range is one, and stays at its start. */
export function* centreOfPlateaus(
  problem: Problem,
  at: Evaluated,
  textures: readonly Texture[],
  start: Point,
): Work<{ best: Evaluated; idle: Set<number> }> {
  const positions = positionsOf(problem);
  const [point, idle] = [[...at.point], new Set<number>()];
  function* centre(js: readonly number[], blocks: readonly number[], local: readonly number[]): Work<void> {
    const part: Problem = {
      shared: problem.shared,
      blocks: blocks.map((b) => problem.blocks[b]),
      variables: local.map((j) => problem.variables[j]),
    };
    for (const j of js.filter((each) => textures[each] === 'flat')) {
      const k = local.indexOf(j);
      const alone = withVariables(part, () => ({ held: true }));
      const [here] = yield* evaluate(part, [local.map((each) => point[each])]);
      const options = { rise: 1e-12 * here.cost + Number.MIN_VALUE, stepped: [true] };
      const [low, high] = yield* together([-1, 1].map((side) => profileEnd(alone, here, k, side, options)));
      const isOpen = ({ isBound, value }: ProfileEnd): boolean => isBound || !Number.isFinite(value);
      if (isOpen(low) && isOpen(high)) idle.add(j);
      const middle = idle.has(j)
        ? start[j]
        : Number.isFinite(low.value + high.value)
          ? (low.inside + high.inside) / 2
          : point[j];
      const [there] = yield* evaluate(part, [here.point.with(k, middle)]);
      if (there.cost <= here.cost + options.rise) point[j] = middle;
      else idle.delete(j);
    }
  }
  if (!textures.includes('flat')) return { best: at, idle };
  yield* centre(positions[0].slice(0, problem.shared), [...positions.keys()], [...point.keys()]);
  yield* together(positions.map((local, b) => centre(local.slice(problem.shared), [b], local)));
  return { best: (yield* evaluate(problem, [point]))[0], idle };
}
