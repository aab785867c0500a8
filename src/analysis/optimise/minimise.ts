// The least sum of squares, by whichever methods the surface turns out to need.
import { least, sum } from 'd3';
import { sobolPoints } from '../sobol-sequence.js';
import { together, type Work } from '../work.js';
import { covarianceOf } from './covariance.js';
import { evolve } from './evolution.js';
import { levenbergMarquardt, type Descent, type DescentOptions } from './levenberg-marquardt.js';
import { blockProblem, costOf, evaluate, positionsOf, sumOfSquares, withVariables } from './problem.js';
import type { Evaluated, Point, Problem, Variable } from './problem.js';
import { extentOf, hasLeaps, surfaceAt, type Surface } from './surface.js';

export interface MinimiseOptions {
  /** Further starts, from across the ranges. */
  readonly starts?: number;
  readonly seed: number;
  /** The most points that the global search tries for each variable. */
  readonly effort?: number;
  /** Hears of each point that is better than all before it. */
  readonly onProgress?: (best: Evaluated) => void;
}

export interface Minimum extends Descent {
  /** The surface had steps or flat stretches, so a search without derivatives was made. */
  readonly isGlobal: boolean;
  /** Where the descent from each start ended: for the whole problem, and then for each `block` by itself. */
  readonly ends: readonly { readonly block?: number; readonly costs: readonly number[] }[];
}

const USUAL_EFFORT = 600;
/** When a smooth descent ends badly, this many further ones start from the best of a sample. */
const RESCUE = { descents: 4, sample: 16 };
/** A minimum that is hardly lower than a point picked at random may be a local one, so a descent starts there too. */
const CHECK = { descents: 2, sample: 8, rival: 1.5 };
const MANY = 4;
const MOST_ROUNDS = 4;
/** The step of a slope across the steps of a surface, as a share of the variable's range. */
const WIDE_STEP = 0.02;

const cheapest = <Found extends Evaluated>(all: readonly Found[]): Found => least(all, ({ cost }) => cost) as Found;

/** By more than rounding, so that a mirror image of a minimum does not replace the one that the start led to. */
function isLower(found: Evaluated, { cost, outputs }: Evaluated): boolean {
  if (cost === Infinity) return found.cost < cost;
  const squares = sum(outputs, (each) => sumOfSquares(each ?? []));
  return found.cost < cost - Math.max(1e-9 * cost, Math.min(0.1 * cost, 1e-14 * Math.sqrt(squares * cost)));
}

const hasRange = ({ low, high }: Variable): boolean => Number.isFinite(high - low);

/** The value that lies `share` of the way through a variable's range. With no range, most lie near `centre`. */
function valueAt({ low, high, size }: Variable, centre: number, share: number): number {
  if (Number.isFinite(high - low)) return low + share * (high - low);
  const value = centre + (Math.max(Math.abs(centre), size) / 2) * Math.sinh(5 * (2 * share - 1));
  // What passes the one bound is mirrored in it.
  return value < low ? 2 * low - value : value > high ? 2 * high - value : value;
}

function movable({ variables }: Problem): number[] {
  return [...variables.keys()].filter((j) => !variables[j].held);
}

function pointAt(problem: Problem, centre: Point, shares: readonly number[]): Point {
  let next = 0;
  return problem.variables.map((variable, j) =>
    variable.held ? centre[j] : valueAt(variable, centre[j], shares[next++]),
  );
}

/** Points from across the ranges. Every block's own variables get the same shares. */
export function scattered(problem: Problem, centre: Point, count: number, seed: number): Point[] {
  const positions = positionsOf(problem);
  return sobolPoints(count, Math.max(...positions.map(({ length }) => length)), seed).map((shares) => {
    const point = [...centre];
    for (const ofBlock of positions) {
      ofBlock.forEach(
        (j, k) =>
          (point[j] = problem.variables[j].held ? centre[j] : valueAt(problem.variables[j], centre[j], shares[k])),
      );
    }
    return point;
  });
}

/** A descent that follows the trend of the `stepped` variables, by slopes that reach across their steps. */
export function* descendAcrossSteps(
  problem: Problem,
  from: Evaluated,
  stepped: readonly boolean[],
  options: DescentOptions,
): Work<Descent> {
  const fine = withVariables(problem, (_, j) => stepped[j] && { held: true });
  const near = yield* levenbergMarquardt(fine, from, options);
  if (!movable(problem).some((j) => stepped[j])) return near;
  const wide = withVariables(
    problem,
    (variable, j) => stepped[j] && { step: WIDE_STEP * extentOf(variable, from.point[j]) },
  );
  const far = yield* levenbergMarquardt(wide, near, { ...options, tolerance: 1e-4, iterations: 10 });
  return far.cost < near.cost ? yield* levenbergMarquardt(fine, far, options) : near;
}

export function* minimise(problem: Problem, start: Point, options: MinimiseOptions): Work<Minimum> {
  let lowest = Infinity;
  const onProgress = (at: Evaluated): void => {
    if (at.cost < lowest) options.onProgress?.(at);
    lowest = Math.min(lowest, at.cost);
  };
  const [first] = yield* evaluate(problem, [start]);
  onProgress(first);
  const isSplit = problem.blocks.length > 1 && problem.blocks.some(({ own }) => own > 0);
  return yield* (isSplit ? minimiseByBlocks : minimiseWhole)(problem, first, { ...options, onProgress });
}

function* descendFromStarts(
  problem: Problem,
  first: Evaluated,
  { starts = 0, seed, onProgress }: MinimiseOptions,
): Work<Descent[]> {
  const further = starts > 0 ? yield* evaluate(problem, scattered(problem, first.point, starts, seed)) : [];
  return yield* together([first, ...further].map((from) => levenbergMarquardt(problem, from, { onProgress })));
}

/** For a problem with few variables that can move. */
function* minimiseWhole(problem: Problem, first: Evaluated, options: MinimiseOptions): Work<Minimum> {
  const { seed, onProgress } = options;
  const dimensions = movable(problem).length;
  if (dimensions === 0) return { ...first, converged: true, isGlobal: false, ends: [] };
  const descents = yield* descendFromStarts(problem, first, options);
  const ends = [{ costs: descents.map(({ cost }) => cost) }];
  let best = cheapest(descents);
  let surface = best.cost < Infinity ? yield* surfaceAt(problem, best) : undefined;
  function* consider(found: Descent): Work<void> {
    if (!isLower(found, best)) return;
    best = found;
    surface = yield* surfaceAt(problem, best);
  }
  const isSmooth = (): boolean => surface?.textures.every((texture) => texture === 'smooth') ?? false;
  const isSound = (): boolean => isSmooth() && best.converged && isInterior(problem, best, surface as Surface);
  // A long first step can carry a variable to where it has no effect any more, so try again with short ones.
  // Among many variables the two ways can also end in different valleys.
  if (!isSound() || dimensions >= MANY)
    yield* consider(yield* levenbergMarquardt(problem, first, { scaling: 'size', onProgress }));
  const isGlobal = !isSmooth() || (yield* hasLeaps(problem, best));
  if (isGlobal) {
    function* costs(all: readonly (readonly number[])[]): Work<number[]> {
      const found = yield* evaluate(
        problem,
        all.map((shares) => pointAt(problem, first.point, shares)),
      );
      onProgress?.(cheapest(found));
      return found.map(({ cost }) => cost);
    }
    const evolved = yield* evolve(costs, { dimensions, seed, budget: (options.effort ?? USUAL_EFFORT) * dimensions });
    const [found] = yield* evaluate(problem, [pointAt(problem, first.point, evolved.point)]);
    yield* consider(yield* levenbergMarquardt(problem, found, { onProgress }));
    const stepped = surface?.textures.map((texture) => texture !== 'smooth');
    if (stepped?.includes(true)) yield* consider(yield* descendAcrossSteps(problem, best, stepped, { onProgress }));
  }
  const isDoubtful = isSmooth() ? !isSound() : !surface?.textures.includes('rough');
  if (isDoubtful || (!isGlobal && movable(problem).every((j) => hasRange(problem.variables[j])))) {
    const count = (isDoubtful ? RESCUE.sample : CHECK.sample) * dimensions;
    const sample = yield* evaluate(problem, scattered(problem, first.point, count, seed + 1));
    const froms = sample
      .filter(({ cost }) => cost < (isDoubtful ? Infinity : CHECK.rival * best.cost))
      .sort((a, b) => a.cost - b.cost)
      .slice(0, isDoubtful ? RESCUE.descents : CHECK.descents);
    const rescues = froms.map((from) => levenbergMarquardt(problem, from, { iterations: 200, onProgress }));
    for (const found of yield* together(rescues)) yield* consider(found);
  }
  return { ...best, isGlobal, ends: isGlobal ? [] : ends };
}

/** No variable is on a bound, and no two make up for each other. */
function isInterior(problem: Problem, { point }: Evaluated, { linear }: Surface): boolean {
  const { variables } = problem;
  if (movable(problem).some((j) => point[j] <= variables[j].low || point[j] >= variables[j].high)) return false;
  return (
    covarianceOf(
      problem,
      linear,
      variables.map(({ held }) => !held),
    ).trades.length === 0
  );
}

/** Descends in all variables together, and searches in each block's own and in the shared ones by turns. */
function* minimiseByBlocks(problem: Problem, first: Evaluated, options: MinimiseOptions): Work<Minimum> {
  const { shared, blocks } = problem;
  const { onProgress } = options;
  const positions = positionsOf(problem);
  const descents = shared > 0 ? yield* descendFromStarts(problem, first, options) : [];
  let best: Descent = cheapest([...descents, { ...first, converged: false }]);
  let ends: Minimum['ends'] = shared > 0 ? [{ costs: descents.map(({ cost }) => cost) }] : [];
  let isGlobal = false;
  for (
    let round = 0, before = Infinity;
    round < MOST_ROUNDS && (round === 0 || best.cost < before * (1 - 1e-6));
    round++
  ) {
    before = best.cost;
    const [point, outputs] = [[...best.point], [...best.outputs]];
    const costs = blocks.map((block, b) => costOf(block, outputs[b]));
    const ofBlocks = yield* together(
      blocks.map((_, b) => {
        const own = withVariables(blockProblem(problem, positions[b], b), (_, k) => k < shared && { held: true });
        const keep = (found: Evaluated): void => {
          if (!(found.cost < costs[b])) return;
          positions[b].forEach((j, k) => (point[j] = found.point[k]));
          [outputs[b], costs[b]] = [found.outputs[0], found.cost];
          onProgress?.({ point, outputs, cost: costs.reduce((sum, cost) => sum + cost) });
        };
        const from = { point: positions[b].map((j) => point[j]), outputs: [outputs[b]], cost: costs[b] };
        return minimiseWhole(own, from, { ...options, starts: round === 0 ? options.starts : 0, onProgress: keep });
      }),
    );
    if (round === 0)
      ends = [...ends, ...ofBlocks.flatMap((each, block) => each.ends.map((end) => ({ ...end, block })))];
    isGlobal ||= ofBlocks.some((each) => each.isGlobal);
    const converged = ofBlocks.every((each) => each.converged);
    best = { point, outputs, cost: costs.reduce((sum, cost) => sum + cost), converged };
    if (shared === 0 || best.cost === Infinity) break;
    const common = yield* minimiseWhole(
      withVariables(problem, (_, j) => j >= shared && { held: true }),
      best,
      { ...options, starts: 0 },
    );
    isGlobal ||= common.isGlobal;
    const stepped = isGlobal ? (yield* surfaceAt(problem, common)).textures.map((texture) => texture !== 'smooth') : [];
    best = yield* descendAcrossSteps(problem, common, stepped, { onProgress });
    if (round === 0 && common.isGlobal)
      best = cheapest([best, ...(yield* scanShared(problem, best, stepped, options))]);
  }
  return { ...best, isGlobal, ends: isGlobal ? [] : ends };
}

const SCANNED = 12;

/** The blocks' own variables adapt to a wrong shared one, so each value of a stepped one is tried with them set free. */
function* scanShared(
  problem: Problem,
  at: Evaluated,
  stepped: readonly boolean[],
  { onProgress }: MinimiseOptions,
): Work<Descent[]> {
  const points = problem.variables
    .slice(0, problem.shared)
    .flatMap((variable, j) =>
      Array.from({ length: stepped[j] ? SCANNED : 0 }, (_, i) =>
        at.point.with(j, valueAt(variable, at.point[j], (i + 0.5) / SCANNED)),
      ),
    );
  const smooth = withVariables(problem, (_, j) => stepped[j] && { held: true });
  const froms = yield* evaluate(problem, points);
  return yield* together(
    froms.map((from) => levenbergMarquardt(smooth, from, { tolerance: 1e-3, iterations: 8, onProgress })),
  );
}
