import { Cells } from '../store/cells.js';
import type { State } from '../store/state.js';
import type { Loop } from './kernel.js';

/** Keeps the atoms of a hidden state equal to the bindings of a condition that is solved in lockstep. */
export class Probe {
  private found = new Cells();
  private held = new Cells();
  private differs = false;

  constructor(
    private readonly loop: Loop,
    private readonly state: State,
  ) {}

  /** Solves the condition, and says whether the state has to change. */
  look(): boolean {
    const { found, held } = this;
    found.length = 0;
    this.loop(0, 0, 0, 0, 0, 0, found);
    let at = found.length === held.length ? 0 : Infinity;
    while (at < found.length && found.data[at] === held.data[at]) at++;
    return (this.differs = at !== found.length);
  }

  /** Both lists come in the order of their first cells, so one pass finds what differs. */
  publish(): void {
    if (!this.differs) return;
    const { found, held, state } = this;
    const [fresh, stale, width] = [found.data, held.data, state.arity + 1];
    for (let next = 0, old = 0; next < found.length || old < held.length;) {
      let same = 0;
      if (next < found.length && old < held.length)
        while (same < width && fresh[next + same] === stale[old + same]) same++;
      if (same === width) {
        next += width;
        old += width;
      } else if (old < held.length && (next === found.length || stale[old] <= fresh[next])) {
        state.withdraw(state.relation.find(stale, old + 1), 0);
        old += width;
      } else {
        state.support(fresh, next + 1, 0);
        next += width;
      }
    }
    [this.held, this.found] = [found, held];
    this.differs = false;
  }
}
