import { coverage, formatPattern, matches, WILDCARD, type Pattern } from '../../core/pattern.js';
import { makeAtom, signature } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import type { Table } from '../../trace/table.js';
import type { Runtime } from '../runtime.js';
import { firstColumns } from '../store/relation.js';
import type { Keys } from './keys.js';
import { Landmarks } from './landmarks.js';

const UNRECORDED = -1;

/** Writes the changes of one field's cells to the trace. */
export class Recording {
  private table: Table | undefined = undefined;
  /** The cells that are recorded, counted from the field's first. */
  private readonly cells: Int32Array;
  private readonly last: Float64Array;
  /** For each of them that has a value, its open interval in the table. */
  private readonly intervals: Int32Array;
  /** Set where a pattern picks values, and not only keys. */
  private readonly only: readonly Pattern[] | undefined;

  private constructor(
    private readonly runtime: Runtime,
    private readonly keys: Keys,
    only: readonly Pattern[] | undefined,
  ) {
    const { hasValue } = keys.field;
    const anyValue = (pattern: Pattern): Pattern =>
      hasValue && typeof pattern === 'object' && 'args' in pattern
        ? { ...pattern, args: pattern.args.with(-1, WILDCARD) }
        : pattern;
    const byKey = only?.map(anyValue);
    this.cells = Int32Array.from(firstColumns(keys.count).filter((cell) => !byKey || this.matches(byKey, cell, 0)));
    this.last = new Float64Array(this.cells.length).fill(NaN);
    this.intervals = new Int32Array(this.cells.length).fill(UNRECORDED);
    const picksValue = (pattern: Pattern): boolean =>
      typeof pattern === 'object' && 'args' in pattern && formatPattern(pattern.args.at(-1)!) !== '_';
    this.only = hasValue && only?.some(picksValue) ? only : undefined;
  }

  /** There is none for a state that the trace leaves out. */
  static for(runtime: Runtime, keys: Keys): Recording | Landmarks | undefined {
    const { name, arity } = keys.field.state;
    const { only, summarised } = runtime.options;
    const covered = runtime.coverageOf(keys.field.state);
    if (covered === 'none') return undefined;
    const { hasValue, isNumber } = keys.field;
    if (covered === 'all' && hasValue && isNumber && summarised?.has(signature(name, arity)))
      return new Landmarks(runtime, keys);
    const own = covered === 'all' ? undefined : only!.filter((pattern) => coverage([pattern], name, arity) !== 'none');
    return new Recording(runtime, keys, own);
  }

  /** Takes some snapshots of all cells, which lie `width` apart in `values` and `step` apart from a tick on. */
  record(values: Float64Array, snapshots: number, width: number, tick: number, step: number): void {
    const { cells, last, intervals } = this;
    const { ticksPerUnit } = this.runtime.resolution;
    for (let n = 0, first = this.keys.first; n < snapshots; n++, first += width) {
      if (
        snapshots > 1 &&
        cells.length === 1 &&
        this.keys.field.hasValue &&
        intervals[0] !== UNRECORDED &&
        !this.only
      ) {
        const taken = this.recordSeries(values, first + cells[0], snapshots - n, width, tick + n * step, step);
        if ((n += taken) === snapshots) return;
        first += taken * width;
      }
      const time = (tick + n * step) / ticksPerUnit;
      for (let i = 0; i < cells.length; i++) {
        const value = values[first + cells[i]];
        const old = last[i];
        if (value === old || (value !== value && old !== old)) continue;
        last[i] = value;
        if (intervals[i] !== UNRECORDED) this.table!.end[intervals[i]] = time;
        intervals[i] = value === value ? this.begin(cells[i], value, time) : UNRECORDED;
      }
    }
  }

  /** The same for one cell, for as long as it has a value and the table has room. Gives how many snapshots it took. */
  private recordSeries(
    values: Float64Array,
    at: number,
    most: number,
    width: number,
    tick: number,
    step: number,
  ): number {
    const table = this.table!;
    const { start, end, args } = table;
    const { ticksPerUnit } = this.runtime.resolution;
    const column = args[args.length - 1];
    const first = table.length;
    const count = Math.min(most, start.length - first);
    let row = first;
    let old = this.last[0];
    let n = 0;
    for (; n < count; n++, at += width) {
      const value = values[at];
      if (value === old) continue;
      if (value !== value) break;
      end[row - 1] = start[row] = (tick + n * step) / ticksPerUnit;
      column[row++] = old = value;
    }
    for (let i = 0; i < args.length - 1; i++) args[i].fill(args[i][first - 1], first, row);
    table.length = row;
    this.intervals[0] = row - 1;
    this.last[0] = old;
    return n;
  }

  rewind(): void {
    this.runtime.dropTable(this.keys.field.state);
    this.table = undefined;
    this.last.fill(NaN);
    this.intervals.fill(UNRECORDED);
  }

  /** Cuts the intervals that are still open at `time`. */
  cutAt(time: Time): void {
    for (const row of this.intervals) if (row !== UNRECORDED) this.table!.end[row] = time;
  }

  private begin(cell: number, value: number, time: Time): number {
    if (this.only && !this.matches(this.only, cell, value)) return UNRECORDED;
    const table = (this.table ??= this.runtime.tableFor(this.keys.field.state.name, this.keys.field.state.arity));
    if (table.length === table.start.length) table.reserve(table.length * 2);
    const row = table.length++;
    const { arity, relation } = this.keys;
    for (let i = 0; i < arity; i++) table.args[i][row] = relation.data[cell * (arity + 1) + i];
    if (table.arity > arity) table.args[arity][row] = value;
    table.start[row] = time;
    return row;
  }

  private matches(patterns: readonly Pattern[], cell: number, value: number): boolean {
    const { runtime } = this;
    const { arity, relation, field } = this.keys;
    const key = runtime.decode(relation.data, cell * (arity + 1), arity);
    const atom = makeAtom(field.state.name, field.hasValue ? [...key, runtime.terms.decode(value)] : key);
    return patterns.some((pattern) => matches(pattern, atom));
  }
}
