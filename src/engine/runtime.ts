import { fail, type Span } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.js';
import { coverage, matches } from '../core/pattern.js';
import { TermTable } from '../core/term-table.js';
import { signature, type Atom, type Term } from '../core/term.js';
import type { Resolution, Time } from '../core/time.js';
import type { Model, StateDeclaration } from '../model/model.js';
import { Table } from '../trace/table.js';
import { Agenda, type Sleeper } from './agenda.js';
import type { SimulationOptions } from './options.js';
import { resolutionFor } from './resolution.js';
import { Stages } from './stages.js';
import { Cells, type Rows } from './store/cells.js';
import { endEffects, startEffects } from './store/effects.js';
import { State } from './store/state.js';

/** What an effect came from, for messages. */
export interface Origin {
  /** `the rule song`, `this fact`, `the input orders.csv` */
  readonly label: string;
  readonly span?: Span;
}

/** Where an effect lands: a state, and whether it clears a persistent atom. */
export interface Target {
  readonly state: State;
  readonly clears: boolean;
}

/** What all parts of one run share. Times here are whole ticks. */
export class Runtime {
  readonly terms = new TermTable();
  readonly agenda = new Agenda();
  readonly stages = new Stages();
  readonly states: State[] = [];
  readonly origins: Origin[] = [];
  readonly tables = new Map<string, Table>();
  /** The states touched in this instant. */
  readonly touched: State[] = [];
  /** Checks to make once this instant has settled. */
  readonly afterInstant: (() => void)[] = [];
  readonly limits: Limits;
  readonly resolution: Resolution;
  readonly seed: number;
  readonly start: number;
  readonly end: number;
  now: number;

  private readonly bySignature = new Map<string, State>();
  private readonly declarations: Map<string, StateDeclaration>;
  private readonly immediate = new Cells();

  constructor(
    readonly model: Model,
    readonly options: SimulationOptions,
  ) {
    this.limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.seed = options.seed ?? 1;
    this.resolution = resolutionFor(model, options.inputs ?? []);
    this.now = this.start = this.resolution.toTicks(model.start);
    this.end = this.resolution.toTicks(model.end);
    this.declarations = new Map(model.states.map((state) => [signature(state.name, state.arity), state]));
  }

  get time(): Time {
    return this.resolution.fromTicks(this.now);
  }

  decode(cells: Float64Array, offset: number, count: number): Term[] {
    return Array.from({ length: count }, (_, i) => this.terms.decode(cells[offset + i]));
  }

  /** The true atoms of a state, or its false ones. */
  state(name: string, arity: number, truth: boolean = true): State {
    const key = signature(name, arity);
    const create = (holds: boolean): State =>
      this.addState(new State(this, this.states.length, name, arity, holds, this.declarations.get(key)));
    let state = this.bySignature.get(key);
    if (!state) this.bySignature.set(key, (state = create(true)));
    if (truth) return state;
    if (!state.opposite) (state.opposite = create(false)).opposite = state;
    return state.opposite;
  }

  addState(state: State): State {
    this.states.push(state);
    return state;
  }

  closedness(name: string, arity: number): 'all' | 'some' | 'none' {
    return coverage(this.model.closed, name, arity);
  }

  isClosed(atom: Atom): boolean {
    return this.model.closed.some((pattern) => matches(pattern, atom));
  }

  /** Where making an atom true or false lands. Making a closed atom false does nothing, unless it is persistent. */
  targets(name: string, arity: number, truth: boolean, closed: boolean): Target[] {
    const state = this.state(name, arity);
    const targets: Target[] = truth || state.persistent ? [{ state, clears: !truth }] : [];
    if (!closed && (!truth || state.persistent)) targets.push({ state: this.state(name, arity, false), clears: truth });
    return targets;
  }

  addOrigin(origin: Origin): number {
    return this.origins.push(origin) - 1;
  }

  tableFor(name: string, arity: number): Table {
    const key = signature(name, arity);
    let table = this.tables.get(key);
    if (!table) this.tables.set(key, (table = new Table(name, arity)));
    return table;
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
