import { FIRST_SYMBOL } from '../../core/term-table.js';
import { Cells, Rows } from './cells.js';

/** A grid pays only for more records and more searches than these. */
const FEW_RECORDS = 32;
const FEW_SEARCHES = 3;
const FEW_FOUND = 48;
/** A range is widened by more than rounding can move the condition that it stands for. */
const [RELATIVE_SLACK, LEAST_SLACK] = [1e-9, 1e-150];

/** One direction of the grid. A second direction that is not needed has one square. */
class Direction {
  axis = 0;
  origin = 0;
  scale = 0;
  squares = 1;
  /** The squares that a search visits, as up to three pairs of first and last. */
  readonly spans = new Int32Array(6);
  spanCount = 0;

  squareOf(coordinate: number): number {
    const square = Math.floor((coordinate - this.origin) * this.scale);
    return square > 0 ? (square < this.squares ? square : this.squares - 1) : 0;
  }

  visit(low: number, high: number): void {
    const first = Math.max(this.squareOf(low), this.spanCount > 0 ? this.spans[this.spanCount - 1] + 1 : 0);
    const last = high < Infinity ? this.squareOf(high) : this.squares - 1;
    if (first > last) return;
    this.spans[this.spanCount++] = first;
    this.spans[this.spanCount++] = last;
  }
}

/**
 * Records that start with some coordinates, and the search for those within a range on each. It may find too many, so
 * the condition itself is tested afterwards. They come in the order in which they were added.
 */
export class BandIndex {
  readonly records = new Cells();
  /** The positions of the records that the last search found. */
  readonly found = new Rows();
  private readonly low: Float64Array;
  private readonly high: Float64Array;
  /** Finite where the axis wraps around. */
  private readonly period: Float64Array;
  private readonly directions = [new Direction(), new Direction()];
  /** For each axis, the first one with the same coordinates, as those of `a < x(B)` and `x(B) < b` are. */
  private twins: number[] = [];
  private searches = 0;
  private hasGrid = false;
  private firstInSquare = new Int32Array(0);
  private bySquare = new Int32Array(0);

  constructor(
    private readonly axes: number,
    private readonly width: number,
  ) {
    [this.low, this.high, this.period] = [0, 1, 2].map(() => new Float64Array(axes));
  }

  clear(): void {
    this.records.length = this.searches = 0;
    this.hasGrid = false;
  }

  /** Sets an axis's range for the next search: from `centre - below` to `centre + above`. Undefined ends are open. */
  limit(axis: number, centre: number, below: number, above: number, period: number): void {
    const size = Math.abs(centre) + Math.abs(below < Infinity ? below : above) + (period < Infinity ? period : 0);
    const slack = RELATIVE_SLACK * size;
    const low = centre - below - slack - LEAST_SLACK;
    const high = centre + above + slack + LEAST_SLACK;
    const isKnown = low === low && high === high && period >= 0;
    this.low[axis] = isKnown ? low : -Infinity;
    this.high[axis] = isKnown ? high : Infinity;
    this.period[axis] = isKnown ? period : Infinity;
  }

  search(): void {
    const { found, width } = this;
    const count = this.records.length / width;
    found.length = 0;
    found.reserve(count);
    if (++this.searches === FEW_SEARCHES && count > FEW_RECORDS) this.layOutGrid(count);
    if (!this.hasGrid) {
      for (let at = 0; at < count * width; at += width) if (this.isWithin(at)) found.data[found.length++] = at;
      return;
    }
    const [across, along] = this.directions;
    this.chooseSquares(across);
    this.chooseSquares(along);
    for (let i = 0; i < across.spanCount; i += 2) {
      for (let line = across.spans[i]; line <= across.spans[i + 1]; line++) {
        const base = line * along.squares;
        for (let j = 0; j < along.spanCount; j += 2) this.collect(base + along.spans[j], base + along.spans[j + 1]);
      }
    }
    sort(found);
  }

  private isWithin(at: number): boolean {
    const { low, high, period } = this;
    const { data } = this.records;
    for (let axis = 0; axis < this.axes; axis++) {
      const x = data[at + axis];
      if (!(x < low[axis] || x > high[axis]) || x >= FIRST_SYMBOL) continue;
      if (period[axis] === Infinity || (x < low[axis] + period[axis] && x > high[axis] - period[axis])) return false;
    }
    return true;
  }

  private collect(first: number, last: number): void {
    const { found, bySquare } = this;
    for (let i = this.firstInSquare[first], end = this.firstInSquare[last + 1]; i < end; i++) {
      if (this.isWithin(bySquare[i])) found.data[found.length++] = bySquare[i];
    }
  }

  /** The range that the twins of an axis leave together. */
  private rangeOf(axis: number): [low: number, high: number] {
    let [low, high] = [this.low[axis], this.high[axis]];
    for (let other = axis + 1; other < this.axes && this.period[axis] === Infinity; other++) {
      if (this.twins[other] !== axis || this.period[other] < Infinity) continue;
      low = Math.max(low, this.low[other]);
      high = Math.min(high, this.high[other]);
    }
    return [low, high];
  }

  private chooseSquares(direction: Direction): void {
    const [low, high] = this.rangeOf(direction.axis);
    const period = this.period[direction.axis];
    direction.spanCount = 0;
    if (period < Infinity) direction.visit(-Infinity, high - period);
    direction.visit(low, high);
    if (period < Infinity) direction.visit(low + period, Infinity);
  }

  /** Squares are half as wide as the present search, but never more in number than the records. */
  private layOutGrid(count: number): void {
    const { width } = this;
    const data = this.records.data.subarray(0, count * width);
    const axes = Array.from({ length: this.axes }, (_, axis) => axis);
    const extents = axes.map((axis) => extentOf(data, axis, width));
    if (!extents.every(([least, most]) => least > -FIRST_SYMBOL && most < FIRST_SYMBOL)) return;
    this.twins = axes.map((axis) => axes.findIndex((other) => agree(data, axis, other, width)));
    const chosen = axes.filter((axis) => this.twins[axis] === axis).slice(0, 2);
    this.directions.forEach((direction, i) => {
      const axis = (direction.axis = chosen[i] ?? chosen[0]);
      const [[least, most], [low, high]] = [extents[axis], this.rangeOf(axis)];
      const finest = chosen.length === 1 ? count : Math.sqrt(count);
      const wanted = i < chosen.length && most > least ? (2 * (most - least)) / Math.abs(high - low) : 1;
      direction.squares = Math.ceil(Math.min(wanted, finest)) || 1;
      direction.origin = least;
      direction.scale = direction.squares > 1 ? direction.squares / (most - least) : 0;
    });
    this.sortIntoSquares(data, count);
    this.hasGrid = true;
  }

  private sortIntoSquares(data: Float64Array, count: number): void {
    const { width } = this;
    const [across, along] = this.directions;
    const squareAt = (at: number): number =>
      across.squareOf(data[at + across.axis]) * along.squares + along.squareOf(data[at + along.axis]);
    const first = (this.firstInSquare = new Int32Array(across.squares * along.squares + 1));
    if (this.bySquare.length < count) this.bySquare = new Int32Array(count);
    for (let at = 0; at < data.length; at += width) first[squareAt(at)]++;
    for (let square = 1; square < first.length; square++) first[square] += first[square - 1];
    for (let at = data.length - width; at >= 0; at -= width) this.bySquare[--first[squareAt(at)]] = at;
  }
}

function extentOf(data: Float64Array, axis: number, width: number): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (let at = axis; at < data.length; at += width) {
    least = Math.min(least, data[at]);
    most = Math.max(most, data[at]);
  }
  return [least, most];
}

function agree(data: Float64Array, one: number, other: number, width: number): boolean {
  for (let at = 0; one !== other && at < data.length; at += width)
    if (data[at + one] !== data[at + other]) return false;
  return true;
}

function sort({ data, length }: Rows): void {
  if (length > FEW_FOUND) return void data.subarray(0, length).sort();
  for (let i = 1; i < length; i++) {
    const moved = data[i];
    let place = i;
    for (; place > 0 && data[place - 1] > moved; place--) data[place] = data[place - 1];
    data[place] = moved;
  }
}
