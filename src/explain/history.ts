import type { Limits } from '../core/limits.js';
import { matches, type Pattern } from '../core/pattern.js';
import { formatTerm, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Firing } from '../engine/options.js';
import { Simulation } from '../engine/simulation.js';
import type { Fact, Model, Rule } from '../model/model.js';
import type { Trace } from '../trace/trace.js';
import { Lookup, partsOfAtom } from './lookup.js';

/** Of a run with more than twice as many firings, only about these many before the time in question are kept. */
const MOST_FIRINGS = 400_000;

/** A run made again, with all its atoms and firings. */
export class History {
  readonly trace: Trace;
  readonly lookup: Lookup;
  /** Firings that ended before this time may have been let go. */
  readonly keptFrom: Time;
  readonly inputs: readonly Trace[];
  readonly isWhole: boolean;
  private readonly byOrigin = new Map<Rule | Fact, Firing[]>();
  private readonly byAtom = new Map<string, Firing[]>();

  constructor(
    readonly model: Model,
    original: Trace,
    readonly focus: Time,
    limits?: Partial<Limits>,
  ) {
    let firings: Firing[] = [];
    let keptFrom = -Infinity;
    let room = 2 * MOST_FIRINGS;
    const onFiring = (firing: Firing): void => {
      if (keptFrom > -Infinity && firing.since > focus) return;
      if (firings.push(firing) < room) return;
      const relevant = firings.filter(({ since }) => since <= focus);
      keptFrom = Math.min(relevant.at(-MOST_FIRINGS)?.until ?? model.start, focus);
      firings = relevant.filter(({ until, effect }) => (effect?.end ?? until) >= keptFrom);
      room = firings.length + MOST_FIRINGS;
    };
    const { seed, replay } = original.data;
    const inputs = (this.inputs = replay?.inputs ?? []);
    this.trace = new Simulation(model, { seed, inputs, limits, onFiring }).finish(original.end);
    this.lookup = new Lookup(this.trace);
    this.keptFrom = keptFrom;
    this.isWhole = keptFrom === -Infinity;
    for (const firing of firings.sort((a, b) => a.since - b.since)) {
      listUnder(this.byOrigin, firing.origin, firing);
      if (firing.effect) for (const { atom } of firing.literals) listUnder(this.byAtom, formatTerm(atom), firing);
    }
  }

  /** In order of time, with the bindings that did not hold for long enough. */
  firingsOf(origin: Rule | Fact): readonly Firing[] {
    return this.byOrigin.get(origin) ?? [];
  }

  /** The firings that give an atom this truth at a time. The one whose effect started first leads. */
  causesOf(atom: Atom, truth: boolean, time: Time): Firing[] {
    const started = (this.byAtom.get(formatTerm(atom)) ?? [])
      .filter((firing) => effectOf(firing).start <= time && makes(firing, atom, truth))
      .sort((a, b) => effectOf(a).start - effectOf(b).start);
    if (!this.isPersistent(atom)) return started.filter((firing) => effectOf(firing).end > time);
    // A persistent atom is owed to the effect that changed it, and not to later ones that only repeat it.
    const interval = this.lookup.at(atom, time).at(0);
    const changedAt = interval?.start ?? this.lookup.all(atom).findLast(({ end }) => end <= time)?.end;
    return started.filter((firing) => effectOf(firing).start === changedAt);
  }

  isPersistent(atom: Pattern): boolean {
    const { name, args } = partsOfAtom(atom);
    return this.model.states.some((state) => state.persistent && state.name === name && state.arity === args.length);
  }
}

export function effectOf(firing: Firing): NonNullable<Firing['effect']> {
  return firing.effect as NonNullable<Firing['effect']>;
}

export function makes({ literals }: Firing, pattern: Pattern, truth: boolean): boolean {
  return literals.some((literal) => literal.truth === truth && matches(pattern, literal.atom));
}

function listUnder<Key>(lists: Map<Key, Firing[]>, key: Key, firing: Firing): void {
  const list = lists.get(key);
  if (!list) lists.set(key, [firing]);
  else if (list.at(-1) !== firing) list.push(firing);
}
