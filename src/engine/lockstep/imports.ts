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

/** Brings what the event engine has changed in an instant into the cells. */
export class Imports {
  constructor(
    private readonly support: Support,
    private readonly memory: Memory,
    private readonly clash: (field: Field) => Departure,
  ) {}

  /** An owned state's atoms are kept apart, since steps write the same cells. */
  takeChanges(state: State, keys: Keys, isOwned: boolean): void {
    const { given, values } = this.memory;
    const rows = state.changed;
    const { data, count } = state.relation;
    for (const holds of [false, true]) {
      for (let i = 0; i < rows.length; i++) {
        const row = rows.data[i];
        if (count[row] > 0 !== holds) continue;
        const address = this.addressOf(keys, data, row * state.arity);
        const value = holds ? this.valueOf(keys, data, row * state.arity) : NaN;
        if (holds && (isOwned ? given.has(address) : !Number.isNaN(values[address]))) throw this.clash(keys.field);
        if (!isOwned) values[address] = value;
        else if (holds) given.set(address, value);
        else given.delete(address);
      }
    }
  }

  /** Starts the effects on a persistent state. If a step is due, they start together with its effects. */
  takeAssignments({ assigned, arity }: Inbox, keys: Keys, isStepDue: boolean): void {
    const { memory } = this;
    const { field } = keys;
    const started = new Map<number, number>();
    for (let at = 0; at < assigned.length; at += arity + 1) {
      const holds = assigned.data[at] === 1;
      if (!holds && field.hasValue) throw withoutState(field.state, 'has a value taken away');
      const address = this.addressOf(keys, assigned.data, at + 1);
      const value = holds ? this.valueOf(keys, assigned.data, at + 1) : CLEARED;
      const coming = memory.values[memory.baseOf(1) + address];
      const clashes = !Number.isNaN(coming) && (field.isUpdated || (isStepDue && coming !== value));
      if (clashes || (started.get(address) ?? value) !== value) throw this.clash(field);
      started.set(address, value);
      memory.values[address] = holds ? value : NaN;
    }
    assigned.length = 0;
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
