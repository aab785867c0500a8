// Standard errors, profile intervals and correlations, each only where it means something.
import { max } from 'd3';
import { studentCritical } from '../../experiment/statistics.js';
import { covarianceOf, type Covariance } from '../optimise/covariance.js';
import { centreOfPlateaus } from '../optimise/plateau.js';
import { positionsOf, type Evaluated, type Point, type Problem, type Variable } from '../optimise/problem.js';
import { profileEnd, reducedProblems, type ProfileEnd, type Reduced } from '../optimise/profile.js';
import { extentOf, slopesHold, surfaceAt, type Texture } from '../optimise/surface.js';
import { levelOfTrend } from '../optimise/trend.js';
import { together, type Work } from '../work.js';
import { scatterOf, type Chance } from './scatter.js';

/** Why a variable has no standard error. */
export type Doubt =
  'no-effect' | 'trades' | 'unbounded' | 'on-bound' | 'stepped' | 'noisy' | 'erratic' | 'no-noise' | 'not-converged';

export interface VariableUncertainty {
  readonly se?: number;
  readonly doubt?: Doubt;
  readonly ends?: readonly Omit<ProfileEnd, 'lowest'>[];
}

export interface Uncertainty {
  /** The minimum, with each flat variable in the middle of its plateau. */
  readonly best: Evaluated;
  readonly variables: readonly VariableUncertainty[];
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
  /** Only of a model that draws. */
  readonly chance?: Chance;
  readonly start: Point;
}

const CONFIDENCE = 0.95;
/** Within this share of a value every smooth problem is linear, and a profile would only measure rounding. */
const LINEAR_WITHIN = 1e-6;

export function* uncertaintyOf(problem: Problem, minimum: Evaluated, assumed: Assumptions): Work<Uncertainty> {
  const { variables, shared } = problem;
  const first = yield* surfaceAt(problem, minimum);
  if (assumed.chance && first.textures.some((texture) => texture !== 'smooth')) {
    const found = yield* uncertaintyOfTrend(problem, minimum, first.textures, assumed);
    if (found) return found;
  }
  const { best, idle } = yield* centreOfPlateaus(problem, minimum, first.textures, assumed.start);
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
  const counted = variables.map((_, j) => !stepped[j] && !isOnBound[j]);
  const covariance = covarianceOf(problem, linear, counted);
  const freedom = assumed.observations - variables.length + covariance.trades.length + idle.size;
  const noise = noiseAmong(freedom);
  const hasNoise = assumed.variance === 'known' || (assumed.variance === 'estimated' && freedom > 0);
  const critical = hasNoise ? studentCritical(CONFIDENCE, assumed.variance === 'known' ? Infinity : freedom) : NaN;
  const { chance } = assumed;
  const scatter =
    chance && hasNoise && !textures.includes('rough')
      ? yield* scatterOf(problem, best, linear, counted, chance, assumed.variance === 'known' ? undefined : freedom)
      : undefined;
  const isNoisy = chance && hasNoise && !scatter;
  const places = placesOf(problem);
  /** The variance of independent residuals that would leave each variable as uncertain as it is. */
  const noises = places.map(({ j, b, k }) => {
    const independent = covariance.ofBlocks[b][k][k];
    return scatter && independent > 0 ? scatter.varianceOf(j, independent) / independent : undefined;
  });
  const greatestNoise = Math.max(noise, max(noises, (each) => each) ?? 0);
  const traded = new Set(covariance.trades.flat());
  const positions = positionsOf(problem);
  const reduced =
    positions.length > 1 && variables.length > shared ? reducedProblems(problem, best, covariance, stepped) : [];
  const whole: Reduced = { problem, best, widen: (point) => point };
  let lower: { point: Point; fall: number } | undefined;

  function* assess({ j, b, k }: { j: number; b: number; k: number }): Work<VariableUncertainty> {
    if (idle.has(j)) return { doubt: 'no-effect' };
    if (traded.has(j)) return { doubt: 'trades' };
    if (!assumed.converged) return { doubt: 'not-converged' };
    if (isNoisy) return { doubt: 'noisy' };
    if (!hasNoise) return { doubt: isOnBound[j] ? 'on-bound' : 'no-noise' };
    if (scatter?.erratic.has(j)) return { doubt: 'erratic' };
    const ownNoise = noises[j] ?? greatestNoise;
    const rise = Math.max(ownNoise * critical ** 2, 1e-12 * best.cost, Number.MIN_VALUE);
    const variance = covariance.ofBlocks[b][k][k];
    const se = variance > 0 ? Math.sqrt(ownNoise * variance) : undefined;
    if (se !== undefined && se < LINEAR_WITHIN * Math.abs(best.point[j]) && !stepped.includes(true)) {
      return { se, ends: waldEnds(variables[j], best.point[j], critical * se) };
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
    if (width === Infinity || (se ?? 0) > variables[j].high - variables[j].low) return { doubt: 'unbounded', ends };
    // The standard error takes the stepped variables as known, which is harmless only if the profile bears it out.
    if (se === undefined || (options.stepped.includes(true) && width > 3 * critical * se))
      return { doubt: 'stepped', ends };
    return { se, ends };
  }

  const assessed = yield* together(places.map(assess));
  return {
    best,
    variables: assessed,
    correlations: correlationsOf(problem, covariance, assessed),
    lower: lower?.point,
  };
}

/** Among the variables that have a standard error, within each block. */
function correlationsOf(
  problem: Problem,
  { ofBlocks }: Covariance,
  assessed: readonly VariableUncertainty[],
): Uncertainty['correlations'] {
  return positionsOf(problem).flatMap((positions, b) =>
    positions.flatMap((second, k) =>
      positions.slice(0, k < problem.shared && b > 0 ? 0 : k).flatMap((first, i) => {
        const of = ofBlocks[b];
        const isKnown = assessed[first].se !== undefined && assessed[second].se !== undefined;
        return isKnown ? [{ first, second, value: of[i][k] / Math.sqrt(of[i][i] * of[k][k]) }] : [];
      }),
    ),
  );
}

/** Each variable, with the first block that has it. */
function placesOf(problem: Problem): { j: number; b: number; k: number }[] {
  return positionsOf(problem).flatMap((positions, b) =>
    positions.map((j, k) => ({ j, b, k })).slice(b === 0 ? 0 : problem.shared),
  );
}

function waldEnds({ low, high }: Variable, value: number, margin: number): VariableUncertainty['ends'] {
  return [Math.max(low, value - margin), Math.min(high, value + margin)].map((end) => ({
    value: end,
    inside: end,
    isBound: end === low || end === high,
  }));
}

/** A profile of a rough surface would measure its roughness, so the intervals come from the trend's slopes. */
function* uncertaintyOfTrend(
  problem: Problem,
  minimum: Evaluated,
  textures: readonly Texture[],
  assumed: Assumptions,
): Work<Uncertainty | undefined> {
  const { variables } = problem;
  const isKnown = assumed.variance === 'known';
  const allowance = 10 * variables.length * (isKnown ? 1 : minimum.cost / assumed.observations);
  const trend = yield* levelOfTrend(
    problem,
    minimum,
    textures.map((texture) => texture !== 'smooth'),
    allowance,
  );
  if (!trend) return undefined;
  const { wide, at, linear } = trend;
  const counted = variables.map(() => true);
  const covariance = covarianceOf(problem, linear, counted);
  const freedom = isKnown ? undefined : assumed.observations - variables.length;
  const hasNoise = assumed.variance !== 'none' && freedom !== 0;
  const scatter = hasNoise ? yield* scatterOf(wide, at, linear, counted, assumed.chance as Chance, freedom) : undefined;
  const assessed = placesOf(problem).map(({ j, b, k }): VariableUncertainty => {
    if (!scatter) return { doubt: hasNoise ? 'noisy' : 'no-noise' };
    if (scatter.erratic.has(j)) return { doubt: 'noisy' };
    if (covariance.trades.flat().includes(j)) return { doubt: 'trades' };
    if (at.point[j] <= variables[j].low || at.point[j] >= variables[j].high) return { doubt: 'on-bound' };
    const se = Math.sqrt(scatter.varianceOf(j, covariance.ofBlocks[b][k][k]));
    const ends = waldEnds(variables[j], at.point[j], studentCritical(CONFIDENCE, freedom ?? Infinity) * se);
    return ends?.every(({ isBound }) => isBound) ? { doubt: 'unbounded' } : { se, ends };
  });
  return { best: at, variables: assessed, correlations: correlationsOf(problem, covariance, assessed) };
}
