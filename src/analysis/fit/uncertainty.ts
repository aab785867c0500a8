// Standard errors, profile intervals and correlations, each only where it means something.
import { studentCritical } from '../../experiment/statistics.js';
import { covarianceOf } from '../optimise/covariance.js';
import { evaluate, positionsOf, withVariables, type Evaluated, type Point, type Problem } from '../optimise/problem.js';
import { profileEnd, reducedProblems, type ProfileEnd, type Reduced } from '../optimise/profile.js';
import { extentOf, slopesHold, surfaceAt, type Texture } from '../optimise/surface.js';
import { together, type Work } from '../work.js';

/** Why a variable has no standard error. */
export type Doubt =
  'no-effect' | 'trades' | 'unbounded' | 'on-bound' | 'stepped' | 'noisy' | 'no-noise' | 'not-converged';

export interface VariableUncertainty {
  readonly se?: number;
  readonly doubt?: Doubt;
  readonly ends?: readonly Omit<ProfileEnd, 'lowest'>[];
}

export interface Uncertainty {
  /** The minimum, with each flat variable in the middle of its plateau. */
  readonly best: Evaluated;
  readonly variables: readonly VariableUncertainty[];
  readonly trades: readonly (readonly number[])[];
  readonly correlations: readonly { readonly first: number; readonly second: number; readonly value: number }[];
  /** A lower point than the supposed minimum, if a profile came upon one. */
  readonly lower?: Point;
}

export interface Assumptions {
  readonly observations: number;
  /** The residuals' variance is to be estimated, is known to be 1, or is nothing that the data can tell. */
  readonly variance: 'estimated' | 'known' | 'none';
  readonly converged: boolean;
  /** The surface may have steps. */
  readonly isGlobal: boolean;
  readonly isRandom: boolean;
  readonly start: Point;
}

const CONFIDENCE = 0.95;
/** Within this share of a value every smooth problem is linear, and a profile would only measure rounding. */
const LINEAR_WITHIN = 1e-6;

/** Any value on a plateau fits alike, and the middle is the least wrong. One that has no effect stays at its start. */
function* centred(
  problem: Problem,
  at: Evaluated,
  textures: readonly Texture[],
  start: Point,
): Work<{ best: Evaluated; idle: Set<number> }> {
  const positions = positionsOf(problem);
  const [point, idle] = [[...at.point], new Set<number>()];
  function* centre(js: readonly number[], blocks: readonly number[], local: readonly number[]): Work<void> {
    const part: Problem = {
      shared: problem.shared,
      blocks: blocks.map((b) => problem.blocks[b]),
      variables: local.map((j) => problem.variables[j]),
    };
    for (const j of js.filter((each) => textures[each] === 'flat')) {
      const k = local.indexOf(j);
      const alone = withVariables(part, () => ({ held: true }));
      const [here] = yield* evaluate(part, [local.map((each) => point[each])]);
      const options = { rise: 1e-12 * here.cost + Number.MIN_VALUE, stepped: [true] };
      const [low, high] = yield* together([-1, 1].map((side) => profileEnd(alone, here, k, side, options)));
      const isOpen = ({ isBound, value }: ProfileEnd): boolean => isBound || !Number.isFinite(value);
      if (isOpen(low) && isOpen(high)) idle.add(j);
      const middle = idle.has(j)
        ? start[j]
        : Number.isFinite(low.value + high.value)
          ? (low.inside + high.inside) / 2
          : point[j];
      const [there] = yield* evaluate(part, [here.point.with(k, middle)]);
      if (there.cost <= here.cost + options.rise) point[j] = middle;
      else idle.delete(j);
    }
  }
  if (!textures.includes('flat')) return { best: at, idle };
  yield* centre(positions[0].slice(0, problem.shared), [...positions.keys()], [...point.keys()]);
  yield* together(positions.map((local, b) => centre(local.slice(problem.shared), [b], local)));
  return { best: (yield* evaluate(problem, [point]))[0], idle };
}

export function* uncertaintyOf(problem: Problem, minimum: Evaluated, assumed: Assumptions): Work<Uncertainty> {
  const { variables, shared } = problem;
  const first = yield* surfaceAt(problem, minimum);
  const { best, idle } = yield* centred(problem, minimum, first.textures, assumed.start);
  const { linear, textures } = best === minimum ? first : yield* surfaceAt(problem, best);
  const isOnBound = variables.map(({ low, high }, j) => best.point[j] <= low || best.point[j] >= high);
  let stepped = textures.map((texture, j) => texture !== 'smooth' && !idle.has(j));
  const noiseAmong = (freedom: number): number => (assumed.variance === 'known' ? 1 : best.cost / freedom);
  if (assumed.isGlobal) {
    // A slope that is smooth over a tiny step may leave out the leaps that lie within the error bar.
    const sd = Math.sqrt(noiseAmong(Math.max(1, assumed.observations - variables.length)));
    const stepOf = (j: number): number => {
      const extent = extentOf(variables[j], best.point[j]);
      return Math.max(1e-6 * extent, Math.min(0.05 * extent, (2 * sd) / linear.lengths[j]));
    };
    const holds = yield* slopesHold(problem, best, linear, stepOf);
    stepped = stepped.map((is, j) => is || !holds[j]);
  }
  const covariance = covarianceOf(
    problem,
    linear,
    variables.map((_, j) => !stepped[j] && !isOnBound[j]),
  );
  const freedom = assumed.observations - variables.length + covariance.trades.length + idle.size;
  const noise = noiseAmong(freedom);
  const hasNoise = assumed.variance === 'known' || (assumed.variance === 'estimated' && freedom > 0);
  const critical = hasNoise ? studentCritical(CONFIDENCE, assumed.variance === 'known' ? Infinity : freedom) : NaN;
  const rise = Math.max(noise * critical ** 2, 1e-12 * best.cost, Number.MIN_VALUE);
  const isNoisy = assumed.isRandom && textures.includes('rough');
  const traded = new Set(covariance.trades.flat());
  const positions = positionsOf(problem);
  const reduced =
    positions.length > 1 && variables.length > shared ? reducedProblems(problem, best, covariance, stepped) : [];
  const whole: Reduced = { problem, best, widen: (point) => point };
  let lower: { point: Point; fall: number } | undefined;

  function* assess(j: number, b: number): Work<VariableUncertainty> {
    if (idle.has(j)) return { doubt: 'no-effect' };
    if (traded.has(j)) return { doubt: 'trades' };
    if (!assumed.converged) return { doubt: 'not-converged' };
    if (isNoisy) return { doubt: 'noisy' };
    if (!hasNoise) return { doubt: isOnBound[j] ? 'on-bound' : 'no-noise' };
    const k = positions[b].indexOf(j);
    const variance = covariance.ofBlocks[b][k][k];
    const se = variance > 0 ? Math.sqrt(noise * variance) : undefined;
    if (se !== undefined && se < LINEAR_WITHIN * Math.abs(best.point[j]) && !stepped.includes(true)) {
      return {
        se,
        ends: [-1, 1].map((side) => best.point[j] + side * critical * se).map((value) => ({ value, inside: value })),
      };
    }
    const isWhole = j < shared || reduced.length === 0;
    const part = isWhole ? whole : reduced[b];
    const slopes = (isWhole ? [...positions.keys()] : [b]).flatMap((each, i) =>
      covariance.ofBlocks[each][k].slice(i === 0 ? 0 : shared).map((value) => value / variance),
    );
    const options = {
      rise,
      stepped: isWhole ? stepped : positions[b].map((each) => stepped[each]),
      expected: se ? { distance: critical * se, slopes } : undefined,
    };
    const ends = yield* together(
      [-1, 1].map((side) => profileEnd(part.problem, part.best, isWhole ? j : k, side, options)),
    );
    for (const { lowest } of ends) {
      const fall = part.best.cost - lowest.cost;
      if (fall > Math.max(1e-3 * rise, lower?.fall ?? 0)) lower = { point: part.widen(lowest.point), fall };
    }
    const open = ends.filter(({ isBound, value }) => isBound || !Number.isFinite(value));
    const width = ends[1].value - ends[0].value;
    if (open.length === 2) return { doubt: 'unbounded', ends };
    if (isOnBound[j]) return { doubt: 'on-bound', ends };
    if (width === Infinity) return { doubt: 'unbounded', ends };
    // The standard error takes the stepped variables as known, which is harmless only if the profile bears it out.
    if (se === undefined || (options.stepped.includes(true) && width > 3 * critical * se))
      return { doubt: 'stepped', ends };
    return { se, ends };
  }

  const places = positions.flatMap((ofBlock, b) => ofBlock.slice(b === 0 ? 0 : shared).map((j) => [j, b] as const));
  const assessed = yield* together(places.map(([j, b]) => assess(j, b)));
  const correlations = positions.flatMap((ofBlock, b) =>
    ofBlock.flatMap((second, k) =>
      ofBlock.slice(0, k < shared && b > 0 ? 0 : k).flatMap((first, i) => {
        const of = covariance.ofBlocks[b];
        const isKnown = assessed[first].se !== undefined && assessed[second].se !== undefined;
        return isKnown ? [{ first, second, value: of[i][k] / Math.sqrt(of[i][i] * of[k][k]) }] : [];
      }),
    ),
  );
  return { best, variables: assessed, trades: covariance.trades, correlations, lower: lower?.point };
}
