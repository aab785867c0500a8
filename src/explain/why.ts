import { formatTerm, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Firing } from '../engine/options.js';
import { familyOf, groundsOf, readingTime, unwind, type Link } from './causes.js';
import type { Lead } from './explanation.js';
import { effectOf, type History } from './history.js';
import type { Inquiry } from './inquiry.js';
import { withAnyValue } from './lookup.js';
import type { Ground } from './snapshot.js';
import { stoppedRules } from './stopped.js';
import { whyNot } from './why-not.js';
import { atomText, firingText, isInstant, keyAndValue, originText, stretchText } from './words.js';

const MOST_GROUNDS = 20;
const MOST_FIXED = 2;
const LEAST_FOLDED = 2;

/** Accounts for atoms by the firings that made them, down to the facts. */
export class Why implements Inquiry {
  constructor(readonly history: History) {}

  /** `path` holds the links that led here, so that a cycle shows. */
  holds(atom: Atom, time: Time, truth: boolean = true, path: readonly Link[] = []): Lead {
    const { history } = this;
    const { model, trace } = history;
    const [interval] = history.lookup.at(atom, time);
    const always = this.holdsThroughout(atom, time);
    const when = always ? 'throughout' : stretchText(interval.start, interval.end, trace.end);
    const verb = !truth ? 'is false ' : keyAndValue(model, atom) ? '' : 'holds ';
    const brief = `${atomText(model, atom)} ${verb}${when}`;
    const isOwnPast = path.some((link) => familyOf(history, link.atom) === familyOf(history, atom));
    const about = { atom: formatTerm(atom), time, brief, minor: path.length > 0 && (always || isOwnPast) };
    const causes = history.causesOf(atom, truth, time);
    // Of several causes, one that is not already being followed leads somewhere.
    const firing = causes.find((cause) => !path.some((link) => link.firing === cause)) ?? causes.at(0);
    if (!firing) return { ...about, text: `${brief}: ${this.outsideCause(atom, time, truth)}` };
    const link = { atom, time, firing };
    const folded = truth ? this.fold(link, path) : undefined;
    if (folded) return { ...about, ...folded };
    const others = causes.length > 1 ? ` (one of ${causes.length} causes)` : '';
    const readAt = readingTime(history, link);
    const grounds = groundsOf(history, firing, readAt);
    const unchanged = path.length === 0 ? this.unchanged(link) : [];
    const follow = (): Lead[] => [...this.leadsFor(grounds, readAt, [...path, link]), ...unchanged];
    return {
      ...about,
      text: `${brief}: ${this.firingStory(firing, history.isPersistent(atom))}${others}`,
      span: firing.origin.span,
      identity: firing,
      follow: grounds.length + unchanged.length > 0 ? follow : undefined,
    };
  }

  leadsFor(grounds: readonly Ground[], time: Time, path: readonly Link[] = []): Lead[] {
    const isFixed = ({ atom, truth }: Ground): boolean => truth && this.holdsThroughout(atom as Atom, time);
    const fixed = grounds.filter(isFixed);
    if (fixed.length > MOST_FIXED && fixed.length < grounds.length) {
      const text = `and ${fixed.length} atoms that hold throughout`;
      const others = this.leadsFor(
        grounds.filter((ground) => !isFixed(ground)),
        time,
        path,
      );
      return [...others, { text, minor: true, follow: () => this.leadsFor(fixed, time, path) }];
    }
    const leads = grounds.slice(0, MOST_GROUNDS).map(({ atom, truth }) => {
      if (truth) return this.holds(atom as Atom, time, true, path);
      // What stood in the way of an effect is the question; what merely stayed away is background.
      return { ...whyNot(this, atom, time), minor: path.length > 0 };
    });
    const rest = grounds.slice(MOST_GROUNDS);
    const follow = (): Lead[] => this.leadsFor(rest, time, path);
    return rest.length === 0 ? leads : [...leads, { text: `and ${rest.length} more`, minor: true, follow }];
  }

  private holdsThroughout(atom: Atom, time: Time): boolean {
    const { lookup, trace } = this.history;
    return lookup.at(atom, time).some(({ start, end }) => start === trace.start && end === trace.end);
  }

  /** Of a value that was set long ago, the question is as much why nothing has set it since. */
  private unchanged({ atom, time, firing }: Link): Lead[] {
    const { history } = this;
    const isOld = time - effectOf(firing).start > (history.model.step ?? 0);
    if (!isOld || !history.isPersistent(atom) || !keyAndValue(history.model, atom)) return [];
    const leads = stoppedRules(this, withAnyValue(atom), time, firing.origin);
    return leads.length > 0 ? [{ text: 'nothing has changed it since', follow: () => leads }] : [];
  }

  private firingStory(firing: Firing, persistent: boolean): string {
    const { origin, since, until } = firing;
    const { end: runEnd } = this.history.trace;
    const { delay, start, end } = effectOf(firing);
    if (!('timing' in origin)) return 'given';
    const by = `by ${firingText(firing)}`;
    if (origin.timing.kind === 'sampled') return `${by}, sampled at ${since}`;
    if (isInstant(origin) && (persistent || end === until)) return by;
    const fixed =
      'value' in origin.timing.e && 'value' in origin.timing.f && origin.timing.e.value === origin.timing.f.value;
    const wait = delay === 0 && fixed ? '' : `; the delay was ${delay}`;
    const effect = persistent ? `starts at ${start}` : `lasts ${stretchText(start, end, runEnd)}`;
    return `${by}; its antecedent held ${stretchText(since, until, runEnd)}${wait}; its effect ${effect}`;
  }

  private outsideCause(atom: Atom, time: Time, truth: boolean): string {
    const { history } = this;
    const setAt = history.isPersistent(atom) ? history.lookup.at(atom, time)[0].start : time;
    const input = history.inputs.find((trace) => trace.truthAt(atom, setAt) === String(truth));
    if (!input && !history.isWhole) return `the run is too long to follow further back; ask about it at ${setAt}`;
    return `given by the input${input?.name === undefined ? '' : ` ${input.name}`}`;
  }

  /** A cause of the same family and rule as one of its own effects is a chain that sustains itself. */
  private fold(
    link: Link,
    path: readonly Link[],
  ): Pick<Lead, 'text' | 'span' | 'identity' | 'minor' | 'follow'> | undefined {
    const { history } = this;
    const family = familyOf(history, link.atom);
    const first = path.findLastIndex(
      ({ atom, firing }) => firing.origin === link.firing.origin && familyOf(history, atom) === family,
    );
    if (first < 0) return undefined;
    const { atom, time, rounds } = unwind(history, path.slice(first), link);
    if (rounds < LEAST_FOLDED) return undefined;
    const { origin } = link.firing;
    const chain = `${rounds} rounds of ${originText(origin)}, each resting on the one before, back to ${time}`;
    return {
      text: `${atomText(history.model, link.atom)} at ${link.time}: ${chain}`,
      span: origin.span,
      identity: link.firing,
      minor: false,
      follow: () => [{ ...this.holds(atom, time), minor: true }],
    };
  }
}
