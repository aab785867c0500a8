import { Cells, Rows } from './store/cells.js';
import { TickQueue } from './tick-queue.js';

/** A rule that asks to be woken for some rows of its bindings. */
export interface Sleeper {
  alarm(rows: Rows): void;
}

/** Something that sets its own entries in the agenda, over and over. */
export interface Timer {
  ring(entry: number): void;
}

/** All else that is due at one time. */
export class Moment {
  tick = 0;
  /** The next moment whose tick hashes alike. */
  chain: Moment | undefined = undefined;
  readonly starts = new Cells();
  readonly ends = new Cells();
  readonly tasks: (() => void)[] = [];
  /** Those from `alarmCount` on are kept for their storage. */
  private readonly alarms: { sleeper: Sleeper; readonly rows: Rows }[] = [];
  private alarmCount = 0;

  constructor(readonly entry: number) {}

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
  private readonly queue = new TickQueue();
  /** For each entry of the queue, one of these says what it stands for. */
  private readonly momentAt: (Moment | undefined)[] = [];
  private readonly timerAt: (Timer | undefined)[] = [];
  /** A hash table. A Map is several times slower with keys beyond 32 bits. */
  private byTick = new Array<Moment | undefined>(16).fill(undefined);
  private size = 0;
  private readonly spare: Moment[] = [];
  /** The last two asked for: a rule's starts and ends usually alternate between two times. */
  private latest: Moment | undefined = undefined;
  private earlier: Moment | undefined = undefined;

  get nextTick(): number {
    return this.queue.first;
  }

  /** In no set order. */
  get moments(): readonly Moment[] {
    const moments = [];
    for (let moment of this.byTick) for (; moment; moment = moment.chain) moments.push(moment);
    return moments;
  }

  at(tick: number): Moment {
    if (this.latest?.tick === tick) return this.latest;
    const moment = this.earlier?.tick === tick ? this.earlier : this.find(tick);
    this.earlier = this.latest;
    return (this.latest = moment);
  }

  /** Gives a new entry, which belongs to the timer for good. */
  addTimer(timer: Timer): number {
    this.momentAt.push(undefined);
    return this.timerAt.push(timer) - 1;
  }

  setTimer(entry: number, tick: number): void {
    this.queue.add(entry, tick);
  }

  /** Rings the timers of the next tick, and gives its moment if it has one. */
  take(): Moment | undefined {
    const { queue } = this;
    const tick = queue.first;
    let moment: Moment | undefined;
    do {
      const entry = queue.take();
      const timer = this.timerAt[entry];
      if (timer) timer.ring(entry);
      else this.unlink((moment = this.momentAt[entry] as Moment));
    } while (queue.first === tick);
    return moment;
  }

  recycle(moment: Moment): void {
    moment.starts.length = moment.ends.length = 0;
    if (moment.tasks.length > 0) moment.tasks.length = 0;
    this.spare.push(moment);
  }

  private find(tick: number): Moment {
    let moment = this.byTick[this.slotOf(tick)];
    while (moment && moment.tick !== tick) moment = moment.chain;
    if (moment) return moment;
    if (2 * ++this.size > this.byTick.length) {
      const { moments } = this;
      this.byTick = new Array<Moment | undefined>(2 * this.byTick.length).fill(undefined);
      for (const each of moments) this.link(each);
    }
    moment = this.spare.pop();
    if (!moment) this.momentAt.push((moment = new Moment(this.timerAt.push(undefined) - 1)));
    moment.tick = tick;
    this.link(moment);
    this.queue.add(moment.entry, tick);
    return moment;
  }

  private link(moment: Moment): void {
    const slot = this.slotOf(moment.tick);
    moment.chain = this.byTick[slot];
    this.byTick[slot] = moment;
  }

  private unlink(moment: Moment): void {
    const slot = this.slotOf(moment.tick);
    let before = this.byTick[slot] as Moment;
    this.size--;
    if (before === moment) return void (this.byTick[slot] = moment.chain);
    while (before.chain !== moment) before = before.chain as Moment;
    before.chain = moment.chain;
  }

  private slotOf(tick: number): number {
    return Math.imul((tick | 0) + ((tick / 2 ** 32) | 0), 0x9e3779b1) >>> (Math.clz32(this.byTick.length) + 1);
  }
}
