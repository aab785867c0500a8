import type { StateKey } from '../catalogue.js';
import { Cells } from '../store/cells.js';
import type { Host } from '../store/host.js';
import { State } from '../store/state.js';

/** Stands in for a state that lives in cells, and takes what facts, inputs and rules of other timing give it. */
export class Inbox extends State {
  /** This instant's effects on a persistent state: whether each makes its atom true, and then the atom's arguments. */
  readonly assigned = new Cells();

  constructor(
    host: Host,
    key: StateKey,
    private readonly onAssign: () => void,
  ) {
    super(host, { ...key, hidden: true });
  }

  override assign(cells: Float64Array, offset: number, _source: number, holds: boolean): void {
    this.assigned.push(Number(holds));
    this.assigned.append(cells, offset, this.arity);
    this.onAssign();
  }
}
