import { Cells } from './store/cells.js';

/** All that is due at one time. */
export class Moment {
  tick = 0;
  readonly starts = new Cells();
  readonly ends = new Cells();
  /** Pairs of a rule's number and the row of one of its bindings. */
  readonly alarms = new Cells();
  readonly tasks: (() => void)[] = [];
}

/** The future, by tick. The engine visits only the times at which something is due. */
export class Agenda {
  private readonly byTick = new Map<number, Moment>();
  private readonly heap: Moment[] = [];
  private readonly spare: Moment[] = [];
  /** The last two asked for: a rule's starts and ends usually alternate between two times. */
  private latest: Moment | undefined = undefined;
  private earlier: Moment | undefined = undefined;

  get nextTick(): number {
    return this.heap.length > 0 ? this.heap[0].tick : Infinity;
  }

  at(tick: number): Moment {
    if (this.latest?.tick === tick) return this.latest;
    const moment = this.earlier?.tick === tick ? this.earlier : (this.byTick.get(tick) ?? this.open(tick));
    this.earlier = this.latest;
    return (this.latest = moment);
  }

  take(): Moment {
    const { heap } = this;
    const first = heap[0];
    const last = heap.pop() as Moment;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1].tick < heap[child].tick) child++;
      if (heap[child].tick >= last.tick) break;
      heap[at] = heap[child];
    }
    if (heap.length > 0) heap[at] = last;
    this.byTick.delete(first.tick);
    return first;
  }

  recycle(moment: Moment): void {
    moment.starts.length = moment.ends.length = moment.alarms.length = 0;
    if (moment.tasks.length > 0) moment.tasks.length = 0;
    this.spare.push(moment);
  }

  private open(tick: number): Moment {
    const moment = this.spare.pop() ?? new Moment();
    moment.tick = tick;
    this.byTick.set(tick, moment);
    const { heap } = this;
    let at = heap.length;
    for (; at > 0 && heap[(at - 1) >> 1].tick > tick; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    return (heap[at] = moment);
  }
}
