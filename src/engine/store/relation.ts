import { copyInto } from '../../core/columns.js';
import type { Code } from '../../core/term-table.js';
import { NO_FLOATS, NO_INTEGERS, Rows } from './cells.js';

const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

const GOLDEN = 0x9e3779b1;
const NO_CHAINS = Int32Array.of(-1, -1);

/** Folds one code into a hash. Neighbouring integers and symbols get neighbouring hashes. */
export function mix(hash: number, code: Code): number {
  // Truncating a float as large as a symbol's code takes a slow path.
  let word = code < 2 ** 31 ? code | 0 : 0;
  if (word !== code) {
    float[0] = code;
    word = words[0] ^ (words[1] >>> 11) ^ (words[1] << 21);
  }
  return (Math.imul(hash ^ (hash >>> 15), GOLDEN) + word) | 0;
}

/**
 * One of 2 ** (32 - shift) chains. Neighbouring hashes get neighbouring chains, which never collide and share cache
 * lines. The higher bits turn the table by a scattered amount, so that evenly spaced keys spread out too.
 */
export function chainOf(hash: number, shift: number): number {
  return ((hash << shift) + Math.imul(hash >>> (32 - shift), GOLDEN)) >>> shift;
}

/** Chains of the rows whose `columns` hash alike, oldest first. A reader compares the columns itself. */
export class Index {
  heads = NO_CHAINS;
  next = NO_INTEGERS;
  shift = 31;
  /** The row before; for the first of a chain, the last. */
  private previous = NO_INTEGERS;
  private chains = NO_INTEGERS;
  private readonly onlyColumn: number;

  constructor(readonly columns: readonly number[]) {
    this.onlyColumn = columns.length === 1 ? columns[0] : -1;
  }

  reset(capacity: number): void {
    this.heads = new Int32Array(capacity * 2).fill(-1);
    this.shift = Math.clz32(capacity * 2) + 1;
    this.next = new Int32Array(capacity);
    this.previous = new Int32Array(capacity);
    this.chains = new Int32Array(capacity);
  }

  /** The chain for the whole tuple at `offset`. */
  chain(cells: Float64Array, offset: number): number {
    const { columns } = this;
    if (this.onlyColumn >= 0) return chainOf(mix(0, cells[offset + this.onlyColumn]), this.shift);
    let hash = 0;
    for (let i = 0; i < columns.length; i++) hash = mix(hash, cells[offset + columns[i]]);
    return chainOf(hash, this.shift);
  }

  link(row: number, chain: number): void {
    const first = this.heads[chain];
    this.chains[row] = chain;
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
    const chain = this.chains[row];
    const first = this.heads[chain];
    const before = this.previous[row];
    const after = this.next[row];
    if (row === first) this.heads[chain] = after;
    else this.next[before] = after;
    this.previous[after < 0 ? first : after] = before;
  }

  /** The first row of the chain that `row` is in. */
  firstWith(row: number): number {
    return this.heads[this.chains[row]];
  }
}

const FREE = -1;
const LONG_CHAIN = 12;

/** A set of tuples of codes, in numbered rows, with indexes made on demand. */
export class Relation {
  capacity = 0;
  data = NO_FLOATS;
  /** Above 0 for a row that holds, 0 for one that is only stored, and below 0 for a free one. */
  count = NO_INTEGERS;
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
    this.finder = this.index(firstColumns(lastIsValue ? width - 1 : width));
  }

  index(columns: readonly number[]): Index {
    let index = this.indexes.find(
      (other) => other.columns.length === columns.length && other.columns.every((column, i) => column === columns[i]),
    );
    if (!index) this.indexes.push(this.fill((index = new Index(columns))));
    return index;
  }

  /** Keeps only the index that finds whole tuples. */
  dropIndexes(): void {
    this.indexes.splice(0, Infinity, this.finder);
  }

  /** The row of a tuple, or -1. */
  find(cells: Float64Array, offset: number): number {
    return this.search(this.finder.chain(cells, offset), cells, offset);
  }

  /** The row of a tuple, which is stored with a count of 0 if it is new. */
  intern(cells: Float64Array, offset: number): number {
    const row = this.find(cells, offset);
    return row >= 0 ? row : this.insert(cells, offset);
  }

  private insert(cells: Float64Array, offset: number): number {
    if (this.free.length === 0 && this.top === this.capacity) this.grow();
    const { width, data, indexes } = this;
    const row = this.free.length > 0 ? this.free.data[--this.free.length] : this.top++;
    for (let i = 0, at = row * width; i < width; i++) data[at + i] = cells[offset + i];
    this.count[row] = 0;
    this.size++;
    for (let i = 0; i < indexes.length; i++) indexes[i].link(row, indexes[i].chain(cells, offset));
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
  agrees(row: number, columns: readonly number[], cells: Float64Array, offset: number): boolean {
    for (let i = 0; i < columns.length; i++) {
      if (this.data[row * this.width + columns[i]] !== cells[offset + columns[i]]) return false;
    }
    return true;
  }

  private search(chain: number, cells: Float64Array, offset: number): number {
    const { data, width, finder } = this;
    let visited = 0;
    let row = finder.heads[chain];
    if (width === 1) {
      const code = cells[offset];
      while (row >= 0 && data[row] !== code) row = finder.next[row];
      return row;
    }
    for (; row >= 0; row = finder.next[row], visited++) {
      let column = width - 1;
      while (column >= 0 && data[row * width + column] === cells[offset + column]) column--;
      if (column < 0) break;
    }
    if (visited > LONG_CHAIN && finder.columns.length < width) this.finder = this.index(firstColumns(width));
    return row;
  }

  private grow(): void {
    this.capacity = this.capacity * 2 || 4;
    this.data = copyInto(new Float64Array(this.capacity * this.width), this.data);
    this.count = copyInto(new Int32Array(this.capacity), this.count);
    for (const index of this.indexes) this.fill(index);
  }

  private fill(index: Index): Index {
    if (this.capacity > 0) index.reset(this.capacity);
    for (let row = 0; row < this.top; row++) {
      if (this.count[row] !== FREE) index.link(row, index.chain(this.data, row * this.width));
    }
    return index;
  }
}

export function firstColumns(count: number): number[] {
  const columns = [];
  while (columns.length < count) columns.push(columns.length);
  return columns;
}
