import { copyInto } from '../../core/columns.js';

/** Effects travel as records in Cells: a header, the number of their source, then the atom's arguments. */
export const EFFECT_HEAD = 2;

/** What lists and columns start as. Making a typed array takes as long as many steps of a small model. */
export const NO_FLOATS = new Float64Array(0);
export const NO_INTEGERS = new Int32Array(0);
export const NO_BYTES = new Uint8Array(0);
const LEAST_ROOM = 8;

/** A growing list of numbers, read as records of a width that the owner knows. */
export class Cells {
  data = NO_FLOATS;
  length = 0;

  /** Makes room for `count` more cells, and gives the position of the first. */
  extend(count: number): number {
    const at = this.length;
    this.length = at + count;
    if (this.length > this.data.length) this.grow();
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

  private grow(): void {
    this.data = copyInto(new Float64Array(Math.max(LEAST_ROOM, this.length * 2)), this.data);
  }
}

/** A growing list of row numbers. */
export class Rows {
  data = NO_INTEGERS;
  length = 0;

  /** Gives the storage, with room for `count` more. */
  reserve(count: number): Int32Array {
    if (this.length + count > this.data.length)
      this.data = copyInto(new Int32Array(Math.max(LEAST_ROOM, (this.length + count) * 2)), this.data);
    return this.data;
  }

  push(row: number): void {
    if (this.length === this.data.length) this.reserve(1);
    this.data[this.length++] = row;
  }
}
