import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { decodeText } from '../../core/decode.js';
import type { Source } from '../../core/diagnostic.js';
import { inputNames } from '../../experiment/design.js';
import { MANIFEST_FORMAT, parseManifest } from '../../experiment/manifest.js';
import type { FolderOptions, InputReading, Manifest } from '../../experiment/manifest.js';
import type { Plan } from '../../experiment/plan.js';
import { pathOfInput } from '../../trace/reading-flags.js';
import { builtPath, version } from '../assets.js';
import { readBytes } from '../read.js';
import { LAYOUT } from './layout.js';

type Substance = Pick<Manifest, 'plan' | 'inputs' | 'reading'>;

let build: string | undefined;

/** Any change to the code that makes the runs could change their results, whatever the version's number says. */
export function thisBuild(): Pick<Manifest, 'leadsto' | 'build'> {
  return { leadsto: version(), build: (build ??= digest(readFileSync(builtPath('workers/run.cjs')))) };
}

export function isOfThisBuild(manifest: Manifest): boolean {
  return manifest.leadsto === thisBuild().leadsto && manifest.build === thisBuild().build;
}

export function manifestOf(plan: Plan, reading: InputReading, options: FolderOptions): Manifest {
  const inputs = inputNames(plan.design).map((name) => ({
    name,
    file: storedName(name, readBytes(pathOfInput(name), options.limits)),
  }));
  const substance = { inputs, reading, plan };
  return { ...MANIFEST_FORMAT, ...thisBuild(), id: idOf(substance), options, ...substance };
}

export function storedName(name: string, bytes: Uint8Array): string {
  return `${digest(bytes)}${extname(pathOfInput(name)).toLowerCase()}`;
}

function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

function idOf(manifest: Substance): string {
  return digest(JSON.stringify(decisiveParts(manifest)));
}

/** What decides the results, under the words by which a refusal names it. Stored ids depend on these words. */
function decisiveParts({ plan, inputs, reading }: Substance): Record<string, unknown> {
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
  const [before, now] = [stored, asked].map((manifest) => decisiveParts(usersShare(manifest)));
  const part = Object.keys(now).find((key) => JSON.stringify(before[key]) !== JSON.stringify(now[key]));
  if (part === undefined) return undefined;
  if (part === 'the model') return `the model has changed${whereChanged(stored.plan.sources, asked.plan.sources)}`;
  if (part === 'the file of properties')
    return `the properties have changed${whereChanged(stored.plan.propertySources, asked.plan.propertySources)}`;
  const isSimple = typeof before[part] !== 'object' && typeof now[part] !== 'object';
  return `${part} has changed${isSimple ? `, from ${before[part] ?? 'none'} to ${now[part] ?? 'none'}` : ''}`;
}

/** Leaves out what comes from leadsto and may differ in another release: its library, and what it found in the model. */
function usersShare({ plan, inputs, reading }: Substance): Substance {
  const [sources, propertySources] = [plan.sources, plan.propertySources].map(usersSources);
  return { plan: { ...plan, sources, propertySources }, inputs, reading: { ...reading, signatures: undefined } };
}

function usersSources(sources: readonly Source[]): Source[] {
  return sources.filter(({ name }) => !name.startsWith('std:'));
}

function whereChanged(...versions: (readonly Source[])[]): string {
  const [before, now] = versions.map(usersSources);
  const index = now.findIndex(({ text }, i) => text !== before[i]?.text);
  if (index < 0 || index >= before.length) return '';
  const [old, lines] = [before[index], now[index]].map(({ text }) => text.split('\n'));
  const line = lines.findIndex((text, i) => text !== old[i]);
  return ` (${now[index].name}:${line < 0 ? lines.length : line + 1})`;
}

export function hasManifest(folder: string): boolean {
  return existsSync(join(folder, LAYOUT.manifest));
}

export function readManifest(folder: string): Manifest {
  const file = join(folder, LAYOUT.manifest);
  return parseManifest(decodeText(readBytes(file)), file, (manifest) => idOf(manifest) === manifest.id);
}
