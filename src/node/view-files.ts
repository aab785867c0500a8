import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { gzipSync } from 'node:zlib';
import { fail, LeadstoError, type Diagnostic } from '../core/diagnostic.js';
import { conditionCount, runAt } from '../experiment/design.js';
import { fileKindOf, KINDS_VIEWED } from '../library/file-kinds.js';
import { needsOf } from '../library/needs.js';
import type { PageData } from '../library/page-data.js';
import type { TraceReadOptions } from '../trace/options.js';
import { pathOfInput } from '../trace/reading-flags.js';
import { packTraces } from '../trace/packed/traces.js';
import { tracePaths } from './experiment/folder.js';
import { LAYOUT, namesIn } from './experiment/layout.js';
import { readManifest } from './experiment/manifest.js';
import { experimentFolderOf } from './experiment/read-folder.js';
import { readBytes } from './read.js';
import { readSource, readUsedFile } from './sources.js';
import { readTraceFile } from './traces.js';

export interface GatherOptions extends TraceReadOptions {
  /** The most traces to take from an experiment's folder. */
  readonly runs: number;
  /** The names of further files that edits in the page use. */
  readonly wanted?: readonly string[];
}

export interface Gathered {
  readonly data: PageData;
  /** Every path on which the data depends, whether or not it exists. */
  readonly paths: readonly string[];
  /** The first model or properties that was named, or else the first path. Unsaved work belongs to it. */
  readonly subject: string;
  /** The path of each model and file of properties, by its name in the page. */
  readonly sources: ReadonlyMap<string, string>;
  /** Errors in the text of a model. The page has that text, and shows them in its editor. */
  readonly modelErrors: readonly Diagnostic[];
  /** Errors for which a file was left out. */
  readonly fileErrors: readonly Diagnostic[];
}

/** A page holds no more of an experiment's traces than this many bytes, or a browser could not open it. */
const MOST_BYTES = 200e6;
/** The page inflates one piece while it reads the next. */
const PIECE_BYTES = 1 << 20;

/** Collects all that the viewer needs to show some files: what models use, and what an experiment's folder holds. */
export function gatherFiles(paths: readonly string[], options: GatherOptions): Gathered {
  const gatherer = new Gatherer(options);
  for (const path of paths) gatherer.add(path);
  return gatherer.finish(paths.map((path) => resolve(path)));
}

class Gatherer {
  private readonly contents = new Map<string, Uint8Array>();
  private readonly traces = new Set<string>();
  private readonly sources = new Set<string>();
  private readonly paths = new Set<string>();
  private readonly signatures: string[] = [];
  private readonly notes: string[] = [];
  private readonly warnings = new Map<string, Diagnostic[]>();
  private readonly modelErrors: Diagnostic[] = [];
  private readonly fileErrors: Diagnostic[] = [];

  constructor(private readonly options: GatherOptions) {}

  add(path: string): void {
    this.paths.add(path);
    collect(this.fileErrors, () => {
      const folder = experimentFolderOf(path);
      if (folder) this.addExperiment(folder);
      else if (isFolder(path)) this.addFolder(path);
      else if (fileKindOf(path) === 'source') this.addSpecification(path);
      else if (fileKindOf(path) === 'trace') this.traces.add(path);
      else {
        const suggestion = `Name ${KINDS_VIEWED}.`;
        fail('unknown-format', `${path} is not named as a model, as properties or as a trace.`, { suggestion });
      }
    });
  }

  finish(named: readonly string[]): Gathered {
    // These come last, because a trace that an experiment feeds to its runs is no run itself.
    for (const path of this.traces) {
      if (!this.contents.has(resolve(path))) collect(this.fileErrors, () => this.addTrace(path));
    }
    // Names rest on what was named alone, so that they stay as they are when a file comes to use more or fewer.
    const folder = sharedFolder(named.map((path) => (isFolder(path) ? path : dirname(path))));
    const nameOf = (path: string): string => relative(folder, path).replaceAll(sep, '/');
    const parts = this.addWanted(folder);
    const files = [...this.contents].map(([path, bytes]) => ({
      name: nameOf(path),
      pieces: piecesOf(bytes),
      warnings: this.warnings.get(path),
      ...(this.options.wanted && { canSave: this.sources.has(path), isPart: parts.includes(path) }),
    }));
    const { modelErrors, fileErrors, notes } = this;
    const sources = new Map([...this.sources].map((path) => [nameOf(path), path]));
    const subject = named.find((path) => fileKindOf(path) === 'source') ?? named[0] ?? folder;
    return { data: { files, notes }, paths: [...this.paths], subject, sources, modelErrors, fileErrors };
  }

  /** The page gets only files of our own kinds, and only from the folders of those that it has, or below. */
  private addWanted(folder: string): string[] {
    const roots = [folder, ...[...this.sources].map((path) => dirname(path))].filter((path) => existsSync(path));
    const isInReach = (path: string): boolean => roots.some((root) => isWithin(realpathSync(root), realpathSync(path)));
    const wanted = (this.options.wanted ?? []).map((name) => resolve(folder, name)).filter((path) => fileKindOf(path));
    for (const path of wanted) this.paths.add(path);
    const found = wanted.filter((path) => !this.contents.has(path) && existsSync(path) && isInReach(path));
    for (const path of found) collect([], () => this.addSource(path));
    return found;
  }

  private addSource(path: string): void {
    this.addFile(path);
    if (fileKindOf(path) !== 'trace') this.sources.add(resolve(path));
  }

  private addFile(path: string): void {
    this.paths.add(path);
    this.contents.set(resolve(path), readBytes(path, this.options.limits));
  }

  private addFolder(folder: string): void {
    // In a folder, text files and workbooks are mostly notes.
    const names = namesIn(folder).filter(
      (name) => ['source', 'trace'].includes(fileKindOf(name) ?? '') && !/\.(txt|xls[xm])$/i.test(name),
    );
    if (names.length === 0) fail('nothing-to-view', `${folder} holds no model, trace or experiment.`);
    for (const name of names) this.add(join(folder, name));
  }

  private addSpecification(path: string): void {
    const { limits } = this.options;
    this.addSource(path);
    const read = (name: string): string | undefined => {
      const text = readUsedFile(name, limits);
      if (name.startsWith('std:')) return text;
      this.paths.add(name);
      if (text !== undefined) this.addSource(name);
      return text;
    };
    const { inputs, signatures, errors } = needsOf(readSource(path, limits), { read, limits });
    this.signatures.push(...signatures);
    this.modelErrors.push(...errors);
    for (const name of inputs) collect(this.modelErrors, () => this.addFile(pathOfInput(name)));
  }

  /** The page gets the trace as it was understood, so that columns which were passed over do not travel with it. */
  private addTrace(path: string): void {
    const warnings: Diagnostic[] = [];
    const onWarning = (found: Diagnostic): void => {
      this.options.onWarning?.(found);
      warnings.push({ ...found, file: basename(path), span: undefined });
    };
    const traces = readTraceFile(path, { ...this.options, signatures: this.signatures, onWarning });
    let name = resolve(path).replace(/\.\w+$/, '.jsonl');
    if (
      this.contents.has(name) ||
      (name !== resolve(path) && [...this.traces].some((other) => resolve(other) === name))
    ) {
      name = `${resolve(path)}.jsonl`;
    }
    this.contents.set(name, packTraces(traces));
    if (warnings.length > 0) this.warnings.set(name, warnings);
  }

  /** A damaged trace goes as it is, so that the page can name it and show the rest of its experiment. */
  private addKeptTrace(path: string): void {
    this.paths.add(path);
    const { limits } = this.options;
    collect([], () => this.contents.set(resolve(path), packTraces(readTraceFile(path, { limits }))));
    if (!this.contents.has(resolve(path))) this.addFile(path);
  }

  private addExperiment(folder: string): void {
    const { plan, inputs } = readManifest(folder);
    const { runs: most } = this.options;
    this.addFile(join(folder, LAYOUT.manifest));
    for (const { file } of inputs) this.addFile(join(folder, LAYOUT.inputs, file));
    if (namesIn(folder).includes('runs.csv')) this.addFile(join(folder, 'runs.csv'));
    const kept = [...tracePaths(folder, plan)];
    const repeats = Math.max(1, Math.floor(most / conditionCount(plan.design)));
    const early = tracePaths(folder, plan, (run) => runAt(plan.design, run).repeat <= repeats);
    let bytes = 0;
    const fits = (path: string): boolean => (bytes += statSync(path).size) <= MOST_BYTES;
    const chosen = new Set([...new Set([...early, ...kept])].slice(0, most).filter(fits));
    for (const path of kept) if (chosen.has(path)) this.addKeptTrace(path);
    if (chosen.size === kept.length) return;
    this.notes.push(
      `The page holds ${chosen.size} of the experiment's ${kept.length} traces. Its Experiment tab makes any other again.`,
    );
  }
}

function piecesOf(bytes: Uint8Array): string[] {
  return Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, i) =>
    gzipSync(bytes.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES), { level: 4 }).toString('base64'),
  );
}

function collect(errors: Diagnostic[], work: () => void): void {
  try {
    work();
  } catch (thrown) {
    if (!(thrown instanceof LeadstoError)) throw thrown;
    errors.push(...thrown.diagnostics);
  }
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Names start from here, so that a page that is mailed says nothing of the folders above. */
function sharedFolder(folders: readonly string[]): string {
  let shared = folders[0] ?? resolve();
  while (!folders.every((folder) => isWithin(shared, folder)) && shared !== dirname(shared)) shared = dirname(shared);
  return shared;
}
