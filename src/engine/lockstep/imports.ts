import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { Support } from '../query/support.js';
import type { State } from '../store/state.js';
import { admits } from '../traps/out-of-sort.js';
import { withoutState, type Departure } from './departure.js';
import { HOLDS, NO_ADDRESS, type Field } from './field.js';
import type { Inbox } from './inbox.js';
import { CLEARED } from './kernel.js';
import type { Keys } from './keys.js';
import type { Memory } from './memory.js';

/** A value for a cell, or NaN for none. What is `given` to a state that steps also write is kept apart. */
interface Change {
  readonly kind: 'given' | 'imported' | 'assigned';
  readonly field: Field;
  readonly address: number;
  readonly value: number;
}

/** What the event engine had to tell in one instant. */
export interface News {
  readonly tick: number;
  readonly changes: Change[];
  unsettles: boolean;
}

/** With more changes than this, setting a run up is the least of its costs. */
const MOST_KEPT = 100_000;

/** Brings what the event engine has changed in an instant into the cells. */
export class Imports {
  /** All news so far, while it is kept for a rerun. */
  log: News[] | undefined;
  private kept = 0;

  constructor(
    private readonly support: Support,
    private readonly memory: Memory,
    private readonly clash: (field: Field) => Departure,
  ) {
    this.log = support.runtime.options.spare && [];
  }

  /** Comes before the changes of each state. */
  begin(tick: number, unsettles: boolean): void {
    const last = this.log?.at(-1);
    if (last?.tick === tick) last.unsettles ||= unsettles;
    else this.log?.push({ tick, changes: [], unsettles });
  }

  takeChanges(state: State, keys: Keys, isOwned: boolean): void {
    const rows = state.changed;
    const { data, count } = state.relation;
    for (const holds of [false, true]) {
      for (let i = 0; i < rows.length; i++) {
        const row = rows.data[i];
        if (count[row] > 0 !== holds) continue;
        const address = this.addressOf(keys, data, row * state.arity);
        const value = holds ? this.valueOf(keys, data, row * state.arity) : NaN;
        this.take({ kind: isOwned ? 'given' : 'imported', field: keys.field, address, value }, false);
      }
    }
  }

  /** Starts the effects on a persistent state. If a step is due, they start together with its effects. */
  takeAssignments({ assigned, arity }: Inbox, keys: Keys, isStepDue: boolean): void {
    const { field } = keys;
    const started = new Map<number, number>();
    for (let at = 0; at < assigned.length; at += arity + 1) {
      const holds = assigned.data[at] === 1;
      if (!holds && field.hasValue) throw withoutState(field.state, 'has a value taken away');
      const address = this.addressOf(keys, assigned.data, at + 1);
      const value = holds ? this.valueOf(keys, assigned.data, at + 1) : CLEARED;
      if ((started.get(address) ?? value) !== value) throw this.clash(field);
      started.set(address, value);
      this.take({ kind: 'assigned', field, address, value }, isStepDue);
    }
    assigned.length = 0;
  }

  apply({ kind, field, address, value }: Change, isStepDue: boolean): void {
    const { given, values } = this.memory;
    const holds = !Number.isNaN(value);
    if (kind === 'assigned') {
      const coming = values[this.memory.baseOf(1) + address];
      if (!Number.isNaN(coming) && (field.isUpdated || (isStepDue && coming !== value))) throw this.clash(field);
      values[address] = value === CLEARED ? NaN : value;
    } else if (holds && (kind === 'given' ? given.has(address) : !Number.isNaN(values[address]))) {
      throw this.clash(field);
    } else if (kind === 'imported') values[address] = value;
    else if (holds) given.set(address, value);
    else given.delete(address);
  }

  private take(change: Change, isStepDue: boolean): void {
    this.apply(change, isStepDue);
    this.log?.at(-1)!.changes.push(change);
    if (++this.kept > MOST_KEPT) this.log = undefined;
  }

  private addressOf(keys: Keys, cells: Float64Array, offset: number): number {
    const address = keys.addressOf(cells, offset);
    if (address === NO_ADDRESS) throw withoutState(keys.field.state, 'gets an atom outside its sorts');
    return address;
  }

  private valueOf({ field, arity }: Keys, cells: Float64Array, offset: number): number {
    if (!field.hasValue) return HOLDS;
    const value = cells[offset + arity];
    const isLoose = field.loose.some((loose) => loose.column === arity && !admits(this.support, loose, value));
    if (isLoose || (field.isNumber && value >= FIRST_SYMBOL))
      throw withoutState(field.state, 'gets a value outside its sort');
    return value;
  }
}
