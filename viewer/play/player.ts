import { timer } from 'd3';
import type { Atom } from '../../src/index.js';
import type { Playable } from '../../src/library/controls.js';
import type { App } from '../app.js';
import { memo } from '../dom.js';
import { download } from '../files/download.js';
import { isError } from '../live/evaluation.js';
import { unusedName, type Played, type Run } from '../work/workspace.js';
import { movesBefore, stepsAfter, withMove, type Act } from './moves.js';

/** At the usual speed a whole run takes this many seconds, as far as the steps in a second stay within these bounds. */
const PACE = { seconds: 90, least: 2, most: 20 };

/** Runs a model live. A played run is its moves and how far it has got: the workbench makes its trace, as of any run. */
export class Player {
  speed = 1;
  /** Steps that the clock has let pass, and that the run has yet to take. */
  private owed = 0;

  constructor(private readonly app: App) {
    const watch = memo(
      () => [app.state.player?.isRunning],
      (isRunning) => isRunning && this.keepTime(),
    );
    app.store.subscribe(watch);
  }

  /** The runs that a game can start from. */
  get candidates(): Run[] {
    return this.app.evaluation.runs.filter((run) => this.gameOf(run));
  }

  get run(): Run | undefined {
    return this.app.evaluation.runs.find(({ id }) => id === this.app.state.player?.run);
  }

  get game(): Playable | undefined {
    return this.played && this.gameOf(this.run);
  }

  get played(): Played | undefined {
    const { added, player } = this.app.state;
    return added.find(({ id }) => id === player?.run)?.played;
  }

  /** A played run is taken up where it was left. Any other gives its model and values to a new one. */
  begin(from: Run, anew: boolean = !from.played): void {
    const { app } = this;
    const name = anew
      ? unusedName('played', (each) => app.evaluation.runs.some((run) => run.name === each))
      : from.name;
    const [id, now] = [anew ? `played/${name}` : from.id, this.gameOf(from)?.start ?? 0];
    app.store.set((draft) => {
      const origin = app.state.added.find((each) => each.id === from.id && each.played)?.copyOf ?? from.id;
      if (anew) draft.added.push({ id, name, copyOf: origin, played: { moves: [], now } });
      if (anew && from.id in draft.adjustments) draft.adjustments[id] = draft.adjustments[from.id];
      for (const run of app.evaluation.runs) draft.shown[run.id] = false;
      draft.shown[id] = true;
      Object.assign(draft, { player: { run: id, isRunning: false }, tab: 'play', playing: false });
      draft.time = draft.window = draft.finding = undefined;
    });
  }

  leave(): void {
    this.app.store.set((draft) => (draft.player = undefined));
  }

  setRunning(isRunning: boolean): void {
    this.app.store.set((draft) => {
      if (draft.player) draft.player.isRunning = isRunning && !this.isOver;
      if (isRunning) draft.time = draft.window = undefined;
    });
  }

  get isOver(): boolean {
    const { game, played, run } = this;
    const problems = this.app.evaluation.results.get(run?.id ?? '')?.problems ?? [];
    return !game || !played || played.now >= game.end || problems.some(isError);
  }

  step(count: number = 1): void {
    if (!this.isOver) this.update((game, { moves, now }) => ({ moves, now: stepsAfter(game, now, count) }));
    this.app.store.set((draft) => (draft.time = undefined));
  }

  act(atoms: readonly Atom[], act: Act): void {
    if (this.isOver) return;
    this.update((game, { moves, now }) => ({
      now,
      moves: atoms.reduce((earlier, atom) => withMove(game, earlier, now, atom, act), moves),
    }));
  }

  get canGoBack(): boolean {
    return (this.app.state.time ?? Infinity) < (this.played?.now ?? 0);
  }

  /** Takes back all that came after the cursor. */
  goBack(): void {
    const time = this.app.shownTime;
    this.update((game, { moves }) => {
      const now = stepsAfter(game, game.start, Math.floor((time - game.start) / game.step + 1e-9));
      return { now, moves: movesBefore(moves, now) };
    }, 'going back');
    this.app.store.set((draft) => (draft.time = undefined));
  }

  /** The whole trace, or the moves alone, as `--input` takes them. */
  save(part: 'trace' | 'moves'): Promise<void> {
    const { app, run } = this;
    return app.exporting(async () => {
      const key = app.evaluation.results.get(run?.id ?? '')?.key ?? '';
      const name = part === 'trace' ? 'played.jsonl' : 'moves.csv';
      download(name, await app.engine.call('write', [key, name, part === 'moves'], [key]));
    });
  }

  private gameOf(run?: Run): Playable | undefined {
    return this.app.evaluation.outlines.get(run?.project ?? '')?.declares?.game;
  }

  /** With a label, the change can be undone. */
  private update(change: (game: Playable, played: Played) => Played, label?: string): void {
    const { game, played, run, app } = this;
    if (!game || !played) return;
    const added = app.state.added.map((each) =>
      each.id === run?.id ? { ...each, played: change(game, played) } : each,
    );
    if (label) app.store.change(label, (draft) => Object.assign(draft, { added }));
    else app.store.set((draft) => Object.assign(draft, { added }));
  }

  /** A slow model takes several steps between two pictures, up to a second's worth, and beyond that slows the clock. */
  private keepTime(): void {
    let before = 0;
    this.owed = 1;
    const clock = timer((elapsed) => {
      const { game, app } = this;
      if (this.isOver) this.setRunning(false);
      if (!game || !app.state.player?.isRunning) return clock.stop();
      const usual = (game.end - game.start) / game.step / PACE.seconds;
      const pace = this.speed * Math.max(PACE.least, Math.min(PACE.most, usual));
      this.owed = Math.min(this.owed + (pace * (elapsed - before)) / 1000, Math.max(1, pace));
      before = elapsed;
      if (this.owed < 1 || app.workbench.status === 'working') return undefined;
      const count = Math.floor(this.owed);
      this.owed -= count;
      return this.step(count);
    });
  }
}
