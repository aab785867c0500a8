// How far a variable can go, while the others adapt, before the cost has risen by a given amount.
import { atOnce, type Work } from '../work.js';
import { triangle, type Rows } from './block-solver.js';
import type { Covariance } from './covariance.js';
import { descendAcrossSteps } from './minimise.js';
import { blockProblem, costOf, evaluate, positionsOf, withVariables } from './problem.js';
import type { Block, Evaluated, Point, Problem } from './problem.js';
import { extentOf } from './surface.js';

export interface ProfileEnd {
  /** Infinite if the cost never rises enough. */
  readonly value: number;
  /** The furthest value that was seen to be within the limit. On a stepped surface `value` lies just beyond it. */
  readonly inside: number;
  /** The variable's bound came first. */
  readonly isBound?: boolean;
  /** The lowest point that was met on the way. */
  readonly lowest: Evaluated;
}

export interface ProfileOptions {
  readonly rise: number;
  /** The variables in which the surface is not smooth. */
  readonly stepped: readonly boolean[];
  /** How far the end would be if the problem were linear, and how far each variable would follow for each unit. */
  readonly expected?: { readonly distance: number; readonly slopes: readonly number[] };
}

const MOST_POINTS = 40;
/** An end that is this many times further off than expected is taken as none. */
const FURTHEST = 1000;

/** `side` is -1 or 1. */
export function* profileEnd(
  problem: Problem,
  best: Evaluated,
  j: number,
  side: number,
  options: ProfileOptions,
): Work<ProfileEnd> {
  const { rise, stepped, expected } = options;
  const { variables } = problem;
  const isSmooth = !stepped.includes(true);
  const [centre, extent] = [best.point[j], extentOf(variables[j], best.point[j])];
  const bound = side < 0 ? variables[j].low : variables[j].high;
  const room = Math.abs(bound - centre);
  const others = withVariables(problem, (_, k) => k === j && { held: true });
  // The root of the rise is nearly linear in the distance, and is 1 at the end.
  let inner = { distance: 0, root: 0, point: best.point };
  let outer: typeof inner | undefined;
  let [lowest, slopes] = [best, expected?.slopes];
  let distance = Math.min(room, expected?.distance ?? 0.01 * extent);
  const furthest = FURTHEST * (expected?.distance ?? extent);
  const end = (reached: number, isBound?: boolean): ProfileEnd => {
    return {
      value: isBound ? bound : centre + side * reached,
      inside: isBound ? bound : centre + side * inner.distance,
      isBound,
      lowest,
    };
  };
  for (let count = 0; count < MOST_POINTS && room > 0; count++) {
    const value = distance === room ? bound : centre + side * distance;
    const moved = inner.point.with(j, value);
    const followed = moved.map((each, k) =>
      k === j
        ? each
        : Math.max(variables[k].low, Math.min(variables[k].high, each + (slopes?.[k] ?? 0) * (value - inner.point[j]))),
    );
    let [from] = yield* evaluate(others, [followed]);
    if (slopes && from.cost > best.cost + 100 * rise) {
      const [plain] = yield* evaluate(others, [moved]);
      if (plain.cost < from.cost) from = plain;
    }
    const tolerance = Math.max(1e-10, Math.min(1e-4, (1e-5 * rise) / (best.cost + rise)));
    const found = yield* descendAcrossSteps(others, from, stepped, {
      tolerance,
      iterations: 60,
      goal: isSmooth ? 0 : best.cost + rise,
    });
    if (found.cost < lowest.cost) lowest = found;
    const here = { distance, point: found.point, root: Math.sqrt(Math.max(0, found.cost - best.cost) / rise) };
    const previous = inner;
    if (here.root <= 1 && distance === room) return end(room, true);
    if (isSmooth && here.root < Infinity)
      slopes = found.point.map((each, k) => (each - previous.point[k]) / (value - previous.point[j]));
    if (here.root <= 1) inner = here;
    else outer = here;
    if (isSmooth && Math.abs(here.root - 1) < 2e-4) return end(Math.min(room, distance / here.root));
    if (!outer) {
      if (distance > furthest) return end(Infinity);
      const ahead = ((1 - here.root) * (distance - previous.distance)) / (here.root - previous.root);
      distance = Math.min(room, isSmooth && ahead > 0 ? Math.min(distance + ahead, 3 * distance) : 3 * distance);
      continue;
    }
    const gap = outer.distance - inner.distance;
    if (gap < (isSmooth ? 1e-4 * outer.distance : Math.max(0.01 * outer.distance, 1e-6 * extent))) break;
    // Every fourth point halves the gap, since interpolation alone can creep along a bend.
    const share = (1 - inner.root) / (outer.root - inner.root);
    distance =
      inner.distance +
      gap * (isSmooth && share > 0 && count % 4 !== 3 ? Math.max(share, outer.root > 3 ? 0.2 : 0) : 0.5);
  }
  return room > 0 ? end(outer?.distance ?? Infinity) : end(0, true);
}

/** A problem that stands for another near its minimum, with the way back to the other's points. */
export interface Reduced {
  readonly problem: Problem;
  readonly best: Evaluated;
  widen(point: Point): Point;
}

/**
 * For each block, a problem in which the other blocks are replaced by their linear approximation. The profile of a
 * block's own variable then runs that block alone, which keeps the cost of all profiles linear in the blocks.
 */
export function reducedProblems(
  problem: Problem,
  best: Evaluated,
  { tails }: Covariance,
  stepped: readonly boolean[],
): Reduced[] {
  const { shared, blocks } = problem;
  const running = (all: readonly Rows[]): Rows[] => {
    const sums: Rows[] = [[]];
    for (const tail of all) sums.push(triangle([...sums[sums.length - 1], ...tail], shared + 1));
    return sums;
  };
  const [before, after] = [running(tails), running(tails.toReversed())];
  return positionsOf(problem).map((positions, b) => {
    const rows = [...before[b], ...after[blocks.length - 1 - b]];
    const outputsAt = (point: Point): Float64Array =>
      Float64Array.from(rows, (row) =>
        row.reduce((sum, entry, j) => sum + entry * (j < shared ? point[j] - best.point[j] : 1), 0),
      );
    const rest: Block = { own: 0, outputs: (points) => atOnce(points.map(outputsAt)) };
    const isFixed = (k: number): boolean =>
      k < shared && blocks.length > 1 && (stepped[k] || rows.every((row) => row[k] === 0));
    const alone = withVariables(blockProblem(problem, positions, b), (_, k) => isFixed(k) && { held: true });
    const outputs = [best.outputs[b], outputsAt(best.point)];
    return {
      problem: { ...alone, blocks: [blocks[b], rest] },
      best: {
        point: positions.map((j) => best.point[j]),
        outputs,
        cost: costOf(blocks[b], outputs[0]) + costOf(rest, outputs[1]),
      },
      widen: (point) => best.point.map((value, j) => point[positions.indexOf(j)] ?? value),
    };
  });
}
