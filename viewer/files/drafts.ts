import { timeFormat } from 'd3';
import type { App, Notice } from '../app.js';
import { memo } from '../dom.js';
import { NO_WORK, type Work } from '../state/state.js';
import { baseName, randomKey } from '../work/workspace.js';
import { download } from './download.js';
import { DraftStore, type Draft } from './draft-store.js';

/** A tab holds a lock while it is open. One that is being loaded again lets go within this many milliseconds. */
const HANDOVER = 1000;

/** Sees to it that no work is lost: a copy is kept, and the browser asks before leaving a page with unsaved edits. */
export class Drafts {
  private readonly id = randomKey();
  private readonly downloaded = new Set<string>();
  private store?: DraftStore;
  private restored: Partial<Work> = {};
  /** The drafts of other tabs and earlier visits. */
  private others: readonly Draft[] = [];

  constructor(private readonly app: App) {
    app.onRedraw(
      memo(
        () => [app.evaluation.workspace, Object.values(app.state.edits).some(({ isSaved }) => isSaved)],
        () => this.dropSavedEdits(),
      ),
    );
    app.addNotices(() => [...this.aboutEdits(), ...this.aboutRestored(), ...this.aboutOthers()]);
    addEventListener('beforeunload', (event) => {
      if (Object.values(app.state.edits).some(({ text }) => !this.downloaded.has(text))) event.preventDefault();
    });
  }

  /** A tab that is loaded again gets its own work back, and a new one the latest. `served` is the server's identity. */
  async restore(served?: string): Promise<void> {
    const store = (this.store = new DraftStore(served));
    void navigator.locks?.request(this.id, () => new Promise(() => {})).catch(() => {});
    const [earlier, drafts] = [store.exchangeTab(this.id), await store.read()];
    const own = earlier === undefined ? drafts[0] : drafts.find(({ id }) => id === earlier);
    this.others = drafts;
    const parts = (): unknown[] => Object.values(workOf(this.app.state));
    const keep = memo(parts, () => this.keep(this.id));
    keep();
    this.app.store.subscribe(keep);
    if (own) this.adopt(own);
  }

  download(id: string, text: string): void {
    const name = this.app.evaluation.workspace.files.find((file) => file.id === id)?.name ?? id;
    download(baseName(name).replace(/^std:(.*)/, '$1.leadsto'), text);
    this.downloaded.add(text);
  }

  private hasKept = false;

  private keep(id: string): Draft | undefined {
    const draft = { id, time: Date.now(), work: workOf(this.app.state) };
    const isEmpty = describe(draft.work) === '';
    if (!isEmpty) this.store?.write(draft);
    else if (this.hasKept) this.store?.remove(this.id);
    this.hasKept = !isEmpty;
    return isEmpty ? undefined : draft;
  }

  /** The draft becomes this tab's. Its own copy goes, unless its tab is still open. */
  private adopt(draft: Draft): void {
    this.restored = draft.work;
    this.others = this.others.filter(({ id }) => id !== draft.id);
    this.app.store.replace({ ...this.app.state, ...NO_WORK, ...draft.work });
    void isClosed(draft.id).then((closed) => closed && this.store?.remove(draft.id));
  }

  /** An edit that the file itself now holds is no edit. Nor is one that was saved, though the file has changed again. */
  private dropSavedEdits(): void {
    const { state, store, evaluation } = this.app;
    for (const { id, text } of evaluation.workspace.files) {
      const edit = state.edits[id];
      if (edit?.text === text || (edit?.isSaved && edit.base !== text)) store.set(({ edits }) => delete edits[id]);
    }
  }

  private aboutEdits(): Notice[] {
    const { state, evaluation, workbench } = this.app;
    const used = [...evaluation.outlines.values()].flatMap(({ sources }) => sources.map(baseName));
    return Object.entries(state.edits).flatMap(([id, { base, text }]): Notice[] => {
      const file = evaluation.workspace.files.find((each) => each.id === id);
      if (file && file.text !== base && file.text !== text)
        return [{ text: `${id} has changed, but the page runs your edit of it. See Model.` }];
      const isSettled =
        workbench.status === 'done' && !evaluation.workspace.projects.some((each) => evaluation.hasErrors(each.id));
      if (!isSettled || (file && used.includes(baseName(file.name)))) return [];
      return [{ text: `No open model uses ${id}, so your edit of it has no effect. It is still under Model.` }];
    });
  }

  /** It is true for as long as the work stands as it came back. */
  private aboutRestored(): Notice[] {
    const { state, store } = this.app;
    const intact = Object.entries(this.restored).filter(([part, value]) => state[part as keyof Work] === value);
    const what = describe(Object.fromEntries(intact));
    const setAside = (): void =>
      store.change('starting afresh', (draft) => Object.assign(draft, NO_WORK, { player: undefined }));
    return what ? [{ text: `Your earlier ${what} are back.`, acts: { 'Start afresh': setAside } }] : [];
  }

  private aboutOthers(): Notice[] {
    const own = signatureOf(workOf(this.app.state));
    return this.others
      .filter(({ work }) => signatureOf(work) !== own)
      .map((draft) => {
        const take = (): void => {
          const mine = this.keep(randomKey());
          this.others = [...this.others, ...(mine ? [mine] : [])];
          this.adopt(draft);
        };
        const discard = (): void => {
          this.others = this.others.filter((other) => other !== draft);
          this.store?.remove(draft.id);
          this.app.redraw();
        };
        const when = draft.time ? ` on ${timeFormat('%-d %B at %H:%M')(new Date(draft.time))}` : '';
        return {
          text: `Another tab kept other ${describe(draft.work)}${when}.`,
          acts: { 'Switch to them': take, Discard: discard },
        };
      });
  }
}

function workOf({ edits, adjustments, added, dropped, shown }: Work): Work {
  return { edits, adjustments, added, dropped, shown };
}

function signatureOf({ edits = {}, adjustments = {}, added = [], dropped = [] }: Partial<Work>): string {
  return JSON.stringify([edits, adjustments, added, dropped.map(({ name, bytes }) => [name, bytes.length])]);
}

/** `edits of m.leadsto and parameter values`. It is empty where there is nothing to lose. */
function describe({ edits = {}, adjustments = {}, added = [], dropped = [] }: Partial<Work>): string {
  const isSet = Object.values(adjustments).some(
    ({ settings, seed }) => seed !== undefined || Object.keys(settings).length > 0,
  );
  const parts = [
    Object.keys(edits).length > 0 && `edits of ${Object.keys(edits).join(', ')}`,
    isSet && 'parameter values',
    added.some(({ played }) => !played) && 'added runs',
    added.some(({ played }) => played?.moves.length) && 'games',
    dropped.length > 0 && 'dropped files',
  ];
  return new Intl.ListFormat('en-GB').format(parts.filter((part) => part !== false));
}

async function isClosed(tab: string): Promise<boolean> {
  try {
    return await navigator.locks.request(tab, { signal: AbortSignal.timeout(HANDOVER) }, () => true);
  } catch (thrown) {
    return (thrown as Error).name !== 'TimeoutError';
  }
}
