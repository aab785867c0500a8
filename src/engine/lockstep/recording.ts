import { coverage, formatPattern, matches, WILDCARD, type Pattern } from '../../core/pattern.js';
import { makeAtom } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import type { Table } from '../../trace/table.js';
import type { Runtime } from '../runtime.js';
import { firstColumns } from '../store/relation.js';
import type { Keys } from './keys.js';

const UNRECORDED = -1;

/** Writes the changes of one field's cells to the trace. */
export class Recording {
  table: Table | undefined = undefined;
  /** The cells that are recorded, counted from the field's first. */
  private readonly cells: Int32Array;
  private readonly last: Float64Array;
  /** For each of them that has a value, its open interval in the table. */
  private readonly intervals: Int32Array;
  /** Set where a pattern picks values, and not only keys. */
  private readonly only: readonly Pattern[] | undefined;

  private constructor(
    private readonly runtime: Runtime,
    readonly keys: Keys,
    only: readonly Pattern[] | undefined,
    private readonly expectedRows: number,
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
  static for(runtime: Runtime, keys: Keys, expectedRows: number): Recording | undefined {
    const { name, arity } = keys.field.state;
    const { only } = runtime.options;
    const covered = only ? coverage(only, name, arity) : 'all';
    if (covered === 'none') return undefined;
    const own = covered === 'all' ? undefined : only!.filter((pattern) => coverage([pattern], name, arity) !== 'none');
    return new Recording(runtime, keys, own, expectedRows);
  }

  record(values: Float64Array, time: Time): void {
    const { cells, last, intervals } = this;
    const { first } = this.keys;
    for (let i = 0; i < cells.length; i++) {
      const value = values[first + cells[i]];
      const old = last[i];
      if (value === old || (value !== value && old !== old)) continue;
      last[i] = value;
      if (intervals[i] !== UNRECORDED) this.table!.end[intervals[i]] = time;
      intervals[i] = value === value ? this.begin(cells[i], value, time) : UNRECORDED;
    }
  }

  /** Cuts the intervals that are still open at `time`. */
  cutAt(time: Time): void {
    for (const row of this.intervals) if (row !== UNRECORDED) this.table!.end[row] = time;
  }

  private begin(cell: number, value: number, time: Time): number {
    if (this.only && !this.matches(this.only, cell, value)) return UNRECORDED;
    const table = this.table ?? this.open();
    if (table.length === table.start.length) table.reserve(table.length * 2);
    const row = table.length++;
    const { arity, relation } = this.keys;
    for (let i = 0; i < arity; i++) table.args[i][row] = relation.data[cell * (arity + 1) + i];
    if (table.arity > arity) table.args[arity][row] = value;
    table.start[row] = time;
    return row;
  }

  private open(): Table {
    const { name, arity } = this.keys.field.state;
    const table = (this.table = this.runtime.tableFor(name, arity));
    if (this.expectedRows > table.start.length) table.reserve(this.expectedRows);
    return table;
  }

  private matches(patterns: readonly Pattern[], cell: number, value: number): boolean {
    const { runtime } = this;
    const { arity, relation, field } = this.keys;
    const key = runtime.decode(relation.data, cell * (arity + 1), arity);
    const atom = makeAtom(field.state.name, field.hasValue ? [...key, runtime.terms.decode(value)] : key);
    return patterns.some((pattern) => matches(pattern, atom));
  }
}
