import { diagnosticsOf, type Diagnostic } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { merged } from '../core/merged.js';
import { argsOf, nameOf } from '../core/term.js';
import { WILDCARD, type Pattern } from '../core/pattern.js';
import { simulate } from '../engine/simulate.js';
import { recordingFor } from '../experiment/outcomes.js';
import { holds, type Plan } from '../experiment/plan.js';
import { withPropertySettings } from '../experiment/property-settings.js';
import { describeErrors, verdictOn } from '../experiment/runner.js';
import { Subjects, type Subject } from '../experiment/subjects.js';
import { runSpecification } from '../load/run.js';
import type { Measure, Settings } from '../model/experiment.js';
import type { Specification } from '../model/specification.js';
import type { Trace } from '../trace/trace.js';
import { measure } from '../ttl/measure.js';
import { readProbe, type Probe } from './probe.js';
import { changedInputs } from './search/inputs.js';
import { judgeTraces, type Trial } from './search/trial.js';
import type { RunOutcome, RunRequest } from './work.js';

/** A model, and the measures and properties to take of its runs. It is plain data, so that workers can be sent it. */
export interface Recipe {
  readonly plan: Plan;
  /** The measures that the file declares, by their positions in `declaredMeasures`. They come before the plan's own. */
  readonly declared: readonly number[];
  /** Those of every run. */
  readonly settings: Settings;
  readonly limits?: Partial<Limits>;
}

/** A run's numbers are its plan's measures, then its properties as 1 or 0, then what the probes read. */
export interface Scenario<Input = Trace> {
  readonly recipe: Recipe;
  readonly inputs: readonly Input[];
  readonly probes: readonly Probe[];
  /** As in a model. */
  readonly hasCommonDraws?: boolean;
  /** In a search, the numbers say instead how the plan's one property fared. */
  readonly trial?: Trial;
}

export function declaredMeasures({ analyses = [], experiments }: Specification): Measure[] {
  return [...analyses, ...experiments].flatMap(({ measures }) => measures);
}

export function measuresOf(declared: readonly number[], { file, measures }: Subject): readonly Measure[] {
  const all = declared.length > 0 ? declaredMeasures(file) : [];
  return [...declared.map((position) => all[position]), ...measures];
}

/** Models as functions from settings and a seed to numbers. */
export class Evaluator {
  private readonly subjects = new Map<Plan, Subjects>();
  /** The last trace, whose memory the next run takes over. */
  private spare: Trace | undefined = undefined;

  constructor(private readonly scenarios: readonly Scenario[]) {}

  /** A run that goes wrong gives its message. */
  readonly run = (request: RunRequest): RunOutcome => this.rehearse(request);

  /** As `run`, and hears the engine's warnings, which makes a run slower. */
  rehearse(request: RunRequest, onWarning?: (warning: Diagnostic) => void): RunOutcome {
    try {
      return this.runOrThrow(request, onWarning).numbers;
    } catch (thrown) {
      return describeErrors(diagnosticsOf(thrown)) ?? 'It went wrong.';
    }
  }

  runOrThrow(request: RunRequest, onWarning?: (warning: Diagnostic) => void): { numbers: Float64Array; trace: Trace } {
    const { recipe, probes, trial, hasCommonDraws } = this.scenarios[request.scenario];
    const { plan, limits } = recipe;
    const { subject, inputs, settings: given } = this.setUp(request);
    if (trial) {
      const options = { seed: request.seed, inputs, only: recordingFor(subject).only, limits, onWarning };
      const traces = trial.isRecorded ? inputs : [simulate(subject.file.models[0], options)];
      const numbers = judgeTraces(subject.properties[0], traces, { settings: given, limits }, traces.length === 1);
      return { numbers, trace: traces[0] };
    }
    const measures = measuresOf(recipe.declared, subject);
    const count = plan.measures.length + plan.properties.length;
    const needs = recordingFor({ ...subject, measures });
    const only = needs.only?.concat(probes.map(patternOf));
    const summarised = probes.length > 0 ? undefined : needs.summarised;
    const options = { seed: request.seed, inputs, only, limits, onWarning, summarised, spare: this.spare };
    const [model] = subject.file.models;
    const trace = (this.spare = simulate(hasCommonDraws ? merged(model, { hasCommonDraws }) : model, options));
    const numbers = new Float64Array(probes.reduce((sum, { times }) => sum + times.length, count));
    const { settings } = subject.file.options;
    let next = 0;
    for (const { value } of measures) {
      const found = measure(value, trace, { limits, settings });
      numbers[next++] = Number.isFinite(found) ? (found as number) : NaN;
    }
    for (const property of subject.properties) numbers[next++] = Number(holds(verdictOn(property, [trace], recipe)));
    for (const probe of probes) {
      readProbe(trace, probe, numbers, next);
      next += probe.times.length;
    }
    return { numbers, trace };
  }

  /** The whole run, with its model and its inputs in it, as `leadsto run` would save it. */
  replay(request: RunRequest, onWarning?: (warning: Diagnostic) => void): Trace {
    const { subject, inputs } = this.setUp(request);
    const [trace] = runSpecification(subject.file, subject.file.options, { seed: request.seed, inputs, onWarning });
    return withPropertySettings(trace, subject.propertySettings);
  }

  private setUp(request: RunRequest): { subject: Subject; inputs: readonly Trace[]; settings: Settings } {
    const { recipe, inputs, trial } = this.scenarios[request.scenario];
    const subjects = this.subjects.get(recipe.plan) ?? new Subjects(recipe.plan, recipe.limits);
    this.subjects.set(recipe.plan, subjects);
    const changes = trial?.changes ?? [];
    const settings = { ...recipe.settings, ...request.settings };
    for (const { dimensions } of changes) for (const { name } of dimensions) delete settings[name];
    const subject = subjects.load(settings);
    if (changes.length === 0) return { subject, inputs, settings };
    return { subject, inputs: changedInputs(inputs, changes, request.settings, subject.file.models[0]), settings };
  }
}

function patternOf({ atom, valued }: Probe): Pattern {
  return valued ? { name: nameOf(atom), args: [...argsOf(atom), WILDCARD] } : atom;
}
