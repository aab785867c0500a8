import type { Span } from '../core/diagnostic.js';
import { counted } from '../core/text.js';
import type { Fact, Rule } from '../model/model.js';
import { isInstantaneous, literalsOf } from '../model/walk.js';
import { adviceOn, type Activity } from './advice.js';
import type { RunningRule } from './arrange.js';
import type { Execution } from './execution.js';
import type { Choice } from './lockstep/choose.js';
import type { Lockstep } from './lockstep/lockstep.js';
import type { Tally } from './rules/tally.js';
import type { Runtime } from './runtime.js';
import type { Cells } from './store/cells.js';

/** Where the time of a run went. */
export interface Profile {
  /** Without loading the model and writing the trace. */
  readonly seconds: number;
  /** The slowest first. Their shares add up to 1. */
  readonly parts: readonly ProfilePart[];
}

export interface ProfilePart {
  /** A rule; or, with no `span`, work that belongs to no one rule. */
  readonly name: string;
  readonly span?: Span;
  readonly seconds: number;
  readonly share: number;
  /** At how many instants it had work to do. */
  readonly instants?: number;
  /** The rule ran as a loop over typed arrays, which is the quickest way. */
  readonly isInStep?: boolean;
  /** For a part that takes a tenth of the time or more: what would make it fast. */
  readonly advice: readonly string[];
}

const SLOW_SHARE = 0.1;
const MANY_INTERVALS = 100_000;

interface Account {
  milliseconds: number;
}

/** Times the rules of the runs that are handed to it. It wraps their methods, so that other runs pay nothing. */
export class Profiler {
  private readonly rest: Account = { milliseconds: 0 };
  private readonly preparing: Account = { milliseconds: 0 };
  private readonly activities = new Map<Rule, Account & Activity>();
  private current = this.preparing;
  private since = performance.now();

  /** A run that leaves lockstep starts again, and is then handed over again. */
  watch({ runtime, rules, lockstep }: Execution, choice: Choice | undefined): void {
    this.switchTo(this.rest);
    for (const activity of this.activities.values()) activity.isInStep = false;
    for (const rule of rules) this.watchRule(runtime, rule);
    if (lockstep) this.watchLockstep(lockstep);
    for (const [{ lowered }, reason] of choice?.partition.reasons ?? []) this.activityOf(lowered).obstacle = reason;
    for (const { lowered } of choice?.abandoned ? choice.partition.steppers : [])
      this.activityOf(lowered).obstacle = choice?.abandoned;
    // What a rule puts off until later is still its own work.
    const schedule = runtime.schedule.bind(runtime);
    runtime.schedule = (tick, task) => schedule(tick, this.charging(this.current, task));
  }

  /** The runs are over, having recorded this many intervals. */
  report(recorded: number): Profile {
    this.switchTo(this.rest);
    const accounts = [this.rest, this.preparing, ...this.activities.values()];
    const total = accounts.reduce((sum, each) => sum + each.milliseconds, 0);
    const part = (name: string, { milliseconds }: Account, advise: () => string[]): ProfilePart => {
      const share = milliseconds / total;
      return { name, seconds: milliseconds / 1000, share, advice: share >= SLOW_SHARE ? advise() : [] };
    };
    const recording = `${counted(recorded, 'interval')} were recorded. --only keeps just those that you need.`;
    const parts = [
      ...[...this.activities].map(([rule, activity]) => ({
        ...part(nameOf(rule), activity, () => adviceOn(rule, activity)),
        span: rule.span,
        instants: activity.instants,
        isInStep: activity.isInStep,
      })),
      part('facts, and keeping and recording atoms', this.rest, () => (recorded > MANY_INTERVALS ? [recording] : [])),
      part('compiling the model and laying out its states', this.preparing, () => []),
    ];
    return { seconds: total / 1000, parts: parts.sort((a, b) => b.seconds - a.seconds) };
  }

  private activityOf({ origin }: { readonly origin: Rule | Fact }): Account & Activity {
    const rule = origin as Rule;
    if (!this.activities.has(rule))
      this.activities.set(rule, { milliseconds: 0, instants: 0, changes: 0, solvings: 0, found: 0, isInStep: false });
    return this.activities.get(rule)!;
  }

  private watchRule(runtime: Runtime, rule: RunningRule): void {
    const { watch, consequence } = rule;
    const activity = Object.assign(this.activityOf(consequence.compiled), { rule });
    let last = NaN;
    const count = (): void => {
      if (last === runtime.now) return;
      last = runtime.now;
      activity.instants++;
      for (const state of watch.inputs) activity.changes += state.changes;
    };
    this.time(activity, rule, 'run', count);
    this.time(activity, rule, 'alarm', count);
    // A recursion drives its rules through these.
    if (consequence.states.some((state) => state.recursive)) {
      for (const method of ['add', 'eachAffected', 'eachRow', 'dropUnfound'] as const)
        this.time(activity, watch, method, count);
    }
    // An aggregate follows its changes even in instants in which its rule does not run.
    const timeTally = (tally: Tally): void => this.time(activity, tally, 'update');
    const tallyOf = consequence.tallyOf.bind(consequence);
    consequence.tallies.forEach(timeTally);
    consequence.tallyOf = (plan) => {
      const { length } = consequence.tallies;
      const tally = tallyOf(plan);
      if (consequence.tallies.length > length) timeTally(tally);
      return tally;
    };
    const noteSolving = (bindings: number): void => {
      activity.solvings++;
      activity.found += bindings;
    };
    this.time(activity, watch, 'solve', (found) => noteSolving((found as Cells).length / watch.width));
    this.time(activity, watch, 'addAll', () => noteSolving(watch.bindings.size));
  }

  /** Its loops are made in its first instant. */
  private watchLockstep(lockstep: Lockstep): void {
    // A burst would take the steps of all rules in one loop.
    lockstep.burstFor = () => undefined;
    const run = lockstep.run.bind(lockstep);
    lockstep.run = () => {
      lockstep.run = run;
      this.charging(this.preparing, run)();
      const { steppers, definers, probes } = lockstep.machine;
      const seen = new Set<Activity>();
      for (const part of [...steppers, ...definers]) {
        const activity = Object.assign(this.activityOf(part.kernel.rule), { isInStep: true });
        const isFirst = !seen.has(activity);
        seen.add(activity);
        this.time(activity, part, 'loop', () => isFirst && activity.instants++);
      }
      probes.forEach((probe, i) => this.time(this.activityOf(lockstep.plan.probes[i].kernel.rule), probe, 'look'));
    };
  }

  private time<Owner extends object>(
    account: Account,
    owner: Owner,
    method: keyof Owner,
    after?: (first: unknown) => void,
  ): void {
    const work = this.charging(account, (owner[method] as (...args: unknown[]) => unknown).bind(owner));
    const timed = (...args: unknown[]): unknown => {
      const result = work(...args);
      after?.(args[0]);
      return result;
    };
    Object.assign(owner, { [method]: timed });
  }

  private charging<Args extends unknown[], Result>(account: Account, work: (...args: Args) => Result): typeof work {
    return (...args) => {
      const outer = this.current;
      if (outer === account) return work(...args);
      this.switchTo(account);
      try {
        return work(...args);
      } finally {
        this.switchTo(outer);
      }
    };
  }

  private switchTo(account: Account): void {
    const now = performance.now();
    this.current.milliseconds += now - this.since;
    this.since = now;
    this.current = account;
  }
}

function nameOf({ name, timing, consequent }: Rule): string {
  if (name !== undefined) return `rule ${name}`;
  const written = [...new Set(literalsOf(consequent).map(({ atom }) => atom.name))].join(', ');
  return `${isInstantaneous(timing) ? 'definition of' : 'rule for'} ${written}`;
}
