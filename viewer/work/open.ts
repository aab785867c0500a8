import { decodeText } from '../../src/core/decode.js';
import { isTableFile, textOfFile } from '../../src/core/table-file.js';
import { diagnosticsOf, error } from '../../src/core/diagnostic.js';
import { readTraces, type Diagnostic, type Source, type Trace } from '../../src/index.js';
import { parseRunTable } from '../../src/library/draw-results.js';
import { fileKindOf, KINDS_VIEWED } from '../../src/library/file-kinds.js';
import { standardFile } from '../../src/library/load.js';
import { needsOf } from '../../src/library/needs.js';
import { CONTRASTS_FILE, parseManifest, restorePropertySettings } from '../../src/library/study.js';
import { isPacked, unpackTraces } from '../../src/trace/packed/traces.js';
import { joinOptions, type Reading, type TraceReadOptions } from '../../src/trace/options.js';
import { optionsOfInput, pathOfInput } from '../../src/trace/reading-flags.js';
import { firstRows, readingOptionsOf } from './preview.js';
import { runOfStudy, usualRuns } from './study.js';
import {
  baseName,
  emptyWorkspace,
  findNamed,
  randomKey,
  unusedName,
  type GivenFile,
  type Project,
  type Run,
  type Study,
  type Workspace,
} from './workspace.js';

const TABLES = ['runs.csv', 'summary.csv', 'across.csv', 'claims.csv', CONTRASTS_FILE, 'journal.jsonl'];

/** Sorts files into models, properties, traces and experiments. A file that another one uses is no more than its part. */
export function openFiles(given: readonly GivenFile[]): Workspace {
  return new Opener(given).open();
}

class Opener {
  private readonly workspace = emptyWorkspace();
  private readonly used = new Set<GivenFile>();
  /** The states of the models and the properties, which settle what a table leaves open. */
  private readonly signatures: string[] = [];

  constructor(private readonly given: readonly GivenFile[]) {}

  open(): Workspace {
    const loaded = this.given
      .filter(({ name, isPart }) => fileKindOf(name) === 'source' && !isPart)
      .map((file) => ({ file, sources: this.sourcesOf(file) }));
    const roots = loaded.filter(({ file }) => !this.used.has(file));
    // Files that use each other leave no root, and the first one reports the cycle.
    for (const { file, sources } of roots.length > 0 ? roots : loaded.slice(0, 1)) {
      this.used.add(file);
      this.addProject(sources, true);
    }
    for (const file of this.given.filter(({ name }) => baseName(name) === 'manifest.json')) {
      this.attempt(file, () => this.addStudy(file));
    }
    for (const file of this.given.filter(
      (each) => fileKindOf(each.name) === 'trace' && !each.isPart && !this.used.has(each),
    )) {
      this.attempt(file, () => this.addRuns(file));
    }
    for (const file of this.given.filter((each) => !this.used.has(each))) this.addOther(file);
    return this.workspace;
  }

  private attempt(file: GivenFile, work: () => void): void {
    this.used.add(file);
    try {
      work();
    } catch (thrown) {
      this.workspace.unread.push(file.name);
      this.workspace.problems.push(...diagnosticsOf(thrown).map((found) => ({ file: file.name, ...found })));
    }
  }

  private take(name: string): GivenFile | undefined {
    const file = findNamed(this.given, (each) => each.name, name);
    if (file) this.used.add(file);
    return file;
  }

  /** The file and all that it reaches, even if it has errors: they are to be put right in the editor. */
  private sourcesOf(file: GivenFile): Source[] {
    const root = { name: file.name, text: decodeText(file.bytes) };
    const found = new Map([[root.name, root.text]]);
    const read = (name: string): string | undefined => {
      const used = name.startsWith('std:') ? undefined : this.take(name);
      const text = used ? textOfFile(name, used.bytes) : standardFile(name);
      if (text !== undefined) found.set(name, text);
      return text;
    };
    // Its errors are passed over, since each evaluation loads the file again and reports them.
    const { inputs, signatures } = needsOf(root, { read });
    this.signatures.push(...signatures);
    for (const name of inputs) this.addInput(name);
    return [...found].map(([name, text]) => ({ name, text }));
  }

  /** An experiment's folder has its own copy of the file, and says how it was read. */
  private addInput(name: string, path: string = pathOfInput(name), reading?: TraceReadOptions): string[] {
    const file = this.take(path);
    if (!file) return [];
    const { inputs } = this.workspace;
    const key = file.name + name.slice(pathOfInput(name).length);
    const options = { ...optionsOfInput(name, reading), keepFalse: true };
    this.attempt(file, () => (inputs[key] ??= this.read(file, options).map((trace) => this.keep(trace))));
    return inputs[key] ?? [];
  }

  private addProject(sources: readonly Source[], opened: boolean): string {
    const { projects } = this.workspace;
    const files = sources.map((source) => [source.name, this.addText(source)] as const);
    const idsOf = (each: Project['files']): string => JSON.stringify(each.map(([, id]) => id).sort());
    const same = projects.find((project) => idsOf(project.files) === idsOf(files));
    if (same) return same.id;
    const id = unusedName(files[0][1], (name) => projects.some((project) => project.id === name));
    projects.push({ id, files, opened });
    return id;
  }

  private addText({ name, text }: Source): string {
    const { files } = this.workspace;
    const same = files.find((file) => file.text === text && baseName(file.name) === baseName(name));
    if (same) return same.id;
    const id = unusedName(name, (candidate) => files.some((file) => file.id === candidate));
    files.push({ id, name, text });
    return id;
  }

  private read(file: GivenFile, given: TraceReadOptions = {}): Trace[] {
    const { name, bytes, warnings = [] } = file;
    this.workspace.problems.push(...warnings);
    if (isPacked(bytes)) return unpackTraces(bytes);
    const onWarning = (warning: Diagnostic): void => void this.workspace.problems.push(warning);
    const [{ previews }, options] = [this.workspace, joinOptions(given, readingOptionsOf(file))];
    if (isTableFile(name)) previews[name] = { rows: firstRows(file, options) };
    const onReading = (account: Reading): void =>
      void (previews[name] = { rows: firstRows(file, account, account.headerRow), account });
    return readTraces(name, bytes, { ...options, signatures: this.signatures, onWarning, onReading });
  }

  private keep(trace: Trace): string {
    const key = randomKey();
    this.workspace.traces.set(key, trace.data);
    return key;
  }

  private addRuns(file: GivenFile, study?: Study): void {
    const { runs } = this.workspace;
    const [traces, stem] = [this.read(file), baseName(file.name).replace(/\.\w+$/, '')];
    for (const read of traces) {
      const trace = study ? restorePropertySettings(study.plan, baseName(file.name), read) : read;
      const { replay, seed } = trace.data;
      const name = trace.name ?? stem;
      const id = unusedName(study ? `${study.id}/${name}` : `${file.name}/${name}`, (each) =>
        runs.some((run) => run.id === each),
      );
      const run: Run = {
        ...{ id, name, seed, until: replay?.until, only: replay?.only, member: trace.name },
        project: replay?.sources.length ? this.addProject(replay.sources, false) : undefined,
        alias: traces.length === 1 ? stem : undefined,
        settings: { ...replay?.propertySettings, ...replay?.settings },
        variant: trace.name?.split(', ')[0],
        inputs: replay?.inputs.map((input) => this.keep(input)) ?? [],
        recorded: this.keep(trace),
      };
      runs.push(run);
    }
  }

  private addStudy(manifest: GivenFile): void {
    const { plan, inputs, reading } = parseManifest(decodeText(manifest.bytes), manifest.name);
    const folder = manifest.name.slice(0, -'manifest.json'.length);
    const inFolder = (part: string): GivenFile[] => this.given.filter(({ name }) => name.startsWith(folder + part));
    const read = (name: string): string | undefined => plan.sources.find((source) => source.name === name)?.text;
    if (inputs.length > 0) this.signatures.push(...needsOf(plan.sources[0], { read }).signatures);
    const [runsFile] = inFolder('runs.csv');
    const study = {
      id: folder.slice(0, -1) || 'experiment',
      project: this.addProject(plan.sources, false),
      plan,
      inputs: Object.fromEntries(
        inputs.map(({ name, file }) => [name, this.addInput(name, `${folder}inputs/${file}`, reading)]),
      ),
      table: runsFile && parseRunTable(runsFile.bytes, runsFile.name),
    };
    if (plan.propertySources.length > 0) this.addProject(plan.propertySources, true);
    this.workspace.studies.push(study);
    const kept = inFolder('traces/');
    for (const file of kept) this.attempt(file, () => this.addRuns(file, study));
    if (kept.length === 0) this.workspace.runs.push(...usualRuns(study).map((number) => runOfStudy(study, number)));
    for (const file of ['traces/', 'inputs/', '.work/', 'slurm/', ...TABLES].flatMap(inFolder)) this.used.add(file);
  }

  private addOther(file: GivenFile): void {
    if (file.isPart || fileKindOf(file.name) === 'part')
      return void this.addText({ ...file, text: decodeText(file.bytes) });
    this.workspace.unread.push(file.name);
    const suggestion = `Open ${KINDS_VIEWED}.`;
    this.workspace.problems.push(
      error('unknown-format', 'This is no model or trace.', { file: file.name, suggestion }),
    );
  }
}
