import * as v from 'valibot';
import { fail } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import type { Term } from '../core/term.js';
import type { TraceFileOptions, TraceReadOptions } from '../trace/options.js';
import { KEPT_TRACES, type KeptTraces, type Plan, type Reporting } from './plan.js';

export const MANIFEST_FORMAT = { format: 'leadsto-experiment', version: 1 } as const;

/** An experiment folder's manifest.json. */
export interface Manifest extends Readonly<typeof MANIFEST_FORMAT> {
  /** The version of leadsto that makes the runs. */
  readonly leadsto: string;
  /** A digest of the code that makes the runs. The first release wrote none. */
  readonly build?: string;
  /** A digest of all that decides the results. It leaves out where the files lie. */
  readonly id: string;
  readonly options: FolderOptions;
  /** Each by its name in the design, with its copy in the folder's inputs/, which is named after its content. */
  readonly inputs: readonly { readonly name: string; readonly file: string }[];
  readonly reading: InputReading;
  readonly plan: Plan;
}

/** What may change between two commands on one folder. A command that names only the folder takes the last ones. */
export interface FolderOptions extends Reporting {
  readonly traces: KeptTraces;
  readonly limits: RunLimits;
}

/** The engine's limits, and those on one run. */
export interface RunLimits extends Limits {
  readonly seconds?: number;
  readonly megabytes: number;
}

/** How the recorded inputs are to be understood. */
export type InputReading = Omit<TraceReadOptions, keyof TraceFileOptions>;

const [text, number] = [v.string(), v.number()];
const texts = v.array(text);
const term: v.GenericSchema<Term> = v.union([
  number,
  text,
  v.object({ name: text, args: v.array(v.lazy(() => term)) }),
]);
const settings = v.record(text, term);
const sources = v.array(v.object({ name: text, text }));
const count = v.pipe(number, v.safeInteger(), v.minValue(1));
const chance = v.pipe(number, v.gtValue(0), v.ltValue(1));

const PLAN = v.object({
  sources: v.pipe(sources, v.nonEmpty()),
  propertySources: sources,
  experiment: v.optional(text),
  until: v.optional(number),
  design: v.object({
    base: v.object({ settings, inputs: texts }),
    variants: v.array(v.object({ name: text, settings, inputs: texts })),
    factors: v.array(v.object({ name: text, values: v.array(term) })),
    points: v.array(settings),
    family: v.optional(v.array(v.object({ cell: number, member: v.optional(text) }))),
    repeat: count,
    seed: number,
  }),
  measures: texts,
  addedMeasures: texts,
  properties: texts,
  across: texts,
  expectations: v.array(
    v.object({
      property: text,
      verdict: v.picklist(['holds', 'fails']),
      variants: v.optional(texts),
      where: v.optional(settings),
    }),
  ),
  claims: v.array(
    v.object({ property: text, bound: v.picklist(['at least', 'at most']), share: chance, confidence: chance }),
  ),
});

const HEAD = v.object({ format: v.literal(MANIFEST_FORMAT.format), version: number });

const MANIFEST = v.object({
  leadsto: text,
  build: v.optional(text),
  id: text,
  options: v.object({
    traces: v.picklist(KEPT_TRACES),
    confidence: chance,
    baseline: v.optional(v.object({ variant: v.optional(text), member: v.optional(text), settings })),
    limits: v.objectWithRest({ megabytes: v.pipe(number, v.gtValue(0)) }, number),
  }),
  inputs: v.array(v.object({ name: text, file: v.pipe(text, v.regex(/^\w+\.\w+$/)) })),
  reading: v.record(text, v.unknown()),
  plan: PLAN,
});

/** The manifest in some text. `isIntact` can hold it to its id, which takes a hash function that a page lacks. */
export function parseManifest(json: string, file: string, isIntact?: (manifest: Manifest) => boolean): Manifest {
  const refuse = (cause: string, suggestion = 'Use another folder.'): never =>
    fail('bad-manifest', cause, { file, suggestion });
  const value = parseJson(json);
  if (!v.is(HEAD, value)) return refuse('This is not the manifest of an experiment, or it is damaged.');
  const { version } = MANIFEST_FORMAT;
  if (value.version !== version)
    refuse(`The manifest has version ${value.version}, and this leadsto reads ${version}.`, 'Update leadsto.');
  // The value is kept as it was read, since the id depends on the order of its keys.
  const manifest = value as Manifest;
  if (v.safeParse(MANIFEST, value, { abortEarly: true }).success && isIntact?.(manifest) !== false) return manifest;
  return refuse('The manifest has been edited or damaged, so it does not describe the runs.');
}

/** The value of some JSON, or nothing if it is none. */
export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
