import { formatPattern, WILDCARD, type Pattern } from '../../core/pattern.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { Time } from '../../core/time.js';
import type { WorldTrace } from '../data/world.js';
import { subgoalsOf, conjuncts, type AtomGoal, type Goal } from '../logic/goal.js';
import { folded, soleVariable, type Linear } from '../logic/linear.js';
import { isKnown, type Value, type Var } from '../logic/value.js';
import { limitsOn } from '../plan/limits.js';
import type { Machine } from '../run/machine.js';
import { compileLimits, gridOf } from '../run/limits.js';
import { compileValue } from '../run/values.js';

type Range = readonly [from: Time, to: Time];
/** The times that each unbound variable can stand for. */
type Reach = ReadonlyMap<Var, Range>;

export interface TraceView {
  readonly run: WorldTrace;
  readonly from: Time;
  readonly to: Time;
  readonly atoms: readonly Pattern[];
}

const ANY_TIME: Range = [-Infinity, Infinity];
/** An atom about every trace is shown for the first few. */
const MOST_TRACES = 3;
/** What is shown on each side of a single instant. */
const USUAL_MARGIN = 5;

/** The greatest of 1, 2, 5, 10 and their like that is at most `length`. */
function roundStep(length: number): number {
  const power = 10 ** Math.floor(Math.log10(length || 1));
  return power * ([5, 2].find((factor) => factor * power <= length) ?? 1);
}

/** Works out which atoms some goals read, and over which times, when the machine's slots hold what is bound. */
export class ViewFinder {
  private readonly seen = new Map<WorldTrace, { from: Time; to: Time; atoms: Map<string, Pattern> }>();

  constructor(
    private readonly machine: Machine,
    private readonly bound: ReadonlySet<Var>,
  ) {}

  /** The views, each widened to take in `also`, and to round bounds with some margin. */
  views(goals: readonly Goal[], also: readonly Time[]): TraceView[] {
    for (const goal of goals) this.look(goal, new Map());
    return [...this.seen].map(([run, { from, to, atoms }]) => {
      const { start, end, resolution } = run.trace.data;
      const within = (time: Time): Time => Math.min(Math.max(time, start), end);
      const [low, high] = [within(Math.min(from, ...also)), within(Math.max(to, ...also))];
      const step = roundStep(high > low ? (high - low) / 2 : Math.min(USUAL_MARGIN, end - start));
      const [first, last] = [Math.ceil(low / step - 1.5), Math.floor(high / step + 1.5)].map((steps) =>
        within(resolution.round(steps * step)),
      );
      return { run, from: first, to: last, atoms: [...atoms.values()] };
    });
  }

  private look(goal: Goal, outer: Reach): void {
    if (goal.kind === 'atom') return this.see(goal, outer);
    const reach = new Map(outer);
    if (goal.kind === 'episode' && !goal.withGaps) reach.set(goal.timeline.time, this.rangeOf(goal.at, outer));
    // Twice, since a bound on one time may come through another.
    if (goal.kind === 'and') for (const part of [...goal.parts, ...goal.parts]) this.narrow(part, goal, reach);
    for (const child of subgoalsOf(goal)) this.look(child, reach);
  }

  private narrow(part: Goal, conjunction: Goal, reach: Map<Var, Range>): void {
    const confine = (time: Var, from: Time, to: Time): void => {
      const [low, high] = reach.get(time) ?? ANY_TIME;
      reach.set(time, [Math.max(low, from), Math.min(high, to)]);
    };
    if (part.kind === 'member' && part.value.kind === 'variable' && part.value.variable.grid) {
      const counter = part.value.variable;
      const window = { low: 0, high: 0 };
      compileLimits(
        limitsOn(counter, conjuncts(conjunction), this.bound),
        gridOf(counter, this.machine),
        this.machine,
      )(window);
      if (!this.bound.has(counter)) confine(counter, window.low, window.high);
    }
    if (part.kind !== 'order' || (part.negated && part.operator === '=')) return;
    const { times, rest } = folded(part.sum, (time) => this.bound.has(time));
    for (const [time, factor] of times) {
      const others = this.rangeOf({ times: times.filter(([other]) => other !== time), rest }, reach);
      const [low, high] = others.map((bound) => -bound / factor).sort((a, b) => a - b);
      const isAbove = factor > 0 !== !!part.negated;
      confine(
        time,
        part.operator === '=' || !isAbove ? low : -Infinity,
        part.operator === '=' || isAbove ? high : Infinity,
      );
    }
  }

  private rangeOf(sum: Linear, reach: Reach): Range {
    const { times, rest } = folded(sum, (time) => this.bound.has(time));
    const offset = this.valueOf(rest);
    if (!(offset < FIRST_SYMBOL)) return ANY_TIME;
    return times.reduce<Range>(
      ([from, to], [time, factor]) => {
        const [low, high] = (reach.get(time) ?? ANY_TIME).map((bound) => bound * factor);
        return [from + Math.min(low, high), to + Math.max(low, high)];
      },
      [offset, offset],
    );
  }

  private valueOf(value: Value): number {
    return isKnown(value, this.bound) ? compileValue(value, this.machine).read() : NaN;
  }

  private see({ name, args, moment }: AtomGoal, reach: Reach): void {
    const { world } = this.machine;
    const counter = soleVariable(moment.piece ? { times: [], rest: moment.piece } : moment.time);
    const [from, to] = (counter?.grid && reach.get(counter)) || this.rangeOf(moment.time, reach);
    // A level says more as a curve than as a row for one number.
    const isLevel = (arg: Value): boolean =>
      arg === args.at(-1) && arg.kind === 'variable' && arg.variable.domain?.kind === 'real';
    const atom =
      args.length === 0 ? name : { name, args: args.map((arg) => (isLevel(arg) ? WILDCARD : this.patternOf(arg))) };
    const named = world.run(this.valueOf(moment.trace));
    for (const run of named ? [named] : world.runs.slice(0, MOST_TRACES)) {
      const known = this.seen.get(run) ?? { from, to, atoms: new Map() };
      this.seen.set(run, {
        from: Math.min(known.from, from),
        to: Math.max(known.to, to),
        atoms: known.atoms.set(formatPattern(atom), atom),
      });
    }
  }

  patternOf(value: Value): Pattern {
    const { terms } = this.machine.world;
    const known = this.valueOf(value);
    if (!Number.isNaN(known)) return terms.decode(known);
    if (value.kind !== 'compound') return WILDCARD;
    return { name: terms.decode(value.functor) as string, args: value.args.map((arg) => this.patternOf(arg)) };
  }
}
