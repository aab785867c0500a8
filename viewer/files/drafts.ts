import type { App } from '../app.js';
import { memo } from '../dom.js';
import type { Edit } from '../state/state.js';
import { baseName } from '../work/workspace.js';
import { download } from './download.js';

/** Sees to it that no edit is lost: the browser keeps a copy, and asks before leaving a page with edits not downloaded. */
export class Drafts {
  private readonly downloaded = new Set<string>();
  /** Pages opened from disk share one storage. */
  private readonly key = `leadsto edits 1 ${location.pathname}`;

  constructor(private readonly app: App) {
    this.restore();
    app.store.subscribe(
      memo(
        () => [app.state.edits],
        (edits) => this.keep(edits),
      ),
    );
    app.onRedraw(
      memo(
        () => [app.evaluation.workspace],
        () => this.reconcile(),
      ),
    );
    addEventListener('beforeunload', (event) => {
      if (Object.values(app.state.edits).some(({ text }) => !this.downloaded.has(text))) event.preventDefault();
    });
  }

  download(id: string, text: string): void {
    const name = this.app.evaluation.workspace.files.find((file) => file.id === id)?.name ?? id;
    download(baseName(name).replace(/^std:(.*)/, '$1.leadsto'), text);
    this.downloaded.add(text);
  }

  /** An edit that the file itself now holds is no edit. One that hides another change to the file is worth a word. */
  private reconcile(): void {
    const { app } = this;
    for (const { id, text } of app.evaluation.workspace.files) {
      const edit = app.state.edits[id];
      if (edit?.text === text) app.store.set(({ edits }) => delete edits[id]);
      else if (edit && edit.base !== text)
        app.notify(`${id} has changed, but the page runs your edit of it. See Model.`);
    }
  }

  private keep(edits: Readonly<Record<string, Edit>>): void {
    try {
      if (Object.keys(edits).length > 0) localStorage.setItem(this.key, JSON.stringify(edits));
      else localStorage.removeItem(this.key);
    } catch {
      // Without storage, the question before leaving still guards them.
    }
  }

  private restore(): void {
    try {
      const edits: Record<string, Edit> = JSON.parse(localStorage.getItem(this.key) ?? '{}');
      const names = Object.keys(edits);
      if (names.length === 0) return;
      this.app.store.change('restoring edits', (draft) => (draft.edits = edits));
      this.app.notify(`Your earlier edits of ${names.join(', ')} are back. Revert, under Model, sets them aside.`);
    } catch {
      // Storage is forbidden here, so nothing was kept.
    }
  }
}
