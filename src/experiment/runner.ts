import { diagnosticsOf, LeadstoError, placeOf, type Diagnostic } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { SimulationError, type SimulationOptions } from '../engine/options.js';
import { runSpecification } from '../load/run.js';
import type { Settings } from '../model/experiment.js';
import type { Model } from '../model/model.js';
import type { Property } from '../model/property.js';
import type { Trace } from '../trace/trace.js';
import { check } from '../ttl/check.js';
import { measure } from '../ttl/measure.js';
import { variedNames } from './design.js';
import { runName } from './names.js';
import type { Plan, Run, RunRecord, Verdict } from './plan.js';
import { Subjects, type Subject } from './subjects.js';

export interface RunnerOptions {
  readonly limits?: Partial<Limits>;
  readonly readInput: (name: string) => readonly Trace[];
  /** Stands in for the engine's `simulate`, to watch over a run. */
  readonly simulate?: (model: Model, options: SimulationOptions) => Trace;
}

export interface Outcome {
  readonly record: RunRecord;
  /** Of a run that went wrong, as far as it got. */
  readonly trace?: Trace;
  /** What went wrong, in full, and the engine's warnings. */
  readonly diagnostics: readonly Diagnostic[];
  /** The checker's warnings. One that a single run draws is no news: an atom need not occur in every run. */
  readonly doubts: readonly Diagnostic[];
}

/** Makes any run of a plan: its trace, its measures and its verdicts. */
export class Runner {
  readonly subjects: Subjects;
  private readonly inputs = new Map<string, readonly Trace[]>();
  /** The parameters whose values the tables show, or that expectations ask about. */
  private readonly shown: ReadonlySet<string>;

  constructor(
    readonly plan: Plan,
    private readonly options: RunnerOptions,
  ) {
    this.subjects = new Subjects(plan, options.limits);
    this.shown = new Set([
      ...variedNames(plan.design),
      ...plan.expectations.flatMap(({ where = {} }) => Object.keys(where)),
    ]);
  }

  /** A run that goes wrong is an outcome like any other. */
  run(run: Run): Outcome {
    const diagnostics: Diagnostic[] = [];
    const doubts: Diagnostic[] = [];
    const { limits } = this.options;
    let trace: Trace | undefined;
    const attempt = <Value>(work: () => Value): Value | undefined => {
      try {
        return work();
      } catch (thrown) {
        if (thrown instanceof SimulationError) trace = thrown.traceSoFar;
        diagnostics.push(...diagnosticsOf(thrown));
        return undefined;
      }
    };
    const subject = attempt(() => this.subjects.load(run.condition.settings));
    const whole = subject && attempt(() => (trace = this.simulate(subject, run, diagnostics)));
    const measures = whole
      ? subject.measures.map(({ value }) => attempt(() => measure(value, whole, { limits })) ?? null)
      : [];
    const verdicts = whole
      ? subject.properties.map((property) => attempt(() => verdictOn(property, [whole], this.options, doubts)) ?? null)
      : [];
    const defaults = subject && this.defaultsOf(subject, run.condition.settings);
    return {
      record: { run: run.number, error: describeErrors(diagnostics), measures, verdicts, defaults },
      trace: trace?.with({ name: runName(this.plan.design, run) }),
      diagnostics,
      doubts,
    };
  }

  private simulate({ specification, options }: Subject, { condition, seed }: Run, warnings: Diagnostic[]): Trace {
    const models = specification.models.filter(({ runName }) => runName === condition.member).slice(0, 1);
    const inputs = condition.inputs.flatMap((name) => this.inputOf(name));
    const onWarning = (warning: Diagnostic): void => void warnings.push(warning);
    return runSpecification(
      { ...specification, models },
      options,
      { seed, inputs, onWarning },
      this.options.simulate,
    )[0];
  }

  private inputOf(name: string): readonly Trace[] {
    const traces = this.inputs.get(name) ?? this.options.readInput(name);
    this.inputs.set(name, traces);
    return traces;
  }

  private defaultsOf({ specification }: Subject, settings: Settings): Settings | undefined {
    const unset = specification.parameters.filter(({ name }) => this.shown.has(name) && !Object.hasOwn(settings, name));
    return unset.length > 0 ? Object.fromEntries(unset.map(({ name, value }) => [name, value])) : undefined;
  }
}

/** It throws if the property cannot be decided. */
export function verdictOn(
  property: Property,
  traces: readonly Trace[],
  { limits }: Pick<RunnerOptions, 'limits'>,
  warnings: Diagnostic[] = [],
): Verdict {
  const { results, diagnostics } = check([property], traces, { limits, evidence: false });
  if (results.length === 0) throw new LeadstoError(diagnostics.filter(({ severity }) => severity === 'error'));
  warnings.push(...diagnostics);
  const [{ verdict, vacuous, cutShort }] = results;
  if (verdict === 'holds') return vacuous ? 'vacuous' : 'holds';
  return cutShort ? 'cut-short' : 'fails';
}

/** One line for a table. It names no folder, so that it is the same wherever the experiment ran. */
export function describeErrors(diagnostics: readonly Diagnostic[]): string | undefined {
  const lines = diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ message, span, notes = [] }) => {
      const place = span && `${placeOf(span).slice(span.source.name.lastIndexOf('/') + 1)}:`;
      return [place, message, ...notes.filter((note) => !note.span).map((note) => note.message)]
        .filter(Boolean)
        .join(' ');
    });
  return lines.length > 0 ? [...new Set(lines)].join(' ').replace(/\s+/g, ' ') : undefined;
}
