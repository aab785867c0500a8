import { together, type Work } from '../work.js';

export type Point = readonly number[];

export interface Variable {
  /** Either may be infinite. */
  readonly low: number;
  readonly high: number;
  /** A typical size, above 0, for when the value itself is near 0. */
  readonly size: number;
  /** The step of its differences, where the surface is too rough for a small one. */
  readonly step?: number;
  /** It keeps the value that it has. */
  readonly held?: boolean;
}

/** How well some outputs fit. Near them, the cost changes as the sum of (residual + weight * change of output)² does. */
export interface Score {
  readonly cost: number;
  readonly residuals: Float64Array;
  readonly weights?: Float64Array;
}

/** Outputs that depend on the shared variables, and on some that no other block has. */
export interface Block {
  /** How many variables are its own. */
  readonly own: number;
  /** Each point is the shared values, then its own. One at which the outputs cannot be had gives nothing. */
  outputs(points: readonly Point[]): Work<readonly (Float64Array | undefined)[]>;
  /** Without it, the outputs are the residuals. */
  score?(outputs: Float64Array): Score;
}

/** A sum of squares. Its variables are the shared ones, then each block's own in turn. Work is linear in the blocks. */
export interface Problem {
  readonly variables: readonly Variable[];
  readonly shared: number;
  readonly blocks: readonly Block[];
}

export interface Evaluated {
  readonly point: Point;
  /** Infinite if some block has no outputs. */
  readonly cost: number;
  readonly outputs: readonly (Float64Array | undefined)[];
}

export function sumOfSquares(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] * values[i];
  return sum;
}

export function scoreOf(block: Block, outputs: Float64Array): Score {
  return block.score?.(outputs) ?? { cost: sumOfSquares(outputs), residuals: outputs };
}

export function costOf(block: Block, outputs: Float64Array | undefined): number {
  const cost = outputs ? scoreOf(block, outputs).cost : NaN;
  return Number.isNaN(cost) ? Infinity : cost;
}

/** For each block, the positions of its variables among the problem's. */
export function positionsOf({ shared, blocks }: Problem): number[][] {
  let next = shared;
  return blocks.map(({ own }) => Array.from({ length: shared + own }, (_, j) => (j < shared ? j : next++)));
}

export function* evaluate(problem: Problem, points: readonly Point[]): Work<Evaluated[]> {
  const { blocks } = problem;
  const byBlock = yield* together(
    positionsOf(problem).map((positions, b) =>
      blocks[b].outputs(points.map((point) => positions.map((j) => point[j]))),
    ),
  );
  return points.map((point, i) => {
    const outputs = byBlock.map((all) => all[i]);
    return { point, outputs, cost: blocks.reduce((sum, block, b) => sum + costOf(block, outputs[b]), 0) };
  });
}

/** The same problem with some variables held, or otherwise changed. */
export function withVariables(
  problem: Problem,
  change: (variable: Variable, j: number) => Partial<Variable> | false,
): Problem {
  return { ...problem, variables: problem.variables.map((variable, j) => ({ ...variable, ...change(variable, j) })) };
}

/** One block by itself. `positions` are those of its variables. */
export function blockProblem(
  { variables, shared, blocks }: Problem,
  positions: readonly number[],
  block: number,
): Problem {
  return { variables: positions.map((j) => variables[j]), shared, blocks: [blocks[block]] };
}
