import { copyInto } from '../../core/columns.js';
import { matches, type Pattern } from '../../core/pattern.js';
import type { Atom } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import { FALSE, TRUE, type Table } from '../../trace/table.js';
import type { StateKey } from '../catalogue.js';
import type { Host } from './host.js';
import type { Relation } from './relation.js';
import { NO_INTEGERS } from './cells.js';

interface Recorded {
  readonly key: StateKey;
  readonly relation: Relation;
  atomOf(row: number): Atom;
}

const UNRECORDED = -1;

/** Writes the intervals of one state's atoms to the trace. */
export class Recorder {
  private table: Table | undefined = undefined;
  /** For each row of the state that holds, its open interval in the table. */
  private intervals = NO_INTEGERS;

  private constructor(
    private readonly runtime: Host,
    private readonly state: Recorded,
    private readonly only: readonly Pattern[] | undefined,
  ) {}

  /** There is none for a state that the trace leaves out. */
  static for(runtime: Host, state: Recorded): Recorder | undefined {
    const { only } = runtime.options;
    const covered = runtime.coverageOf(state.key);
    return covered === 'none' ? undefined : new Recorder(runtime, state, covered === 'all' ? undefined : only);
  }

  grow(capacity: number): void {
    this.intervals = copyInto(new Int32Array(capacity), this.intervals);
  }

  begin(row: number, time: Time): void {
    const { state, only } = this;
    if (only && !only.some((pattern) => matches(pattern, state.atomOf(row)))) {
      this.intervals[row] = UNRECORDED;
      return;
    }
    this.table ??= this.runtime.tableFor(state.key.name, state.key.arity);
    this.intervals[row] = this.table.append(
      state.relation.data,
      row * state.key.arity,
      time,
      time,
      state.key.truth ? TRUE : FALSE,
    );
  }

  end(row: number, time: Time): void {
    if (this.intervals[row] !== UNRECORDED) (this.table as Table).end[this.intervals[row]] = time;
  }
}
