import type { Code } from '../../core/term-table.js';
import { copyInto } from '../../trace/table.js';
import { Rows } from './cells.js';

const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

/** Folds one code into a hash whose high bits pick a chain. Neighbouring integers and symbols rarely collide. */
export function mix(hash: number, code: Code): number {
  float[0] = code;
  const high = words[1];
  return Math.imul((hash ^ (hash >>> 15)) + (words[0] ^ (high >>> 11) ^ (high << 21)), 0x9e3779b1);
}

/** Chains of the rows whose `columns` hash alike, oldest first. A reader compares the columns itself. */
export class Index {
  heads = new Int32Array(0);
  next = new Int32Array(0);
  shift = 0;
  /** The row before; for the first of a chain, the last. */
  private previous = new Int32Array(0);
  private chainOf = new Int32Array(0);
  readonly columns: Int32Array;

  constructor(columns: readonly number[]) {
    this.columns = Int32Array.from(columns);
  }

  reset(capacity: number): void {
    this.heads = new Int32Array(capacity * 2).fill(-1);
    this.shift = Math.clz32(capacity * 2) + 1;
    this.next = new Int32Array(capacity);
    this.previous = new Int32Array(capacity);
    this.chainOf = new Int32Array(capacity);
  }

  /** The chain for the whole tuple at `offset`. */
  chain(cells: Float64Array, offset: number): number {
    const { columns } = this;
    let hash = 0;
    for (let i = 0; i < columns.length; i++) hash = mix(hash, cells[offset + columns[i]]);
    return hash >>> this.shift;
  }

  link(row: number, chain: number): void {
    const first = this.heads[chain];
    this.chainOf[row] = chain;
    this.next[row] = -1;
    if (first < 0) {
      this.heads[chain] = this.previous[row] = row;
    } else {
      const last = this.previous[first];
      this.previous[row] = last;
      this.next[last] = this.previous[first] = row;
    }
  }

  unlink(row: number): void {
    const chain = this.chainOf[row];
    const first = this.heads[chain];
    const before = this.previous[row];
    const after = this.next[row];
    if (row === first) this.heads[chain] = after;
    else this.next[before] = after;
    this.previous[after < 0 ? first : after] = before;
  }

  /** The first row of the chain that `row` is in. */
  firstWith(row: number): number {
    return this.heads[this.chainOf[row]];
  }
}

const FREE = -1;
const LONG_CHAIN = 12;

/** A set of tuples of codes, in numbered rows, with indexes made on demand. */
export class Relation {
  capacity = 4;
  data: Float64Array;
  /** Above 0 for a row that holds, 0 for one that is only stored, and below 0 for a free one. */
  count = new Int32Array(this.capacity);
  /** No row from here on has been used. */
  top = 0;
  size = 0;
  private readonly free = new Rows();
  private readonly indexes: Index[] = [];
  private finder: Index;

  /**
   * With `lastIsValue`, tuples are found through the index on the other columns, which joins want anyway.
   * If the guess is wrong, long chains show it, and an index on every column takes over.
   */
  constructor(
    readonly width: number,
    lastIsValue: boolean = false,
  ) {
    this.data = new Float64Array(this.capacity * width);
    this.finder = this.index(firstColumns(lastIsValue ? width - 1 : width));
  }

  index(columns: readonly number[]): Index {
    let index = this.indexes.find((other) => other.columns.join() === columns.join());
    if (!index) this.indexes.push(this.fill((index = new Index(columns))));
    return index;
  }

  /** The row of a tuple, or -1. */
  find(cells: Float64Array, offset: number): number {
    return this.search(this.finder.chain(cells, offset), cells, offset);
  }

  /** The row of a tuple, which is stored with a count of 0 if it is new. */
  intern(cells: Float64Array, offset: number): number {
    if (this.free.length === 0 && this.top === this.capacity) this.grow();
    const { finder, width, data, indexes } = this;
    const chain = finder.chain(cells, offset);
    let row = this.search(chain, cells, offset);
    if (row >= 0) return row;
    row = this.free.length > 0 ? this.free.data[--this.free.length] : this.top++;
    for (let i = 0, at = row * width; i < width; i++) data[at + i] = cells[offset + i];
    this.count[row] = 0;
    this.size++;
    for (let i = 0; i < indexes.length; i++) {
      const index = indexes[i];
      index.link(row, index === finder ? chain : index.chain(cells, offset));
    }
    return row;
  }

  remove(row: number): void {
    for (let i = 0; i < this.indexes.length; i++) this.indexes[i].unlink(row);
    this.count[row] = FREE;
    this.free.push(row);
    if (--this.size === 0) this.top = this.free.length = 0;
  }

  clear(): void {
    for (let row = this.top - 1; row >= 0 && this.size > 0; row--) if (this.count[row] !== FREE) this.remove(row);
  }

  /** Whether a row agrees with the tuple at `offset` in these columns. */
  agrees(row: number, columns: Int32Array, cells: Float64Array, offset: number): boolean {
    for (let i = 0; i < columns.length; i++) {
      if (this.data[row * this.width + columns[i]] !== cells[offset + columns[i]]) return false;
    }
    return true;
  }

  private search(chain: number, cells: Float64Array, offset: number): number {
    const { data, width, finder } = this;
    let visited = 0;
    let row = finder.heads[chain];
    for (; row >= 0; row = finder.next[row], visited++) {
      let column = width - 1;
      while (column >= 0 && data[row * width + column] === cells[offset + column]) column--;
      if (column < 0) break;
    }
    if (visited > LONG_CHAIN && finder.columns.length < width) this.finder = this.index(firstColumns(width));
    return row;
  }

  private grow(): void {
    this.capacity *= 2;
    this.data = copyInto(new Float64Array(this.capacity * this.width), this.data);
    this.count = copyInto(new Int32Array(this.capacity), this.count);
    for (const index of this.indexes) this.fill(index);
  }

  private fill(index: Index): Index {
    index.reset(this.capacity);
    for (let row = 0; row < this.top; row++) {
      if (this.count[row] !== FREE) index.link(row, index.chain(this.data, row * this.width));
    }
    return index;
  }
}

export function firstColumns(count: number): number[] {
  return Array.from({ length: count }, (_, column) => column);
}
