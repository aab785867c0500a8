import { bisector } from 'd3';
import type { Limits } from '../core/limits.js';
import { matches, type Pattern } from '../core/pattern.js';
import { formatTerm, nameOf, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Firing } from '../engine/options.js';
import { Simulation } from '../engine/simulation.js';
import type { Fact, Model, Rule } from '../model/model.js';
import { literalsOf } from '../model/walk.js';
import type { Trace } from '../trace/trace.js';
import { Lookup, partsOfAtom } from './lookup.js';

/** Of a run with more than twice as many firings, only about these many before the time in question are kept. */
const MOST_FIRINGS = 400_000;
/** A rule that fires no more often than this loses none: what happens seldom is what is asked about. */
const FEW_FIRINGS = 2000;
/** The replay goes on past the time in question for this many firings and instants, to tell what came next. */
const LOOK_AHEAD = 30_000;
const byStart = bisector((firing: Firing) => effectOf(firing).start);

/** The firings that speak of one atom, in the order in which their effects start, each with the latest end so far. */
interface Effects {
  readonly firings: Firing[];
  readonly reach: Time[];
}

/** A run made again, with all its atoms and firings, up to a little after the time in question. */
export class History {
  readonly trace: Trace;
  readonly lookup: Lookup;
  /** The trace that was asked about, which may go on for longer and may leave atoms out. */
  readonly recorded: Lookup;
  readonly inputs: readonly Trace[];
  /** Otherwise a busy rule's firings after the focus, and long before it, were let go. */
  readonly isWhole: boolean;
  private readonly byOrigin = new Map<Rule | Fact, Firing[]>();
  private readonly byState = new Map<string, Map<string, Effects>>();

  constructor(
    readonly model: Model,
    original: Trace,
    private readonly focus: Time,
    limits?: Partial<Limits>,
  ) {
    let firings: Firing[] = [];
    let keptFrom = -Infinity;
    let room = 2 * MOST_FIRINGS;
    let work = 0;
    const counts = new Map<Rule | Fact, number>();
    const isRare = ({ origin }: Firing): boolean => (counts.get(origin) ?? 0) <= FEW_FIRINGS;
    const onFiring = (firing: Firing): void => {
      work++;
      if ('timing' in firing.origin) counts.set(firing.origin, (counts.get(firing.origin) ?? 0) + 1);
      if (keptFrom > -Infinity && firing.since > focus && !isRare(firing)) return;
      if (firings.push(firing) < room) return;
      const relevant = firings.filter(({ since }) => since <= focus);
      keptFrom = Math.min(relevant.at(-MOST_FIRINGS)?.until ?? model.start, focus);
      firings = firings.filter(
        (each) => isRare(each) || (each.since <= focus && (each.effect?.end ?? each.until) >= keptFrom),
      );
      room = firings.length + MOST_FIRINGS;
    };
    const { seed, replay } = original.data;
    const inputs = (this.inputs = replay?.inputs ?? []);
    const simulation = new Simulation(model, { seed, inputs, limits, onFiring });
    const { resolution } = original.data;
    const settle = (time: Time): void =>
      simulation.advance(Math.min(resolution.fromTicks(resolution.toTicks(time) + 1), original.end));
    settle(focus);
    for (work = 0; work < LOOK_AHEAD && simulation.now < original.end; work++) settle(simulation.nextChange);
    this.trace = simulation.finish(Math.min(simulation.nextChange, original.end));
    this.recorded = new Lookup(original);
    this.lookup = new Lookup(this.trace);
    this.isWhole = keptFrom === -Infinity;
    for (const firing of firings.sort((a, b) => a.since - b.since)) {
      const list = this.byOrigin.get(firing.origin);
      if (list) list.push(firing);
      else this.byOrigin.set(firing.origin, [firing]);
    }
  }

  /** Whether the replay stopped before the run's end. */
  get stopsEarly(): boolean {
    return this.trace.end < this.recorded.trace.end;
  }

  /** Whether it has what a question about this time needs. */
  serves(time: Time): boolean {
    return time === this.focus || (this.isWhole && (time < this.focus || !this.stopsEarly));
  }

  /** `from 2 to 7`, `from 2 on`. What is still going on where the replay stops may last longer than it shows. */
  stretchText(from: Time, to: Time, isOpen: boolean = to >= this.trace.end): string {
    if (to >= this.recorded.trace.end) return `from ${from} on`;
    return `from ${from} to ${isOpen ? 'at least ' : ''}${to}`;
  }

  /** When an atom holds, of the interval around a time. */
  holdingText(atom: Atom, time: Time): string {
    const [replayed] = this.lookup.at(atom, time);
    const [recorded] = replayed.end >= this.trace.end && this.stopsEarly ? this.recorded.at(atom, time) : [];
    const { start, end } = recorded ?? replayed;
    if (start === this.trace.start && end === this.recorded.trace.end) return 'throughout';
    return this.stretchText(start, end, !recorded && end >= this.trace.end);
  }

  /** In order of time, with the bindings that did not hold for long enough. */
  firingsOf(origin: Rule | Fact): readonly Firing[] {
    return this.byOrigin.get(origin) ?? [];
  }

  /** The firings that give an atom this truth at a time. The one whose effect started first leads. */
  causesOf(atom: Atom, truth: boolean, time: Time): Firing[] {
    const { firings, reach } = this.effectsOn(partsOfAtom(atom).name).get(formatTerm(atom)) ?? {
      firings: [],
      reach: [],
    };
    const persistent = this.isPersistent(atom);
    // A persistent atom is owed to the effect that changed it, and not to later ones that only repeat it.
    const latest = persistent ? (this.lookup.at(atom, time).at(0)?.start ?? this.lookup.last(atom, time)?.end) : time;
    if (latest === undefined) return [];
    const causes: Firing[] = [];
    for (let i = byStart.right(firings, latest) - 1; i >= 0; i--) {
      const { start, end } = effectOf(firings[i]);
      if (persistent ? start < latest : reach[i] <= time) break;
      if ((persistent || end > time) && makes(firings[i], atom, truth)) causes.push(firings[i]);
    }
    return causes.reverse();
  }

  isPersistent(atom: Pattern): boolean {
    const { name, args } = partsOfAtom(atom);
    return this.model.states.some((state) => state.persistent && state.name === name && state.arity === args.length);
  }

  /** An answer touches few of a large model's states, so each is indexed when it is first asked about. */
  private effectsOn(name: string): Map<string, Effects> {
    let byAtom = this.byState.get(name);
    if (byAtom) return byAtom;
    this.byState.set(name, (byAtom = new Map<string, Effects>()));
    const fired = [...this.byOrigin]
      .filter(([{ consequent }]) => literalsOf(consequent).some(({ atom }) => atom.name === name))
      .flatMap(([, firings]) => firings.filter(({ effect }) => effect))
      .sort((a, b) => effectOf(a).start - effectOf(b).start || a.since - b.since);
    for (const firing of fired) {
      for (const { atom } of firing.literals) {
        if (nameOf(atom) !== name) continue;
        const key = formatTerm(atom);
        const effects = byAtom.get(key) ?? { firings: [], reach: [] };
        if (effects.firings.at(-1) === firing) continue;
        effects.firings.push(firing);
        effects.reach.push(Math.max(effects.reach.at(-1) ?? -Infinity, effectOf(firing).end));
        byAtom.set(key, effects);
      }
    }
    return byAtom;
  }
}

export function effectOf(firing: Firing): NonNullable<Firing['effect']> {
  return firing.effect as NonNullable<Firing['effect']>;
}

export function makes({ literals }: Firing, pattern: Pattern, truth: boolean): boolean {
  return literals.some((literal) => literal.truth === truth && matches(pattern, literal.atom));
}
