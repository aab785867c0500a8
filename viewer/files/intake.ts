import { select } from 'd3';
import { decodeText } from '../../src/core/decode.js';
import { isTableFile } from '../../src/core/table-file.js';
import { fileKindOf } from '../../src/library/file-kinds.js';
import type { PageData } from '../../src/library/page-data.js';
import type { App } from '../app.js';
import { memo } from '../dom.js';
import { inflate } from '../work/inflate.js';
import { baseName, unusedName, type GivenFile } from '../work/workspace.js';
import type { Drafts } from './drafts.js';
import { readDropped } from './dropped.js';
import { readEmbedded, unpack, type Delivery } from './embedded.js';
import { request } from './server.js';

const SERVER_GONE = 'The command that serves this page has stopped, so the page does not follow its files.';
const DAMAGED = 'This page is cut short or damaged, so its files cannot be read. Copy it again, or write it again.';

function isSame({ bytes }: GivenFile, other: GivenFile): boolean {
  return bytes.length === other.bytes.length && bytes.every((byte, i) => byte === other.bytes[i]);
}

/** The page's files: those that came with it, as they now are on disk, and those that were dropped on it. */
export class Intake {
  private own?: Delivery;

  constructor(
    private readonly app: App,
    private readonly drafts: Drafts,
  ) {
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
    app.store.subscribe(this.open);
    app.addNotices(() => this.own?.notes.map((text) => ({ text })) ?? []);
  }

  async start(): Promise<void> {
    const data = await readEmbedded(this.app.engine).catch((): Delivery => ({ files: [], notes: [DAMAGED] }));
    await this.drafts.restore(data.served);
    if (data.served) this.follow();
    else this.receive(data);
  }

  /**
   * A model replaces the one of its name, and so does a trace that could not be read. Any other trace joins the one of
   * its name, so that the two can be compared.
   */
  async take(files: Promise<readonly GivenFile[]>): Promise<void> {
    const { app } = this;
    app.alert('drop');
    try {
      const given = await files;
      let { dropped } = app.state;
      for (const file of given) {
        const known = [...(this.own?.files ?? []), ...dropped];
        const namesakes = known.filter(({ name }) => name === file.name || baseName(name) === file.name);
        if (namesakes.some((other) => isSame(file, other))) continue;
        const isTaken = (name: string): boolean =>
          known.some((other) => other.name === name) && !app.evaluation.workspace.unread.includes(name);
        const joins = fileKindOf(file.name) === 'trace' && !file.name.includes('/');
        const name = joins ? unusedName(file.name, isTaken) : (namesakes[0]?.name ?? file.name);
        dropped = [...dropped.filter((other) => other.name !== name), { ...file, name }];
      }
      app.store.change('opening files', (draft) => Object.assign(draft, { dropped }));
      // A table can be misread without any error, so it opens with its preview.
      if (given.some(({ name }) => isTableFile(name) && !name.includes('/')))
        app.store.set((draft) => (draft.tab = 'files'));
    } catch (thrown) {
      app.alert('drop', `A file could not be read. ${(thrown as Error).message}`);
    }
  }

  /** The name by which the command knows a text file, if it is one that the command can save. */
  savedNameOf(id: string): string | undefined {
    const file = this.app.evaluation.workspace.files.find((each) => each.id === id);
    const { dropped } = this.app.state;
    const namesakes = this.own?.files.filter(
      ({ name, canSave, bytes }) =>
        canSave &&
        baseName(name) === baseName(file?.name ?? '') &&
        !dropped.some((each) => each.name === name) &&
        decodeText(bytes) === file?.text,
    );
    return (namesakes?.find(({ name }) => name === file?.name) ?? namesakes?.[0])?.name;
  }

  /** The edit stays until the file comes back with it. */
  async save(id: string): Promise<void> {
    const [name, edit] = [this.savedNameOf(id), this.app.state.edits[id]];
    if (name === undefined || !edit) return;
    try {
      await request('save', { name, base: edit.base, text: edit.text });
      this.app.alert('save');
      // What has been typed in the meantime rests on the saved text.
      this.app.store.set(({ edits }) => {
        if (edits[id]) Object.assign(edits[id], edits[id].text === edit.text ? { isSaved: true } : { base: edit.text });
      });
    } catch (thrown) {
      this.app.alert('save', `${name} was not saved. ${(thrown as Error).message}`);
    }
  }

  private readonly open = memo(
    () => [this.own, this.app.state.dropped],
    (own, dropped) => {
      if (own)
        this.app.workbench.open([...new Map([...own.files, ...dropped].map((file) => [file.name, file])).values()]);
    },
  );

  private follow(): void {
    const { app } = this;
    // The server speaks once on connecting, and again after each change.
    const events = new EventSource('changes');
    let queue = Promise.resolve();
    events.onmessage = () => {
      app.alert('server');
      queue = queue.then(() => this.fetchFiles()).catch(() => {});
    };
    events.onerror = () => app.alert('server', SERVER_GONE);
    app.onRedraw(
      memo(
        () => [...new Set([...app.evaluation.outlines.values()].flatMap(({ missing }) => missing))],
        (...names) => names.length > 0 && void request('use', { names }).catch(() => {}),
      ),
    );
  }

  private async fetchFiles(): Promise<void> {
    const data: PageData = await (await fetch('files')).json();
    this.receive(await unpack(data, inflate));
  }

  /** A file that has changed on disk takes back its place from a dropped one. */
  private receive(delivery: Delivery): void {
    const earlier = this.own?.files ?? delivery.files;
    const isRenewed = ({ name }: GivenFile): boolean =>
      delivery.files.some(
        (file) => file.name === name && !earlier.some((old) => old.name === name && isSame(old, file)),
      );
    const { dropped } = this.app.state;
    this.own = delivery;
    if (dropped.some(isRenewed))
      this.app.store.set((draft) => Object.assign(draft, { dropped: dropped.filter((file) => !isRenewed(file)) }));
    this.open();
  }
}
