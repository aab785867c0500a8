import type { TermTable } from '../../core/term-table.js';
import { Cells } from './cells.js';
import { putInOrder } from './order.js';
import type { State } from './state.js';

/** The bindings that one atom offers an aggregate, shuffled, and kept while its state and its other arguments stay. */
export class Candidates {
  readonly records = new Cells();
  readonly key: Float64Array;
  private readonly keptKey: Float64Array;
  private version = -1;

  constructor(
    private readonly terms: TermTable,
    private readonly state: State,
    keyWidth: number,
    private readonly width: number,
  ) {
    this.key = new Float64Array(keyWidth);
    this.keptKey = new Float64Array(keyWidth);
  }

  /** Whether the records serve the key. If not, write them and call `close`. */
  open(): boolean {
    const { key, keptKey, state } = this;
    let same = this.version === state.version;
    for (let i = 0; same && i < key.length; i++) same = key[i] === keptKey[i];
    if (!same) this.records.length = 0;
    if (!same) this.version = -1;
    return same;
  }

  /** Whatever order the items came in, a search for a few that pass some test then ends early. */
  close(): void {
    const { records, width } = this;
    putInOrder(this.terms, records, 0, width, 0);
    const { data } = records;
    for (let left = records.length / width, random = 1; left > 1; left--) {
      random = (Math.imul(random, 1664525) + 1013904223) >>> 0;
      const [last, other] = [(left - 1) * width, Math.floor((random / 2 ** 32) * left) * width];
      for (let i = 0; i < width; i++) [data[last + i], data[other + i]] = [data[other + i], data[last + i]];
    }
    this.keptKey.set(this.key);
    this.version = this.state.version;
  }
}
