import { groups, range, ticks } from 'd3';
import { fail } from '../../core/diagnostic.js';
import { parseAtom } from '../../core/parse-term.js';
import { didYouMean } from '../../core/suggest.js';
import { argsOf, formatTerm, nameOf } from '../../core/term.js';
import { counted } from '../../core/text.js';
import { seedOf } from '../../experiment/design.js';
import { checkable } from '../../experiment/plan-properties.js';
import type { LoadedFile } from '../../load/settings.js';
import type { Settings } from '../../model/experiment.js';
import type { Model } from '../../model/model.js';
import { statesOf } from '../../model/walk.js';
import { isAcrossTraces } from '../../ttl/check.js';
import { mayDraw } from '../chance.js';
import { declaredMeasures, Evaluator } from '../evaluator.js';
import { settingsAt, settingsAtShares } from '../free.js';
import { Runs, type Job } from '../job.js';
import { failureNotes } from '../notes.js';
import {
  declaredAnalysis,
  declaredVariants,
  prepare,
  requireCount,
  requireFree,
  type AnalysisOptions,
  type Prepared,
} from '../prepare.js';
import type { Probe } from '../probe.js';
import { sobolPoints } from '../sobol-sequence.js';
import { Stopped, together, type Work } from '../work.js';
import type { SensitivityResult } from './result.js';
import { summarise, type Design, type Sample, type Summary } from './summarise.js';

export interface SensitivityOptions extends AnalysisOptions {
  /** `sobol` unless given. */
  readonly method?: 'sobol' | 'morris';
  /** 1,024 for Sobol's method and 32 for Morris's, unless given. A power of two is best. */
  readonly samples?: number;
  /** States such as `mood(ann)`, whose Sobol indices are wanted at each of some 40 times. */
  readonly overTime?: readonly string[];
  /** Settings, by the name of the variant that they make. Each variant is studied at the same points. */
  readonly variants?: Readonly<Record<string, Settings>>;
}

const USUAL_SAMPLES = { sobol: 1024, morris: 32 };
const MOST_SAMPLES = 2 ** 20;
const RESAMPLES = { measure: 1000, instant: 200 };
const INSTANTS = 40;
/** Samples are made in groups, so that work which is stopped has whole ones to show. */
const GROUP = 32;

export function sensitivityJob(file: LoadedFile, given: SensitivityOptions = {}): Job<SensitivityResult> {
  const options = withDeclared(file, given);
  const { method = 'sobol', samples: count = USUAL_SAMPLES[method], overTime = [] } = options;
  if (!Object.hasOwn(USUAL_SAMPLES, method)) fail('bad-design', `The method is sobol or morris, not ${method}.`);
  requireCount('samples', count, 2);
  if (count > MOST_SAMPLES) fail('bad-design', `There can be at most ${counted(MOST_SAMPLES, 'sample')}.`);
  if (method === 'morris' && overTime.length > 0) fail('bad-design', "Indices over time need Sobol's method.");
  const variants = prepareVariants(file, options);
  const [{ prepared }] = variants;
  const { free, recipe, seed, repeat = 1 } = prepared;
  const outputs = [...recipe.plan.measures, ...recipe.plan.properties];
  if (outputs.length + overTime.length === 0) {
    fail('nothing-to-measure', 'There is no measure or property whose sensitivity could be found.', {
      suggestion: 'Give one, as in: --measure "top = peak of mood(ann)"',
    });
  }
  const probes = overTime.map((text) => probeOf(text, prepared.file.models[0]));
  const scenarios = variants.map(({ prepared: { recipe, inputs } }) => ({
    recipe,
    inputs,
    probes,
    hasCommonDraws: true,
  }));
  const starts = settingsAt(
    free,
    free.map(({ start }) => start),
  );
  new Evaluator(scenarios).rehearse({ scenario: 0, settings: starts, seed }, options.onWarning);
  // A free parameter may open a delay's range, so each is given a value unlike the others'.
  const unlike = settingsAtShares(free, sobolPoints(1, free.length, seed)[0]);
  const hasChance = variants.some((variant) => mayDraw(variant.prepared.file.models[0], unlike));
  const design: Design = { method, names: free.map(({ name }) => name), hasChance, seed };
  const runs = new Runs();
  const total =
    count *
    variants.length *
    (hasChance ? repeat : 1) *
    (free.length + Number(hasChance) + (method === 'sobol' ? 2 : 1));

  function* work(): Work<SensitivityResult> {
    const points = sobolPoints(count, 2 * free.length, seed);
    /** For each point, its sample in each variant. */
    const samples: Sample[][] = [];
    const inVariants = (index: number): Work<Sample[]> =>
      together(variants.map((_, scenario) => sampleAt(points[index], { index, scenario }, prepared, design, runs)));
    try {
      for (let first = 0; first < count; first += GROUP) {
        samples.push(...(yield* together(range(first, Math.min(count, first + GROUP)).map(inVariants))));
        runs.requireOneSuccess();
      }
    } catch (thrown) {
      if (!(thrown instanceof Stopped) || samples.length === 0) throw thrown;
    }
    const summariseAll = (name: string, position: number, resamples: number): Summary[] =>
      variants.map(({ suffix }, v) =>
        summarise(
          name + suffix,
          position,
          samples.map((each) => each[v]),
          design,
          resamples,
        ),
      );
    const summaries = outputs.flatMap((name, position) => summariseAll(name, position, RESAMPLES.measure));
    const instants = probes.flatMap(({ atom, times }) => times.map((time) => ({ state: formatTerm(atom), time })));
    const overTime = instants.flatMap(({ state, time }, i) =>
      summariseAll(state, outputs.length + i, RESAMPLES.instant).flatMap(({ indices }) =>
        indices.map((index) => ({ time, ...index })),
      ),
    );
    const silent = groups(overTime, ({ measure }) => measure).filter(([, all]) =>
      all.every(({ total }) => total === null),
    );
    return {
      ...{ version: 1, method, samples: samples.length, seed, ...runs.count },
      ranges: free.map(({ name, low, high }) => ({ name, low, high })),
      measures: summaries.map(({ spread }) => spread),
      indices: summaries.flatMap(({ indices }) => indices),
      effects: summaries.flatMap(({ effects }) => effects),
      overTime,
      notes: [
        ...failureNotes(runs.count, 'Their samples are left out.'),
        ...summaries.flatMap(({ notes }) => notes),
        ...silent.map(([state]) => ({
          code: 'no-variance',
          message: `${state} has no value, or the same in every sample, at each time.`,
        })),
      ],
      ...(samples.length < count && { interrupted: true }),
    };
  }
  return { scenarios, work: work(), status: (made) => ({ share: made / total, detail: counted(made, 'run') }) };
}

/** `suffix` tells a variant's measures from the others'. */
function prepareVariants(file: LoadedFile, options: SensitivityOptions): { prepared: Prepared; suffix: string }[] {
  const given = Object.entries(
    options.variants ?? declaredVariants(declaredAnalysis(file, 'sensitivity', options.name)),
  );
  return (given.length > 0 ? given : [['', {}] as const]).map(([name, settings]) => {
    const prepared = prepare('sensitivity', file, { ...options, settings: { ...options.settings, ...settings } });
    requireFree(prepared);
    const fixed = prepared.free.find((each) => Object.hasOwn(settings, each.name));
    if (fixed) fail('bad-design', `The variant ${name} sets ${fixed.name}, which is free.`);
    return { prepared, suffix: name && ` in ${name}` };
  });
}

/** Where nothing says what to study, it is every measure and property that the file has. */
function withDeclared(file: LoadedFile, options: SensitivityOptions): SensitivityOptions {
  const declared = declaredAnalysis(file, 'sensitivity', options.name);
  const { method, samples, 'over time': states } = declared?.lines ?? {};
  const isAsked = options.measures ?? options.properties ?? options.overTime;
  const isDeclared = declared?.measures.length || declared?.checks.length || states;
  const properties = [...checkable([...file.properties, ...(options.check?.properties ?? [])]).values()];
  const everything = {
    measures: [...new Set(declaredMeasures(file).map(({ name }) => name))],
    properties: properties.filter((each) => !isAcrossTraces(each) && !each.errors?.length).map(({ name }) => name),
  };
  const { measures = [], properties: named = [], overTime } = options;
  return {
    ...options,
    method: options.method ?? (method?.[0].name as SensitivityOptions['method']),
    samples: options.samples ?? samples?.[0].numbers[0],
    ...(isAsked
      ? { measures, properties: named, overTime }
      : isDeclared
        ? { overTime: states?.map(({ name }) => name) }
        : everything),
  };
}

function probeOf(text: string, model: Model): Probe {
  const atom = parseAtom(text);
  const [name, arity, states] = [nameOf(atom), argsOf(atom).length, statesOf(model)];
  const state = states.find((each) => each.name === name && [arity, arity + 1].includes(each.arity));
  if (!state) {
    fail('unknown-state', `The model has no state ${formatTerm(atom)}.`, {
      suggestion:
        didYouMean(
          name,
          states.map((each) => each.name),
        ) ?? 'Name one with all its arguments but its value, as in mood(ann).',
    });
  }
  const times = ticks(model.start, model.end, INSTANTS).filter((time) => time < model.end);
  return { atom, valued: state.arity > arity, times };
}

/**
 * Each sample has seeds of its own, which stay while a parameter changes. A model that draws gets one more run with
 * other seeds and the same parameters, which shows what chance alone does. Morris's step is from a quarter to three
 * quarters of the range: a fixed one would miss an effect that repeats with it, and a short one would magnify a leap.
 */
function* sampleAt(
  point: readonly number[],
  { index, scenario }: { index: number; scenario: number },
  prepared: Prepared,
  design: Design,
  runs: Runs,
): Work<Sample> {
  const { free, seed } = prepared;
  const repeat = design.hasChance ? (prepared.repeat ?? 1) : 1;
  const seeds = (set: number): number[] =>
    Array.from({ length: repeat }, (_, k) => seedOf(seed, (2 * index + set) * repeat + k + 1));
  const base = point.slice(0, free.length);
  const other = point
    .slice(free.length)
    .map((share, j) => (design.method === 'sobol' ? share : (base[j] + 0.25 + share / 2) % 1));
  const meansAt = (points: readonly (readonly number[])[], set: number): Work<(Float64Array | undefined)[]> =>
    runs.means(
      scenario,
      points.map((shares) => settingsAtShares(free, shares)),
      seeds(set),
    );
  const numbers = yield* together([
    meansAt([base, ...other.map((share, j) => base.with(j, share))], 0),
    meansAt([...(design.hasChance ? [base] : []), ...(design.method === 'sobol' ? [other] : [])], 1),
  ]);
  return { numbers: numbers.flat(), steps: [...other.map((share, j) => share - base[j]), 0.5] };
}
