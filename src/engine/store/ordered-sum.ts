import type { TermTable } from '../../core/term-table.js';
import { Cells } from './cells.js';
import { compareRecords } from './order.js';

/** What follows a member's binding in its record: its item, and how often it has been counted. */
const ITEM = 0;
const COUNT = 1;
const FIELDS = 2;

/**
 * A sum of reals whose members come and go, with the bits of adding them up afresh in the order of terms. It keeps them
 * in that order, and adds up again only from the first that has changed. One that has left keeps its place as a 0.
 */
export class OrderedSum {
  private readonly records = new Cells();
  /** The sum up to each member, for as many as are still right. */
  private readonly partial = new Cells();
  private readonly stride: number;
  private vacant = 0;

  constructor(
    private readonly terms: TermTable,
    private readonly width: number,
  ) {
    this.stride = width + FIELDS;
  }

  get value(): number {
    const { partial, stride } = this;
    const size = this.records.length / stride;
    const from = partial.extend(size - partial.length);
    const items = this.records.data;
    const sums = partial.data;
    let sum = from > 0 ? sums[from - 1] : 0;
    for (let i = from, at = from * stride + this.width + ITEM; i < size; i++, at += stride) sums[i] = sum += items[at];
    return sum;
  }

  /** The member at `offset` joins, or with a `sign` of -1 leaves. It may join with a new item before the old one leaves. */
  change(cells: Float64Array, offset: number, item: number, sign: number): void {
    const place = this.placeFor(cells, offset);
    const { data, length } = this.records;
    const at = place * this.stride + this.width;
    if (data[at + COUNT] === 0) this.vacant--;
    if (sign > 0) data[at + ITEM] = item;
    if ((data[at + COUNT] += sign) === 0) {
      data[at + ITEM] = 0;
      this.vacant++;
    }
    this.partial.length = Math.min(this.partial.length, place);
    if (this.vacant > 16 + (0.75 * length) / this.stride) this.closeUp();
  }

  private placeFor(cells: Float64Array, offset: number): number {
    const { records, stride, width, terms } = this;
    const end = records.extend(stride);
    const { data } = records;
    for (let i = 0; i < width; i++) data[end + i] = cells[offset + i];
    let low = 0;
    for (let high = (end / stride) | 0; low < high;) {
      const middle = (low + high) >> 1;
      const order = compareRecords(terms, data, middle * stride, end, width);
      if (order === 0) {
        records.length = end;
        return middle;
      }
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    const at = low * stride;
    data.copyWithin(at + stride, at, end);
    for (let i = 0; i < stride; i++) data[at + i] = i < width ? cells[offset + i] : 0;
    this.vacant++;
    return low;
  }

  private closeUp(): void {
    const { records, stride, width } = this;
    const { data, length } = records;
    records.length = this.partial.length = this.vacant = 0;
    for (let at = 0; at < length; at += stride)
      if (data[at + width + COUNT] > 0) data.copyWithin(records.extend(stride), at, at + stride);
  }
}
