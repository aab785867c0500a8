// Linear least squares for a Jacobian in which each block has columns of its own, beside some that all share. Each
// block's own variables are eliminated by a small QR decomposition, so the work is linear in the number of blocks.
import { QrDecomposition } from 'ml-matrix';

export type Rows = readonly (readonly number[])[];

/** The square upper triangle R with the same sums of squares as the rows: |R x| = |rows x| for every x. */
export function triangle(rows: Rows, width: number): number[][] {
  const padding = Array.from({ length: Math.max(0, width - rows.length) }, () => new Array<number>(width).fill(0));
  return new QrDecomposition([...rows, ...padding] as number[][]).upperTriangularMatrix.to2DArray();
}

/** Solves the first `count` rows of a triangle. `values` has what is known of the columns after them. */
function backSubstitute(factor: Rows, count: number, known: readonly number[]): number[] {
  const values = [...new Array<number>(count).fill(0), ...known];
  for (let i = count - 1; i >= 0; i--) {
    values[i] = -factor[i].reduce((sum, entry, j) => (j > i ? sum + entry * values[j] : sum), 0) / factor[i][i];
  }
  return values.slice(0, count);
}

/** The positions among the problem's variables of a factor's columns, which have the block's own first. */
export function columnsOf(positions: readonly number[], shared: number): number[] {
  return [...positions.slice(shared), ...positions.slice(0, shared)];
}

export interface LinearProblem {
  readonly factors: readonly Rows[];
  readonly positions: Rows;
  readonly shared: number;
}

/**
 * The step p that minimises |J p + r|² + damping |D p|², where D holds the `scales`. A variable whose scale is 0 does
 * not move.
 */
export function dampedStep(
  { factors, positions, shared }: LinearProblem,
  scales: readonly number[],
  damping: number,
): number[] {
  const dampingRows = (count: number, width: number): number[][] =>
    Array.from({ length: count }, (_, i) =>
      Array.from({ length: width }, (_, j) => (i === j ? Math.sqrt(damping) : 0)),
    );
  const reduced = factors.map((factor, b) => {
    const columns = columnsOf(positions[b], shared);
    const scaled = factor.map((row) =>
      row.map((entry, k) => (k === columns.length ? entry : scales[columns[k]] && entry / scales[columns[k]])),
    );
    const own = columns.length - shared;
    return own > 0 ? triangle([...scaled, ...dampingRows(own, factor.length)], factor.length) : scaled;
  });
  const tails = reduced.flatMap((factor) => factor.slice(-shared - 1).map((row) => row.slice(-shared - 1)));
  const common = backSubstitute(triangle([...tails, ...dampingRows(shared, shared + 1)], shared + 1), shared, [1]);
  const own = reduced.flatMap((factor) => backSubstitute(factor, factor.length - shared - 1, [...common, 1]));
  return [...common, ...own].map((value, j) => scales[j] && value / scales[j]);
}

/** By how much the sum of squares would fall after a step, if the problem were linear. */
export function predictedFall({ factors, positions, shared }: LinearProblem, step: readonly number[]): number {
  let fall = 0;
  factors.forEach((factor, b) => {
    const columns = columnsOf(positions[b], shared);
    for (const row of factor) {
      const change = columns.reduce((sum, j, k) => sum + row[k] * step[j], 0);
      fall -= change * (2 * row[columns.length] + change);
    }
  });
  return fall;
}
