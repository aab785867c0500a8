import { existsSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fail, warning } from '../../core/diagnostic.js';
import type { Manifest } from '../../experiment/manifest.js';
import { traceFileNamer } from '../../experiment/names.js';
import type { Plan } from '../../experiment/plan.js';
import { Results } from '../../experiment/results.js';
import { Schedule, type Shard } from '../../experiment/schedule.js';
import { CONTRASTS_FILE, TABLE_FILES } from '../../experiment/tables.js';
import { attempt } from '../file-errors.js';
import { pathOfInput } from '../../trace/reading-flags.js';
import { readBytes } from '../read.js';
import { draftedName, writeWhole } from '../write.js';
import { removeExcerpts } from './excerpts.js';
import type { Conduct } from './execute.js';
import { removePartialJournals } from './journal.js';
import { LAYOUT, makeFolder, namesIn } from './layout.js';
import { withLock } from './lock.js';
import { differenceOf, hasManifest, isOfThisBuild, readManifest, storedName, thisBuild } from './manifest.js';
import { isFinished, readProgress } from './progress.js';
import type { WorkerSetup } from './protocol.js';

const RESULT_FILES = [...TABLE_FILES, LAYOUT.journal];

/** Refuses a folder that holds other results. It gives the folder's manifest, if it has one yet. */
export function checkFolder(folder: string, asked: Manifest): Manifest | undefined {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    fail('not-a-folder', `${folder} is a file, and an experiment is written into a folder.`);
  // Looked for first: another command may be starting here, and it writes its manifest before any result.
  const foreign = RESULT_FILES.find((name) => existsSync(join(folder, name)));
  const suggestion = 'Use another folder, or --overwrite to discard its results.';
  if (!hasManifest(folder)) {
    if (!foreign) return undefined;
    fail('foreign-folder', `${folder} holds a ${foreign} but no manifest, so it cannot be resumed.`, { suggestion });
  }
  const stored = readManifest(folder);
  const difference = differenceOf(stored, asked);
  if (!difference) return stored;
  fail('changed-experiment', `${folder} holds another experiment: ${difference}.`, { suggestion });
}

/**
 * Gives the manifest that the runs are to follow, writing it if the folder is new. A stored one differs from the one
 * asked for only in where the files lay, and is preferred so that all runs say the same.
 */
export async function openFolder(folder: string, asked: Manifest, conduct: Conduct): Promise<Manifest> {
  const { options } = asked;
  const stored = checkFolder(folder, asked);
  if (stored && isOfThisBuild(stored) && isDeepStrictEqual(stored.options, options)) return stored;
  return withLock(folder, 'setup', conduct, () => {
    const found = { ...(checkFolder(folder, asked) ?? withInputsCopied(folder, asked)), options };
    const manifest = isOfThisBuild(found) ? found : takeOver(folder, found, conduct);
    writeWhole(join(folder, LAYOUT.manifest), `${JSON.stringify(manifest, undefined, 2)}\n`);
    return manifest;
  });
}

/** Another release's results stand if nothing is missing. Otherwise they go, so that no table mixes two releases. */
function takeOver(folder: string, manifest: Manifest, { onWarning }: Conduct): Manifest {
  const progress = readProgress(folder, manifest);
  if (isFinished(progress)) return manifest;
  if (progress.schedule.progress().done > 0 || progress.across) {
    const message = `The runs in ${folder} are from another release of leadsto, whose results could differ. They are made again.`;
    onWarning?.(warning('other-release', message));
  }
  discardRuns(folder, manifest.plan);
  return { ...manifest, ...thisBuild() };
}

function withInputsCopied(folder: string, manifest: Manifest): Manifest {
  for (const { name, file } of manifest.inputs) {
    const bytes = readBytes(pathOfInput(name), { fileSize: Infinity });
    if (storedName(name, bytes) !== file) fail('changed-input', `${name} changed while the experiment was starting.`);
    makeFolder(join(folder, LAYOUT.inputs));
    writeWhole(join(folder, LAYOUT.inputs, file), bytes);
  }
  return manifest;
}

export function setupOf(manifest: Manifest, folder?: string): WorkerSetup {
  const { plan, reading, options } = manifest;
  return {
    plan,
    reading,
    folder,
    limits: options.limits,
    traces: options.traces,
    inputs: inputPaths(manifest, folder),
  };
}

/** Where each input is read from: its copy in the folder, or without a folder the file itself. */
export function inputPaths({ inputs }: Manifest, folder?: string): Record<string, string> {
  const copyOf = (file: string): string => {
    const path = join(folder as string, LAYOUT.inputs, file);
    if (storedName(file, readBytes(path, { fileSize: Infinity })) === file) return path;
    fail('changed-input', `${path} is not the input that the experiment started with.`);
  };
  return Object.fromEntries(
    inputs.map(({ name, file }) => [name, folder === undefined ? pathOfInput(name) : copyOf(file)]),
  );
}

/** Removes what an earlier experiment wrote, and nothing else. The manifest goes last, so a kill leaves it usable. */
export function discardResults(folder: string): void {
  const earlier = hasManifest(folder) ? readManifest(folder) : undefined;
  for (const name of TABLE_FILES) rmSync(join(folder, name), { force: true });
  discardRuns(folder, earlier?.plan);
  if (!earlier) return;
  if (earlier.options.baseline) rmSync(join(folder, CONTRASTS_FILE), { force: true });
  rmSync(join(folder, LAYOUT.manifest));
  for (const { file } of earlier.inputs) rmSync(join(folder, LAYOUT.inputs, file), { force: true });
  for (const name of [LAYOUT.inputs, LAYOUT.traces]) attempt(() => rmdirSync(join(folder, name)));
}

function discardRuns(folder: string, plan?: Plan): void {
  rmSync(join(folder, LAYOUT.journal), { force: true });
  removePartialJournals(folder);
  removeExcerpts(folder);
  if (plan) removeTraces(folder, plan, () => true);
}

/** The paths of the traces that the folder has, of the runs that pass the test, in the order of the runs. */
export function* tracePaths(folder: string, plan: Plan, wanted?: (run: number) => boolean): Generator<string> {
  const names = new Set(namesIn(join(folder, LAYOUT.traces)));
  if (names.size === 0) return;
  const nameOf = traceFileNamer(plan.design);
  for (const run of new Schedule(new Results(plan)).runs(wanted)) {
    if (names.has(nameOf(run))) yield join(folder, LAYOUT.traces, nameOf(run));
  }
}

export function removeTraces(folder: string, plan: Plan, unwanted: (run: number) => boolean): void {
  for (const path of tracePaths(folder, plan, unwanted)) rmSync(path, { force: true });
}

/** Removes the half-written files of workers that were stopped. The caller holds the shard, or else the whole folder. */
export function removeDrafts(folder: string, plan: Plan, shard?: Shard): void {
  const drafts = ['.', LAYOUT.traces, LAYOUT.inputs, LAYOUT.excerpts].flatMap((place) =>
    namesIn(join(folder, place)).flatMap((name) => {
      const file = draftedName(name);
      return file ? [{ path: join(folder, place, name), file, place }] : [];
    }),
  );
  if (drafts.length === 0) return;
  const nameOf = traceFileNamer(plan.design);
  const runs = shard ? [...new Schedule(new Results(plan)).runs(undefined, shard)] : [];
  const ours = new Set(
    shard
      ? runs.flatMap((run) => [nameOf(run), String(run.number)])
      : [...RESULT_FILES, CONTRASTS_FILE, LAYOUT.manifest],
  );
  for (const { path, file, place } of drafts)
    if (ours.has(file) || (!shard && place !== '.')) rmSync(path, { force: true });
}
