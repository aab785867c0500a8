import { select } from 'd3';
import { traceFormatOf, USUAL_RUNS, type PageData, type PageFile } from '../../src/internal.js';
import type { App } from '../app.js';
import { baseName, unusedName, type GivenFile } from '../work/workspace.js';

const SERVER_GONE = 'The command that serves this page has stopped, so the page does not follow its files.';

function fromBase64(content: string): Uint8Array<ArrayBuffer> {
  // Newer browsers have it built in, and several times faster.
  const { fromBase64: builtIn } = Uint8Array as { fromBase64?: typeof fromBase64 };
  if (builtIn) return builtIn(content);
  const text = atob(content);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

async function inflate({ name, content }: PageFile): Promise<GivenFile> {
  const stream = new Blob([fromBase64(content)]).stream().pipeThrough(new DecompressionStream('gzip'));
  return { name, bytes: new Uint8Array(await new Response(stream).arrayBuffer()) };
}

async function readFile(file: File, name: string = file.name): Promise<GivenFile> {
  return { name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** A folder's entries come in batches. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, entries] = [folder.createReader(), [] as FileSystemEntry[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    entries.push(...batch.filter(({ name }) => !name.startsWith('.')));
  }
}

async function readEntry(entry: FileSystemEntry, most: number = Infinity): Promise<GivenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [await readFile(file, entry.fullPath.slice(1))];
  }
  const entries = (await entriesOf(entry as FileSystemDirectoryEntry)).slice(0, most);
  const isExperiment = entries.some(({ name }) => name === 'manifest.json');
  const read = entries.map((each) => readEntry(each, isExperiment && each.name === 'traces' ? USUAL_RUNS : Infinity));
  return (await Promise.all(read)).flat();
}

function isSame({ bytes }: GivenFile, other: GivenFile): boolean {
  return bytes.length === other.bytes.length && bytes.every((byte, i) => byte === other.bytes[i]);
}

/** The page's files: those that came with it, as they now are on disk, and those that were dropped on it. */
export class Intake {
  private own: GivenFile[] = [];
  private dropped: GivenFile[] = [];
  private notes: readonly string[] = [];

  constructor(private readonly app: App) {
    const body = select(document.body);
    const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes('Files') ?? false;
    body.on('dragleave', () => body.classed('dropping', false));
    // These come before the editor's own, which would paste a dropped file into the model.
    const onDrag = (event: DragEvent): void => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      body.classed('dropping', event.type === 'dragover');
      if (event.type !== 'drop') return;
      const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === 'file');
      void this.take(
        items
          .map((item) => [item.webkitGetAsEntry(), item.getAsFile() as File] as const)
          .map(([entry, file]) => entry ?? file),
      );
    };
    body.on('dragover drop', onDrag, { capture: true });
  }

  async start(data: PageData): Promise<void> {
    if (!data.served) return this.receive(data);
    // The server speaks once on connecting, and again after each change.
    const events = new EventSource('changes');
    let queue = Promise.resolve();
    events.onmessage = () => {
      queue = queue.then(async () => this.receive(await (await fetch('files')).json())).catch(() => {});
    };
    events.onerror = () => {
      events.close();
      this.app.notify(SERVER_GONE);
    };
  }

  /** A model replaces the one of its name. A trace joins the one of its name, so that the two can be compared. */
  async take(sources: readonly (File | FileSystemEntry)[]): Promise<void> {
    try {
      const read = sources.map((source) => (source instanceof File ? readFile(source) : readEntry(source)));
      for (const file of (await Promise.all(read)).flat()) {
        const namesakes = this.files().filter(({ name }) => name === file.name || baseName(name) === file.name);
        if (namesakes.some((other) => isSame(file, other))) continue;
        const isTaken = (name: string): boolean => this.files().some((other) => other.name === name);
        const joins = traceFormatOf(file.name) && !file.name.includes('/');
        const name = joins ? unusedName(file.name, isTaken) : namesakes.length === 1 ? namesakes[0].name : file.name;
        this.dropped = [...this.dropped.filter((other) => other.name !== name), { ...file, name }];
      }
      this.app.session.open(this.files());
    } catch (thrown) {
      this.app.notify(`A file could not be read. ${(thrown as Error).message}`);
    }
  }

  private files(): GivenFile[] {
    return [...new Map([...this.own, ...this.dropped].map((file) => [file.name, file])).values()];
  }

  private async receive({ files, notes }: PageData): Promise<void> {
    const own = await Promise.all(files.map(inflate));
    const isNew = (file: GivenFile): boolean => !this.own.some((old) => old.name === file.name && isSame(old, file));
    const renewed = own.filter(isNew).map(({ name }) => name);
    this.dropped = this.dropped.filter(({ name }) => !renewed.includes(name));
    this.own = own;
    this.app.store.set(
      (draft) => (draft.notices = [...draft.notices.filter((text) => !this.notes.includes(text)), ...notes]),
    );
    this.notes = notes;
    this.app.session.open(this.files());
  }
}
