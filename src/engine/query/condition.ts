import type { StateKey } from '../catalogue.js';
import { compileQuery, type Query, type Routine } from './compile.js';
import { contains, equation, freeSlots, isPattern, temporary, type Effect, type Goal, type Slot } from './goal.js';
import { occurrencesIn, routeFrom, type Occurrence } from './occurrences.js';

/** From the changes at one occurrence to the bindings that they can affect. */
export interface CompiledRoute {
  /** Gives partial bindings, of which `columns` are filled in. */
  readonly seeds: Routine<Query>;
  readonly complete: Routine<Query>;
  readonly columns: readonly number[];
  /** Gives the whole bindings that rest on a changed atom. */
  readonly resting: Routine<Query> | undefined;
}

/** The queries that find the bindings of an antecedent or a trigger. */
export class Condition {
  readonly occurrences: readonly Occurrence[];
  readonly inputs: readonly StateKey[];
  readonly whole: Routine<Query>;
  /** Gives a whole binding back if it meets the condition. */
  readonly test: Routine<Query>;
  private readonly routes: (CompiledRoute | null | undefined)[] = [];
  private readonly narrowed = new Map<string, Routine<Query>[]>();

  constructor(
    readonly slots: readonly Slot[],
    readonly goals: readonly Goal[],
  ) {
    this.occurrences = occurrencesIn(goals, slots);
    this.inputs = [...new Set(this.occurrences.map(({ lookup }) => lookup.state))];
    this.whole = compileQuery([], goals, slots);
    this.test = compileQuery(slots, goals, slots);
  }

  /** Null where a change says nothing about which bindings it affects. */
  route(occurrence: number): CompiledRoute | null {
    const known = this.routes[occurrence];
    if (known !== undefined) return known;
    const { lookup, beside } = this.occurrences[occurrence];
    const { goals, reached } = routeFrom(this.occurrences[occurrence], this.slots);
    const partial = this.slots.map((slot) => (reached.has(slot) ? slot : undefined));
    const columns = partial.flatMap((slot, column) => (slot ? [column] : []));
    if (columns.length === 0) return (this.routes[occurrence] = null);
    return (this.routes[occurrence] = {
      seeds: compileQuery(lookup.args, goals, partial),
      complete: compileQuery(partial, this.goals, this.slots),
      columns,
      resting: beside && compileQuery(lookup.args, beside, this.slots),
    });
  }

  /** For each of its rule's effects on a state, the condition narrowed to the bindings that give some arguments. */
  producers(written: readonly Effect[], state: StateKey, columns: readonly number[]): Routine<Query>[] {
    const { goals, slots, narrowed } = this;
    const key = `${state.id}:${columns.join()}`;
    const narrow = ({ args }: Effect): Routine<Query> => {
      const given = columns.map(temporary);
      const narrowing = columns.flatMap((column, i) => {
        const arg = args[column];
        const chancy = contains(arg, ({ kind }) => kind === 'draw' || kind === 'now');
        const usable = isPattern(arg) || (!chancy && freeSlots(arg).every((slot) => slots.includes(slot)));
        return usable ? [equation(given[i], arg)] : [];
      });
      return compileQuery(given, [...narrowing, ...goals], slots);
    };
    if (!narrowed.has(key))
      narrowed.set(key, written.filter(({ targets }) => targets.some((to) => to.state === state)).map(narrow));
    return narrowed.get(key)!;
  }
}
