import { copyInto } from '../../core/columns.js';
import { fail } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { formatTerm, makeAtom, type Atom } from '../../core/term.js';
import type { StateKey } from '../catalogue.js';
import type { Stage } from '../stages.js';
import { NO_BYTES, NO_INTEGERS, Rows } from './cells.js';
import type { Host } from './host.js';
import { Recorder } from './recorder.js';
import { firstColumns, Relation, type Index } from './relation.js';

const TOUCHED = 1;
/** The row held when this instant began. */
export const HELD = 2;
const SET = 4;
const CLEARED = 8;
/** The row stays when its atom stops holding. */
const KEPT = 16;

/**
 * The atoms of one state that are true now; or, for the `opposite` of an open state, those that are false.
 * A row's count is the number of effects that support it. A row that stops holding stays until the instant is over.
 */
export class State implements Stage {
  readonly name: string;
  readonly arity: number;
  readonly truth: boolean;
  readonly relation: Relation;
  readonly valued: boolean;
  readonly persistent: boolean;
  opposite: State | undefined = undefined;
  rank = 0;
  readonly readers: Stage[] = [];
  /** Goes up with every change. */
  version = 0;
  /** Goes up by the number of changes. */
  changeCount = 0;
  /** In a recursion an atom may be left supporting itself, so any loss of support must wake it. */
  recursive = false;
  /** Where a recursion wants to hear of each row as it comes to hold. */
  fresh: Rows | undefined = undefined;

  /** Where nothing else sees this state's changes: an aggregate that may take one in without waking anything. */
  soleReader: { absorbs(state: State, row: number, sign: number): boolean } | undefined = undefined;

  isTouched = false;

  /** The rows whose effects have started or ended in this instant, in a way that may matter. */
  readonly touched = new Rows();
  /** The rows that have started or stopped holding in this instant. */
  readonly changed = new Rows();
  private readonly byKey: Index | undefined;
  private readonly recorder: Recorder | undefined;
  flags = NO_BYTES;
  private lastSource = NO_INTEGERS;
  /** With one supporter left, the sum of their numbers names it. */
  private sourceSum = NO_INTEGERS;

  constructor(
    private readonly runtime: Host,
    readonly key: StateKey,
  ) {
    const arity = (this.arity = key.arity);
    this.name = key.name;
    this.truth = key.truth;
    this.valued = key.valued;
    this.persistent = key.persistent;
    this.relation = new Relation(arity, key.declared ? this.valued : arity > 1);
    this.byKey = this.valued ? this.relation.index(firstColumns(arity - 1)) : undefined;
    this.recorder = Recorder.for(runtime, this);
  }

  /** How many atoms have started or stopped holding in this instant. Final once the state has run. */
  get changes(): number {
    return this.changed.length;
  }

  atomAt(cells: Float64Array, offset: number): Atom {
    return makeAtom(this.name, this.runtime.decode(cells, offset, this.arity));
  }

  atomOf(row: number): Atom {
    return this.atomAt(this.relation.data, row * this.arity);
  }

  /** An effect starts. Gives the row, for `withdraw`. */
  support(cells: Float64Array, offset: number, source: number): number {
    return this.supportRow(this.rowFor(cells, offset, source), source);
  }

  /** Gives an atom a row for good, whether it holds or not. */
  keepRow(cells: Float64Array, offset: number, source: number): number {
    const row = this.rowFor(cells, offset, source);
    this.flags[row] |= KEPT;
    return row;
  }

  /** An effect on a kept row starts, or with a `sign` of -1 ends. */
  switchKeptRow(row: number, source: number, sign: number): void {
    const { count } = this.relation;
    const isSwitched = 2 * count[row] + sign === 1;
    if (isSwitched && this.runtime.touched.length === 0 && this.soleReader?.absorbs(this, row, sign)) {
      count[row] += sign;
      this.flags[row] ^= HELD;
      this.sourceSum[row] += sign * source;
      this.version++;
    } else if (sign > 0) this.supportRow(row, source);
    else this.withdraw(row, source);
  }

  private supportRow(row: number, source: number): number {
    if (this.relation.count[row]++ === 0) {
      this.touch(row);
      this.fresh?.push(row);
    }
    this.lastSource[row] = source;
    this.sourceSum[row] += source;
    return row;
  }

  /** An effect ends. */
  withdraw(row: number, source: number): void {
    this.sourceSum[row] -= source;
    if (--this.relation.count[row] === 0 || this.recursive) this.touch(row);
  }

  /** An effect on a persistent state starts: it replaces whatever held. */
  assign(cells: Float64Array, offset: number, source: number, holds: boolean): void {
    const row = this.rowFor(cells, offset, source);
    if (this.flags[row] & (holds ? CLEARED : SET)) {
      const [made, unmade] = holds ? [source, this.lastSource[row]] : [this.lastSource[row], source];
      this.refuseBoth(row, made, unmade);
    }
    this.lastSource[row] = this.sourceSum[row] = source;
    if (holds && this.relation.count[row] === 0) this.fresh?.push(row);
    this.relation.count[row] = holds ? 1 : 0;
    this.touch(row);
    this.flags[row] |= holds ? SET : CLEARED;
    const rival = holds ? this.rivalOf(row) : -1;
    if (rival < 0) return;
    if (this.flags[rival] & SET) this.refuseTwoValues(rival, row);
    this.relation.count[rival] = 0;
    this.touch(rival);
  }

  /** Works out what has changed in this instant, and wakes the rules that read it. */
  run(): void {
    this.listChanges();
    const { changes, readers } = this;
    if (changes === 0) return;
    this.version++;
    this.changeCount += changes;
    for (let i = 0; i < readers.length; i++) this.runtime.stages.wake(readers[i]);
  }

  refuseConflicts(): void {
    const { changed, relation, opposite } = this;
    if (this.persistent || changed.length === 0 || (!this.valued && !opposite?.relation.size)) return;
    for (let i = 0; i < changed.length; i++) {
      const row = changed.data[i];
      if (relation.count[row] === 0) continue;
      const rival = this.rivalOf(row);
      if (rival >= 0) this.refuseTwoValues(rival, row);
      const other = opposite ? opposite.relation.find(relation.data, row * this.arity) : -1;
      if (opposite && other >= 0 && opposite.relation.count[other] > 0) {
        this.refuseBoth(row, this.sourceOf(row), opposite.sourceOf(other));
      }
    }
  }

  /** Ends the instant: writes its changes to the trace, and forgets what has stopped holding. */
  commit(): void {
    if (this.recorder) this.record(this.recorder);
    const { touched, flags, relation } = this;
    for (let i = 0; i < touched.length; i++) {
      const row = touched.data[i];
      const after = (flags[row] & KEPT) | (relation.count[row] > 0 ? HELD : 0);
      flags[row] = after;
      if (after === 0) relation.remove(row);
    }
    touched.length = this.changed.length = 0;
    this.isTouched = false;
  }

  /** Cuts the intervals that are still open at `time`. */
  cutAt(time: number): void {
    for (let row = 0; row < this.relation.top; row++) if (this.flags[row] & HELD) this.recorder?.end(row, time);
  }

  private record(recorder: Recorder): void {
    const { changed, relation } = this;
    const { time } = this.runtime;
    for (let i = 0; i < changed.length; i++) {
      if (relation.count[changed.data[i]] > 0) recorder.begin(changed.data[i], time);
      else recorder.end(changed.data[i], time);
    }
  }

  private listChanges(): void {
    const { touched, changed, flags } = this;
    const { count } = this.relation;
    changed.length = 0;
    for (let i = 0; i < touched.length; i++) {
      const row = touched.data[i];
      if (count[row] > 0 !== (flags[row] & HELD) > 0) changed.push(row);
    }
  }

  private rowFor(cells: Float64Array, offset: number, source: number): number {
    const row = this.relation.intern(cells, offset);
    if (row >= this.flags.length) this.grow(source);
    return row;
  }

  private grow(source: number): void {
    const { atoms } = this.runtime.limits;
    if (this.flags.length >= atoms) {
      fail('limit-atoms', `more than ${atoms} atoms of ${this.name} hold at time ${this.runtime.time}`, {
        span: this.runtime.origins[source].span,
        suggestion: raiseLimit('atoms'),
      });
    }
    const capacity = Math.min(this.relation.capacity, atoms);
    this.flags = copyInto(new Uint8Array(capacity), this.flags);
    this.recorder?.grow(capacity);
    this.lastSource = copyInto(new Int32Array(capacity), this.lastSource);
    this.sourceSum = copyInto(new Int32Array(capacity), this.sourceSum);
  }

  private touch(row: number): void {
    if (this.flags[row] & TOUCHED) return;
    this.flags[row] |= TOUCHED;
    this.touched.push(row);
    if (this.isTouched) return;
    this.isTouched = true;
    this.runtime.noteTouched(this);
  }

  /** Another row that holds with the same key, or -1. */
  private rivalOf(row: number): number {
    const { byKey, relation } = this;
    if (!byKey) return -1;
    for (let other = byKey.firstWith(row); other >= 0; other = byKey.next[other]) {
      if (other === row || relation.count[other] <= 0) continue;
      if (relation.agrees(other, byKey.columns, relation.data, row * this.arity)) return other;
    }
    return -1;
  }

  sourceOf(row: number): number {
    return this.relation.count[row] === 1 ? this.sourceSum[row] : this.lastSource[row];
  }

  private refuseBoth(row: number, made: number, unmade: number): never {
    this.runtime.refuseConflict(
      `${formatTerm(this.atomOf(row))} is made both true and false`,
      [made, `makes it ${this.truth}`],
      [unmade, `makes it ${!this.truth}`],
    );
  }

  private refuseTwoValues(first: number, second: number): never {
    const { data } = this.relation;
    const key = makeAtom(this.name, this.runtime.decode(data, first * this.arity, this.arity - 1));
    const gives = (row: number): [number, string] => [
      this.sourceOf(row),
      `gives it the value ${formatTerm(this.runtime.terms.decode(data[(row + 1) * this.arity - 1]))}`,
    ];
    this.runtime.refuseConflict(`${formatTerm(key)} is given two values`, gives(first), gives(second));
  }
}
