import type { Limits } from '../../core/limits.js';
import type { TermTable } from '../../core/term-table.js';
import type { Term } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import type { Table } from '../../trace/table.js';
import type { StateKey } from '../catalogue.js';
import type { Origin } from '../layout.js';
import type { SimulationOptions } from '../options.js';
import type { Stage, Stages } from '../stages.js';

/** What a state needs of the run that it is part of. */
export interface Host {
  readonly time: Time;
  readonly terms: TermTable;
  readonly limits: Limits;
  readonly options: Pick<SimulationOptions, 'only'>;
  readonly origins: readonly Origin[];
  readonly stages: Stages;
  decode(cells: Float64Array, offset: number, count: number): Term[];
  coverageOf(state: StateKey): 'all' | 'some' | 'none';
  tableFor(name: string, arity: number): Table;
  /** The states touched in this instant. */
  readonly touched: readonly unknown[];
  noteTouched(state: Stage): void;
  refuseConflict(what: string, ...sides: [source: number, action: string][]): never;
}
