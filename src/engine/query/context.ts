import type { StateKey } from '../catalogue.js';
import type { Chance } from '../chance.js';
import type { Origin } from '../layout.js';
import type { Lookup } from './goal.js';
import type { Support } from './support.js';
import type { TallyPlan } from './tally-plan.js';

/** In a recursion through negation, atoms are derived when they are asked for. */
export interface Demands {
  readonly states: ReadonlySet<StateKey>;
  demand(lookup: Lookup, columns: readonly number[]): Demand;
}

/** Derives a lookup's atoms that have the codes of `key` in some columns. */
export interface Demand {
  readonly key: Float64Array;
  ask(): void;
}

/** May know an aggregate's value without a fold. */
export interface Keeper {
  /** The codes of the aggregate's outer variables, for `read`. */
  readonly key: Float64Array;
  /** Gives the number of members, and sets `value` to their sum, least or greatest. Gives -1 if it does not know. */
  read(): number;
  readonly value: number;
  /** The aggregate had to be folded, at about this cost in members. */
  folded(cost: number): void;
}

/** What the code of one rule or fact works on in one run. */
export interface RunContext {
  readonly support: Support;
  readonly origin: Origin;
  readonly chance?: Chance;
  readonly demands?: Demands;
  readonly keeperOf?: (plan: TallyPlan) => Keeper;
}
