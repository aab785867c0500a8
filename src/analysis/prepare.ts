import { fail, type Diagnostic, type Source } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { didYouMean } from '../core/suggest.js';
import { signature } from '../core/term.js';
import { seedOf } from '../experiment/design.js';
import { planDesign } from '../experiment/plan-design.js';
import { checkable, findProperty } from '../experiment/plan-properties.js';
import type { Plan } from '../experiment/plan.js';
import { Subjects } from '../experiment/subjects.js';
import { modelsOf } from '../load/run.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import type { Analysis, AnalysisKind } from '../model/analysis.js';
import type { Settings } from '../model/experiment.js';
import { statesOf } from '../model/walk.js';
import type { TraceReadOptions } from '../trace/options.js';
import { optionsOfInput, pathOfInput } from '../trace/reading-flags.js';
import type { Trace } from '../trace/trace.js';
import { isAcrossTraces } from '../ttl/check.js';
import { declaredMeasures, measuresOf, type Recipe } from './evaluator.js';
import { freeParameter, type FreeParameter, type FreeRequest } from './free.js';

/** What fit, sensitivity and search share. Each part replaces what the file's declaration says of the same thing. */
export interface AnalysisOptions {
  /** Which of the file's declarations of this kind. The first, unless given. */
  readonly name?: string;
  readonly free?: readonly (string | FreeRequest)[];
  /** For a free parameter, this is its start. */
  readonly settings?: Settings;
  /** Recorded traces to feed to every run, or their names for `readTraces`. */
  readonly inputs?: readonly (Trace | string)[];
  readonly seed?: number;
  /** Runs at each point, with the same seeds at all of them. */
  readonly repeat?: number;
  readonly until?: number;
  /** Each as `name = expression`, or the name of a measure that the file declares. */
  readonly measures?: readonly string[];
  readonly properties?: readonly string[];
  /** A further file, whose properties can be named too. */
  readonly check?: LoadedFile;
  readonly limits?: Partial<Limits>;
  /** Gives the traces of a file that is named here or in the declaration. */
  readonly readTraces?: (name: string, options: TraceReadOptions) => readonly Trace[];
  readonly onWarning?: (warning: Diagnostic) => void;
}

export interface Prepared {
  /** Under the settings of every run. */
  readonly file: LoadedFile;
  readonly declared?: Analysis;
  readonly free: readonly FreeParameter[];
  readonly recipe: Recipe;
  readonly inputs: readonly Trace[];
  readonly seed: number;
  /** As asked for, if it was. */
  readonly repeat?: number;
}

export function seedsOf(seed: number, repeat: number): number[] {
  return Array.from({ length: repeat }, (_, i) => seedOf(seed, i + 1));
}

export function declaredAnalysis(file: LoadedFile, kind: AnalysisKind, name?: string): Analysis | undefined {
  const all = file.analyses?.filter((analysis) => analysis.kind === kind) ?? [];
  if (name === undefined) return all[0];
  const names = all.map((analysis) => analysis.name);
  return (
    all[names.indexOf(name)] ??
    fail('unknown-analysis', `${file.sources[0].name} declares no ${kind} ${name}.`, {
      suggestion: didYouMean(name, names) ?? (names.length > 0 ? `It has ${names.join(', ')}.` : undefined),
    })
  );
}

export function declaredVariants(declared: Analysis | undefined): Record<string, Settings> {
  const fed = declared?.variants.find(({ inputs }) => inputs.length > 0);
  if (fed)
    fail('bad-design', 'Here the variants differ in their settings, and share their inputs.', { span: fed.span });
  return Object.fromEntries(declared?.variants.map(({ name, settings }) => [name, settings]) ?? []);
}

/** The parameters that are asked to be free. One that is named without a range keeps the declaration's. */
export function freeRequests(declared: Analysis | undefined, options: AnalysisOptions): FreeRequest[] {
  const inFile = (declared?.lines.free ?? []).map(({ name, span, numbers: [low, high] }) => ({
    name,
    span,
    low,
    high,
  }));
  const asked = options.free?.map((each) => (typeof each === 'string' ? { name: each } : each));
  return asked?.map((each) => ({ ...inFile.find(({ name }) => name === each.name), ...each })) ?? inFile;
}

export function refuseRepeats(names: readonly string[], what: string): void {
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice !== undefined) fail('duplicate', `The ${what} ${twice} is named twice.`);
}

export function requireCount(name: string, count: number | undefined, least: number = 1): void {
  if (count === undefined || (Number.isSafeInteger(count) && count >= least)) return;
  fail('bad-design', `${name} must be a whole number from ${least} up, not ${count}.`);
}

/**
 * Settles what the three analyses share, and refuses what is wrong with it. Only a fit can do without ranges.
 * With `isRecorded` nothing is to be run, so the file needs no model.
 */
export function prepare(
  kind: AnalysisKind,
  loaded: LoadedFile,
  options: AnalysisOptions,
  isRecorded = false,
): Prepared {
  const declared = declaredAnalysis(loaded, kind, options.name);
  const { settings, inputs: named } = planDesign(declared && { ...declared, variants: [] }, {}).base;
  const file = withSettings(loaded, {
    settings: { ...settings, ...options.settings },
    until: options.until ?? declared?.until,
  });
  if (!isRecorded && modelsOf(file).length > 1) {
    fail('several-runs', `${file.sources[0].name} is a family of runs, and ${kind} needs one model.`);
  }
  const requests = freeRequests(declared, options);
  refuseRepeats(
    requests.map(({ name }) => name),
    'free parameter',
  );
  const fileDeclaring = ({ name }: FreeRequest): LoadedFile =>
    [file, options.check].find((each) => each?.parameters.some((parameter) => parameter.name === name)) ?? file;
  const { seed = declared?.seed ?? 1, repeat = declared?.repeat } = options;
  requireCount('The seed', seed, 0);
  requireCount('repeat', repeat);
  return {
    ...{ file, declared, seed, repeat },
    free: requests.map((request) => freeParameter(fileDeclaring(request), request, kind !== 'fit')),
    recipe: recipeOf(kind, file, options, isRecorded),
    inputs: [...named, ...(options.inputs ?? [])].flatMap((input) => {
      const traces = readNamed(input, file, options, { keepFalse: true });
      if (traces.length <= 1 || kind === 'fit') return traces;
      return fail('several-traces', `${input} holds ${traces.length} traces, and an input is one.`);
    }),
  };
}

export function requireFree({ free, file }: Pick<Prepared, 'free' | 'file'>): void {
  if (free.length > 0) return;
  const names = file.parameters.flatMap(({ name, value }) => (typeof value === 'number' ? [name] : []));
  fail('no-free-parameter', 'No parameter is free.', {
    suggestion:
      names.length > 0
        ? `Name one or more with --free: ${names.join(', ')}.`
        : 'The model has no parameter that is a number. Declare one, as in: param rate = 0.3 in 0 to 1',
  });
}

/** The model's states settle what a recorded table leaves open. */
export function readNamed(
  given: Trace | string,
  file: LoadedFile,
  { readTraces }: AnalysisOptions,
  reading: TraceReadOptions,
): readonly Trace[] {
  if (typeof given !== 'string') return [given];
  if (!readTraces)
    fail('no-reader', `There is no way to read ${given}.`, { suggestion: 'Give the option readTraces.' });
  const signatures = file.models.flatMap(statesOf).map(({ name, arity }) => signature(name, arity));
  return readTraces(pathOfInput(given), optionsOfInput(given, { signatures, ...reading }));
}

function recipeOf(kind: AnalysisKind, file: LoadedFile, options: AnalysisOptions, isRecorded: boolean): Recipe {
  const limits = { ...file.options.limits, ...options.limits };
  const plain = (sources: readonly Source[] = []): Source[] => sources.map(({ name, text }) => ({ name, text }));
  const [asked, declared] = [options.measures, declaredAnalysis(file, kind, options.name)];
  const isText = (measure: string): boolean => measure.includes('=');
  const properties = options.properties ?? declared?.checks ?? [];
  const known = checkable([...file.properties, ...(options.check?.properties ?? [])]);
  for (const name of properties) {
    if (!isAcrossTraces(findProperty(known, name)) || isRecorded) continue;
    fail('across-runs', `${name} is checked on several runs together, so one run has no verdict on it.`);
  }
  const plan: Plan = {
    ...{ design: planDesign(undefined, {}), across: [], expectations: [], claims: [] },
    ...{ sources: plain(file.sources), propertySources: plain(options.check?.sources), until: file.options.until },
    measures: [],
    addedMeasures: asked?.filter(isText) ?? [],
    properties,
  };
  const inFile = declaredMeasures(file);
  const own = declared?.measures ?? [];
  const names = asked?.filter((measure) => !isText(measure)) ?? own.map(({ name }) => name);
  const positions = names.map((name) => {
    const found = [...own, ...inFile].find((each) => each.name === name);
    if (found) return inFile.indexOf(found);
    return fail('unknown-measure', `The file declares no measure ${name}.`, {
      suggestion:
        didYouMean(
          name,
          inFile.map((each) => each.name),
        ) ?? `Say what it is, as in: --measure "${name} = final ${name}"`,
    });
  });
  const settings = file.options.settings ?? {};
  const measures = measuresOf(positions, new Subjects(plan, limits).load(settings)).map(({ name }) => name);
  refuseRepeats([...measures, ...properties], 'measure or property');
  return { plan: { ...plan, measures }, declared: positions, settings, limits };
}
