import { isGround } from '../core/pattern.js';
import { formatTerm, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Firing } from '../engine/options.js';
import { familyOf, groundsOf, readingTime, unwind, type Link } from './causes.js';
import { sidesText } from './comparison.js';
import { paged, type Lead } from './explanation.js';
import { conjunctsOf } from './goal.js';
import { isReading, keyOf, readingsOf, type Ground } from './ground.js';
import { effectOf, type History } from './history.js';
import type { Inquiry } from './inquiry.js';
import { withAnyValue } from './lookup.js';
import { Snapshot } from './snapshot.js';
import { stoppedRules } from './stopped.js';
import { tallyLead } from './tally.js';
import { whyNot, whyNotFalse } from './why-not.js';
import { atomText, firingText, isInstant, keyAndValue, originText, quoted, rowText } from './words.js';

const MOST_GROUNDS = 8;
const MOST_FIXED = 2;
const LEAST_FOLDED = 2;

/** Accounts for atoms by the firings that made them, down to the facts. */
export class Why implements Inquiry {
  constructor(
    readonly history: History,
    readonly absences: ReadonlyMap<string, Time> = new Map(),
    private readonly numbers: Map<Firing, number> = new Map(),
  ) {}

  beneath(absence: string, time: Time): Why {
    return new Why(this.history, new Map(this.absences).set(absence, time), this.numbers);
  }

  /** `path` holds the links that led here, so that a cycle shows. Without one, the atom is the question or an obstacle. */
  holds(atom: Atom, time: Time, truth: boolean = true, path?: readonly Link[]): Lead {
    const { history } = this;
    const { model } = history;
    const above = path ?? [];
    const always = this.holdsThroughout(atom, time);
    const when = history.holdingText(atom, time);
    const verb = !truth ? 'is false ' : keyAndValue(model, atom) ? '' : 'holds ';
    const brief = `${atomText(model, atom)} ${verb}${when}`;
    const isOwnPast = above.some((link) => familyOf(history, link.atom) === familyOf(history, atom));
    const rank = above.length > 0 && (always || isOwnPast) ? ('background' as const) : undefined;
    const about = { atom: formatTerm(atom), time, brief, rank };
    const causes = history.causesOf(atom, truth, time);
    // Of several causes, one that is not already being followed leads somewhere.
    const fresh = causes.find((cause) => !above.some((link) => link.firing === cause));
    const firing = fresh ?? causes.at(0);
    if (!firing) return { ...about, text: `${brief}: ${this.outsideCause(atom, time, truth)}` };
    const link = { atom, time, firing };
    // A firing that rests on its own effect is accounted for by what began it.
    const readAt = fresh ? readingTime(history, link) : firing.since;
    const grounds = groundsOf(history, firing, readAt);
    const identity = `${this.numberOf(firing)} ${fresh ? '' : 'began'} ${grounds.map(keyOf).join()}`;
    const { span } = firing.origin;
    const folded = truth && fresh ? this.fold(link, above) : undefined;
    if (folded) return { ...about, span, identity, rank: undefined, ...folded };
    const others = causes.length > 1 ? ` (one of ${causes.length} causes)` : '';
    const story = fresh
      ? `${this.firingStory(firing, history.isPersistent(atom))}${this.thresholdText(firing, readAt)}${others}`
      : `${originText(firing.origin)} has kept it going since ${firing.since}`;
    const unchanged = !path && truth ? this.unchanged(link) : [];
    const follow = (): Lead[] => [...this.leadsFor(grounds, readAt, [...above, link]), ...unchanged];
    return {
      ...about,
      ...(!fresh && { rank: undefined }),
      text: `${brief}: ${story}`,
      span,
      identity,
      follow: grounds.length + unchanged.length > 0 ? follow : undefined,
    };
  }

  leadsFor(grounds: readonly Ground[], time: Time, path?: readonly Link[]): Lead[] {
    const leadOf = (ground: Ground): Lead => this.leadFor(ground, time, path);
    const fixed = grounds.filter((ground) => isReading(ground) && this.isFixed(ground, time));
    if (fixed.length <= MOST_FIXED || fixed.length === grounds.length) return paged(grounds, MOST_GROUNDS, leadOf);
    const inFixed = new Set(fixed);
    const others = grounds.filter((ground) => !inFixed.has(ground));
    const text = `and ${fixed.length} atoms that hold throughout`;
    const follow = (): Lead[] => paged(fixed, MOST_GROUNDS, leadOf);
    return [...paged(others, MOST_GROUNDS, leadOf), { text, rank: 'background', follow }];
  }

  private leadFor(ground: Ground, time: Time, path?: readonly Link[]): Lead {
    if (!isReading(ground)) {
      const lead = tallyLead(ground, (grounds) => this.leadsFor(grounds, time, path));
      const identity = `the members of ${keyOf(ground)} at ${time}`;
      return { ...lead, identity, rank: path && this.isFixed(ground, time) ? 'background' : lead.rank };
    }
    const { atom, truth, notFalse } = ground;
    if (truth) return this.holds(atom as Atom, time, true, path);
    if (notFalse) return whyNotFalse(this, atom, time);
    if (!path) return whyNot(this, atom, time);
    // An open atom is false only because something says so, which is a cause like any other.
    const [denied] = isGround(atom) ? new Snapshot(this.history.lookup, time).atoms(atom, false) : [];
    if (denied) return this.holds(denied, time, false, path);
    // What stood in the way of an effect is the question; what merely stayed away is background.
    return { ...whyNot(this, atom, time), rank: 'background' };
  }

  private numberOf(firing: Firing): number {
    if (!this.numbers.has(firing)) this.numbers.set(firing, this.numbers.size);
    return this.numbers.get(firing) as number;
  }

  private isFixed(ground: Ground, time: Time): boolean {
    return readingsOf([ground]).every(({ atom, truth }) => truth && this.holdsThroughout(atom as Atom, time));
  }

  private holdsThroughout(atom: Atom, time: Time): boolean {
    const { lookup, trace } = this.history;
    return lookup.at(atom, time).some(({ start, end }) => start === trace.start && end === trace.end);
  }

  /** Of what was set long ago and persists, the question is as much why nothing has changed it since. */
  private unchanged({ atom, time, firing }: Link): Lead[] {
    const { history } = this;
    const isOld = time - effectOf(firing).start > (history.model.step ?? 0);
    if (!isOld || !history.isPersistent(atom)) return [];
    const isValue = keyAndValue(history.model, atom) !== undefined;
    const leads = stoppedRules(
      this,
      isValue ? withAnyValue(atom) : atom,
      isValue,
      time,
      (rule) => rule !== firing.origin,
    );
    return leads.length > 0
      ? [{ text: `nothing has ${isValue ? 'changed' : 'ended'} it since`, follow: () => leads }]
      : [];
  }

  /** A definition that is a threshold and no more, as `surprised` is, says which. */
  private thresholdText({ origin, binding }: Firing, time: Time): string {
    if (!('timing' in origin) || !isInstant(origin)) return '';
    const [goal, other] = conjunctsOf({ formula: origin.antecedent, truth: true });
    const state = new Snapshot(this.history.lookup, time);
    const sides = goal && !other && sidesText(state, goal, new Map(Object.entries(binding)));
    return sides ? `, as ${quoted(goal.span)} (${sides})` : '';
  }

  private firingStory(firing: Firing, persistent: boolean): string {
    const { origin, since, until } = firing;
    const { history } = this;
    const { delay, start, end } = effectOf(firing);
    if (!('timing' in origin)) return `given${rowText(origin, firing.binding)}`;
    const by = `by ${firingText(firing)}`;
    if (origin.timing.kind === 'sampled') return `${by}, sampled at ${since}`;
    if (isInstant(origin) && (persistent || end === until)) return by;
    const fixed =
      'value' in origin.timing.e && 'value' in origin.timing.f && origin.timing.e.value === origin.timing.f.value;
    const wait = delay === 0 && fixed ? '' : `; the delay was ${delay}`;
    const effect = persistent
      ? `starts at ${start}`
      : `lasts ${history.stretchText(start, end, until >= history.trace.end)}`;
    return `${by}; its antecedent held ${history.stretchText(since, until)}${wait}; its effect ${effect}`;
  }

  private outsideCause(atom: Atom, time: Time, truth: boolean): string {
    const { history } = this;
    const setAt = history.isPersistent(atom) ? history.lookup.at(atom, time)[0].start : time;
    const input = history.inputs.find((trace) => trace.truthAt(atom, setAt) === String(truth));
    if (!input && !history.isWhole) return `the run is too long to follow further back; ask about it at ${setAt}`;
    return `given by the input${input?.name === undefined ? '' : ` ${input.name}`}`;
  }

  /** A cause of the same family and rule as one of its own effects is a chain that sustains itself. */
  private fold(link: Link, path: readonly Link[]): Pick<Lead, 'text' | 'follow'> | undefined {
    const { history } = this;
    const family = familyOf(history, link.atom);
    const first = path.findLastIndex(
      ({ atom, firing }) => firing.origin === link.firing.origin && familyOf(history, atom) === family,
    );
    if (first < 0) return undefined;
    // In a network the path comes round through neighbours, though each value also rests on its own last.
    const direct = unwind(history, [link], link);
    const isDirect = direct.rounds >= LEAST_FOLDED || first === path.length - 1;
    const { atom, time, rounds } = isDirect ? direct : unwind(history, path.slice(first), link);
    if (rounds < LEAST_FOLDED) return undefined;
    const chain = `${rounds} rounds of ${originText(link.firing.origin)}, each resting on the one before, back to ${time}`;
    return {
      text: `${atomText(history.model, link.atom)} at ${link.time}: ${chain}`,
      follow: () => [{ ...this.holds(atom, time, true, []), rank: 'background' }],
    };
  }
}
