import { diagnosticsOf } from '../src/core/diagnostic.js';
import type { Window } from '../src/figure/track.js';
import type { Span } from '../src/index.js';
import { memo } from './dom.js';
import { Engine } from './live/engine.js';
import type { Evaluation } from './live/evaluation.js';
import { textOf } from './live/runs.js';
import { Workbench } from './live/workbench.js';
import { Scene } from './stage/scene.js';
import { initialState, type Finding, type Question, type State } from './state/state.js';
import { Store } from './state/store.js';
import { baseName, type GivenFile } from './work/workspace.js';

/** The narrowest window, as a share of the greatest time: beyond it, ticks could not be told apart. */
const FINEST = 1e-11;

/** Something to tell the user for as long as it is true, with what can be done about it. */
export interface Notice {
  readonly text: string;
  readonly acts?: Readonly<Record<string, () => void>>;
}

/** What every panel shares: the state, what has been computed from it, and the acts that more than one panel offers. */
export class App {
  readonly store = new Store<State>(initialState(matchMedia('(prefers-color-scheme: dark)').matches));
  readonly engine: Engine;
  readonly workbench: Workbench;
  readonly evaluation: Evaluation;
  readonly scene: Scene;
  private readonly renderers: (() => void)[] = [];
  private readonly noticeSources: (() => readonly Notice[])[] = [
    () => Object.values(this.state.alerts).map((text) => ({ text })),
  ];
  private isScheduled = false;

  constructor(workerScript: string) {
    this.engine = new Engine(workerScript);
    this.workbench = new Workbench(this.engine, this.store, () => this.redraw());
    this.evaluation = this.workbench.evaluation;
    this.scene = new Scene(this.evaluation, () => this.state);
    this.store.subscribe(() => this.redraw());
    // A finding is about the runs as they were when it was opened.
    const closeFinding = (): void => this.store.set((draft) => (draft.finding = undefined));
    this.onRedraw(memo(() => [this.state.edits, this.state.adjustments, this.evaluation.workspace], closeFinding));
  }

  get state(): State {
    return this.store.state;
  }

  /** The cursor. At the end of the span it stands for the last instant. */
  get time(): number {
    return this.scene.plainPicture().instantAt(this.state.time);
  }

  /** The cursor as the user knows it. */
  get shownTime(): number {
    const { from, to } = this.scene.span();
    return Math.max(from, Math.min(to, this.state.time ?? to));
  }

  onRedraw(render: () => void): void {
    this.renderers.push(render);
  }

  redraw(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    requestAnimationFrame(() => {
      this.isScheduled = false;
      for (const render of this.renderers) render();
    });
  }

  addNotices(source: () => readonly Notice[]): void {
    this.noticeSources.push(source);
  }

  get notices(): Notice[] {
    return this.noticeSources.flatMap((source) => source());
  }

  /** Says what went wrong at a try, until the next one on that topic. Without a text it only clears the last. */
  alert(topic: string, text?: string): void {
    this.store.set(({ alerts }) => (text === undefined ? delete alerts[topic] : (alerts[topic] = text)));
  }

  async exporting(work: () => Promise<void>): Promise<void> {
    this.alert('export');
    try {
      await work();
    } catch (thrown) {
      this.alert('export', `Nothing was exported. ${diagnosticsOf(thrown)[0].message}`);
    }
  }

  /** Moves the cursor, and the window with it if it would leave. */
  goTo(time: number): void {
    const { from, to } = this.scene.window();
    this.store.set((draft) => {
      draft.time = time;
      if (time < from || time > to)
        draft.window = this.within({ from: time - (to - from) / 2, to: time + (to - from) / 2 });
    });
  }

  look(window?: Window): void {
    const next = window && this.within(window);
    this.store.change('zoom', (draft) => (draft.window = next));
  }

  /** `factor` multiplies the window's length, and `around` stays where it is. */
  zoom(factor: number, around?: number): void {
    const { from, to } = this.scene.window();
    const { time = NaN } = this.state;
    const fixed = around ?? (time >= from && time <= to ? time : (from + to) / 2);
    this.look({ from: fixed - (fixed - from) * factor, to: fixed + (to - fixed) * factor });
  }

  pan(distance: number): void {
    const { from, to } = this.scene.window();
    this.look({ from: from + distance, to: to + distance });
  }

  ask(question: Question): void {
    this.store.set((draft) => Object.assign(draft, { question, tab: 'why', playing: false }));
  }

  /** Goes to one of a finding's spots: its runs on show, its stretch of time in view, and the cursor on it. */
  point(finding: Finding): void {
    const { runs = [], time, window } = finding.spots[finding.index] ?? {};
    this.store.set((draft) => {
      Object.assign(draft, { finding, playing: false });
      for (const run of runs) draft.shown[run] = true;
    });
    const seen = this.scene.window();
    const length = window ? window.to - window.from : 0;
    const isPlain = window && window.from >= seen.from && window.to <= seen.to && length > (seen.to - seen.from) / 6;
    if (window && length > 0 && !isPlain) this.look({ from: window.from - length, to: window.to + length });
    const moment = time ?? this.scene.picture().evidenceStart();
    if (moment !== undefined) this.goTo(moment);
  }

  /** A name that ends in a slash is that of a folder. */
  removeDropped(name: string): void {
    const isGone = (file: GivenFile): boolean => (name.endsWith('/') ? file.name.startsWith(name) : file.name === name);
    const dropped = this.state.dropped.filter((file) => !isGone(file));
    this.store.change(`removing ${name}`, (draft) => Object.assign(draft, { dropped }));
  }

  /** The file that a span is in, if its text still stands as it did. */
  fileOf({ source }: Span): string | undefined {
    const { workspace } = this.evaluation;
    const matching = workspace.files.filter(({ name }) => baseName(name) === baseName(source.name));
    return matching.find(({ id }) => textOf(workspace, this.state, id) === source.text)?.id;
  }

  showSource(span: Span): void {
    const file = this.fileOf(span);
    if (file)
      this.store.set((draft) =>
        Object.assign(draft, { tab: 'model', editing: { file, from: span.from, to: span.to } }),
      );
  }

  /** The window, moved into the span. One that covers the span is no window. */
  private within({ from, to }: Window): Window | undefined {
    const span = this.scene.span();
    const length = Math.max(to - from, FINEST * Math.max(Math.abs(span.from), Math.abs(span.to)));
    if (!(length < span.to - span.from)) return undefined;
    const start = Math.max(span.from, Math.min(span.to - length, from));
    return { from: start, to: start + length };
  }
}
