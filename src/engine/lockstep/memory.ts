import { CLEARED } from './kernel.js';

/** Above this many cells, copying them all at once is quicker than a loop. */
const MANY_CELLS = 48;

/** Where each kind of cell ends. Ordinary and persistent ones are those that steps write. */
export interface Bounds {
  readonly ordinary: number;
  readonly persistent: number;
  readonly defined: number;
  readonly imported: number;
}

/**
 * The value of every cell, where NaN means none. After the present values come the planes, one for each coming step
 * that an effect can reach, which are used in turn.
 */
export class Memory {
  readonly values: Float64Array;
  /** What facts, inputs and rules of other timing hold in ordinary and defined cells at present, by address. */
  readonly given = new Map<number, number>();
  /** What those values cover. */
  private readonly covered: number[] = [];
  private plane = 0;

  constructor(
    readonly bounds: Bounds,
    readonly planes: number,
    /** Refuses a second value for the cell at an address. */
    private readonly refuse: (address: number) => never,
  ) {
    this.values = new Float64Array(bounds.imported + planes * bounds.persistent).fill(NaN);
  }

  clear(): void {
    this.values.fill(NaN);
    this.given.clear();
    this.covered.length = this.plane = 0;
  }

  /** Where the plane starts that takes effect this many steps from now. */
  baseOf(shift: number): number {
    const plane = this.plane + shift - 1;
    return this.bounds.imported + (plane < this.planes ? plane : plane - this.planes) * this.bounds.persistent;
  }

  /** Makes the next plane the present. Gives the number of cells that change, or -1 if they need not be counted. */
  step(mustCount: boolean): number {
    const { values } = this;
    const { ordinary, persistent } = this.bounds;
    const base = this.baseOf(1);
    if (++this.plane === this.planes) this.plane = 0;
    const copies = !mustCount && ordinary > MANY_CELLS;
    let changes = 0;
    if (copies) values.copyWithin(0, base, base + ordinary).fill(NaN, base, base + ordinary);
    for (let at = copies ? ordinary : 0; at < ordinary; at++) {
      const old = values[at];
      const value = values[base + at];
      if (value !== old && (value === value || old === old)) changes++;
      values[at] = value;
      values[base + at] = NaN;
    }
    for (let at = ordinary; at < persistent; at++) {
      const value = values[base + at];
      if (value !== value) continue;
      if (mustCount && (value === CLEARED ? values[at] === values[at] : value !== values[at])) changes++;
      values[at] = value === CLEARED ? NaN : value;
      values[base + at] = NaN;
    }
    return mustCount ? changes : -1;
  }

  /** Takes the given values out again. */
  uncover(): void {
    const { covered, values } = this;
    while (covered.length > 0) {
      const value = covered.pop()!;
      values[covered.pop()!] = value;
    }
  }

  /** Empties the defined cells, and puts the given values in. */
  cover(): void {
    const { values, covered } = this;
    const { persistent, defined } = this.bounds;
    if (defined - persistent > MANY_CELLS) values.fill(NaN, persistent, defined);
    else for (let at = persistent; at < defined; at++) values[at] = NaN;
    if (this.given.size === 0) return;
    for (const [address, value] of this.given) {
      const old = values[address];
      if (old === old && old !== value) this.refuse(address);
      covered.push(address, old);
      values[address] = value;
    }
  }
}
