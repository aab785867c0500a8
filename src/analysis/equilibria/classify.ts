import { EigenvalueDecomposition, Matrix, SingularValueDecomposition } from 'ml-matrix';
import { balanced, distance, isAtRest, newton, type Root, type settle } from './solve.js';
import type { System, Vector } from './system.js';

export interface Classified extends Root {
  readonly stable: boolean;
  /** An eigenvalue lies on the unit circle, so that the derivatives do not settle its stability. */
  readonly marginal: boolean;
  /** The largest modulus of the step's eigenvalues, leaving out those along a continuum. */
  readonly radius: number;
  /** That of the continuum that it lies in, or 0. */
  readonly dimension: number;
  /** The unknowns that differ along that continuum. */
  readonly free: readonly number[];
}

/** How far, as a share of the values' scale, a continuum must reach to count as one. */
const REACH = 0.01;

/** Gathers the distinct equilibria among the roots that are found. Of a continuum it keeps the first point. */
export class Collection {
  readonly found: Classified[] = [];
  private readonly seen: Root[] = [];

  constructor(private readonly system: System) {}

  /** Looks for one more from a start. It gives up on the way to a known one, which is long if that is a multiple root. */
  search(method: typeof settle, start: Vector): void {
    const isKnown = (point: Vector): boolean =>
      this.found.some((each) => distance(this.system, each.point, point) < (each.marginal ? 1e-3 : 1e-7));
    const root = method(this.system, start, isKnown);
    if (!root || this.seen.some((other) => this.isSame(root.point, other.point))) return;
    this.seen.push(root);
    const first = classify(this.system, root);
    const rounded = first.marginal ? this.rounded(root) : undefined;
    const classified = rounded ? classify(this.system, rounded) : first;
    if (!this.found.some((other) => this.shareContinuum(classified, other))) this.found.push(classified);
  }

  /** The rounding of a step hides the last digits of a multiple root. A shorter decimal is taken if it does no worse. */
  private rounded(root: Root): Root | undefined {
    for (const decimals of [3, 6, 8]) {
      const point = root.point.map((value) => Number(value.toFixed(decimals)) + 0);
      const change = this.isSame(root.point, point) ? this.system.change(point) : undefined;
      if (change && Math.hypot(...change) <= Math.hypot(...root.change)) return { point, change };
    }
    return undefined;
  }

  /** A double root is found to only half the digits, but then all between two findings is at rest too. */
  private isSame(a: Vector, b: Vector): boolean {
    const gap = distance(this.system, a, b);
    if (gap < 1e-9 || gap > 2e-3) return gap < 1e-9;
    return [0.3, 0.6].every((share) => {
      const point = a.map((value, i) => value + share * (b[i] - value));
      const change = this.system.change(point);
      return change && isAtRest(this.system, { point, change }, 50);
    });
  }

  private shareContinuum(a: Classified, b: Classified): boolean {
    if (a.dimension === 0 || a.dimension !== b.dimension || a.stable !== b.stable) return false;
    const fixed = a.point.map((value, i) => (a.free.includes(i) || b.free.includes(i) ? b.point[i] : value));
    return distance(this.system, fixed, b.point) < 1e-7;
  }
}

function classify(system: System, root: Root): Classified {
  const jacobian = system.jacobian(root.point, root.change);
  const directions = openDirections(system, root, jacobian);
  const { realEigenvalues, imaginaryEigenvalues } = new EigenvalueDecomposition(new Matrix(jacobian));
  // These are the eigenvalues of the change. Those of the step are greater by 1.
  const moduli = realEigenvalues
    .map((real, i) => [real, imaginaryEigenvalues[i]])
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))
    .slice(directions.length)
    .map(([real, imaginary]) => Math.hypot(1 + real, imaginary));
  const radius = Math.max(0, ...moduli);
  const marginal = Math.abs(radius - 1) < Math.max(2e-10, 1e-6 * system.rate);
  const free = [...root.point.keys()].filter((i) => directions.some((direction) => Math.abs(direction[i]) > 1e-6));
  return { ...root, stable: radius < 1 && !marginal, marginal, radius, dimension: directions.length, free };
}

/** The directions in which the equations do not change, and in which a further equilibrium does lie. */
function openDirections(system: System, { point }: Root, jacobian: readonly number[][]): number[][] {
  const { matrix } = balanced(jacobian, 1e-3 * system.rate);
  const { diagonal, rightSingularVectors } = new SingularValueDecomposition(matrix, {
    computeLeftSingularVectors: false,
  });
  const scale = system.scaleOf(point);
  const leadsOn = (direction: readonly number[], reach: number): boolean => {
    const start = point.map((value, i) => value + reach * direction[i] * scale[i]);
    const other = newton(system, start);
    return other !== undefined && distance(system, other.point, start) < 0.5 * distance(system, point, start);
  };
  return diagonal
    .flatMap((value, i) => (value < 1e-5 ? [rightSingularVectors.getColumn(i)] : []))
    .filter((direction) => leadsOn(direction, REACH) || leadsOn(direction, -REACH));
}
