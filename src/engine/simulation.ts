import { fail, LeadstoError } from '../core/diagnostic.js';
import { coverage, matches, WILDCARD, type Pattern } from '../core/pattern.js';
import { isUsableNumber } from '../core/term-table.js';
import { compareTerms, formatTerm, signature, type Atom, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Model } from '../model/model.js';
import { Trace } from '../trace/trace.js';
import { setUpRun, type RunningRule } from './arrange.js';
import { SimulationError, type SimulationOptions } from './options.js';
import { programOf } from './program.js';
import { resolutionFor } from './resolution.js';
import { giveAtom } from './rules/given.js';
import { IntervalRule } from './rules/interval-rule.js';
import { misfitOf } from '../model/misfit.js';
import { Runtime } from './runtime.js';
import { endEffects, startEffects } from './store/effects.js';

export interface FeedOptions {
  /** The present time unless given. */
  readonly from?: Time;
  /** One step after `from` unless given; in a model without steps, the end. */
  readonly to?: Time;
  readonly truth?: boolean;
}

/** A run under outside control. However it is advanced, it gives the trace of a whole run with the same facts. */
export class Simulation {
  private readonly runtime: Runtime;
  private readonly rules: readonly RunningRule[];
  private readonly feedSource: number;
  private failure: unknown = undefined;

  constructor(
    private readonly model: Model,
    options: SimulationOptions = {},
  ) {
    const program = programOf(model, options);
    this.runtime = new Runtime(
      program.layout,
      model,
      resolutionFor(model, options.inputs ?? [], program.times),
      options,
    );
    this.rules = setUpRun(program, this.runtime);
    this.feedSource = this.runtime.addOrigin({ label: 'an observation that was fed in' });
  }

  /** Everything before this time is settled. Observations can still be fed from it on. */
  get now(): Time {
    return this.runtime.time;
  }

  /** When the next thing happens; the end if nothing does. */
  get nextChange(): Time {
    const { agenda, end, resolution } = this.runtime;
    return resolution.fromTicks(Math.min(agenda.nextTick, end));
  }

  /** Settles everything before `to`, or before the end if that comes first. */
  advance(to: Time): void {
    const { runtime } = this;
    if (this.failure) throw this.failure;
    const limit = Math.min(runtime.resolution.toTicks(to), runtime.end);
    if (!(limit >= runtime.now)) fail('time-passed', `cannot advance to ${to}: the run is at ${this.now} already`);
    try {
      while (runtime.agenda.nextTick < limit) this.settle();
    } catch (problem) {
      throw (this.failure =
        problem instanceof LeadstoError ? new SimulationError(problem.diagnostics, this.traceSoFar()) : problem);
    }
    runtime.now = limit;
  }

  /** Makes an atom a fact of the run. */
  feed(atom: Atom, { from = this.now, to, truth = true }: FeedOptions = {}): void {
    const { runtime, model } = this;
    const start = runtime.resolution.toTicks(from);
    const end = runtime.resolution.toTicks(to ?? from + (model.step ?? Infinity));
    if (!(start >= runtime.now))
      fail('time-passed', `cannot feed ${formatTerm(atom)} from ${from}: the run is at ${this.now} already`);
    if (!(end > start) || !isFiniteTerm(atom))
      fail('bad-observation', `cannot feed ${formatTerm(atom)} from ${from} to ${to}`);
    const misfit = misfitOf(model, atom);
    if (misfit)
      fail(misfit.code, `cannot feed ${formatTerm(atom)}: ${misfit.cause}`, { suggestion: misfit.suggestion });
    const known = runtime.states.length;
    giveAtom(runtime, atom, truth, start, end, this.feedSource);
    for (const state of runtime.states.slice(known)) runtime.stages.append(state);
  }

  /** The atoms that are true just before `now`, in the order of terms. */
  read(pattern: Pattern = WILDCARD): Atom[] {
    const atoms: Atom[] = [];
    for (const state of this.runtime.states) {
      if (!state.truth || state.key.hidden || coverage([pattern], state.name, state.arity) === 'none') continue;
      for (let row = 0; row < state.relation.top; row++)
        if (state.relation.count[row] > 0) atoms.push(state.atomOf(row));
    }
    return atoms.filter((atom) => matches(pattern, atom)).sort(compareTerms);
  }

  /** Runs to the end, or ends the run early. */
  finish(at: Time = this.model.end): Trace {
    this.advance(at);
    for (const rule of this.rules) if (rule instanceof IntervalRule) rule.finish(this.runtime.now);
    return this.traceSoFar();
  }

  /** The trace up to `now`. It shares its storage with the run, so use it before advancing further. */
  traceSoFar(): Trace {
    const { runtime, model } = this;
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
    }
    runtime.stages.runWoken();
    for (let i = 0; i < tallies.length; i++) tallies[i].update();
    for (let i = 0; i < touched.length; i++) touched[i].refuseConflicts();
    while (afterInstant.length > 0) afterInstant.shift()?.();
    while (touched.length > 0) touched.pop()?.commit();
  }
}

function isFiniteTerm(term: Term): boolean {
  return typeof term === 'number' ? isUsableNumber(term) : typeof term === 'string' || term.args.every(isFiniteTerm);
}
