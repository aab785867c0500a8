import { select } from 'd3';
import { fileKindOf } from '../../src/library/file-kinds.js';
import type { PageData } from '../../src/library/page-data.js';
import type { App } from '../app.js';
import { inflate } from '../work/inflate.js';
import { baseName, unusedName, type GivenFile } from '../work/workspace.js';
import { readDropped } from './dropped.js';
import { readEmbedded, unpack, type Delivery } from './embedded.js';

const SERVER_GONE = 'The command that serves this page has stopped, so the page does not follow its files.';
const DAMAGED = 'This page is cut short or damaged, so its files cannot be read. Copy it again, or write it again.';

function isSame({ bytes }: GivenFile, other: GivenFile): boolean {
  return bytes.length === other.bytes.length && bytes.every((byte, i) => byte === other.bytes[i]);
}

/** The page's files: those that came with it, as they now are on disk, and those that were dropped on it. */
export class Intake {
  private own: readonly GivenFile[] = [];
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
      if (event.type === 'drop') void this.take(readDropped(event.dataTransfer as DataTransfer));
    };
    body.on('dragover drop', onDrag, { capture: true });
  }

  async start(): Promise<void> {
    try {
      const data = await readEmbedded(this.app.engine);
      if (data.served) this.follow();
      else this.receive(data);
    } catch {
      this.app.notify(DAMAGED);
      this.app.workbench.open(this.files());
    }
  }

  private follow(): void {
    // The server speaks once on connecting, and again after each change.
    const events = new EventSource('changes');
    let queue = Promise.resolve();
    events.onmessage = () => {
      queue = queue.then(() => this.fetchFiles()).catch(() => {});
    };
    events.onerror = () => {
      events.close();
      this.app.notify(SERVER_GONE);
    };
  }

  /** A model replaces the one of its name. A trace joins the one of its name, so that the two can be compared. */
  async take(files: Promise<readonly GivenFile[]>): Promise<void> {
    try {
      for (const file of await files) {
        const namesakes = this.files().filter(({ name }) => name === file.name || baseName(name) === file.name);
        if (namesakes.some((other) => isSame(file, other))) continue;
        const isTaken = (name: string): boolean => this.files().some((other) => other.name === name);
        const joins = fileKindOf(file.name) === 'trace' && !file.name.includes('/');
        const name = joins ? unusedName(file.name, isTaken) : namesakes.length === 1 ? namesakes[0].name : file.name;
        this.dropped = [...this.dropped.filter((other) => other.name !== name), { ...file, name }];
      }
      this.app.workbench.open(this.files());
    } catch (thrown) {
      this.app.notify(`A file could not be read. ${(thrown as Error).message}`);
    }
  }

  private files(): GivenFile[] {
    return [...new Map([...this.own, ...this.dropped].map((file) => [file.name, file])).values()];
  }

  private async fetchFiles(): Promise<void> {
    const data: PageData = await (await fetch('files')).json();
    this.receive(await unpack(data, inflate));
  }

  private receive({ files: own, notes }: Delivery): void {
    const isNew = (file: GivenFile): boolean => !this.own.some((old) => old.name === file.name && isSame(old, file));
    const renewed = own.filter(isNew).map(({ name }) => name);
    this.dropped = this.dropped.filter(({ name }) => !renewed.includes(name));
    this.own = own;
    this.app.store.set(
      (draft) => (draft.notices = [...draft.notices.filter((text) => !this.notes.includes(text)), ...notes]),
    );
    this.notes = notes;
    this.app.workbench.open(this.files());
  }
}
