import type { Work } from '../work.js';
import { dampedStep, predictedFall, type LinearProblem } from './block-solver.js';
import { linearise, magnitudeOf, type Linearised } from './jacobian.js';
import { evaluate, positionsOf, sumOfSquares, type Evaluated, type Point, type Problem } from './problem.js';

export interface DescentOptions {
  /** It ends when no step promises to lower the cost by this share. Below 1e-10 it ends with central differences. */
  readonly tolerance?: number;
  readonly iterations?: number;
  /** The trust region is round in units of each variable's effect (the default), or of its own size. */
  readonly scaling?: 'effect' | 'size';
  /** A cost that is low enough to end at. */
  readonly goal?: number;
  readonly onProgress?: (best: Evaluated) => void;
}

export interface Descent extends Evaluated {
  /** No step lowers the cost. On a stepped surface that says little. */
  readonly converged: boolean;
}

const FORWARD_TOLERANCE = 1e-10;
/** Keeps the equations solvable where columns depend on each other, and is too small to matter elsewhere. */
const LEAST_DAMPING = 1e-24;
/** A step goes at most this share of the way to a bound, where a model often dies, until the bound is near. */
const TOWARDS_BOUND = { share: 0.9, near: 1e-3 };

/**
 * A local minimum within the bounds, by the trust-region method of Moré, "The Levenberg-Marquardt algorithm:
 * implementation and theory". A step at which the outputs cannot be had counts as one that was too long.
 */
export function* levenbergMarquardt(problem: Problem, start: Evaluated, options: DescentOptions = {}): Work<Descent> {
  const { tolerance = 1e-15, iterations = 1000, scaling = 'effect', goal = 0, onProgress } = options;
  const { variables, shared } = problem;
  const positions = positionsOf(problem);
  let [at, kind] = [start, 'forward' as 'forward' | 'central'];
  let [scales, radius, damping] = [variables.map(() => 0), 0, 0];
  let linear: Linearised | undefined;
  for (let iteration = 0; iteration < iterations && Number.isFinite(at.cost) && at.cost > goal; iteration++) {
    linear = yield* linearise(problem, at, kind, linear?.reaches);
    const { lengths, reaches, gradient, factors } = linear;
    const magnitudes = at.point.map((value, j) => magnitudeOf(value, variables[j], reaches[j]));
    const longest = lengths.reduce((most, length, j) => Math.max(most, length * magnitudes[j]), 0);
    const earlier = scales;
    scales = lengths.map((length, j) => (scaling === 'size' ? longest / magnitudes[j] : Math.max(earlier[j], length)));
    const size = lengthOf(magnitudes, scales);
    radius ||= scaling === 'size' ? 0.1 * size : size;
    const moving = scales.map((scale, j) =>
      lengths[j] === 0 || leaves(problem, at.point, j, -gradient[j]) ? 0 : scale,
    );
    const system = { factors, positions, shared };
    const least = (kind === 'forward' ? Math.max(tolerance, FORWARD_TOLERANCE) : tolerance) * at.cost;
    let hasMoved = false;
    while (!hasMoved && radius > 1e-15 * size) {
      const found = stepWithin(system, moving, radius, damping);
      damping = found.damping;
      const blocked = found.step.flatMap((change, j) => (leaves(problem, at.point, j, change) ? [j] : []));
      for (const j of blocked) moving[j] = 0;
      if (blocked.length > 0) continue;
      if (!(predictedFall(system, found.step) > least)) break;
      const point = shortened(problem, at.point, found.step);
      const predicted = predictedFall(
        system,
        point.map((value, j) => value - at.point[j]),
      );
      const [trial] = predicted > 0 ? yield* evaluate(problem, [point]) : [];
      const ratio = trial ? (at.cost - trial.cost) / predicted : 0;
      const length = lengthOf(found.step, scales);
      if (ratio < 0.25) radius = (trial && trial.cost > 100 * at.cost ? 0.1 : 0.4) * Math.min(radius, length);
      else if (ratio > 0.75) radius = Math.max(radius, 2 * length);
      hasMoved = ratio > 1e-4;
      if (hasMoved) at = trial;
    }
    onProgress?.(at);
    if (hasMoved) continue;
    if (kind === 'central' || tolerance >= FORWARD_TOLERANCE) return { ...at, converged: true };
    // A region that has shrunk for the errors of forward differences must not hold the better ones back.
    [kind, radius] = ['central', Math.max(radius, 1e-3 * size)];
  }
  return { ...at, converged: at.cost <= goal };
}

function lengthOf(step: readonly number[], scales: readonly number[]): number {
  return Math.sqrt(sumOfSquares(step.map((change, j) => change * scales[j])));
}

/** Whether a variable is on a bound that a change would take it beyond. */
function leaves({ variables }: Problem, point: Point, j: number, change: number): boolean {
  return change < 0 ? point[j] <= variables[j].low : change > 0 && point[j] >= variables[j].high;
}

function shortened({ variables }: Problem, point: Point, step: readonly number[]): Point {
  return point.map((value, j) => {
    const { low, high, size } = variables[j];
    const moved = value + step[j];
    if (moved >= low && moved <= high) return moved;
    const bound = moved < low ? low : high;
    return Math.abs(bound - value) <= TOWARDS_BOUND.near * size ? bound : value + TOWARDS_BOUND.share * (bound - value);
  });
}

/** The best step in the region: Gauss and Newton's if it fits, and otherwise one that is damped to about its radius. */
function stepWithin(
  system: LinearProblem,
  scales: readonly number[],
  radius: number,
  guess: number,
): { step: number[]; damping: number } {
  const attempt = (damping: number): { step: number[]; damping: number; excess: number } => {
    const step = dampedStep(system, scales, damping);
    return { step, damping, excess: Math.log(lengthOf(step, scales) / radius) };
  };
  let long = attempt(LEAST_DAMPING);
  if (!(long.excess > 0.1)) return long;
  // The length falls as the damping grows, at most in proportion to it.
  let found = attempt(guess > LEAST_DAMPING ? guess : 1e-3);
  let short: typeof found | undefined;
  for (let round = 0; round < 40 && Math.abs(found.excess) > 0.1; round++) {
    if (found.excess > 0) long = found;
    else short = found;
    const share = short ? Math.min(0.9, Math.max(0.1, long.excess / (long.excess - short.excess))) : 0;
    const next = short
      ? long.damping * (short.damping / long.damping) ** share
      : long.damping * 4 * Math.exp(long.excess);
    found = attempt(next);
  }
  return found;
}
