import { coverage, type Pattern } from '../core/pattern.js';
import { makeAtom, signature, type Atom, type Term } from '../core/term.js';
import type { Resolution } from '../core/time.js';
import type { Model } from '../model/model.js';
import { Trace } from '../trace/trace.js';
import { Agenda } from './agenda.js';
import { setUpRun, type RunningRule } from './arrange.js';
import { Lockstep } from './lockstep/lockstep.js';
import type { Plan } from './lockstep/plan.js';
import type { SimulationOptions } from './options.js';
import type { Program } from './program.js';
import { Support } from './query/support.js';
import { giveAtom } from './rules/given.js';
import { Runtime } from './runtime.js';
import { endEffects, startEffects } from './store/effects.js';

/** An atom that is fed in, with its times in ticks. */
export interface Observation {
  readonly atom: Atom;
  readonly truth: boolean;
  readonly start: number;
  readonly end: number;
}

/** One pass of a program through time, with a part of it in lockstep or with none. */
export class Execution {
  readonly runtime: Runtime;
  readonly rules: readonly RunningRule[];
  readonly lockstep: Lockstep | undefined;
  private feedSource: number | undefined = undefined;
  /** How many terms there were at the first rewinding. Reruns that add to them must not go on for ever. */
  private mostTerms = Infinity;

  constructor(
    program: Program,
    model: Model,
    resolution: Resolution,
    options: SimulationOptions,
    inStep: { readonly plan: Plan; readonly step: number } | undefined,
    isStepped: boolean,
  ) {
    const { terms, slots, origins, states } = program.layout;
    this.runtime = new Runtime(
      { terms, slots, origins, states: inStep?.plan.states ?? states },
      model,
      resolution,
      options,
    );
    const support = new Support(this.runtime, program.drawNames);
    this.lockstep = inStep && new Lockstep(inStep.plan, support, inStep.step);
    this.rules = setUpRun(program, support, this.lockstep, isStepped);
  }

  /** Settles everything before a tick. */
  advance(limit: number): void {
    const { runtime, lockstep } = this;
    while (runtime.agenda.nextTick < limit) {
      this.settle();
      lockstep?.stride(limit);
    }
    runtime.now = limit;
  }

  /** Whether the part in lockstep can be run again by itself. */
  get canRewind(): boolean {
    const { runtime, lockstep, rules } = this;
    const isWhole = runtime.now === runtime.end && this.feedSource === undefined;
    // The names of draws and the thresholds of gates come from parameters too.
    const isPlain = !runtime.hasDrawn && !rules.some(({ gate }) => gate) && runtime.terms.size <= this.mostTerms;
    return isWhole && isPlain && !!lockstep?.canRewind;
  }

  /** The event engine's part of the trace stays as it is. */
  rewind(model: Model, options: SimulationOptions, parameters: readonly number[]): void {
    const { runtime } = this;
    this.mostTerms = Math.min(this.mostTerms, runtime.terms.size);
    runtime.model = model;
    runtime.options = options;
    runtime.parameters.set(parameters);
    runtime.agenda = new Agenda();
    runtime.now = runtime.start;
    this.lockstep!.rewind();
  }

  /** Makes an atom a fact from one tick to another. */
  feed({ atom, truth, start, end }: Observation): void {
    const { runtime } = this;
    const known = runtime.states.length;
    this.feedSource ??= runtime.addOrigin({ label: 'an observation that was fed in' });
    giveAtom(runtime, atom, truth, start, end, this.feedSource);
    for (const state of runtime.states.slice(known)) runtime.stages.append(state);
  }

  /** The true atoms of the states that a pattern touches. */
  atomsLike(pattern: Pattern): Atom[] {
    const atoms: Atom[] = [];
    for (const { key, relation } of this.runtime.states) {
      if (!key.truth || coverage([pattern], key.name, key.arity) === 'none') continue;
      const add = (args: Term[]): void => void atoms.push(makeAtom(key.name, args));
      this.lockstep?.eachAtomOf(key, add);
      for (let row = 0; row < relation.top && !key.hidden; row++)
        if (relation.count[row] > 0) add(this.runtime.decode(relation.data, row * key.arity, key.arity));
    }
    return atoms;
  }

  traceSoFar(): Trace {
    const { runtime } = this;
    const { model } = runtime;
    this.lockstep?.cutAt(runtime.time);
    for (const state of runtime.states) state.cutAt(runtime.time);
    return new Trace({
      name: model.runName,
      start: runtime.resolution.fromTicks(runtime.start),
      end: runtime.time,
      resolution: runtime.resolution,
      terms: runtime.terms,
      tables: [...runtime.tables].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, table]) => table),
      closed: model.closed,
      valued: model.states.filter((state) => state.valued).map((state) => signature(state.name, state.arity)),
      parameters: model.parameters,
      seed: runtime.seed,
      hints: model.hints,
    });
  }

  private settle(): void {
    const { runtime } = this;
    const { agenda, states, touched, tallies, afterInstant } = runtime;
    runtime.now = agenda.nextTick;
    const moment = agenda.take();
    if (moment) {
      const { tasks } = moment;
      startEffects(states, moment.starts);
      moment.ringAlarms();
      for (let i = 0; i < tasks.length; i++) tasks[i]();
      endEffects(states, moment.ends);
      agenda.recycle(moment);
    } else if (touched.length === 0) return;
    runtime.stages.runWoken();
    for (let i = 0; i < tallies.length; i++) tallies[i].update();
    for (let i = 0; i < touched.length; i++) touched[i].refuseConflicts();
    while (afterInstant.length > 0) afterInstant.shift()?.();
    while (touched.length > 0) touched.pop()?.commit();
  }
}
