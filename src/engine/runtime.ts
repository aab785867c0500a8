import { fail } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.js';
import { merged } from '../core/merged.js';
import { coverage, matches } from '../core/pattern.js';
import { TermTable } from '../core/term-table.js';
import { argsOf, nameOf, signature, type Atom, type Term } from '../core/term.js';
import type { Resolution, Time } from '../core/time.js';
import { fixedValue } from '../model/evaluate.js';
import type { Model } from '../model/model.js';
import { Table } from '../trace/table.js';
import { Agenda, type Sleeper } from './agenda.js';
import { Catalogue, type StateKey, type Target } from './catalogue.js';
import type { Layout, Origin } from './layout.js';
import type { SimulationOptions } from './options.js';
import { Stages } from './stages.js';
import { Cells, type Rows } from './store/cells.js';
import type { Column, RowRanges } from './store/column.js';
import { endEffects, startEffects } from './store/effects.js';
import { State } from './store/state.js';

/** What all parts of one run share. Times here are whole ticks. */
export class Runtime {
  readonly terms: TermTable;
  /** The code of the value in each of the program's parameter slots. */
  readonly parameters: Float64Array;
  /** The slots that code outside the loops of lockstep reads. */
  readonly settledSlots = new Set<number>();
  hasDrawn = false;
  agenda = new Agenda();
  readonly stages = new Stages();
  readonly states: State[] = [];
  readonly origins: Origin[];
  readonly tables = new Map<string, Table>();
  /** The states touched in this instant. */
  readonly touched: State[] = [];
  /** Checks to make once this instant has settled. */
  readonly afterInstant: (() => void)[] = [];
  /** The aggregates that are, or have been, kept up to date by their changes. */
  readonly tallies: { update(): void }[] = [];
  /** What the part that runs in lockstep has laid out for its code. */
  readonly columns: Column[] = [];
  readonly ranges: RowRanges[] = [];
  readonly limits: Limits;
  readonly seed: number;
  // A field that starts as a number is stored as one. One that starts undefined needs an object for every value.
  readonly start: number = 0;
  readonly end: number = 0;
  now = 0;

  private readonly catalogue: Catalogue;
  private readonly immediate = new Cells();

  constructor(
    layout: Pick<Layout, 'terms' | 'slots' | 'origins' | 'states'>,
    public model: Model,
    readonly resolution: Resolution,
    public options: SimulationOptions,
  ) {
    this.limits = merged(DEFAULT_LIMITS, options.limits);
    this.seed = options.seed ?? 1;
    this.now = this.start = this.resolution.toTicks(model.start);
    this.end = this.resolution.toTicks(model.end);
    this.terms = TermTable.from(layout.terms.copy());
    this.parameters = new Float64Array(layout.slots.length);
    for (const { index, expr } of layout.slots)
      this.parameters[index] = this.terms.encode(fixedValue(expr, model.parameters)!);
    this.origins = [...layout.origins];
    this.catalogue = new Catalogue(model, layout.states);
    this.addNewStates();
  }

  get time(): Time {
    return this.resolution.fromTicks(this.now);
  }

  decode(cells: Float64Array, offset: number, count: number): Term[] {
    return Array.from({ length: count }, (_, i) => this.terms.decode(cells[offset + i]));
  }

  statesOf(keys: readonly StateKey[]): State[] {
    return keys.map(({ id }) => this.states[id]);
  }

  isClosed(atom: Atom): boolean {
    return this.model.closed.some((pattern) => matches(pattern, atom));
  }

  /** Where making a ground atom true or false lands. Its state need not be one that the program knows. */
  targetsOf(atom: Atom, truth: boolean): Target[] {
    const [name, arity] = [nameOf(atom), argsOf(atom).length];
    const plain = truth && !this.catalogue.state(name, arity).persistent;
    const targets = this.catalogue.targets(name, arity, truth, plain || this.isClosed(atom));
    this.addNewStates();
    return targets;
  }

  private addNewStates(): void {
    const { states, catalogue } = this;
    while (states.length < catalogue.all.length) {
      const key = catalogue.all[states.length];
      states.push(new State(this, key));
      if (key.opposite) (states[key.id].opposite = states[key.opposite.id]).opposite = states[key.id];
    }
  }

  addOrigin(origin: Origin): number {
    return this.origins.push(origin) - 1;
  }

  tableFor(name: string, arity: number): Table {
    const key = signature(name, arity);
    let table = this.tables.get(key);
    if (table) return table;
    this.tables.set(key, (table = new Table(name, arity)));
    const spare = this.options.spare?.data.tables.find((each) => each.name === name && each.arity === arity);
    if (spare) table.takeColumnsOf(spare);
    return table;
  }

  dropTable({ name, arity }: StateKey): void {
    this.tables.delete(signature(name, arity));
  }

  /** How much of a state the trace keeps. */
  coverageOf({ name, arity, hidden }: StateKey): 'all' | 'some' | 'none' {
    const { only } = this.options;
    return hidden ? 'none' : only ? coverage(only, name, arity) : 'all';
  }

  noteTouched(state: State): void {
    this.touched.push(state);
    this.stages.wake(state);
  }

  /** Where to write effects that start, or end, at a tick before the end. Call `flush` after writing. */
  effectsAt(tick: number, starting: boolean): Cells {
    if (tick === this.now) return this.immediate;
    const moment = this.agenda.at(tick);
    return starting ? moment.starts : moment.ends;
  }

  flush(starting: boolean): void {
    if (this.immediate.length === 0) return;
    if (starting) startEffects(this.states, this.immediate);
    else endEffects(this.states, this.immediate);
    this.immediate.length = 0;
  }

  /** Runs a task at a tick, after the effects that start then and before those that end. */
  schedule(tick: number, task: () => void): void {
    if (tick < this.end) this.agenda.at(tick).tasks.push(task);
  }

  /** Where to list the rows for which a rule wants its `alarm` called at a later tick. */
  alarmsAt(tick: number, sleeper: Sleeper): Rows {
    return this.agenda.at(Math.min(tick, this.end)).alarmsOf(sleeper);
  }

  refuseConflict(what: string, ...sides: [source: number, action: string][]): never {
    sides.sort(([a], [b]) => a - b);
    const notes = sides.map(([source, action]) => ({
      message: `${this.origins[source].label} ${action}`,
      span: this.origins[source].span,
    }));
    fail('conflict', `${what} at time ${this.time}`, {
      file: notes.find((note) => note.span)?.span?.source.name,
      notes,
      suggestion: 'Add a condition so that only one of them applies at a time.',
    });
  }
}
