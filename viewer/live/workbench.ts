import { error } from '../../src/core/diagnostic.js';
import type { Diagnostic } from '../../src/index.js';
import type { State } from '../state/state.js';
import type { Store } from '../state/store.js';
import type { GivenFile } from '../work/workspace.js';
import { Cancelled, type Engine } from './engine.js';
import { Evaluation } from './evaluation.js';

/** A job that is out of date may go on for this long, in milliseconds, so that a drag shows results on its way. */
const PATIENCE = 600;

/** Keeps the traces and verdicts in step with the files and with what the user has changed. */
export class Workbench {
  readonly evaluation: Evaluation;
  /** It starts out waiting for the page's files. */
  status: 'working' | 'done' | 'stopped' = 'working';
  faults: readonly Diagnostic[] = [];
  private unopened?: readonly GivenFile[];
  private hasFiles = false;
  private outdated = false;
  private isAtWork = false;
  private impatience?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly engine: Engine,
    store: Store<State>,
    private readonly onChange: () => void,
  ) {
    this.evaluation = new Evaluation(engine, () => store.state);
    let before = store.state;
    store.subscribe(() => {
      const changed = (['edits', 'adjustments', 'added'] as const).some((part) => before[part] !== store.state[part]);
      const hasPaused = before.player?.isRunning && !store.state.player?.isRunning;
      before = store.state;
      if ((changed || hasPaused) && this.hasFiles) this.refresh();
    });
  }

  open(files: readonly GivenFile[]): void {
    [this.unopened, this.hasFiles] = [files, true];
    this.refresh();
  }

  refresh(): void {
    this.outdated = true;
    if (!this.isAtWork) void this.work();
    else if (!this.unopened) this.impatience ??= setTimeout(() => this.engine.cancel(), PATIENCE);
  }

  stop(): void {
    this.outdated = false;
    this.engine.cancel();
  }

  private async work(): Promise<void> {
    [this.status, this.isAtWork] = ['working', true];
    this.onChange();
    let finished = false;
    while (this.outdated) {
      this.outdated = false;
      finished = await this.pass();
      clearTimeout(this.impatience);
      this.impatience = undefined;
    }
    [this.status, this.isAtWork] = [finished ? 'done' : 'stopped', false];
    this.onChange();
  }

  /** Says whether it got to the end. */
  private async pass(): Promise<boolean> {
    this.faults = [];
    try {
      const files = this.unopened;
      if (files) await this.evaluation.open(files);
      if (this.unopened === files) this.unopened = undefined;
      for await (const mayBreak of this.evaluation.steps()) {
        this.onChange();
        if (mayBreak && this.outdated) return false;
      }
      return true;
    } catch (thrown) {
      if (!(thrown instanceof Cancelled)) this.faults = [error('internal', (thrown as Error).message)];
      return false;
    }
  }
}
