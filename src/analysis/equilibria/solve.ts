import { LuDecomposition, Matrix } from 'ml-matrix';
import { USUAL_NUDGE, type System, type Vector } from './system.js';

export interface Root {
  readonly point: Vector;
  readonly change: Vector;
}

const MOST_STEPS = 80;
/** As shares of a value's scale: the rounding of one step, and a move too small to matter. */
const [ROUNDING, NEGLIGIBLE] = [2e-15, 1e-13];
const LEAST_NUDGE = 1e-12;

const largest = (values: ArrayLike<number>): number =>
  Array.from(values).reduce((most, x) => Math.max(most, Math.abs(x)), 0);

export function distance(system: System, a: Vector, b: Vector): number {
  const scale = system.scaleOf(a);
  return largest(a.map((value, i) => (value - b[i]) / scale[i]));
}

/** Whether one step changes nothing but the last digits. */
export function isAtRest(system: System, { point, change }: Root, slack = 1): boolean {
  const scale = system.scaleOf(point);
  return change.every((value, i) => Math.abs(value) <= slack * ROUNDING * scale[i]);
}

function solveLinear(matrix: Matrix, right: readonly number[]): number[] | undefined {
  const factors = new LuDecomposition(matrix);
  const solution = factors.isSingular() ? undefined : factors.solve(Matrix.columnVector(right)).to1DArray();
  return solution?.every(Number.isFinite) ? solution : undefined;
}

/** Each row divided by its largest entry, so that a slow state counts as much as a fast one. */
export function balanced(jacobian: readonly number[][], least: number): { matrix: Matrix; weights: number[] } {
  const weights = jacobian.map((row) => 1 / Math.max(largest(row), least));
  return { matrix: new Matrix(jacobian).mulColumnVector(weights), weights };
}

/**
 * Newton's method, which finds unstable equilibria as readily as stable ones. Where its step does not help, or the
 * equations do not fix one, it is shortened and then damped as Levenberg and Marquardt do.
 */
export function newton(system: System, start: Vector, isKnown?: (point: Vector) => boolean): Root | undefined {
  let [point, change] = [start, system.change(start)];
  // Values that run off to where the change fades away, as under x + exp(-x), have not come to rest.
  let [isClosingIn, slowSteps, nudge] = [true, 0, USUAL_NUDGE];
  for (let count = 0; change && count < MOST_STEPS && slowSteps < 6 && largest(change) > 0; count++) {
    if (isKnown?.(point)) return undefined;
    const jacobian = system.roughJacobian(point, change, nudge);
    if (!jacobian) break;
    const scale = system.scaleOf(point);
    const { matrix, weights } = balanced(jacobian, 1e-4 * system.rate);
    const weighted = (values: Vector): number[] => Array.from(values, (value, i) => (-weights[i] * value) / scale[i]);
    const [right, from] = [weighted(change), point];
    const before = Math.hypot(...right);
    let better: (Root & { readonly ratio: number; readonly length: number }) | undefined;
    for (const move of movesFor(matrix, right, isAtRest(system, { point, change }, 50))) {
      const tried = from.map((value, i) => value + move[i] * scale[i]);
      const result = system.change(tried);
      const ratio = result ? Math.hypot(...weighted(result)) / before : Infinity;
      if (ratio < 1) better = { point: tried, change: result!, ratio, length: largest(move) };
      if (better) break;
    }
    // An equilibrium may lie on a corner, as of abs or min. A nudge that reaches round it gives wrong slopes.
    const isCornered = before < 10 * nudge && nudge > LEAST_NUDGE && !isAtRest(system, { point, change }, 50);
    if (isCornered && (!better || better.ratio > 0.5)) {
      nudge = Math.max(LEAST_NUDGE, nudge / 100);
      continue;
    }
    if (!better) break;
    ({ point, change } = better);
    isClosingIn =
      better.length < 1e-3 || (better.ratio < 1e-3 && better.ratio > 0) || (better.ratio === 0 && before > 1e-6);
    slowSteps = better.ratio > 0.9 ? slowSteps + 1 : 0;
    if (better.length < NEGLIGIBLE) break;
  }
  return change && isClosingIn && isAtRest(system, { point, change }, 50) ? { point, change } : undefined;
}

function* movesFor(matrix: Matrix, right: readonly number[], isLast: boolean): Generator<number[]> {
  const full = solveLinear(matrix, right);
  // Along a continuum the equations leave a move open, and rounding would make it a long one.
  const isSound = full && largest(full) < 1e5 * largest(right);
  for (const share of !isSound ? [] : isLast ? [1] : [1, 0.5, 0.2, 0.05]) yield full!.map((move) => share * move);
  if (isSound && isLast) return;
  const transposed = matrix.transpose();
  const [normal, pull] = [transposed.mmul(matrix), transposed.mmul(Matrix.columnVector(right)).to1DArray()];
  for (const damping of isLast ? [1e-10] : [1e-10, 1e-5, 1e-2, 1]) {
    const move = solveLinear(Matrix.eye(matrix.rows).mul(damping).add(normal), pull);
    if (move) yield move;
  }
  if (full && !isSound) yield full;
}

/**
 * Follows the model's own flow, in implicit steps that grow as it slows, and so comes near the stable equilibrium that
 * draws the start. In many dimensions Newton's method alone stalls on steep functions.
 */
export function settle(system: System, start: Vector, isKnown: (point: Vector) => boolean): Root | undefined {
  let [point, change] = [start, system.change(start)];
  let [stride, before] = [0, 0];
  for (let count = 0; change && count < MOST_STEPS / 2 && !isAtRest(system, { point, change }, 1e6); count++) {
    if (isKnown(point)) return undefined;
    const [scale, from] = [system.scaleOf(point), point];
    const speeds = Array.from(change, (value, i) => value / scale[i]);
    const jacobian = system.roughJacobian(point, change);
    if (!jacobian) break;
    const speed = Math.hypot(...speeds);
    stride =
      count === 0
        ? 0.1 / Math.max(system.rate, largest(speeds))
        : stride * Math.min(10, Math.max(0.5, (1.5 * before) / speed));
    before = speed;
    change = undefined;
    for (let tries = 0; !change && tries < 8; tries++) {
      const move = solveLinear(Matrix.eye(point.length).div(stride).sub(jacobian), speeds);
      if (move && largest(move) < 0.5)
        change = system.change((point = from.map((value, i) => value + move[i] * scale[i])));
      if (!change) stride /= 3;
    }
  }
  return change && newton(system, point, isKnown);
}
