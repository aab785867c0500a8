import { coverage } from '../core/pattern.js';
import { signature } from '../core/term.js';
import type { Model, StateDeclaration } from '../model/model.js';

/** What is known of a state before a run. A run keeps its atoms in `runtime.states[id]`. */
export interface StateKey {
  readonly id: number;
  readonly name: string;
  readonly arity: number;
  /** The false atoms of an open state are a state of their own. */
  readonly truth: boolean;
  /** For those, the state of the true ones. */
  readonly opposite?: StateKey;
  readonly valued: boolean;
  readonly persistent: boolean;
  readonly declared: boolean;
  /** The engine's own, and in no trace. */
  readonly hidden: boolean;
}

/** Where an effect lands: a state, and whether it clears a persistent atom. */
export interface Target {
  readonly state: StateKey;
  readonly clears: boolean;
}

/** Numbers the states as they are met. A run adds those of its inputs to a catalogue on top of its program's. */
export class Catalogue {
  readonly all: StateKey[];
  private readonly bySignature = new Map<string, StateKey>();
  private readonly declarations: ReadonlyMap<string, StateDeclaration>;

  constructor(
    private readonly model: Pick<Model, 'states' | 'closed'>,
    private readonly base?: Catalogue,
  ) {
    this.all = base ? [...base.all] : [];
    this.declarations =
      base?.declarations ?? new Map(model.states.map((each) => [signature(each.name, each.arity), each]));
  }

  /** The true atoms of a state, or its false ones. */
  state(name: string, arity: number, truth: boolean = true): StateKey {
    const key = truth ? signature(name, arity) : `${signature(name, arity)} false`;
    let state = this.find(key);
    if (state) return state;
    const opposite = truth ? undefined : this.state(name, arity);
    const declaration = this.declarations.get(signature(name, arity));
    const { valued = false, persistent = false } = declaration ?? {};
    const declared = declaration !== undefined;
    state = this.add({ name, arity, truth, opposite, valued: truth && valued, persistent, declared, hidden: false });
    this.bySignature.set(key, state);
    return state;
  }

  /** The true and the false atoms of a state, as far as they have been met. */
  known(name: string, arity: number): StateKey[] {
    return [signature(name, arity), `${signature(name, arity)} false`].flatMap((key) => this.find(key) ?? []);
  }

  private find(key: string): StateKey | undefined {
    return this.base?.find(key) ?? this.bySignature.get(key);
  }

  add(state: Omit<StateKey, 'id'>): StateKey {
    this.all.push({ id: this.all.length, ...state });
    return this.all[this.all.length - 1];
  }

  closedness(name: string, arity: number): 'all' | 'some' | 'none' {
    return coverage(this.model.closed, name, arity);
  }

  /** Where making an atom true or false lands. Making a closed atom false does nothing, unless it is persistent. */
  targets(name: string, arity: number, truth: boolean, closed: boolean): Target[] {
    const state = this.state(name, arity);
    const targets: Target[] = truth || state.persistent ? [{ state, clears: !truth }] : [];
    if (!closed && (!truth || state.persistent)) targets.push({ state: this.state(name, arity, false), clears: truth });
    return targets;
  }
}
