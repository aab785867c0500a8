import { Cells, Rows } from './store/cells.js';

/** A rule that asks to be woken for some rows of its bindings. */
export interface Sleeper {
  alarm(rows: Rows): void;
}

/** All that is due at one time. */
export class Moment {
  tick = 0;
  readonly starts = new Cells();
  readonly ends = new Cells();
  readonly tasks: (() => void)[] = [];
  /** Those from `alarmCount` on are kept for their storage. */
  private readonly alarms: { sleeper: Sleeper; readonly rows: Rows }[] = [];
  private alarmCount = 0;

  /** The list of rows for which a rule is to be woken. */
  alarmsOf(sleeper: Sleeper): Rows {
    const { alarms, alarmCount } = this;
    if (alarmCount > 0 && alarms[alarmCount - 1].sleeper === sleeper) return alarms[alarmCount - 1].rows;
    const alarm = (alarms[this.alarmCount++] ??= { sleeper, rows: new Rows() });
    alarm.sleeper = sleeper;
    alarm.rows.length = 0;
    return alarm.rows;
  }

  ringAlarms(): void {
    for (let i = 0; i < this.alarmCount; i++) this.alarms[i].sleeper.alarm(this.alarms[i].rows);
    this.alarmCount = 0;
  }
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

  /** In no set order. */
  get moments(): readonly Moment[] {
    return this.heap;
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
    moment.starts.length = moment.ends.length = 0;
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
