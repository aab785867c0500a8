import type { Work } from '../work.js';
import { dampedStep } from './block-solver.js';
import { linearise, type Linearised } from './jacobian.js';
import { evaluate, positionsOf, withVariables, type Evaluated, type Problem } from './problem.js';
import { extentOf, slopesHold } from './surface.js';

/** The step of the slopes, as a share of a variable's range. One that is small for its range gets a share of its value. */
const STEP = { most: 0.05, least: 0.005, ofValue: 0.3 };
const ITERATIONS = 3;

/**
 * Chance roughens a surface, and its lowest point is then a lucky one. This goes on to where the trend is level, by
 * steps of Gauss and Newton with slopes that reach across the roughness. It gives nothing if there is no steady trend,
 * or if that point costs more than `allowance` above the lowest.
 */
export function* levelOfTrend(
  problem: Problem,
  lowest: Evaluated,
  rough: readonly boolean[],
  allowance: number,
): Work<{ wide: Problem; at: Evaluated; linear: Linearised } | undefined> {
  const { variables, shared } = problem;
  const stepOf = (j: number): number => {
    const extent = extentOf(variables[j], lowest.point[j]);
    return Math.min(STEP.most * extent, Math.max(STEP.least * extent, STEP.ofValue * Math.abs(lowest.point[j])));
  };
  const wide = withVariables(problem, (_, j) => rough[j] && { step: stepOf(j) });
  let at = lowest;
  let linear = yield* linearise(wide, at, 'central');
  for (let i = 0; i < ITERATIONS; i++) {
    const step = dampedStep({ factors: linear.factors, positions: positionsOf(problem), shared }, linear.lengths, 1e-6);
    const point = at.point.map((value, j) => Math.max(variables[j].low, Math.min(variables[j].high, value + step[j])));
    [at] = yield* evaluate(problem, [point]);
    if (!(at.cost <= lowest.cost + allowance)) return undefined;
    linear = yield* linearise(wide, at, 'central');
  }
  const holds = yield* slopesHold(wide, at, linear, (j) => 1.5 * stepOf(j));
  return rough.every((is, j) => !is || (linear.lengths[j] > 0 && holds[j])) ? { wide, at, linear } : undefined;
}
