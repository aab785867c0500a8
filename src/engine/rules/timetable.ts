import { LeadstoError } from '../../core/diagnostic.js';
import type { Timer } from '../agenda.js';
import type { Runtime } from '../runtime.js';
import { Cells, Rows } from '../store/cells.js';
import { eachEffect } from '../store/effects.js';
import type { Consequence } from './consequence.js';

/** What is kept for each effect, in half a cache line: how long it is on and off, its atom's row, and its marks. */
const ON_FOR = 0;
const OFF_FOR = 1;
const ROW = 2;
const MARKS = 3;
const FIELDS = 4;
/** The marks hold these, and above them the number of the state. */
const IS_ON = 1;
const CLEARS = 2;
const KEEPS_ROW = 4;
const STATE_SHIFT = 3;

/** The repeats of a fact whose effects are the same each time. They are computed once, and switched on and off. */
export class Timetable implements Timer {
  private readonly runtime: Runtime;
  private readonly fields = new Cells();
  private readonly effects = new Cells();
  private readonly atoms = new Cells();
  /** Where in `atoms` the arguments of each effect lie. */
  private readonly offsets = new Rows();
  private firstEntry = 0;

  constructor(private readonly consequence: Consequence) {
    this.runtime = consequence.context.support.runtime;
  }

  /**
   * The binding at `binding` holds from a later tick, for less than its period. It is not taken if its effects go
   * wrong, since they must do so when they are due.
   */
  add(cells: Float64Array, binding: number, start: number, length: number, period: number): boolean {
    const { fields, atoms, effects, runtime } = this;
    if (start >= runtime.end) return true;
    try {
      effects.length = 0;
      this.consequence.effects(cells, binding, binding + 1, 0, 0, effects);
    } catch (problem) {
      if (problem instanceof LeadstoError) return false;
      throw problem;
    }
    eachEffect(runtime.states, effects, (state, offset, clears) => {
      const entry = runtime.agenda.addTimer(this);
      if (fields.length === 0) this.firstEntry = entry;
      const at = (entry - this.firstEntry) * FIELDS;
      // An atom that is often on keeps its row meanwhile, which saves finding one and slows no scan by much.
      const keepsRow = !state.persistent && 4 * length >= period;
      const row = keepsRow ? state.keepRow(effects.data, offset, this.consequence.source) : 0;
      const marks = (state.key.id << STATE_SHIFT) | (keepsRow ? KEEPS_ROW : 0) | (clears ? CLEARS : 0);
      fields.extend(at + FIELDS - fields.length);
      fields.data.set([length, period - length, row, marks], at);
      while (this.offsets.length <= at / FIELDS) this.offsets.push(atoms.length);
      atoms.append(effects.data, offset, state.arity);
      runtime.agenda.setTimer(entry, start);
    });
    return true;
  }

  ring(entry: number): void {
    const { runtime } = this;
    const { source } = this.consequence;
    const fields = this.fields.data;
    const at = (entry - this.firstEntry) * FIELDS;
    const marks = fields[at + MARKS] | 0;
    const state = runtime.states[marks >> STATE_SHIFT];
    let next = runtime.now + fields[at + (marks & IS_ON ? OFF_FOR : ON_FOR)];
    if (state.persistent) {
      state.assign(this.atoms.data, this.offsets.data[at / FIELDS], source, !(marks & CLEARS));
      next += fields[at + OFF_FOR];
    } else {
      const row = fields[at + ROW] | 0;
      if (marks & KEEPS_ROW) state.switchKeptRow(row, source, marks & IS_ON ? -1 : 1);
      else if (marks & IS_ON) state.withdraw(row, source);
      else fields[at + ROW] = state.support(this.atoms.data, this.offsets.data[at / FIELDS], source);
      fields[at + MARKS] = marks ^ IS_ON;
    }
    if (next < runtime.end) runtime.agenda.setTimer(entry, next);
  }
}
