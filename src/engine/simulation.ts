import { fail, LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import { coverage, matches, WILDCARD, type Pattern } from '../core/pattern.js';
import { isUsableNumber } from '../core/term-table.js';
import { compareTerms, formatTerm, type Atom, type Term } from '../core/term.js';
import type { Resolution, Time } from '../core/time.js';
import type { Model, Rule } from '../model/model.js';
import type { Trace } from '../trace/trace.js';
import { Execution } from './execution.js';
import { Choice } from './lockstep/choose.js';
import { Departure } from './lockstep/departure.js';
import { SimulationError, type SimulationOptions } from './options.js';
import type { Profiler } from './profile.js';
import { programOf, type Program } from './program.js';
import { resolutionFor } from './resolution.js';
import { giveAtom } from './rules/given.js';
import { IntervalRule } from './rules/interval-rule.js';
import { misfitOf } from '../model/misfit.js';
import type { Runtime } from './runtime.js';

export interface FeedOptions {
  /** The present time unless given. */
  readonly from?: Time;
  /** One step after `from` unless given; in a model without steps, the end. */
  readonly to?: Time;
  readonly truth?: boolean;
}

export interface ProfiledOptions extends SimulationOptions {
  readonly profiler?: Profiler;
}

/** A run under outside control. However it is advanced, it gives the trace of a whole run with the same facts. */
export class Simulation {
  readonly choice: Choice | undefined;
  private readonly program: Program;
  private readonly resolution: Resolution;
  private execution: Execution;
  /** A run that is made again must not warn again. */
  private readonly warned: string[] = [];
  private isStepped = false;
  private feedSource: number | undefined = undefined;
  private failure: unknown = undefined;

  constructor(
    private readonly model: Model,
    private readonly options: ProfiledOptions = {},
  ) {
    this.program = programOf(model, options);
    this.resolution = resolutionFor(model, options.inputs ?? [], this.program.times);
    this.choice = Choice.for(this.program, model, this.resolution, options);
    this.execution = this.execute();
  }

  private get runtime(): Runtime {
    return this.execution.runtime;
  }

  /** The rules that run in lockstep, as far as the run has come. */
  get rulesInStep(): Rule[] {
    const { steppers = [], definers = [], inlined = [] } = this.execution.lockstep?.plan.partition ?? {};
    return [...steppers, ...definers, ...inlined].map(({ lowered }) => lowered.origin);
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
    for (;;) {
      try {
        return this.execution.advance(limit);
      } catch (problem) {
        if (problem instanceof LeadstoError) this.failure = new SimulationError(problem.diagnostics, this.traceSoFar());
        if (!(problem instanceof Departure)) throw (this.failure ??= problem);
        this.choice?.learnFrom(problem);
        this.execution = this.execute();
      }
    }
  }

  /** Makes an atom a fact of the run. */
  feed(atom: Atom, { from = this.now, to, truth = true }: FeedOptions = {}): void {
    this.leaveShortcuts();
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
    this.feedSource ??= runtime.addOrigin({ label: 'an observation that was fed in' });
    giveAtom(runtime, atom, truth, start, end, this.feedSource);
    for (const state of runtime.states.slice(known)) runtime.stages.append(state);
  }

  /** The atoms that are true just before `now`, in the order of terms. */
  read(pattern: Pattern = WILDCARD): Atom[] {
    this.leaveShortcuts();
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
    for (const rule of this.execution.rules) if (rule instanceof IntervalRule) rule.finish(this.runtime.now);
    return this.traceSoFar();
  }

  /** The trace up to `now`. It shares its storage with the run, so use it before advancing further. */
  traceSoFar(): Trace {
    return this.execution.traceSoFar();
  }

  private execute(): Execution {
    const { program, model, resolution, options, choice, warned } = this;
    const earlier = new Set(warned);
    const onWarning = (found: Diagnostic): void => {
      warned.push(found.message);
      if (!earlier.has(found.message)) options.onWarning?.(found);
    };
    const plan = choice?.plan();
    const once = options.onWarning ? { ...options, onWarning } : options;
    const execution = new Execution(
      program,
      model,
      resolution,
      once,
      plan && { plan, step: choice!.survey.step },
      this.isStepped,
    );
    options.profiler?.watch(execution, choice);
    return execution;
  }

  /** Atoms can be fed and read only where the event engine holds them all, and none lags behind a gate. */
  private leaveShortcuts(): void {
    if (this.isStepped) return;
    this.isStepped = true;
    if (!this.execution.lockstep && this.execution.rules.every(({ gate }) => !gate)) return;
    const { now } = this.runtime;
    this.choice?.learnFrom(new Departure('it is run step by step'));
    this.execution = this.execute();
    this.execution.advance(now);
  }
}

function isFiniteTerm(term: Term): boolean {
  return typeof term === 'number' ? isUsableNumber(term) : typeof term === 'string' || term.args.every(isFiniteTerm);
}
