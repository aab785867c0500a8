// In a model that draws, the noise of one step is carried into the next, so residuals are not independent and the
// usual standard errors are too small. Here further runs stand in for the data, and show how far the estimates move.
import { mean, min, range, variance } from 'd3';
import { dampedStep, predictedFall } from '../optimise/block-solver.js';
import { factorOf, linearise, type Linearised } from '../optimise/jacobian.js';
import { evaluate, positionsOf, scoreOf, sumOfSquares } from '../optimise/problem.js';
import type { Block, Evaluated, Problem } from '../optimise/problem.js';
import { together, type Work } from '../work.js';

/** The chance in a model. */
export interface Chance {
  /** How many runs an output is the mean of. */
  readonly repeat: number;
  /** The data are like one run, as a diary is and a target is not. */
  readonly isOneRun: boolean;
  /** The problem's blocks as the mean of `count` runs that the fit has not made, from the `first` of those on. */
  redrawn(first: number, count: number): readonly Block[];
}

export interface Scatter {
  /** The variance of a variable's estimate, given what it would be with independent residuals of variance 1. */
  varianceOf(j: number, independent: number): number;
  /** The variables whose effect is another with other seeds, as is that of the size of a noise. */
  readonly erratic: ReadonlySet<number>;
}

const STAND_INS = 100;
/** The least cosine between a variable's effects under two sets of seeds. */
const STEADY = 0.7;
const LEAST_DAMPING = 1e-14;

/**
 * `problem` has the steps that `linear` was found with, and a variable that is not `counted` is taken as known.
 * `freedom` is that of the residuals, where their variance is to be estimated. It gives nothing if most runs go wrong.
 */
export function* scatterOf(
  problem: Problem,
  at: Evaluated,
  linear: Linearised,
  counted: readonly boolean[],
  chance: Chance,
  freedom: number | undefined,
): Work<Scatter | undefined> {
  const under = (first: number, count: number): Problem => ({ ...problem, blocks: chance.redrawn(first, count) });
  const runs = (yield* together(range(STAND_INS).map((k) => evaluate(under(k, 1), [at.point]))))
    .flat()
    .flatMap(({ outputs }) => (outputs.every((each) => each !== undefined) ? [outputs] : []));
  const other = under(STAND_INS, chance.repeat);
  const [there] = yield* evaluate(other, [at.point]);
  if (runs.length < STAND_INS / 2 || there.cost === Infinity) return undefined;
  const cosines = cosinesOf(problem, linear, yield* linearise(other, there, 'central', linear.reaches));
  const erratic = new Set([...cosines.keys()].filter((j) => cosines[j] < STEADY));
  const scales = linear.lengths.map((length, j) => (counted[j] ? length : 0));
  const refits = refitsOf(problem, at, linear, scales, runs);
  const [ofMean, left] = [1 / chance.repeat, refits.map(({ cost }) => cost)];
  // Chance lengthens a column, and so shortens these steps.
  const ofRun = (j: number): number => (variance(refits, ({ step }) => step[j]) ?? 0) / cosines[j] ** 2;
  if (freedom === undefined) {
    const own = (j: number): number => (chance.isOneRun ? ofRun(j) : 0);
    return { erratic, varianceOf: (j, independent) => Math.max(independent, own(j)) + ofMean * ofRun(j) };
  }
  const [usual = 0, least = 0] = [mean(left), min(left)];
  // Data that are calmer than any run are a mean of several. What they have beyond a run's noise is independent.
  const share = at.cost < least ? Math.max(ofMean, at.cost / usual) : 1 + ofMean;
  const further = Math.max(0, at.cost - share * usual) / freedom;
  return { erratic, varianceOf: (j, independent) => share * ofRun(j) + further * independent };
}

/** For each run, how the linear problem would fit its distance from the mean of the runs, and what that would leave. */
function refitsOf(
  problem: Problem,
  at: Evaluated,
  { columns }: Linearised,
  scales: readonly number[],
  runs: readonly (readonly Float64Array[])[],
): { step: number[]; cost: number }[] {
  const { blocks, shared } = problem;
  const positions = positionsOf(problem);
  const weights = blocks.map((block, b) => scoreOf(block, at.outputs[b] as Float64Array).weights);
  const centres = runs[0].map((outputs, b) => outputs.map((_, i) => mean(runs, (run) => run[b][i]) as number));
  return runs.map((run) => {
    const residuals = run.map((outputs, b) =>
      outputs.map((value, i) => (value - centres[b][i]) * (weights[b]?.[i] ?? 1)),
    );
    const system = { factors: residuals.map((each, b) => factorOf(columns[b], each, shared)), positions, shared };
    const step = dampedStep(system, scales, LEAST_DAMPING);
    return { step, cost: residuals.reduce((sum, each) => sum + sumOfSquares(each), 0) - predictedFall(system, step) };
  });
}

function cosinesOf(problem: Problem, one: Linearised, other: Linearised): number[] {
  const products = problem.variables.map(() => 0);
  positionsOf(problem).forEach((positions, b) =>
    positions.forEach((j, k) => {
      products[j] += one.columns[b][k].reduce((sum, slope, i) => sum + slope * other.columns[b][k][i], 0);
    }),
  );
  return products.map((product, j) => (one.lengths[j] > 0 ? product / (one.lengths[j] * other.lengths[j]) || 0 : 1));
}
