// The inverse of JᵀJ, block by block, with the directions that the outputs do not determine left out.
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { columnsOf, triangle, type Rows } from './block-solver.js';
import type { Linearised } from './jacobian.js';
import { positionsOf, type Problem } from './problem.js';

export interface Covariance {
  /** For each block, among the shared variables and its own, in that order, for residuals with a variance of 1. */
  readonly ofBlocks: readonly Rows[];
  /** Sets of variables that can change together with no effect. */
  readonly trades: readonly (readonly number[])[];
  /** For each block, rows [J r] over the shared variables, once its own have adapted to them. */
  readonly tails: readonly Rows[];
}

/**
 * With columns of length 1, a singular value below this is the error of the differences. The hardest of NIST's
 * problems have about 1e-5.
 */
const SINGULAR = 1e-7;
/** A variable takes part in a trade if it has this share of the direction. */
const TAKES_PART = 1e-3;

const dot = (a: readonly number[], b: readonly number[]): number => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** The directions of some columns that have an effect, each with that effect and its size, and those that have none. */
function directionsOf(
  rows: Rows,
  count: number,
): { strong: { along: number[]; effect: number[]; size: number }[]; weak: number[][] } {
  if (count === 0) return { strong: [], weak: [] };
  const svd = new SingularValueDecomposition(new Matrix(rows.map((row) => row.slice(0, count))));
  const all = svd.diagonal.map((size, k) => ({
    size,
    along: svd.rightSingularVectors.getColumn(k),
    effect: svd.leftSingularVectors.getColumn(k),
  }));
  return {
    strong: all.filter(({ size }) => size > SINGULAR),
    weak: all.filter(({ size }) => size <= SINGULAR).map(({ along }) => along),
  };
}

/** A variable that is not `counted` is taken as known. */
export function covarianceOf(
  problem: Problem,
  { factors, lengths }: Linearised,
  counted: readonly boolean[],
): Covariance {
  const { shared } = problem;
  const positions = positionsOf(problem);
  const unitOf = (j: number): number => (counted[j] && lengths[j] > 0 ? 1 / lengths[j] : 0);
  const blocks = factors.map((factor, b) => {
    const columns = columnsOf(positions[b], shared);
    const own = columns.length - shared;
    const rows = factor.map((row) => row.map((entry, k) => (k < columns.length ? entry * unitOf(columns[k]) : entry)));
    const { strong, weak } = directionsOf(rows, own);
    const others = Array.from({ length: shared + 1 }, (_, k) => rows.map((row) => row[own + k]));
    const parts = others.map((column) => strong.map(({ effect }) => dot(effect, column)));
    const tail = rows.map((_, i) =>
      others.map(
        (column, k) =>
          column[i] -
          dot(
            parts[k],
            strong.map(({ effect }) => effect[i]),
          ),
      ),
    );
    /** A direction of the shared variables, with the change of the block's own that makes up for it. */
    const extended = (direction: readonly number[]): number[] => {
      const amounts = strong.map(
        ({ size }, d) =>
          dot(
            direction,
            parts.map((part) => part[d]),
          ) / size,
      );
      return [
        ...direction,
        ...Array.from(
          { length: own },
          (_, i) =>
            -dot(
              amounts,
              strong.map(({ along }) => along[i]),
            ),
        ),
      ];
    };
    return { strong, weak, tail, extended };
  });
  const common = directionsOf(
    triangle(
      blocks.flatMap(({ tail }) => tail),
      shared + 1,
    ),
    shared,
  );
  const ownOnly = (along: readonly number[]): number[] => [...new Array<number>(shared).fill(0), ...along];
  const takingPart = (direction: readonly number[], b: number): number[] =>
    positions[b].filter((j, k) => unitOf(j) > 0 && Math.abs(direction[k]) > TAKES_PART);
  const trades = [
    ...common.weak.map((along) => [...new Set(blocks.flatMap(({ extended }, b) => takingPart(extended(along), b)))]),
    ...blocks.flatMap(({ weak }, b) => weak.map((along) => takingPart(ownOnly(along), b))),
  ];
  return {
    trades: trades.filter((members) => members.length > 0),
    tails: blocks.map(({ tail }) =>
      tail.map((row) => row.map((entry, k) => (k < shared ? entry * lengths[k] : entry))),
    ),
    ofBlocks: blocks.map(({ strong, extended }, b) => {
      const spreads = [
        ...common.strong.map(({ along, size }) => extended(along).map((value) => value / size)),
        ...strong.map(({ along, size }) => ownOnly(along).map((value) => value / size)),
      ];
      const loadings = positions[b].map((j, k) => spreads.map((spread) => spread[k] * unitOf(j)));
      return loadings.map((row) => loadings.map((column) => dot(row, column)));
    }),
  };
}
