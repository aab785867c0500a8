import type { Time } from '../../core/time.js';
import { TRUE } from '../../trace/table.js';
import type { Runtime } from '../runtime.js';
import type { Keys } from './keys.js';

/** What is kept of a cell: four values, each followed by the tick at which the cell had it. */
const [FIRST, HIGHEST, LOWEST, LAST, WIDTH] = [0, 2, 4, 6, 8];

/** Stands in for a recording where only each atom's first, highest, lowest and last value are asked for. */
export class Landmarks {
  private readonly marks: Float64Array;
  private isFresh = true;

  constructor(
    private readonly runtime: Runtime,
    private readonly keys: Keys,
  ) {
    this.marks = new Float64Array(keys.count * WIDTH).fill(NaN);
  }

  record(values: Float64Array, snapshots: number, width: number, tick: number, step: number): void {
    if (snapshots === 0) return;
    const { marks } = this;
    for (let at = 0, cell = this.keys.first; at < marks.length; at += WIDTH, cell++) {
      let highest = Number.isNaN(marks[at + HIGHEST]) ? -Infinity : marks[at + HIGHEST];
      let lowest = Number.isNaN(marks[at + LOWEST]) ? Infinity : marks[at + LOWEST];
      let highestAt = -1;
      let lowestAt = -1;
      for (let n = 0, from = cell; n < snapshots; n++, from += width) {
        const value = values[from];
        if (value > highest) {
          highest = value;
          highestAt = n;
        }
        if (value < lowest) {
          lowest = value;
          lowestAt = n;
        }
      }
      if (this.isFresh) this.mark(at + FIRST, values[cell], tick);
      if (highestAt >= 0) this.mark(at + HIGHEST, highest, tick + highestAt * step);
      if (lowestAt >= 0) this.mark(at + LOWEST, lowest, tick + lowestAt * step);
      this.mark(at + LAST, values[cell + (snapshots - 1) * width], tick + (snapshots - 1) * step);
    }
    this.isFresh = false;
  }

  rewind(): void {
    this.runtime.dropTable(this.keys.field.state);
    this.marks.fill(NaN);
    this.isFresh = true;
  }

  /** Writes the table afresh. Each value that is kept lasts until the next, and the last until `time`. */
  cutAt(time: Time): void {
    const { marks, runtime } = this;
    const { arity, relation, field, count } = this.keys;
    const kept: number[] = [];
    for (let at = 0; at < marks.length; at += 2) if (!Number.isNaN(marks[at + 1])) kept.push(at);
    if (kept.every((at) => Number.isNaN(marks[at]))) return;
    const table = runtime.tableFor(field.state.name, field.state.arity);
    const open = new Array<number>(count).fill(-1);
    table.length = 0;
    for (const at of kept.sort((a, b) => marks[a + 1] - marks[b + 1])) {
      const cell = Math.floor(at / WIDTH);
      const start = runtime.resolution.fromTicks(marks[at + 1]);
      if (open[cell] >= 0 && table.args[arity][open[cell]] === marks[at]) continue;
      if (open[cell] >= 0) table.end[open[cell]] = start;
      open[cell] = Number.isNaN(marks[at]) ? -1 : table.append(relation.data, cell * (arity + 1), start, time, TRUE);
      if (open[cell] >= 0) table.args[arity][open[cell]] = marks[at];
    }
  }

  private mark(at: number, value: number, tick: number): void {
    this.marks[at] = value;
    this.marks[at + 1] = tick;
  }
}
