import { fail, type Span } from '../core/diagnostic.js';
import { joinPath } from '../core/paths.js';
import type { Experiment, Factor, InputFile } from '../model/experiment.js';
import { nameOfInput } from '../trace/reading-flags.js';
import { edit, latinHypercube } from './design.js';
import type { Configuration, Design } from './plan.js';
import { REPEAT_FOR_CLAIMS, USUAL_MAX_RUNS, type ExperimentRequest } from './request.js';

/** The declared design, with what the request changes. */
export function planDesign(experiment: Experiment | undefined, request: ExperimentRequest): Design {
  const { settings = {}, inputs = [] } = request;
  const factors = factorsOf(experiment, request);
  const sample = sampleOf(experiment, request);
  const variants = (experiment?.variants ?? []).map((variant) => ({ name: variant.name, ...configure(variant) }));
  const hasClaims = (experiment?.claims.length ?? 0) + (request.claims?.length ?? 0) > 0;
  const repeat = request.repeat ?? experiment?.repeat ?? (hasClaims ? REPEAT_FOR_CLAIMS : 1);
  const seed = request.seed ?? experiment?.seed ?? 1;

  checkCount('repeat', repeat);
  if (sample) checkCount('sample', sample.count);
  checkVariedOnce([...factors, ...(sample?.ranges ?? [])], variants, request);
  checkSize([variants.length || 1, ...factors.map(({ values }) => values.length), sample?.count ?? 1, repeat], request);
  return {
    base: edit(configure(experiment), { settings, inputs }),
    variants,
    factors: factors.map(({ name, values }) => ({ name, values })),
    points: sample ? latinHypercube(sample.ranges, sample.count, seed) : [],
    repeat,
    seed,
  };
}

function configure(declared?: Pick<Experiment, 'settings' | 'inputs'>): Configuration {
  return { settings: { ...declared?.settings }, inputs: declared?.inputs.map(inputName) ?? [] };
}

function inputName({ path, flags, from }: InputFile): string {
  return nameOfInput(joinPath(from.name, path), flags);
}

/** A factor that the request varies anew keeps its place among the columns. */
function factorsOf(
  experiment: Experiment | undefined,
  { vary = {}, settings = {}, sample }: ExperimentRequest,
): Factor[] {
  const isTaken = (name: string): boolean =>
    Object.hasOwn(settings, name) || !!sample?.ranges.some((range) => range.name === name);
  const declared = (experiment?.factors ?? []).filter(({ name }) => !isTaken(name));
  const asked = Object.entries(vary).map(([name, values]) => ({ name, values }));
  const factors = [...new Map<string, Factor>([...declared, ...asked].map((factor) => [factor.name, factor])).values()];
  for (const { name, values, span } of factors) {
    if (values.length === 0) fail('empty-factor', `${name} is varied over no values.`, { span });
  }
  return factors;
}

function sampleOf(experiment: Experiment | undefined, request: ExperimentRequest): Experiment['sample'] {
  const taken = { ...request.settings, ...request.vary };
  const asked = request.sample?.ranges ?? [];
  const declared = (experiment?.sample?.ranges ?? []).filter(
    ({ name }) => !Object.hasOwn(taken, name) && !asked.some((range) => range.name === name),
  );
  const ranges = [...declared, ...asked];
  for (const { name, low, high, span } of ranges) {
    if (!(low < high && Number.isFinite(high - low)))
      fail('empty-range', `${name} is sampled from ${low} to ${high}, which is no range.`, { span });
  }
  if (request.sample && ranges.length === 0)
    fail('empty-range', 'The sample has no range to draw from.', { suggestion: 'Add --range NAME=LOW:HIGH.' });
  if (ranges.length === 0) return undefined;
  const count = request.sample?.count ?? experiment?.sample?.count;
  if (count !== undefined) return { count, ranges };
  fail('bad-count', 'Nothing says how many points to sample.', { suggestion: 'Add --sample N.' });
}

function checkCount(what: string, count: number): void {
  if (!Number.isSafeInteger(count) || count < 1)
    fail('bad-count', `${what} is ${count}, but it must be a whole number, 1 or more.`);
}

function checkVariedOnce(
  varied: readonly Pick<Factor, 'name' | 'span'>[],
  variants: Design['variants'],
  { settings = {} }: ExperimentRequest,
): void {
  varied.forEach(({ name, span }, i) => {
    if (Object.hasOwn(settings, name)) fail('varied-twice', `${name} is both set and varied.`, { span });
    if (varied.findIndex((other) => other.name === name) < i)
      fail('varied-twice', `${name} is varied twice.`, { span });
  });
  for (const { name, span } of varied) {
    const variant = variants.find((each) => Object.hasOwn(each.settings, name));
    if (variant) failByVariants(`The variant ${variant.name} sets ${name}, so it cannot be varied too.`, span);
  }
  for (const name of Object.keys(settings)) {
    if (variants.length > 0 && variants.every((each) => Object.hasOwn(each.settings, name)))
      failByVariants(`Every variant has its own value for ${name}, so setting it would change nothing.`);
  }
}

function failByVariants(message: string, span?: Span): never {
  fail('varied-twice', message, { span, suggestion: "Change the variants, or give the model's own file instead." });
}

export function checkSize(counts: readonly number[], { maxRuns = USUAL_MAX_RUNS }: ExperimentRequest): void {
  const runs = counts.reduce((product, count) => product * count);
  if (runs <= maxRuns) return;
  fail('too-many-runs', `The design has ${runs} runs, more than the limit of ${maxRuns}.`, {
    suggestion: 'If this is meant, raise the limit with --max-runs.',
  });
}
