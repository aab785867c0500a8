import { sort } from 'd3';
import {
  checkable,
  createExplainer,
  diagnosticsOf,
  fail,
  isAcrossTraces,
  lintSpecification,
  loadSpecification,
  makePlan,
  modelsOf,
  runSpecification,
  SimulationError,
  withStandardLibrary,
  type Diagnostic,
  type Explainer,
  type Explanation,
  type LoadOptions,
  type Model,
  type Parameter,
  type Pattern,
  type Plan,
  type Settings,
  type Source,
  type Specification,
  type Trace,
  type TraceData,
  type Track,
  type Window,
} from '../../src/internal.js';
import { csvOf } from './csv.js';
import { inflate } from './inflate.js';
import { openFiles } from './open.js';
import { revive } from './revive.js';
import { verdictOf, type Verdict } from './verdicts.js';
import { findNamed, type Run } from './workspace.js';

/** A project's texts as they now stand, its own file first, and the values to load them with. */
export interface Loading {
  readonly sources: readonly Source[];
  readonly settings?: Settings;
  readonly until?: number;
}

/** What a project declares. One with errors has only its problems. */
export interface Outline {
  readonly problems: readonly Diagnostic[];
  readonly declares?: {
    readonly parameters: readonly Parameter[];
    /** The names of a classic family's runs; one without a name for a plain model; none for properties alone. */
    readonly members: readonly (string | undefined)[];
    readonly hasProperties: boolean;

    readonly plan?: Plan;
  };
}

export interface Outcome<Value> {
  readonly value?: Value;
  readonly problems: readonly Diagnostic[];
}

/** A run is loaded to be simulated, and again to be checked and explained. */
const MOST_REMEMBERED = 16;
const specifications = new Map<string, Specification>();
const traces = new Map<string, Trace>();
let explaining: { key: string; explainer: Explainer } | undefined;

function optionsOf({ sources, settings, until }: Loading): LoadOptions {
  const read = withStandardLibrary((name) => findNamed(sources, (source) => source.name, name)?.text);
  return { settings, until, read };
}

function load(loading: Loading): Specification {
  const key = JSON.stringify([loading.sources, loading.settings ?? {}, loading.until]);
  const specification = specifications.get(key) ?? loadSpecification(loading.sources[0], optionsOf(loading));
  specifications.set(key, specification);
  if (specifications.size > MOST_REMEMBERED) specifications.delete([...specifications.keys()][0]);
  return specification;
}

function modelOf(specification: Specification, member?: string): Model {
  const models = modelsOf(specification);
  return models.find(({ runName }) => runName === member) ?? models[0];
}

function traceOf(key: string): Trace {
  return (
    traces.get(key) ??
    fail('missing-file', `The run needs the recorded trace ${key}.`, { suggestion: 'Drop that file on the page.' })
  );
}

function attempt<Value>(work: (problems: Diagnostic[]) => Value): Outcome<Value> {
  const problems: Diagnostic[] = [];
  try {
    return { value: work(problems), problems };
  } catch (thrown) {
    return { problems: [...diagnosticsOf(thrown), ...problems] };
  }
}

export const jobs = {
  keep: (key: string, data?: TraceData): void => void (data && traces.set(key, revive(data))),
  forget: (keys: readonly string[]): void => keys.forEach((key) => traces.delete(key)),
  inflate,
  open: openFiles,

  outline(loading: Loading): Outline {
    const { value: declares, problems } = attempt((found) => {
      const specification = load(loading);
      const { properties, experiments, sources } = specification;
      // The modeller's own parameters come before those of the files that the model uses.
      const parameters = sort(specification.parameters, ({ span }) =>
        sources.findIndex(({ name }) => name === span?.source.name),
      );
      const models = specification.models.filter(({ rules, facts }) => rules.length + facts.length > 0);
      found.push(...lintSpecification(specification));
      const planned =
        experiments.length > 0 ? attempt(() => makePlan(loading.sources[0], optionsOf(loading))) : undefined;
      found.push(...(planned?.problems ?? []));
      return {
        parameters,
        members: models.map(({ runName }) => runName),
        hasProperties: checkable(properties).size > 0,
        plan: planned?.value?.plan,
      };
    });
    return { declares, problems };
  },

  /** A run that goes wrong gives its trace so far. */
  simulate(key: string, loading: Loading, { seed, only, member, inputs }: Run): Outcome<TraceData> {
    return attempt((problems) => {
      const specification = load(loading);
      const onWarning = (warning: Diagnostic): void => void problems.push(warning);
      const options = { seed, only, inputs: inputs.map(traceOf), onWarning };
      try {
        const models = [modelOf(specification, member)];
        traces.set(key, runSpecification({ ...specification, models }, optionsOf(loading), options)[0]);
      } catch (thrown) {
        if (!(thrown instanceof SimulationError) || thrown.traceSoFar.end <= thrown.traceSoFar.start) throw thrown;
        problems.unshift(...thrown.diagnostics);
        traces.set(key, thrown.traceSoFar);
      }
      return traceOf(key).data;
    });
  },

  /** Checks either the properties of one run, or those across runs. */
  check(loading: Loading, runs: readonly { key: string; name: string }[], across: boolean): Outcome<Verdict[]> {
    return attempt((problems) => {
      const checked = runs.map(({ key, name }) => traceOf(key).with({ name }));
      const properties = [...checkable(load(loading).properties).values()];
      return properties
        .filter((property) => isAcrossTraces(property) === across)
        .map((property) => verdictOf(property, checked, problems));
    });
  },

  why(key: string, loading: Loading, member: string | undefined, atom: Pattern, time: number): Outcome<Explanation> {
    return attempt(() => {
      if (explaining?.key !== key) {
        explaining = { key, explainer: createExplainer(modelOf(load(loading), member), traceOf(key)) };
      }
      return explaining.explainer.why(atom, time);
    });
  },

  csv(runs: readonly { key: string; name: string; tracks: readonly Track[] }[], window: Window): string {
    return csvOf(
      runs.map(({ key, name, tracks }) => ({ trace: traceOf(key).with({ name }), tracks })),
      window,
    );
  },
};

export type Jobs = typeof jobs;
