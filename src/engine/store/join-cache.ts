import { Cells, Rows } from './cells.js';
import { Relation } from './relation.js';
import type { State } from './state.js';

/** Keys that never come back must not fill the memory. */
const MOST_CELLS = 1 << 23;

/** The records that a join gave for each key, kept for as long as the rows that it went through stay. */
export class JoinCache {
  readonly key: Float64Array;
  readonly records = new Cells();
  /** The records of the key that was last looked up. */
  from = 0;
  to = 0;
  private readonly keys: Relation;
  private readonly ends = new Rows();
  private stamp = -1;
  private row = 0;

  /** The values in `rereads` are read afresh from their rows, so rewriting them keeps the records good. */
  constructor(
    keyWidth: number,
    private readonly rereads: readonly State[],
    private readonly others: readonly State[],
  ) {
    this.key = new Float64Array(keyWidth);
    this.keys = new Relation(keyWidth);
  }

  /** Whether the records for `key` are here. If not, append them and call `close`. */
  open(): boolean {
    const { rereads, others, ends } = this;
    let stamp = 0;
    for (let i = 0; i < rereads.length; i++) stamp += rereads[i].rowsVersion;
    for (let i = 0; i < others.length; i++) stamp += others[i].version;
    if (stamp !== this.stamp || this.records.length + ends.length > MOST_CELLS) {
      this.stamp = stamp;
      this.keys.clear();
      this.records.length = ends.length = 0;
    }
    const row = (this.row = this.isNext() ? this.row + 1 : this.keys.intern(this.key, 0));
    this.from = row === 0 ? 0 : ends.data[row - 1];
    if (row === ends.length) return false;
    this.to = ends.data[row];
    return true;
  }

  close(): void {
    this.ends.push((this.to = this.records.length));
  }

  /** Keys mostly come in the order in which they came before, which saves looking them up. */
  private isNext(): boolean {
    const { key, keys } = this;
    const row = this.row + 1;
    if (row >= this.ends.length) return false;
    for (let i = 0; i < key.length; i++) if (keys.data[row * key.length + i] !== key[i]) return false;
    return true;
  }
}
