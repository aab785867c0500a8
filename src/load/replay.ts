import { fail, type Source } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { normaliseParts } from '../core/paths.js';
import { equalTerms } from '../core/term.js';
import type { SimulationOptions } from '../engine/options.js';
import type { Model } from '../model/model.js';
import type { LoadOptions, Specification } from '../model/specification.js';
import type { Replay, Trace } from '../trace/trace.js';
import { loadSpecification } from './specification.js';

const PORTABLE = new WeakMap<readonly Source[], readonly Source[]>();

/** What it takes to make a run again, on any machine. */
export function replayOf(
  { sources }: Specification,
  { settings = {}, until }: LoadOptions,
  { inputs = [], only }: SimulationOptions,
): Replay {
  if (!PORTABLE.has(sources)) {
    const folder = sources[0].name.split('/').slice(0, -1);
    PORTABLE.set(
      sources,
      sources.map(({ name, text }) => ({ name: relativeName(name, folder), text })),
    );
  }
  return {
    sources: PORTABLE.get(sources)!,
    settings,
    ...(until !== undefined && { until }),
    inputs: inputs.map((input) => input.with({ replay: undefined })),
    ...(only && { only }),
  };
}

/** The model's file as it was loaded for a trace, from what the trace itself holds. */
export function specificationOfTrace(trace: Trace, limits?: Partial<Limits>): Specification {
  const { replay } = trace.data;
  if (!replay?.sources.length) {
    fail('no-model', 'This trace does not hold the model that made it.', {
      suggestion: 'Only a .jsonl trace does. Make one with: leadsto run MODEL -o trace.jsonl',
    });
  }
  const { sources, settings, until } = replay;
  return loadSpecification(sources[0], { settings, until, limits, read: (name) => findSource(sources, name)?.text });
}

export function modelOfTrace(trace: Trace, limits?: Partial<Limits>): Model {
  const { models } = specificationOfTrace(trace, limits);
  const recorded = Object.entries(trace.data.parameters ?? {});
  const hasParameters = ({ parameters }: Model): boolean =>
    recorded.length > 0 && recorded.every(([name, value]) => name in parameters && equalTerms(parameters[name], value));
  const model =
    models.length === 1 ? models[0] : (models.find((run) => run.runName === trace.name) ?? models.find(hasParameters));
  return model ?? fail('no-model', `The model that this trace holds has no run named ${trace.name}.`);
}

/** A name as seen from the model's folder, so that a trace is the same wherever it was made, and names no home folder. */
function relativeName(name: string, folder: readonly string[]): string {
  const isAbsolute = (path: string): boolean => /^([a-z]:)?\//i.test(path);
  if (name.startsWith('std:') || isAbsolute(name) !== isAbsolute(`${folder.join('/')}${folder.length ? '/' : ''}`))
    return name;
  const [from, to] = [normaliseParts(folder), normaliseParts(name.split('/'))];
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/');
}

/** A path that is absolute, or that leaves the model's folder and comes back, only ends as the recorded name does. */
function findSource(sources: readonly Source[], name: string): Source | undefined {
  const tailOf = (source: Source): string => `/${source.name.replace(/^(\.\.\/)+/, '')}`;
  return (
    sources.find((source) => source.name === name) ??
    sources.filter((source) => name.endsWith(tailOf(source))).sort((a, b) => tailOf(b).length - tailOf(a).length)[0]
  );
}
