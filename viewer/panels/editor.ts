import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { Annotation, EditorState, Transaction } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import type { Diagnostic } from '../../src/index.js';
import type { App } from '../app.js';
import { add, button, fill, memo, menu, rebuild, show, type Box } from '../dom.js';
import { isWorkbook } from '../../src/core/table-file.js';
import type { Drafts } from '../files/drafts.js';
import type { Intake } from '../files/intake.js';
import { textOf } from '../live/runs.js';
import { Assistant } from './assist.js';
import { highlighting } from './highlight.js';
import { describeProblem } from './problems.js';

/** Marks a change that comes from the page's state, so that it is not taken for typing. */
const FROM_STATE = Annotation.define<boolean>();

/** The model's files. Each has an editor state of its own, with its history and its place. */
export class Editor {
  private readonly view: EditorView;
  private readonly states = new Map<string, EditorState>();
  private readonly files: Box;
  private readonly revert: Box;
  private readonly save: Box;
  private readonly conflict: Box;
  private readonly assistant: Assistant;
  private open?: string;

  constructor(
    private readonly app: App,
    box: Box,
    private readonly drafts: Drafts,
    private readonly intake: Intake,
    private readonly problems: () => readonly Diagnostic[],
  ) {
    this.assistant = new Assistant(app);
    const bar = add(box, 'div', 'bar');
    this.files = menu(bar, 'File', (file) => app.store.set((draft) => (draft.editing = { file }))).classed(
      'grows',
      true,
    );
    this.save = button(bar, 'Save', () => void intake.save(this.id));
    box.on('keydown', (event: KeyboardEvent) => {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (this.canSave()) void intake.save(this.id);
      else drafts.download(this.id, this.text);
    });
    this.revert = button(bar, 'Revert', () => this.setAside());
    button(bar, 'Download', () => this.drafts.download(this.id, this.text));
    this.conflict = add(box, 'p', 'conflict').attr('role', 'alert');
    this.view = new EditorView({ parent: add(box, 'div', 'editor').node() as Element });
  }

  /** Edits stay listed when their file has gone, so that they can still be downloaded. */
  private get ids(): string[] {
    const texts = this.app.evaluation.workspace.files.filter(({ name }) => !isWorkbook(name));
    return [...new Set([...texts.map(({ id }) => id), ...Object.keys(this.app.state.edits)])];
  }

  private get id(): string {
    const { file = '' } = this.app.state.editing ?? {};
    return this.ids.includes(file) ? file : this.ids[0];
  }

  private get text(): string {
    return textOf(this.app.evaluation.workspace, this.app.state, this.id);
  }

  /** The file's own text. Of one that has gone, it is the text from which the edit began. */
  private get original(): string {
    const { evaluation, state } = this.app;
    return evaluation.workspace.files.find(({ id }) => id === this.id)?.text ?? state.edits[this.id]?.base ?? '';
  }

  render(): void {
    const { edits } = this.app.state;
    const { id, text, view } = this;
    fill(
      this.files,
      this.ids.map((each) => [each, each in edits ? `${each} (edited)` : each]),
      id,
    );
    show(this.save.property('disabled', !(id in edits) || edits[id].base !== this.original), this.canSave());
    this.revert.property('disabled', !(id in edits));
    if (this.open !== id) {
      if (this.open !== undefined) this.states.set(this.open, view.state);
      view.setState(this.states.get(id) ?? this.createState(id, text));
      this.open = id;
    }
    this.showText();
    this.showConflict();
    this.showProblems();
    this.showPlace();
  }

  private readonly canSave = memo(
    () => [this.id, this.app.evaluation.workspace],
    (id) => this.intake.savedNameOf(id) !== undefined,
  );

  private createState(id: string, doc: string): EditorState {
    const onUpdate = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(FROM_STATE)))
        this.record(id, state.doc.toString());
    });
    const label = EditorView.contentAttributes.of({ 'aria-label': `Text of ${id}` });
    const extensions = [basicSetup, EditorView.lineWrapping, highlighting(id), lintGutter(), label, onUpdate];
    return EditorState.create({ doc, extensions: [extensions, this.assistant.extensionFor(id)] });
  }

  private record(id: string, text: string): void {
    const { original } = this;
    this.app.store.change(`editing ${id}`, ({ edits }) => {
      if (text === original) delete edits[id];
      else edits[id] = { base: edits[id]?.isSaved ? edits[id].text : (edits[id]?.base ?? original), text };
    });
  }

  private setAside(): void {
    this.app.store.change(`reverting ${this.id}`, ({ edits }) => delete edits[this.id]);
  }

  /** Replaces only what differs, so that the editor keeps its place. It was not typed, so Ctrl+Z leaves it alone. */
  private readonly showText = memo(
    () => [this.id, this.text],
    (_, text) => {
      const old = this.view.state.doc.toString();
      if (old === text) return;
      let [from, tail] = [0, 0];
      const shorter = Math.min(old.length, text.length);
      while (from < shorter && old[from] === text[from]) from++;
      while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
      const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
      this.view.dispatch({ changes, annotations: [FROM_STATE.of(true), Transaction.addToHistory.of(false)] });
    },
  );

  private readonly showConflict = memo(
    () => [this.id, this.original, this.app.state.edits[this.id]?.base],
    (id, original, base = original) =>
      rebuild(this.conflict, () => {
        show(this.conflict, base !== original);
        add(this.conflict, 'span', undefined, 'The file has changed since you began to edit it. This is your version.');
        button(this.conflict, 'Keep mine', () =>
          this.app.store.change('keeping edits', ({ edits }) => (edits[id] = { ...edits[id], base: original })),
        );
        button(this.conflict, "Take the file's", () => this.setAside());
      }),
  );

  private readonly showProblems = memo(
    () => [this.id, this.problems()],
    (id, problems) => {
      const marks = problems.flatMap(({ span, severity }, i) =>
        span && this.app.fileOf(span) === id
          ? [{ from: span.from, to: span.to, severity, message: describeProblem(problems[i]) }]
          : [],
      );
      this.view.dispatch(setDiagnostics(this.view.state, marks));
    },
  );

  private readonly showPlace = memo(
    () => [this.app.state.editing],
    ({ from, to } = { file: '' }) => {
      if (from === undefined || to === undefined || to > this.view.state.doc.length) return;
      this.view.dispatch({
        selection: { anchor: to, head: from },
        effects: EditorView.scrollIntoView(from, { y: 'center' }),
      });
      this.view.focus();
    },
  );
}
