import { LeadstoError } from '../../core/diagnostic.js';
import type { Term } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import type { StateKey } from '../catalogue.js';
import type { CompiledRule } from '../query/compile-rule.js';
import type { Query } from '../query/compile.js';
import type { Support } from '../query/support.js';
import type { Runtime } from '../runtime.js';
import type { Stage } from '../stages.js';
import { FaultRead } from '../store/column.js';
import type { State } from '../store/state.js';
import { BURST_STEPS, SNAPSHOTS, type Burst } from './burst.js';
import { Departure, withoutRules } from './departure.js';
import { Imports, type News } from './imports.js';
import { Inbox } from './inbox.js';
import { layOut, type Machine } from './machine.js';
import type { Plan, Watched } from './plan.js';
import type { Probe } from './probe.js';
import { firesAfresh, writesOf } from './rule-graph.js';

/** Changes are counted at least once in this many steps. */
const COUNTED_EVERY = 16;
/** Following changes is quicker where fewer than one cell in this many changes. That is judged after so many rows. */
const [SPARSE, TRIAL_WORK] = [300, 2e7];

/**
 * Runs the part of a model that moves in step. As a stage, it takes its turn in each instant of the event engine's.
 * Between those instants it strides on by itself.
 */
export class Lockstep implements Stage {
  rank = 0;
  /** Takes in what the event engine derives from this stage's results. */
  readonly afterwards: Stage = { rank: 0, run: () => this.guarded(() => this.take(true)) };
  private readonly runtime: Runtime;
  /** Whether a step gives the same effects whenever it reads the same values. */
  private readonly isTimeless: boolean;
  private readonly samples: boolean;
  machine!: Machine;
  private imports!: Imports;
  private burst: Burst | undefined = undefined;
  private watching: readonly Probe[] = [];
  /** The tick of the next step, and whether its effects have yet to start. */
  private nextStep: number;
  private isStepDue = false;
  private isRecorded = true;
  private turn = 0;
  /** How many steps in a row have changed nothing. */
  private quiet = 0;
  private cellsCounted = 0;
  private changesCounted = 0;
  private isFirst = true;
  /** In a rerun, the news that has yet to be told, the earliest last. */
  private retold: News[] | undefined = undefined;

  constructor(
    readonly plan: Plan,
    private readonly support: Support,
    private readonly step: number,
  ) {
    const runtime = (this.runtime = support.runtime);
    this.nextStep = runtime.start;
    this.isTimeless = plan.steppers.every(({ kernel }) => !kernel.rule.usesMoment);
    this.samples = plan.partition.steppers.some(firesAfresh);
    for (const { state, isOwned, isLate } of plan.watched) {
      if (isOwned) runtime.states[state.id] = new Inbox(runtime, state, this.wake);
      runtime.states[state.id].readers.push(isLate ? this.afterwards : this);
    }
  }

  readonly wake = (): void => this.runtime.stages.wake(this);

  /** The states that follow from this stage within an instant. It comes after all others. */
  get feeds(): State[] {
    const { partition, probes } = this.plan;
    const derived = [...partition.downstream, ...partition.inlined.flatMap(writesOf)];
    return this.runtime.statesOf([...derived, ...probes.map(({ state }) => state)]);
  }

  /** A sampled rule's antecedent is solved here, just before the rule samples. */
  get eventRules(): CompiledRule[] {
    return this.plan.eventRules.map((rule) => {
      const probe = this.plan.probes.findIndex(({ sampledBy }) => sampledBy?.source === rule.lowered.source);
      if (probe < 0 || rule.kind !== 'sampled') return rule;
      return { ...rule, antecedent: (run) => this.afterProbing(probe, rule.antecedent(run)) };
    });
  }

  run(): void {
    this.guarded(() => {
      const { isFirst } = this;
      this.isFirst = false;
      if (!this.machine) this.start();
      const isStepDue = this.isStepDue && this.runtime.now === this.nextStep;
      const isUnsettled = this.retold ? this.retell(this.retold, isStepDue) : this.take(false, isStepDue);
      if (isUnsettled || isStepDue || isFirst) {
        this.machine.memory.uncover();
        if (isStepDue) this.takeStep();
        this.settle();
      }
      for (const probe of this.watching) probe.publish();
    });
  }

  /** Called after each instant. Takes steps until the event engine has something to do, or up to the tick `limit`. */
  stride(limit: number): void {
    const { runtime } = this;
    if (!this.isRecorded) this.record(runtime.now);
    if (runtime.now !== this.nextStep) return;
    const horizon = Math.min(runtime.agenda.nextTick, limit);
    this.nextStep = this.guarded(() => this.strideFrom(runtime.now, horizon));
    runtime.schedule(this.nextStep, this.wake);
  }

  /** The event engine must have heard nothing from here, so that it would tell the same news again. */
  get canRewind(): boolean {
    const { probes, partition } = this.plan;
    const remembers = partition.steppers.some((rule) => rule.lowered.usesMoment && !firesAfresh(rule));
    return probes.length === 0 && !remembers && this.machine && this.imports.log !== undefined;
  }

  /** Goes back to the start of the run. From then on the news comes from the log. */
  rewind(): void {
    const { runtime, machine, wake } = this;
    machine.memory.clear();
    for (const recording of machine.recordings) recording.rewind();
    this.nextStep = runtime.start;
    this.turn = this.quiet = this.cellsCounted = this.changesCounted = 0;
    this.isFirst = this.isRecorded = true;
    this.isStepDue = false;
    this.retold = this.imports.log!.toReversed();
    runtime.schedule(runtime.start, wake);
    for (const { tick } of this.retold) runtime.schedule(tick, wake);
  }

  /** Cuts the intervals that are still open at `time`. */
  cutAt(time: Time): void {
    for (const recording of this.machine?.recordings ?? []) recording.cutAt(time);
  }

  /** Visits the arguments of the atoms that a state has in its cells, if it is one that lives there. */
  eachAtomOf({ id }: StateKey, visit: (args: Term[]) => void): void {
    if (!this.machine || !(this.runtime.states[id] instanceof Inbox)) return;
    const keys = this.machine.keys.get(this.plan.states.all[id])!;
    const { arity, relation, first, field } = keys;
    for (let cell = 0; cell < keys.count; cell++) {
      const value = this.machine.memory.values[first + cell];
      if (Number.isNaN(value)) continue;
      const key = this.runtime.decode(relation.data, cell * (arity + 1), arity);
      visit(field.hasValue ? [...key, this.runtime.terms.decode(value)] : key);
    }
  }

  private start(): void {
    const machine = (this.machine = layOut(this.plan, this.support));
    this.imports = new Imports(this.support, machine.memory, this.plan.clash);
    this.watching = machine.probes.filter((_, i) => !this.plan.probes[i].sampledBy);
  }

  /** Gives the tick of the step at which it stopped. */
  private strideFrom(first: number, horizon: number): number {
    const { step, isTimeless } = this;
    const { end, resolution } = this.runtime;
    const { steppers, memory } = this.machine;
    const period = resolution.fromTicks(step);
    const stepsFrom = (tick: number): number => Math.floor((horizon - 1 - tick) / step);
    const burst = this.burstFor(stepsFrom(first));
    for (let tick = first; ;) {
      if (isTimeless && this.quiet > memory.planes) tick += stepsFrom(tick) * step;
      else if (burst && this.quiet === 0) {
        const taken = burst(tick, step, Math.min(stepsFrom(tick), BURST_STEPS), this.turn, this.watching);
        this.recordBurst(tick, taken < 0 ? -taken - 1 : taken);
        this.turn += Math.abs(taken);
        tick += Math.abs(taken) * step;
        this.isRecorded = taken >= 0;
        if (taken < 0) return tick;
      }
      if (tick + step >= end) return end;
      const [time, turn] = [resolution.fromTicks(tick), ++this.turn];
      for (let i = 0; i < steppers.length; i++)
        steppers[i].loop(memory.baseOf(steppers[i].shift), time, period, turn, 0, 0);
      tick += step;
      this.isStepDue = true;
      if (tick >= horizon) return tick;
      memory.uncover();
      this.takeStep(burst !== undefined);
      if (this.settle()) return tick;
      this.record(tick);
    }
  }

  burstFor(steps: number): Burst | undefined {
    const { bursts } = this.plan;
    const { given, bounds } = this.machine.memory;
    if (given.size > 0 || !bursts?.isWorthwhile(steps)) return undefined;
    return (this.burst ??= bursts.forRun(this.support, bounds.defined));
  }

  private takeStep(mustCount: boolean = false): void {
    const { memory, work } = this.machine;
    const changes = memory.step(mustCount || this.quiet > 0 || this.turn % COUNTED_EVERY === 0);
    this.isStepDue = false;
    this.quiet = changes === 0 ? this.quiet + 1 : 0;
    if (this.turn % COUNTED_EVERY > 0 || this.samples) return;
    this.cellsCounted += memory.bounds.persistent;
    this.changesCounted += changes;
    if (this.turn * work > TRIAL_WORK && this.changesCounted * SPARSE < this.cellsCounted)
      throw withoutRules(
        this.plan.steppers.map(({ kernel }) => kernel.rule),
        'few of its atoms change in a step, so it is quicker to follow those',
      );
  }

  /** Works out the definitions, and says whether the event engine has to hear of a change. */
  private settle(): boolean {
    const { watching } = this;
    const { memory, definers } = this.machine;
    memory.cover();
    for (let i = 0; i < definers.length; i++) definers[i].loop(0, 0, 0, 0, definers[i].from, definers[i].to);
    this.isRecorded = false;
    let differs = false;
    for (let i = 0; i < watching.length; i++) if (watching[i].look()) differs = true;
    return differs;
  }

  private record(tick: number): void {
    const { recordings, memory } = this.machine;
    for (let i = 0; i < recordings.length; i++) recordings[i].record(memory.values, 1, 0, tick, 0);
    this.isRecorded = true;
  }

  private recordBurst(from: number, steps: number): void {
    const { recordings, memory } = this.machine;
    for (let i = 0; i < recordings.length; i++)
      recordings[i].record(SNAPSHOTS, steps, memory.bounds.defined, from + this.step, this.step);
  }

  /** Says whether the definitions must be worked out again. */
  private take(late: boolean, isStepDue: boolean = false): boolean {
    let isUnsettled = false;
    for (const watched of this.plan.watched) {
      const state = this.runtime.states[watched.state.id];
      const isAssigned = state instanceof Inbox && state.assigned.length > 0;
      if (watched.isLate !== late || !(isAssigned || state.changes > 0)) continue;
      this.refuseMidStep(watched);
      const keys = this.machine.keys.get(watched.state);
      this.imports.begin(this.runtime.now, watched.unsettles);
      if (isAssigned) this.imports.takeAssignments(state, keys!, isStepDue);
      else if (keys) this.imports.takeChanges(state, keys, watched.isOwned);
      // The step that is due was made before this change, so it does not count as quiet.
      this.quiet = isStepDue ? -1 : 0;
      isUnsettled ||= watched.unsettles;
    }
    return isUnsettled;
  }

  private retell(news: News[], isStepDue: boolean): boolean {
    if (news.at(-1)?.tick !== this.runtime.now) return false;
    const { changes, unsettles } = news.pop()!;
    for (const change of changes) this.imports.apply(change, isStepDue);
    this.quiet = isStepDue ? -1 : 0;
    return unsettles;
  }

  private refuseMidStep({ state, stepsWith }: Watched): void {
    const { now, start, time } = this.runtime;
    if (stepsWith.length > 0 && (now - start) % this.step !== 0)
      throw withoutRules(stepsWith, `${state.name} changes in mid-step, at time ${time}`);
  }

  private afterProbing(position: number, query: Query): Query {
    let probedAt = NaN;
    return (cells, offset, found, period) => {
      if (probedAt !== this.runtime.now) {
        const probe = this.machine.probes[position];
        this.guarded(() => probe.look() && probe.publish());
        probedAt = this.runtime.now;
      }
      query(cells, offset, found, period);
    };
  }

  /** What goes wrong here is for the event engine to put into words. */
  private guarded<Result>(task: () => Result): Result {
    try {
      return task();
    } catch (problem) {
      throw problem instanceof LeadstoError || problem instanceof FaultRead
        ? new Departure('the run goes wrong')
        : problem;
    }
  }
}
