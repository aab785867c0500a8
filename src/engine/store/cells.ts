import { copyInto } from '../../core/columns.js';

/** Effects travel as records in Cells: a header, the number of their source, then the atom's arguments. */
export const EFFECT_HEAD = 2;

/** A growing list of numbers, read as records of a width that the owner knows. */
export class Cells {
  data = new Float64Array(8);
  length = 0;

  /** Makes room for `count` more cells, and gives the position of the first. */
  extend(count: number): number {
    const at = this.length;
    this.length = at + count;
    if (this.length > this.data.length) this.data = copyInto(new Float64Array(this.length * 2), this.data);
    return at;
  }

  push(value: number): void {
    const at = this.extend(1);
    this.data[at] = value;
  }

  append(cells: Float64Array, offset: number, count: number): void {
    const at = this.extend(count);
    for (let i = 0; i < count; i++) this.data[at + i] = cells[offset + i];
  }
}

/** A growing list of row numbers. */
export class Rows {
  data = new Int32Array(8);
  length = 0;

  /** Gives the storage, with room for `count` more. */
  reserve(count: number): Int32Array {
    if (this.length + count > this.data.length)
      this.data = copyInto(new Int32Array((this.length + count) * 2), this.data);
    return this.data;
  }

  push(row: number): void {
    if (this.length === this.data.length) this.data = copyInto(new Int32Array(this.length * 2), this.data);
    this.data[this.length++] = row;
  }
}
