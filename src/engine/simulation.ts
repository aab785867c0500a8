import { fail, LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import { matches, WILDCARD, type Pattern } from '../core/pattern.js';
import { isUsableNumber } from '../core/term-table.js';
import { argsOf, compareTerms, formatTerm, nameOf, type Atom, type Term } from '../core/term.js';
import type { Resolution, Time } from '../core/time.js';
import type { Model, Rule } from '../model/model.js';
import type { Trace } from '../trace/trace.js';
import { Execution, type Observation } from './execution.js';
import { Choice } from './lockstep/choose.js';
import { Departure } from './lockstep/departure.js';
import type { Signature } from './lockstep/survey.js';
import { SimulationError, type SimulationOptions } from './options.js';
import type { Profiler } from './profile.js';
import { programOf, type Program } from './program.js';
import { keepForRerun, rerunOf } from './rerun.js';
import { resolutionFor } from './resolution.js';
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
  choice: Choice | undefined;
  private readonly program: Program;
  private readonly resolution: Resolution;
  private execution: Execution;
  /** A run that is made again must not warn again. */
  private readonly warned: string[] = [];
  private isStepped = false;
  /** What has been fed in while the run may yet be made again, each with the tick at which that was done. */
  private readonly fed: (Observation & { readonly at: number })[] = [];
  private readonly fedStates: Signature[] = [];
  /** How many of those the present execution has been given. */
  private given = 0;
  private failure: unknown = undefined;

  constructor(
    private readonly model: Model,
    private readonly options: ProfiledOptions = {},
  ) {
    this.program = programOf(model, options);
    const rerun = rerunOf(this.program, model, options);
    this.resolution =
      rerun?.execution.runtime.resolution ?? resolutionFor(model, options.inputs ?? [], this.program.times);
    this.choice = rerun?.choice ?? Choice.for(this.program, model, this.resolution, options);
    this.execution = rerun?.execution ?? this.execute();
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
    this.reach(limit);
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
    const [name, arity] = [nameOf(atom), argsOf(atom).length];
    const isNew = !this.fedStates.some((state) => state.name === name && state.arity === arity);
    if (isNew) this.fedStates.push({ name, arity });
    this.fed.push({ atom, truth, start, end, at: runtime.now });
    if (isNew && this.execution.lockstep)
      this.choice = Choice.for(this.program, model, this.resolution, this.options, this.fedStates);
    if (!truth && !runtime.isClosed(atom)) this.stepAlong(true, 'it is fed an atom that is false');
    else this.stepAlong(isNew);
  }

  /** The atoms that are true just before `now`, in the order of terms. */
  read(pattern: Pattern = WILDCARD): Atom[] {
    // Lockstep leaves out the definitions that nothing reads or records.
    this.stepAlong(this.options.only !== undefined, 'it is read, and not all of it is recorded');
    const atoms = this.execution.atomsLike(pattern);
    return atoms.filter((atom) => matches(pattern, atom)).sort(compareTerms);
  }

  /** Runs to the end, or ends the run early. */
  finish(at: Time = this.model.end): Trace {
    this.advance(at);
    for (const rule of this.execution.rules) if (rule instanceof IntervalRule) rule.finish(this.runtime.now);
    const { program, choice, execution, warned } = this;
    if (warned.length === 0) keepForRerun({ program, choice, execution });
    return this.traceSoFar();
  }

  /** The trace up to `now`. It shares its storage with the run, so use it before advancing further. */
  traceSoFar(): Trace {
    return this.execution.traceSoFar();
  }

  private reach(limit: number): void {
    for (const { fed } = this; ; this.execution = this.execute()) {
      try {
        for (; this.given < fed.length; this.given++) {
          this.execution.advance(fed[this.given].at);
          this.execution.feed(fed[this.given]);
        }
        if (!this.execution.lockstep) fed.length = this.given = 0;
        return this.execution.advance(limit);
      } catch (problem) {
        if (problem instanceof LeadstoError) this.failure = new SimulationError(problem.diagnostics, this.traceSoFar());
        if (!(problem instanceof Departure)) throw (this.failure ??= problem);
        this.choice?.learnFrom(problem);
      }
    }
  }

  /**
   * Brings the run to where atoms can be fed and read. No rule may then lag behind a gate. If lockstep `isUpset`, it is
   * planned again, or with an `obstacle` given up.
   */
  private stepAlong(isUpset: boolean, obstacle?: string): void {
    const { lockstep, rules, runtime } = this.execution;
    if (isUpset && obstacle) this.choice?.learnFrom(new Departure(obstacle));
    const isStale = (isUpset && lockstep) || (!this.isStepped && rules.some(({ gate }) => gate));
    this.isStepped = true;
    if (isStale && !this.failure) this.execution = this.execute();
    if (!this.failure) this.reach(runtime.now);
  }

  private execute(): Execution {
    this.given = 0;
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
}

function isFiniteTerm(term: Term): boolean {
  return typeof term === 'number' ? isUsableNumber(term) : typeof term === 'string' || term.args.every(isFiniteTerm);
}
