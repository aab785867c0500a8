import { diagnosticsOf, LeadstoError, placeOf, type Diagnostic } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { SimulationError, type SimulationOptions } from '../engine/options.js';
import { simulate as simulateWhole } from '../engine/simulate.js';
import { runSpecification } from '../load/run.js';
import type { Settings } from '../model/experiment.js';
import type { Model } from '../model/model.js';
import type { Property } from '../model/property.js';
import type { Trace } from '../trace/trace.js';
import { check } from '../ttl/check.js';
import { measure } from '../ttl/measure.js';
import { variedNames } from './design.js';
import { runName } from './names.js';
import { failIfOverTraces, recordingFor } from './outcomes.js';
import type { Plan, RunRecord, ScheduledRun, Verdict } from './plan.js';
import { withPropertySettings } from './property-settings.js';
import { Subjects, type Subject } from './subjects.js';

export interface RunnerOptions {
  readonly limits?: Partial<Limits>;
  readonly readInput: (name: string) => readonly Trace[];
  /** Otherwise a run records only the states that the measures and the properties read. */
  readonly keepsTraces: boolean;
  /** Stands in for the engine's `simulate`, to watch over a run. */
  readonly simulate?: (model: Model, options: SimulationOptions) => Trace;
}

export interface Outcome {
  readonly record: RunRecord;
  /** Of a run that went wrong, as far as it got. Unless traces are kept or compared, the next run overwrites it. */
  readonly trace?: Trace;
  /** What went wrong and what was warned of, in full. */
  readonly diagnostics: readonly Diagnostic[];
  /** The checker's warnings of absent atoms. In a single run they are no news: an atom need not occur in every run. */
  readonly doubts: readonly Diagnostic[];
}

/** Makes any run of a plan: its trace, its measures and its verdicts. */
export class Runner {
  readonly subjects: Subjects;
  private readonly inputs = new Map<string, readonly Trace[]>();
  /** The parameters whose values the tables show, or that expectations ask about. */
  private readonly shown: readonly string[];
  private spare: Trace | undefined = undefined;

  constructor(
    readonly plan: Plan,
    private readonly options: RunnerOptions,
  ) {
    this.subjects = new Subjects(plan, options.limits);
    this.shown = [...variedNames(plan.design), ...plan.expectations.flatMap(({ where = {} }) => Object.keys(where))];
  }

  /** A run that goes wrong is an outcome like any other. */
  run(run: ScheduledRun): Outcome {
    const found: Diagnostic[] = [];
    const { limits, keepsTraces } = this.options;
    let trace: Trace | undefined;
    const attempt = <Value>(work: () => Value): Value | undefined => {
      try {
        return work();
      } catch (thrown) {
        if (thrown instanceof SimulationError) trace = thrown.traceSoFar;
        found.push(...diagnosticsOf(thrown));
        return undefined;
      }
    };
    const subject = attempt(() => this.subjects.load(run.condition.settings));
    const whole = subject && attempt(() => (trace = this.simulate(subject, run, found)));
    const measures = whole
      ? subject.measures.map((each) => attempt(() => measure(failIfOverTraces(each).value, whole, { limits })) ?? null)
      : [];
    const verdicts = whole
      ? subject.properties.map((property) => attempt(() => verdictOn(property, [whole], this.options, found)) ?? null)
      : [];
    const diagnostics = found.filter(({ code }) => code !== 'absent-atom');
    const error = describeErrors(diagnostics);
    const warning = error === undefined ? describeWarnings(diagnostics) : undefined;
    const defaults = subject && this.defaultsOf(subject, run.condition.settings);
    const isNamed = keepsTraces || this.plan.across.length > 0;
    if (!isNamed) this.spare = trace;
    return {
      record: { run: run.number, error, warning, measures, verdicts, defaults },
      trace: isNamed ? trace?.with({ name: runName(this.plan.design, run) }) : trace,
      diagnostics,
      doubts: found.filter(({ code }) => code === 'absent-atom').map((doubt) => ({ ...doubt, span: undefined })),
    };
  }

  private simulate(subject: Subject, { condition, seed }: ScheduledRun, warnings: Diagnostic[]): Trace {
    const { file, propertySettings } = subject;
    const { limits, keepsTraces, simulate = simulateWhole } = this.options;
    const models = file.models.filter(({ runName }) => runName === condition.member).slice(0, 1);
    const inputs = condition.inputs.flatMap((name) => this.inputOf(name));
    const { only, summarised } = keepsTraces ? {} : recordingFor(subject);
    const onWarning = (found: Diagnostic): void => void warnings.push(found);
    warnings.push(...subject.warnings);
    // A trace that is neither kept nor held to rules needs no record of how to make it again.
    const isPlain = only && models.length === 1 && condition.member === undefined;
    const trace = isPlain
      ? simulate(models[0], { seed, inputs, only, limits, onWarning, summarised, spare: this.spare })
      : runSpecification({ ...file, models }, file.options, { seed, inputs, only, limits, onWarning }, simulate)[0];
    return withPropertySettings(trace, propertySettings);
  }

  private inputOf(name: string): readonly Trace[] {
    const traces = this.inputs.get(name) ?? this.options.readInput(name);
    this.inputs.set(name, traces);
    return traces;
  }

  private defaultsOf({ parameters }: Subject, settings: Settings): Settings | undefined {
    const unset = parameters.filter(({ name }) => !Object.hasOwn(settings, name) && this.shown.includes(name));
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

export const describeErrors = (found: readonly Diagnostic[]): string | undefined => describe(found, 'error');
export const describeWarnings = (found: readonly Diagnostic[]): string | undefined => describe(found, 'warning');

/** One line for a table. It names no folder, so that it is the same everywhere. */
function describe(diagnostics: readonly Diagnostic[], wanted: Diagnostic['severity']): string | undefined {
  if (diagnostics.length === 0) return undefined;
  const lines = diagnostics
    .filter(({ severity }) => severity === wanted)
    .map(({ message, span, notes = [] }) => {
      const place = span && `${placeOf(span).slice(span.source.name.lastIndexOf('/') + 1)}:`;
      return [place, message, ...notes.filter((note) => !note.span).map((note) => note.message)]
        .filter(Boolean)
        .join(' ');
    });
  return lines.length > 0 ? [...new Set(lines)].join(' ').replace(/\s+/g, ' ') : undefined;
}
