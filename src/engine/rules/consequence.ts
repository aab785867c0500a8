import { LeadstoError } from '../../core/diagnostic.js';
import type { Chance } from '../chance.js';
import type { Firing } from '../options.js';
import type { CompiledConsequent } from '../query/compile-rule.js';
import { widthOf, type Effects } from '../query/compile.js';
import type { RunContext } from '../query/context.js';
import type { Slot } from '../query/goal.js';
import type { Support } from '../query/support.js';
import type { TallyPlan } from '../query/tally-plan.js';
import type { Runtime } from '../runtime.js';
import { Cells, EFFECT_HEAD } from '../store/cells.js';
import { eachEffect } from '../store/effects.js';
import { mix } from '../store/relation.js';
import type { State } from '../store/state.js';
import type { LostUpdateAlarm } from '../traps/lost-update.js';
import { Tally } from './tally.js';

/** When a firing's antecedent held and when its effect does, in ticks. */
export interface FiringTicks {
  readonly since: number;
  readonly until: number;
  readonly effect?: { readonly delay: number; readonly start: number; readonly end: number };
  readonly period?: number;
}

/**
 * The consequent of a rule or fact. Its effects are a function of the binding and the time of the firing, so they are
 * computed again to end them, and a firing need not store them.
 */
export class Consequence {
  readonly context: RunContext & { readonly chance: Chance };
  readonly source: number;
  readonly slots: readonly Slot[];
  readonly states: readonly State[];
  /** Whether any effect needs ending. */
  readonly transient: boolean;
  /** Those that watch over the persistent values that it writes. */
  readonly lostUpdates: LostUpdateAlarm[] = [];
  /** For the aggregates that its rule reads. */
  readonly tallies: Tally[] = [];
  private readonly runtime: Runtime;
  private readonly width: number;
  private generated: Effects | undefined = undefined;

  constructor(
    support: Support,
    readonly compiled: CompiledConsequent,
  ) {
    const runtime = (this.runtime = support.runtime);
    const { origin, source, slots } = compiled;
    const chance = support.chanceFor(origin, slots);
    this.context = { support, origin: runtime.origins[source], chance, keeperOf: (plan) => this.tallyOf(plan) };
    this.source = source;
    this.slots = slots;
    this.states = runtime.statesOf(compiled.states);
    this.transient = this.states.some((state) => !state.persistent);
    this.width = widthOf(slots);
  }

  get effects(): Effects {
    return (this.generated ??= this.compiled.effects(this.context));
  }

  tallyOf(plan: TallyPlan): Tally {
    const known = this.tallies.find((tally) => tally.plan === plan);
    return known ?? this.tallies[this.tallies.push(new Tally(this.context, plan)) - 1];
  }

  /** Starts or ends, at a tick, the effects of the binding at `offset`, which fired at `since`. */
  emit(cells: Float64Array, offset: number, since: number, tick: number, starting: boolean, period: number = 0): void {
    const { runtime } = this;
    if (tick >= runtime.end || !(starting || this.transient)) return;
    const time = runtime.resolution.fromTicks(since);
    const effects = runtime.effectsAt(tick, starting);
    const from = effects.length;
    this.effects(cells, offset, offset + this.width, time, period, effects);
    if (starting && this.lostUpdates.length > 0) this.noteUpdates(cells, offset, effects, from, tick);
    runtime.flush(starting);
  }

  /** As `emit`, for a list of bindings, which it empties. The effects must not depend on when they fired. */
  emitAll(bindings: Cells, tick: number, starting: boolean): void {
    const { runtime } = this;
    if (starting && this.lostUpdates.length > 0) {
      for (let at = 0; at < bindings.length; at += this.width) this.emit(bindings.data, at, 0, tick, true);
    } else if (bindings.length > 0 && tick < runtime.end && (starting || this.transient)) {
      this.effects(bindings.data, 0, bindings.length, 0, 0, runtime.effectsAt(tick, starting));
      runtime.flush(starting);
    }
    bindings.length = 0;
  }

  private noteUpdates(cells: Float64Array, offset: number, { data, length }: Cells, from: number, tick: number): void {
    const { lostUpdates, runtime } = this;
    let binding = 0;
    for (let i = 0; i < this.width; i++) binding = mix(binding, cells[offset + i]);
    for (let at = from; at < length; at += EFFECT_HEAD + runtime.states[data[at] >> 1].arity) {
      for (let i = 0; i < lostUpdates.length; i++) {
        const isSetting = data[at] === lostUpdates[i].state.key.id * 2;
        if (isSetting) lostUpdates[i].sent(data, at + EFFECT_HEAD, tick, this.source, binding);
      }
    }
  }

  /** Starts again the effects of a firing that was retracted in this instant. Persistent ones start only once. */
  resume(cells: Float64Array, offset: number, since: number): void {
    const { runtime } = this;
    const effects = runtime.effectsAt(runtime.now, true);
    this.effects(cells, offset, offset + this.width, runtime.resolution.fromTicks(since), 0, effects);
    eachEffect(
      runtime.states,
      effects,
      (state, at) => state.persistent || state.support(effects.data, at, this.source),
    );
    effects.length = 0;
  }

  /** The effects that a binding would have. One that goes wrong has none: it may never have been due. */
  preview(cells: Float64Array, offset: number, since: number, period: number = 0): Cells {
    const effects = new Cells();
    try {
      this.effects(cells, offset, offset + this.width, this.runtime.resolution.fromTicks(since), period, effects);
    } catch (problem) {
      if (!(problem instanceof LeadstoError)) throw problem;
    }
    return effects;
  }

  /** Refuses the run, naming the rule, the time, and the first `bound` variables of the binding. */
  refuse(
    cells: Float64Array,
    offset: number,
    code: string,
    cause: string,
    suggestion: string,
    bound: number = Infinity,
  ): never {
    const { support, origin } = this.context;
    const names = this.slots.slice(0, bound).flatMap((slot) => slot.name ?? []);
    return support.refuseAt({ origin, names }, cells.subarray(offset), code, cause, suggestion);
  }

  report(cells: Float64Array, offset: number, { since, until, effect, period }: FiringTicks): void {
    const { runtime } = this;
    const time = (ticks: number): number => runtime.resolution.fromTicks(ticks);
    const effects = this.preview(cells, offset, since, period);
    const literals: Firing['literals'][number][] = [];
    eachEffect(runtime.states, effects, (state, at, clears) => {
      // An open persistent atom has two effects, on its state and on the opposite; one of them says it all.
      if (state.truth || !state.persistent)
        literals.push({ atom: state.atomAt(effects.data, at), truth: state.truth !== clears });
    });
    const terms = runtime.decode(cells, offset, this.slots.length);
    runtime.options.onFiring?.({
      origin: this.compiled.origin,
      binding: Object.fromEntries(this.slots.flatMap(({ name }, i) => (name === undefined ? [] : [[name, terms[i]]]))),
      since: time(since),
      until: time(until),
      effect: effect && { delay: time(effect.delay), start: time(effect.start), end: time(effect.end) },
      literals,
    });
  }
}
