/**
 * Bounds are in ticks. An open bound lies this far inside the whole tick: `x < 3` is `x <= 2.75`, and `x > 3` is
 * `x >= 3.25`. So what lies beyond the bound `b` starts at `b + OPEN`, whether `b` is open or closed.
 */
export const OPEN = 0.25;

/** The bound on a sum of two differences, given a bound on each. */
export function addBounds(a: number, b: number): number {
  const total = a + b;
  const whole = Math.ceil(total);
  return whole === total ? total : whole - OPEN;
}

/**
 * A convex set of values of the time variables, as the tightest bound on the difference of each two. Dimension 0 is
 * the time zero. A narrowing that gives false leaves the zone useless until it is restored.
 */
export class Zone {
  /** `cells[i * size + j]` bounds `x[i] - x[j]` from above. */
  readonly cells: Float64Array;

  constructor(readonly size: number) {
    this.cells = new Float64Array(size * size).fill(Infinity);
    for (let i = 0; i < size; i++) this.cells[i * size + i] = 0;
  }

  low(dimension: number): number {
    return 0 - this.cells[dimension];
  }

  high(dimension: number): number {
    return this.cells[dimension * this.size];
  }

  /** Narrows to `x[i] - x[j] <= bound`, and tells whether anything is left. */
  limit(i: number, j: number, bound: number): boolean {
    const { cells, size } = this;
    if (bound >= cells[i * size + j]) return true;
    if (bound + cells[j * size + i] < 0) return false;
    for (let a = 0; a < size; a++) {
      const toJ = addBounds(cells[a * size + i], bound);
      if (toJ >= cells[a * size + j]) continue;
      for (let b = 0; b < size; b++) {
        const through = addBounds(toJ, cells[j * size + b]);
        if (through < cells[a * size + b]) cells[a * size + b] = through;
      }
    }
    return true;
  }

  confine(dimension: number, low: number, high: number): boolean {
    const { cells } = this;
    if (this.size === 2 && dimension === 1) {
      if (0 - low < cells[1]) cells[1] = 0 - low;
      if (high < cells[2]) cells[2] = high;
      return cells[1] + cells[2] >= 0;
    }
    if (this.size === 3 && dimension > 0) return this.confineOneOfTwo(dimension, low, high);
    return this.limit(0, dimension, 0 - low) && this.limit(dimension, 0, high);
  }

  /** What two calls of `limit` would do, in a third of the time. */
  private confineOneOfTwo(i: number, low: number, high: number): boolean {
    const { cells } = this;
    const j = 3 - i;
    if (0 - low < cells[i]) cells[i] = 0 - low;
    if (high < cells[3 * i]) cells[3 * i] = high;
    if (cells[i] + cells[3 * i] < 0) return false;
    this.tighten(3 * j, 3 * j + i, 3 * i);
    this.tighten(j, i, 3 * i + j);
    this.tighten(3 * i + j, 3 * i, j);
    this.tighten(3 * j + i, 3 * j, i);
    return true;
  }

  private tighten(cell: number, first: number, second: number): void {
    const { cells } = this;
    const through = addBounds(cells[first], cells[second]);
    if (through < cells[cell]) cells[cell] = through;
  }

  copy(): Float64Array {
    return this.cells.slice();
  }

  /** The first and the last cell are always 0. */
  save(into: Float64Array): void {
    const { cells } = this;
    for (let i = cells.length - 2; i > 0; i--) into[i] = cells[i];
  }

  restore(from: Float64Array): void {
    const { cells } = this;
    for (let i = cells.length - 2; i > 0; i--) cells[i] = from[i];
  }

  /**
   * Splits `region` by what `cutter` says of some dimensions: into the part that meets all its bounds, if there is one,
   * and convex parts that do not. It works in this zone, and leaves it to be restored.
   */
  split(
    region: Float64Array,
    cutter: Float64Array,
    dimensions: readonly number[],
    outside: Float64Array[],
  ): Float64Array | undefined {
    const { size } = this;
    const axes = [0, ...dimensions];
    this.restore(region);
    if (!axes.every((i) => axes.every((j) => this.limit(i, j, cutter[i * size + j])))) {
      outside.push(region);
      return undefined;
    }
    this.restore(region);
    for (const i of axes) {
      for (const j of axes) {
        const bound = cutter[i * size + j];
        if (bound >= this.cells[i * size + j]) continue;
        const whole = this.copy();
        if (this.limit(j, i, -bound - OPEN)) outside.push(this.copy());
        this.restore(whole);
        this.limit(i, j, bound);
      }
    }
    return this.copy();
  }
}
