// Finds out by trial whether derivatives can be trusted: rules with thresholds and delays make steps, and draws that
// depend on a value make noise.
import type { Work } from '../work.js';
import { linearise, magnitudeOf, type Linearised } from './jacobian.js';
import { evaluate, sumOfSquares, withVariables, type Evaluated, type Problem, type Variable } from './problem.js';

/** Under a tiny change of a variable the outputs move in proportion, not at all, or by a leap. */
export type Texture = 'smooth' | 'flat' | 'rough';

export interface Surface {
  readonly linear: Linearised;
  /** A variable that is held counts as smooth. */
  readonly textures: readonly Texture[];
}

/** The width of a variable's range, or else its size. */
export function extentOf(variable: Variable, value: number): number {
  const width = variable.high - variable.low;
  return Number.isFinite(width) ? width : Math.max(Math.abs(value), variable.size);
}

/** Whether each variable's slope over the given step is about what it is over a tiny one. */
export function* slopesHold(
  problem: Problem,
  at: Evaluated,
  { lengths }: Linearised,
  stepOf: (j: number) => number,
): Work<boolean[]> {
  const stepped = withVariables(problem, (_, j) => (lengths[j] > 0 ? { step: stepOf(j) } : { held: true }));
  const wide = yield* linearise(stepped, at, 'central');
  return lengths.map((length, j) => Math.abs(length - wide.lengths[j]) <= 0.25 * length);
}

export function* surfaceAt(problem: Problem, at: Evaluated): Work<Surface> {
  const { variables } = problem;
  const { reaches } = yield* linearise(problem, at, 'forward');
  const linear = yield* linearise(problem, at, 'central', reaches);
  const holds = yield* slopesHold(
    problem,
    at,
    linear,
    (j) => 1e-4 * magnitudeOf(at.point[j], variables[j], reaches[j]),
  );
  const textureOf = ({ held }: Variable, j: number): Texture =>
    held ? 'smooth' : linear.lengths[j] === 0 ? 'flat' : holds[j] ? 'smooth' : 'rough';
  return { linear, textures: variables.map(textureOf) };
}

const HALVINGS = 14;
/** A leap by less than this share of the outputs' change along the whole line is no obstacle. */
const LEAST_LEAP = 1e-4;

/**
 * Whether the outputs leap somewhere on a line through the point. It follows the half that bends most. With each
 * halving a curve's bend falls to a quarter, a corner's to a half, and a pole's grows, while a leap's stays.
 */
export function* hasLeaps(problem: Problem, at: Evaluated, reach: number = 0.2): Work<boolean> {
  const ends = [-1, 1].map((side) =>
    problem.variables.map((variable, j) => {
      // Unequal shares, so that two variables do not cancel.
      const change = variable.held ? 0 : (side * reach * extentOf(variable, at.point[j])) / (1 + (j % 3) / 3);
      return Math.max(variable.low, Math.min(variable.high, at.point[j] + change));
    }),
  );
  function* outputsAt(shares: readonly number[]): Work<number[][] | undefined> {
    const points = shares.map((share) => ends[0].map((value, j) => value + share * (ends[1][j] - value)));
    const found = yield* evaluate(problem, points);
    if (found.some(({ cost }) => cost === Infinity)) return undefined;
    return found.map(({ outputs }) => outputs.flatMap((each) => [...(each as Float64Array)]));
  }
  const bendOf = ([a, b, c]: readonly number[][]): number =>
    Math.sqrt(sumOfSquares(a.map((value, i) => value - 2 * b[i] + c[i])));
  let three = yield* outputsAt([0, 0.5, 1]);
  if (!three) return reach > 0.01 && (yield* hasLeaps(problem, at, reach / 5));
  const [first, , last] = three;
  const least = LEAST_LEAP * Math.sqrt(sumOfSquares(first.map((value, i) => value - last[i])));
  const bends: number[] = [];
  for (let [from, width] = [0, 1]; bends.length < HALVINGS; width /= 2) {
    const quarters = yield* outputsAt([from + width / 4, from + (3 * width) / 4]);
    if (!quarters) return false;
    const halves: number[][][] = [
      [three[0], quarters[0], three[1]],
      [three[1], quarters[1], three[2]],
    ];
    const [left, right] = halves.map(bendOf);
    if (!(Math.max(left, right) > least)) return false;
    bends.push(Math.max(left, right));
    three = halves[Number(right > left)];
    if (right > left) from += width / 2;
  }
  const change = bends[HALVINGS - 1] / bends[HALVINGS - 7];
  return change > 0.125 && change < 4;
}
