import { formatPattern, matches, type Pattern } from '../core/pattern.js';
import { equalTerms } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Firing } from '../engine/options.js';
import type { Bindings } from '../model/evaluate.js';
import type { Expr } from '../model/formula.js';
import type { Consequent, Rule, SampledTiming } from '../model/model.js';
import { conditionOf, branchesOf, hasKind, variablesOf, literalsOf } from '../model/walk.js';
import { groundsOf } from './causes.js';
import { sidesText } from './comparison.js';
import { missAt, nearestTimes } from './earlier-misses.js';
import { paged, type Lead } from './explanation.js';
import { conjunctsOf, type Goal } from './goal.js';
import { distinct, isReading, keyOf, type Ground } from './ground.js';
import { effectOf, makes, type History } from './history.js';
import type { Inquiry } from './inquiry.js';
import { partsOfAtom, withAnyValue } from './lookup.js';
import type { NearestMiss } from './obstacles.js';
import { lastSample } from './samples.js';
import { Snapshot } from './snapshot.js';
import { fitSorts, isReady, unify } from './solutions.js';
import { atomText, bindingText, isInstant, keyAndValue, originText, quoted } from './words.js';

/** A rule that could give an atom of the pattern this truth, with the variables that the pattern settles. */
interface Candidate {
  readonly rule: Rule;
  readonly given: Bindings;
  readonly pattern: Pattern;
  readonly truth: boolean;
}

/** The first attempts after the last success show how a value was lost; the rest follow from that. */
const MOST_ATTEMPTS = 2;
const MOST_RULES = 8;

/** For each rule that could give the pattern this truth, what kept it from doing so at a time. */
export function stoppedRules(
  inquiry: Inquiry,
  pattern: Pattern,
  truth: boolean,
  time: Time,
  among: (rule: Rule) => boolean = () => true,
): Lead[] {
  const { model, lookup } = inquiry.history;
  const { name, args } = partsOfAtom(pattern);
  const candidates = model.rules.filter(among).flatMap((rule) => {
    const variables = variablesOf(rule);
    const bindings = literalsOf(rule.consequent)
      .filter((literal) => literal.truth === truth)
      .filter(({ atom }) => atom.name === name && atom.args.length === args.length)
      .flatMap(({ atom }) => unify(new Snapshot(lookup, time), atom.args, args, new Map()) ?? [])
      .map((found) => new Map([...found].filter(([bound]) => variables.some((variable) => variable.name === bound))))
      .filter((given) => fitSorts(variables, given));
    const distinctBindings = new Map(bindings.map((given) => [bindingText(given), given])).values();
    return [...distinctBindings].map((given) => ({ rule, given, pattern, truth }));
  });
  return paged(candidates, MOST_RULES, (candidate) => whatStopped(inquiry, candidate, time));
}

function whatStopped(inquiry: Inquiry, candidate: Candidate, time: Time): Lead {
  const { rule, given, pattern, truth } = candidate;
  const { history } = inquiry;
  const fitting = history
    .firingsOf(rule)
    .filter(({ binding }) => [...given].every(([name, value]) => equalTerms(binding[name], value)));
  const making = fitting.filter((firing) => makes(firing, pattern, truth));
  const state = new Snapshot(history.lookup, time);
  // An effect that only repeats what holds is nothing to wait for.
  const isNews = ({ literals }: Firing): boolean =>
    literals.some(({ atom }) => matches(pattern, atom) && state.atoms(atom, truth).length === 0);
  const pending = making.find((each) => each.since <= time && each.effect && each.effect.start > time && isNews(each));
  const ended = making.findLast(({ effect }) => effect && effect.start <= time);
  const attempts = making.filter(
    ({ effect, since }) => !effect && since <= time && since >= (ended?.since ?? -Infinity),
  );
  const settled = history.isPersistent(pattern) ? lastChange(history, pattern, time) : undefined;
  const astray =
    fitting.find(({ effect }) => effect && effect.start <= time && time < effect.end) ??
    fitting.findLast(({ effect }) => settled !== undefined && effect && effect.start > settled && effect.start <= time);
  const isAstray = astray !== undefined && !making.includes(astray);
  const later = making.find((each) => each.since > time && isNews(each));

  const leads: Lead[] = [];
  if (isAstray) leads.push(wentAstray(inquiry, rule, astray));
  if (pending)
    leads.push({ text: `${heldText(inquiry, pending)}, but its effect starts later, at ${effectOf(pending).start}` });
  const shown = attempts.length > MOST_ATTEMPTS ? [attempts[0], attempts[attempts.length - 1]] : attempts;
  leads.push(...shown.map((firing) => cutShort(inquiry, candidate, firing)));
  if (leads.length === 0) leads.push(...blocked(inquiry, candidate, time, settled, fitting, ended !== undefined));
  if (ended && !history.isPersistent(pattern)) {
    leads.push({
      text: `its last effect has ended: it lasted from ${effectOf(ended).start} to ${effectOf(ended).end}`,
    });
  }
  if (later && !pending) {
    leads.push(
      later.effect
        ? { text: `its next effect starts at ${later.effect.start}` }
        : { ...cutShort(inquiry, candidate, later, 'later '), rank: 'background' },
    );
  }
  const label = `${originText(rule)}${bindingText(given)}`;
  if (leads.length === 1) return { ...leads[0], text: `${label}: ${leads[0].text}`, span: rule.span };
  return { text: `${label}${leads.length > 0 ? '' : ' does not give it'}`, span: rule.span, follow: () => leads };
}

/** When a persistent atom last changed. An effect at any time since would still show. */
function lastChange({ lookup, model, trace }: History, pattern: Pattern, time: Time): Time {
  const atom = keyAndValue(model, pattern) ? withAnyValue(pattern) : pattern;
  const starts = lookup.at(atom, time).map(({ start }) => start);
  return starts.reduce((a, b) => Math.max(a, b), lookup.last(atom, time)?.end ?? trace.start);
}

function heldText({ history }: Inquiry, { origin, since, until }: Firing): string {
  const isSampled = 'timing' in origin && origin.timing.kind === 'sampled';
  return isSampled ? `it fired at ${since}` : `its antecedent held ${history.stretchText(since, until)}`;
}

/** What a firing read accounts for its outcome, unless chance does. */
function wentAstray(inquiry: Inquiry, rule: Rule, firing: Firing): Lead {
  const grounds = chooses(rule.consequent) ? [] : groundsOf(inquiry.history, firing, firing.since);
  const made = literalsText(inquiry, firing);
  return {
    text: `${heldText(inquiry, firing)}, but it gave ${made ? `${made} instead` : 'nothing'}`,
    follow: grounds.length > 0 ? () => inquiry.leadsFor(grounds, firing.since) : undefined,
  };
}

function chooses(consequent: Consequent): boolean {
  const drawsItsBranch = consequent.kind === 'if' && hasKind(consequent.condition, 'draw');
  return drawsItsBranch || consequent.kind === 'choice' || branchesOf(consequent).some(chooses);
}

function literalsText({ history }: Inquiry, { literals }: Firing): string {
  const made = literals.slice(0, 3).map(({ atom, truth }) => `${truth ? '' : 'not '}${atomText(history.model, atom)}`);
  return made.join(' and ');
}

function cutShort(inquiry: Inquiry, candidate: Candidate, firing: Firing, prefix: string = ''): Lead {
  const { history } = inquiry;
  const { rule } = candidate;
  const { since, until } = firing;
  const binding = new Map(Object.entries(firing.binding));
  const state = new Snapshot(history.lookup, until);
  const needed = rule.timing.kind === 'interval' ? timeOf(state, rule.timing.g, binding) : 0;
  const lasted = history.trace.data.resolution.round(until - since);
  const text = `${prefix}its antecedent held from ${since} to ${until}, for ${lasted} of the needed ${needed}`;
  if (until >= history.trace.end)
    return { text: `${text}, ${history.stopsEarly ? 'as far as the run was replayed' : 'when the run ended'}` };
  const miss = missAt(state, rule, binding);
  // Where the rule goes on at once under another binding, only a value has changed.
  const goesOn = history.firingsOf(rule).some((other) => other.since === until && !other.effect && other !== firing);
  const changed = miss.obstacles.length > 0 && goesOn && missAt(state, rule, candidate.given).obstacles.length === 0;
  const trap = changed ? '. What it reads changed in mid-step, and a new binding starts the count again' : '';
  const lead = obstacleLead(inquiry, miss, until, readsOnly(miss) ? 'changed' : 'stopped holding');
  // That the pattern itself ran out is what the lines around this one account for.
  const grounds = miss.obstacles.flatMap((obstacle) => obstacle.grounds);
  const isOwn = grounds.every(
    (each) => isReading(each) && !each.truth && keyOf(each) === formatPattern(candidate.pattern),
  );
  return { ...(!isOwn && lead), text: `${text}: ${lead.text}${trap}` };
}

/**
 * The antecedent had to hold `e + g` before the time, or earlier if its effect is a long one, or at any time since a
 * persistent atom `settled`. This tells how it failed where it came nearest.
 */
function blocked(
  inquiry: Inquiry,
  candidate: Candidate,
  time: Time,
  settled: Time | undefined,
  firings: readonly Firing[],
  hasEnded: boolean,
): Lead[] {
  const { lookup, trace, model } = inquiry.history;
  const { rule, given } = candidate;
  const { timing } = rule;
  const now = new Snapshot(lookup, time);
  const parts =
    timing.kind === 'interval' ? [timing.e, timing.g] : [timing.delay.kind === 'period' ? timing.period : timing.delay];
  const lag = parts.reduce(
    (sum, part) => sum + (timeOf(now, part, given) ?? (timing.kind === 'sampled' ? (model.step ?? 0) : 0)),
    0,
  );
  const latest = trace.data.resolution.round(time - lag);
  if (latest < trace.start)
    return [{ text: `it can have no effect before ${trace.data.resolution.round(trace.start + lag)}` }];
  const reach = timing.kind === 'interval' ? [timing.f, timing.h] : [timing.delay, timing.duration];
  const longest = reach.reduce((sum, part) => sum + (timeOf(now, part, given) ?? 0), 0);
  const { resolution } = trace.data;
  const earliest = resolution.toTicks(settled === undefined ? time - longest : settled - lag) + 1;
  const from = Math.max(trace.start, resolution.fromTicks(earliest));
  return nearestTimes(lookup, rule, given, from, latest).flatMap((nearest) => {
    const leads = blockedAt(inquiry, candidate, nearest, firings, hasEnded, nearest === latest);
    return nearest === latest ? leads : leads.map((lead) => ({ ...lead, text: `at its nearest, ${lead.text}` }));
  });
}

function blockedAt(
  inquiry: Inquiry,
  candidate: Candidate,
  time: Time,
  firings: readonly Firing[],
  hasEnded: boolean,
  isLatest: boolean,
): Lead[] {
  const { lookup } = inquiry.history;
  const { rule, given, pattern, truth } = candidate;
  const { timing } = rule;
  const state = new Snapshot(lookup, time);
  const sample = timing.kind === 'sampled' ? lastSample(state, timing, given) : undefined;
  const readAt = sample ?? time;
  const miss = missAt(new Snapshot(lookup, readAt), rule, given);
  if (miss.obstacles.length === 0) {
    if (timing.kind === 'sampled') return [sampledLead(inquiry, candidate, timing, firings, readAt)];
    // The binding that held would have given another value, and so was not among the attempts.
    const other = firings.find((each) => each.since <= readAt && readAt < each.until && !makes(each, pattern, truth));
    if (other) return [other.effect ? wentAstray(inquiry, rule, other) : cutShort(inquiry, candidate, other)];
    const text = `its antecedent held at ${readAt}, but that firing does not give it at this time`;
    return hasEnded ? [] : [{ text }];
  }
  const verb = readsOnly(miss) ? 'had no value' : 'did not hold';
  const lead = obstacleLead(inquiry, miss, readAt, verb, isLatest && isInstant(rule));
  const unseen = !isLatest && readAt < time && missAt(state, rule, given).unmet === 0;
  const further = bindingText([...miss.bindings].filter(([name]) => !given.has(name)));
  const met = isLatest ? '' : metText(new Snapshot(lookup, readAt), rule, miss);
  return [
    {
      ...lead,
      text: `${lead.text}${met}${sample === undefined ? '' : ', when it sampled'}${further && `, at best,${further}`}${unseen ? `; all held at ${time}, but it did not sample then` : ''}`,
    },
  ];
}

/** What was in place at a near miss. */
function metText(state: Snapshot, rule: Rule, { bindings }: NearestMiss): string {
  const met = conjunctsOf({ formula: conditionOf(rule), truth: true }).filter((goal) => {
    const grounds: Ground[] = [];
    return isReady(goal.formula, bindings) && state.meets(goal, bindings, grounds) && grounds.length > 0;
  });
  return met.length > 0 ? `, though ${[...new Set(met.map(({ span }) => quoted(span)))].join(' and ')} held` : '';
}

/** A sampled rule whose condition holds has either given something else, or not been due. */
function sampledLead(
  inquiry: Inquiry,
  { rule, pattern, truth }: Candidate,
  { trigger, period }: SampledTiming,
  firings: readonly Firing[],
  time: Time,
): Lead {
  const last = firings.findLast(({ since }) => since <= time);
  if (!last) return { text: `its antecedent held at ${time}, but it did not sample then` };
  if (!makes(last, pattern, truth)) return wentAstray(inquiry, rule, last);
  if (!period)
    return { text: `it samples only when ${quoted(trigger.span)} becomes true, and last did at ${last.since}` };
  return { text: `it last fired at ${last.since}, and gave ${literalsText(inquiry, last)}` };
}

/** What a consequent reads joins the antecedent as an equation, whose text is only that of the value. */
function readsOnly({ obstacles }: NearestMiss): boolean {
  return obstacles.every(
    ({ goal: { formula } }) => formula.kind === 'compare' && formula.span && formula.span === formula.left.span,
  );
}

function obstacleLead(
  inquiry: Inquiry,
  { obstacles, bindings }: NearestMiss,
  time: Time,
  verb: string,
  isNow: boolean = false,
): Lead {
  const state = new Snapshot(inquiry.history.lookup, time);
  const named = (goal: Goal): string => {
    const sides = sidesText(state, goal, bindings);
    return `${quoted(goal.span)}${sides ? ` (${sides})` : ''}`;
  };
  const conjuncts = [...new Set(obstacles.map(({ goal }) => named(goal)))].join(' and ');
  const grounds = distinct(obstacles.flatMap((obstacle) => obstacle.grounds));
  // One obstacle is enough to stop a rule, so the first is followed furthest.
  const leading = distinct(obstacles[0]?.grounds ?? []).length;
  const follow = (): Lead[] => [
    ...inquiry.leadsFor(grounds.slice(0, leading), time),
    ...inquiry.leadsFor(grounds.slice(leading), time).map((lead) => ({ ...lead, rank: lead.rank ?? 'background' })),
  ];
  return {
    text: obstacles.length === 0 ? 'a new step began' : `${conjuncts} ${verb}${isNow ? '' : ` at ${time}`}`,
    identity: `${grounds.map(keyOf).join()} at ${time}`,
    follow: grounds.length > 0 ? follow : undefined,
  };
}

function timeOf(state: Snapshot, expr: Expr | undefined, bindings: Bindings): Time | undefined {
  const value = expr && state.valueOf(expr, bindings);
  return typeof value === 'number' ? state.lookup.trace.data.resolution.round(value) : undefined;
}
