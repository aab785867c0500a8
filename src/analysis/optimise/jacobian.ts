import { together, type Work } from '../work.js';
import { triangle, type Rows } from './block-solver.js';
import { positionsOf, scoreOf, sumOfSquares } from './problem.js';
import type { Block, Evaluated, Point, Problem, Variable } from './problem.js';

/** A problem near one point. */
export interface Linearised {
  /** For each block, the triangular factor of its columns: its own variables', the shared ones', and the residuals. */
  readonly factors: readonly Rows[];
  /** For each block, the Jacobian's weighted columns: the shared variables', then its own. */
  readonly columns: readonly (readonly Float64Array[])[];
  /** The length of each variable's column of the Jacobian. It is 0 for one that is held or has no effect. */
  readonly lengths: readonly number[];
  /** Half the cost's derivative by each variable. */
  readonly gradient: readonly number[];
  /** For each variable, the change that would move the outputs by as much as their own size. */
  readonly reaches: readonly number[];
}

/** The steps that balance rounding against curvature: the square and the cube root of a float's precision. */
const STEPS = { forward: 1.5e-8, central: 6e-6 };
/** A change of the outputs by less than this share is rounding. */
const ROUNDING = 4 * Number.EPSILON;

/** A variable that passes near 0 must not take a step too small to show, nor one that is tiny by nature a large one. */
export function magnitudeOf(value: number, { size }: Variable, reach: number = value === 0 ? Infinity : 0): number {
  return Math.max(Math.abs(value), Math.min(reach, size)) || size;
}

/** The Jacobian by differences. `reaches` are those of the last one. */
export function* linearise(
  problem: Problem,
  at: Evaluated,
  kind: keyof typeof STEPS,
  reaches?: readonly number[],
): Work<Linearised> {
  const { variables, blocks, shared } = problem;
  const all = positionsOf(problem);
  const differentiated = yield* together(
    all.map((positions, b) => {
      const point = positions.map((j) => at.point[j]);
      const columns = positions.map((j, k) => {
        const step = variables[j].step ?? STEPS[kind] * magnitudeOf(at.point[j], variables[j], reaches?.[j]);
        const isCentral = kind === 'central' || variables[j].step !== undefined;
        return derivative(blocks[b], point, at.outputs[b] as Float64Array, k, variables[j], step, isCentral);
      });
      return together(columns);
    }),
  );
  const [squares, gradient, slopes, sizes] = [0, 0, 0, 0].map(() => variables.map(() => 0));
  const factors: Rows[] = [];
  const columns = differentiated.map((plain, b) => {
    const outputs = at.outputs[b] as Float64Array;
    const { residuals, weights } = scoreOf(blocks[b], outputs);
    const weighted = plain.map((column, k) => {
      const j = all[b][k];
      slopes[j] += sumOfSquares(column);
      sizes[j] += sumOfSquares(outputs);
      const scaled = weights ? column.map((slope, i) => slope * weights[i]) : column;
      squares[j] += sumOfSquares(scaled);
      gradient[j] += scaled.reduce((sum, slope, i) => sum + slope * residuals[i], 0);
      return scaled;
    });
    factors.push(factorOf(weighted, residuals, shared));
    return weighted;
  });
  return {
    factors,
    columns,
    gradient,
    lengths: squares.map(Math.sqrt),
    reaches: slopes.map((slope, j) => (slope > 0 ? Math.sqrt(sizes[j] / slope) : Infinity)),
  };
}

export function factorOf(columns: readonly Float64Array[], residuals: Float64Array, shared: number): Rows {
  const ordered = [...columns.slice(shared), ...columns.slice(0, shared), residuals];
  return triangle(
    Array.from(residuals, (_, i) => ordered.map((column) => column[i])),
    ordered.length,
  );
}

/** At a bound, or where the run on one side goes wrong, the difference is taken on the other side. */
function* derivative(
  block: Block,
  point: Point,
  outputs: Float64Array,
  k: number,
  { low, high, held }: Variable,
  step: number,
  isCentral: boolean,
): Work<Float64Array> {
  const none = new Float64Array(outputs.length);
  if (held) return none;
  const here = point[k];
  const sides = [Math.min(high, here + step), Math.max(low, here - step)].filter((side) => side !== here);
  // The side with more room goes first.
  if (here + step > high) sides.reverse();
  const ends: { value: number; outputs: Float64Array }[] = [];
  while (sides.length > 0 && ends.length === 0) {
    const tried = sides.splice(0, isCentral ? 2 : 1);
    const found = yield* block.outputs(tried.map((side) => point.with(k, side)));
    found.forEach((each, i) => each && ends.push({ value: tried[i], outputs: each }));
  }
  const [one, other = { value: here, outputs }] = ends;
  if (!one) return none;
  const change = one.outputs.map((value, i) => value - other.outputs[i]);
  if (change.every((value, i) => Math.abs(value) <= ROUNDING * Math.abs(outputs[i]))) return none;
  const slopes = change.map((value) => value / (one.value - other.value));
  return Number.isFinite(sumOfSquares(slopes)) ? slopes : none;
}
