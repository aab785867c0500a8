import { copyInto } from '../../core/columns.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { AggregateName } from '../../model/formula.js';
import { Least } from './least.js';
import { Relation } from './relation.js';

/** Halves, quarters and so on, down to this many in one, add up as exactly as whole numbers do. */
const FINEST = 2 ** 16;

/** For each group, how many items it has, and their sum, least or greatest. */
export class Totals {
  /** Set by `read`. */
  value = 0;
  /** While no sum of the items is rounded, in whatever order, the totals are those of adding them in order. */
  isExact = true;
  /** A row's count is its number of items. */
  private readonly groups: Relation;
  private sums = new Float64Array(4);
  private readonly extremes: (Least | undefined)[] = [];
  /** 1 for the least, -1 for the greatest, and 0 for a sum. */
  private readonly side: number;
  private mass = 0;
  private mostMass = 2 ** 53;

  constructor(operator: AggregateName, width: number) {
    this.groups = new Relation(width);
    this.side = operator === 'min' ? 1 : operator === 'max' ? -1 : 0;
  }

  /** The item joins the group at `offset`, or with a `sign` of -1 leaves it. */
  change(cells: Float64Array, offset: number, item: number, sign: number): void {
    const { groups, side } = this;
    const row = groups.width === 0 && groups.size > 0 ? 0 : groups.intern(cells, offset);
    const count = (groups.count[row] += sign);
    if (side === 0) {
      if (row >= this.sums.length) this.sums = copyInto(new Float64Array(groups.capacity), this.sums);
      this.sums[row] += sign * item;
      this.mass += sign * Math.abs(item);
      if (Math.floor(item) !== item) this.mostMass = Number.isInteger(item * FINEST) ? 2 ** 53 / FINEST : 0;
      if (!(this.mass < this.mostMass)) this.isExact = false;
    } else {
      if (item >= FIRST_SYMBOL) this.isExact = false;
      if (sign > 0) (this.extremes[row] ??= new Least()).add(side * item);
      else this.extremes[row]!.remove(side * item);
    }
    if (count === 0) groups.remove(row);
  }

  /** Gives the number of items in a group. */
  read(key: Float64Array): number {
    const { groups, side } = this;
    const row = groups.width === 0 ? groups.size - 1 : groups.find(key, 0);
    this.value = row < 0 ? 0 : side === 0 ? this.sums[row] : side * this.extremes[row]!.value;
    return row < 0 ? 0 : groups.count[row];
  }
}
