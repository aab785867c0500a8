import {
  applyPatches,
  enablePatches,
  produce,
  produceWithPatches,
  type Draft,
  type Objectish,
  type Patch,
} from 'immer';

enablePatches();

interface Step {
  readonly label: string;
  readonly patches: readonly Patch[];
  readonly inverse: readonly Patch[];
  readonly time: number;
}

/** Changes with one label that follow each other this closely, in milliseconds, are one gesture. */
const GESTURE = 700;

/** Immutable state with undo. An undo takes back only what its step changed, and so leaves the rest where it is. */
export class Store<State extends Objectish> {
  private readonly done: Step[] = [];
  private readonly undone: Step[] = [];
  private readonly listeners: (() => void)[] = [];

  constructor(public state: State) {}

  get undoLabel(): string | undefined {
    return this.done.at(-1)?.label;
  }

  get redoLabel(): string | undefined {
    return this.undone.at(-1)?.label;
  }

  subscribe(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** A change that is not worth undoing, such as a move of the cursor. */
  set(recipe: (draft: Draft<State>) => void): void {
    this.become(produce(this.state, (draft: Draft<State>) => void recipe(draft)));
  }

  change(label: string, recipe: (draft: Draft<State>) => void, time: number = Date.now()): void {
    const [next, patches, inverse] = produceWithPatches(this.state, (draft: Draft<State>) => void recipe(draft));
    if (patches.length === 0) return;
    const last = this.done.at(-1);
    const continues = last?.label === label && time - last.time < GESTURE && this.undone.length === 0;
    if (continues) this.done.pop();
    this.done.push(
      continues
        ? { label, time, patches: [...last.patches, ...patches], inverse: [...inverse, ...last.inverse] }
        : { label, time, patches, inverse },
    );
    this.undone.length = 0;
    this.become(next);
  }

  /** Starts from another state, to which the steps so far do not apply. */
  replace(state: State): void {
    this.done.length = this.undone.length = 0;
    this.become(state);
  }

  undo(): void {
    this.move(this.done, this.undone, 'inverse');
  }

  redo(): void {
    this.move(this.undone, this.done, 'patches');
  }

  private move(from: Step[], to: Step[], direction: 'inverse' | 'patches'): void {
    const step = from.pop();
    if (!step) return;
    to.push({ ...step, time: -Infinity });
    this.become(applyPatches(this.state, step[direction]));
  }

  private become(state: State): void {
    if (state === this.state) return;
    this.state = state;
    for (const listener of this.listeners) listener();
  }
}
