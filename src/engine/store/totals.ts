import { copyInto } from '../../core/columns.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { AggregateName } from '../../model/formula.js';
import { Least } from './least.js';
import type { OrderedSum } from './ordered-sum.js';
import { Relation } from './relation.js';

/** Halves, quarters and so on, down to this many in one, add up as exactly as whole numbers do. */
const FINEST = 2 ** 16;

/** For each group, how many items it has, and their sum, least or greatest. */
export class Totals {
  /** Set by `read`. */
  value = 0;
  /** While no sum of the items is rounded, in whatever order, the totals are those of adding them in order. */
  isExact = true;
  /** Every item is a number, and no sum of them overflows. */
  isSound = true;
  /** A row's count is its number of items. */
  private readonly groups: Relation;
  private sums = new Float64Array(4);
  private readonly extremes: (Least | undefined)[] = [];
  private readonly ordered: (OrderedSum | undefined)[] = [];
  /** 1 for the least, -1 for the greatest, and 0 for a sum. */
  private readonly side: number;
  private mass = 0;
  private mostMass = 2 ** 53;
  /** With `sideOf`: a group has come or gone, or may have passed a threshold. Whoever looks at this clears it. */
  hasCrossed = true;
  private sides = new Float64Array(4);
  /** The greatest mass and the number of additions so far, which bound the error of a rounded sum. */
  private peakMass = 0;
  private additions = 0;
  private readonly isMean: boolean;

  /** `sideOf` gives one number for all values that no threshold tells apart. With `newSum`, rounded sums can be read too. */
  constructor(
    operator: AggregateName,
    width: number,
    private readonly sideOf?: (value: number) => number,
    private readonly newSum?: () => OrderedSum,
  ) {
    this.isMean = operator === 'avg';
    this.groups = new Relation(width);
    this.side = operator === 'min' ? 1 : operator === 'max' ? -1 : 0;
  }

  /** The item joins the group at `offset`, or with a `sign` of -1 leaves it. */
  change(cells: Float64Array, offset: number, item: number, sign: number): void {
    const { groups, side } = this;
    const row = groups.width === 0 && groups.size > 0 ? 0 : groups.intern(cells, offset);
    const count = (groups.count[row] += sign);
    if (side === 0) {
      if (row >= this.sums.length) this.grow();
      this.sums[row] += sign * item;
      this.mass += sign * Math.abs(item);
      if (Math.floor(item) !== item) this.mostMass = Number.isInteger(item * FINEST) ? 2 ** 53 / FINEST : 0;
      if (!(this.mass < this.mostMass)) this.isExact = false;
      if (!(this.mass < FIRST_SYMBOL / 2)) this.isSound = false;
      if (this.newSum) (this.ordered[row] ??= this.newSum()).change(cells, offset + groups.width, item, sign);
      if (count === 0) this.sums[row] = 0;
      if (this.sideOf) this.noteSide(row, count, sign, this.sideOf);
    } else {
      if (item >= FIRST_SYMBOL) this.isSound = false;
      if (sign > 0) (this.extremes[row] ??= new Least()).add(side * item);
      else this.extremes[row]!.remove(side * item);
    }
    if (count === 0) groups.remove(row);
  }

  /** Gives the number of items in a group. */
  read(key: Float64Array): number {
    const { groups, side } = this;
    const row = groups.width === 0 ? groups.size - 1 : groups.find(key, 0);
    if (row < 0) this.value = 0;
    else if (side !== 0) this.value = side * this.extremes[row]!.value;
    else this.value = this.newSum ? this.ordered[row]!.value : this.sums[row];
    return row < 0 ? 0 : groups.count[row];
  }

  private noteSide(row: number, count: number, sign: number, sideOf: (value: number) => number): void {
    const sum = this.sums[row];
    const divisor = this.isMean ? count : 1;
    if (this.mass > this.peakMass) this.peakMass = this.mass;
    let side: number;
    if (this.isExact) side = sideOf(sum / divisor);
    else {
      // Each addition here, and each in a sum that is made afresh, is off by less than EPSILON times the mass.
      const error = (++this.additions + count + 1) * Number.EPSILON * this.peakMass;
      side = sideOf((sum - error) / divisor);
      if (side !== sideOf((sum + error) / divisor)) side = NaN;
    }
    if (side !== this.sides[row] || count === 0 || count === sign) this.hasCrossed = true;
    this.sides[row] = side;
  }

  private grow(): void {
    this.sums = copyInto(new Float64Array(this.groups.capacity), this.sums);
    this.sides = copyInto(new Float64Array(this.groups.capacity), this.sides);
  }
}
