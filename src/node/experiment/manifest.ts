import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { decodeText } from '../../core/decode.js';
import { fail, type Source } from '../../core/diagnostic.js';
import { inputNames } from '../../experiment/design.js';
import { KEPT_TRACES, type KeptTraces, type Plan } from '../../experiment/plan.js';
import type { TraceFileOptions, TraceReadOptions } from '../../trace/options.js';
import { version } from '../assets.js';
import { readBytes } from '../read.js';
import { LAYOUT } from './layout.js';
import type { RunLimits } from './protocol.js';

const FORMAT = 'leadsto-experiment';
const VERSION = 1;

export interface Manifest {
  readonly format: typeof FORMAT;
  readonly version: number;
  /** The version of leadsto that makes the runs. */
  readonly leadsto: string;
  /** A digest of all that decides the results. It leaves out where the files lie. */
  readonly id: string;
  readonly options: FolderOptions;
  readonly inputs: readonly StoredInput[];
  readonly reading: InputReading;
  readonly plan: Plan;
}

/** What may change between two commands on one folder. A command that names only the folder takes the last ones. */
export interface FolderOptions {
  readonly traces: KeptTraces;
  readonly confidence: number;
  readonly limits: RunLimits;
}

/** How the recorded inputs are to be understood. */
export type InputReading = Omit<TraceReadOptions, keyof TraceFileOptions>;

type Substance = Pick<Manifest, 'plan' | 'inputs' | 'reading'>;

export interface StoredInput {
  /** As the design names it. */
  readonly name: string;
  /** Its copy in the folder's inputs/, which is named after its content. */
  readonly file: string;
}

export function manifestOf(plan: Plan, reading: InputReading, options: FolderOptions): Manifest {
  const inputs = inputNames(plan.design).map((name) => ({
    name,
    file: storedName(name, readBytes(name, options.limits)),
  }));
  const substance = { inputs, reading, plan };
  return { format: FORMAT, version: VERSION, leadsto: version(), id: idOf(substance), options, ...substance };
}

export function storedName(name: string, bytes: Uint8Array): string {
  return `${digest(bytes)}${extname(name).toLowerCase()}`;
}

function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

function idOf(manifest: Substance): string {
  return digest(JSON.stringify(partsOf(manifest)));
}

/** What decides the results, under the words by which a refusal names it. Stored ids depend on these words. */
function partsOf({ plan, inputs, reading }: Substance): Record<string, unknown> {
  const { base, variants, factors, points, repeat, seed, family } = plan.design;
  const textsOf = (sources: readonly Source[]): string[] => sources.map(({ text }) => text);
  const contentOf = (name: string): string | undefined => inputs.find((input) => input.name === name)?.file;
  return {
    'the model': textsOf(plan.sources),
    'the file of properties': textsOf(plan.propertySources),
    'the choice of experiment': plan.experiment,
    'the number of repeats': repeat,
    'the seed': seed,
    'the end time': plan.until,
    'what is set': sortedEntries(base.settings),
    'what is varied': [variants.map(({ name, settings }) => [name, settings]), factors, points, family],
    'the recorded input': [base, ...variants].map((configuration) => configuration.inputs.map(contentOf)),
    'how the input is read': sortedEntries(reading),
    'what is measured': [plan.measures, plan.addedMeasures],
    'what is checked': [plan.properties, plan.across, plan.expectations, plan.claims],
  };
}

function sortedEntries(values: object): [string, unknown][] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Why a folder's runs are not those that are asked for now, if they are not. */
export function differenceOf(stored: Manifest, asked: Manifest): string | undefined {
  if (stored.id === asked.id) return undefined;
  const [before, now] = [partsOf(stored), partsOf(asked)];
  const part = Object.keys(now).find((key) => JSON.stringify(before[key]) !== JSON.stringify(now[key])) as string;
  if (part === 'the model') return `the model has changed${whereChanged(stored.plan.sources, asked.plan.sources)}`;
  if (part === 'the file of properties')
    return `the properties have changed${whereChanged(stored.plan.propertySources, asked.plan.propertySources)}`;
  const isSimple = typeof before[part] !== 'object' && typeof now[part] !== 'object';
  return `${part} has changed${isSimple ? `, from ${before[part] ?? 'none'} to ${now[part] ?? 'none'}` : ''}`;
}

function whereChanged(before: readonly Source[], now: readonly Source[]): string {
  const index = now.findIndex(({ text }, i) => text !== before[i]?.text);
  if (index < 0 || index >= before.length) return '';
  const [old, lines] = [before[index], now[index]].map(({ text }) => text.split('\n'));
  const line = lines.findIndex((text, i) => text !== old[i]);
  return ` (${now[index].name}:${line < 0 ? lines.length : line + 1})`;
}

/** Any later release shows and replays a folder's runs, but adds none: a table never mixes two releases' work. */
export function checkRelease(folder: string, { leadsto }: Manifest): void {
  if (leadsto === version()) return;
  fail(
    'other-release',
    `${folder} lacks runs, and those that it has were made by leadsto ${leadsto}, not ${version()}.`,
    {
      suggestion: `Finish it with leadsto ${leadsto}, or run the experiment into another folder.`,
    },
  );
}

export function hasManifest(folder: string): boolean {
  return existsSync(join(folder, LAYOUT.manifest));
}

export function readManifest(folder: string): Manifest {
  const file = join(folder, LAYOUT.manifest);
  const refuse = (cause: string, suggestion = 'Use another folder.'): never =>
    fail('bad-manifest', cause, { file, suggestion });
  const manifest = parsed(decodeText(readBytes(file))) as Manifest | undefined;
  if (manifest?.format !== FORMAT) return refuse('This is not the manifest of an experiment, or it is damaged.');
  if (manifest.version !== VERSION)
    refuse(`The manifest has version ${manifest.version}, and this leadsto reads ${VERSION}.`, 'Update leadsto.');
  if (!isIntact(manifest)) refuse('The manifest has been edited or damaged, so it does not describe the runs.');
  return manifest;
}

/** The value of some JSON, or nothing if it is none. */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isIntact(manifest: Manifest): boolean {
  try {
    const { traces, confidence, limits } = manifest.options;
    const hasOptions = KEPT_TRACES.includes(traces) && confidence > 0 && confidence < 1 && limits.megabytes > 0;
    return hasOptions && idOf(manifest) === manifest.id && manifest.inputs.every(({ file }) => /^\w+\.\w+$/.test(file));
  } catch {
    return false;
  }
}
