import { formatPattern, type Pattern } from '../core/pattern.js';
import { equalTerms } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Firing } from '../engine/options.js';
import type { Bindings } from '../model/evaluate.js';
import type { Expr, Variable } from '../model/formula.js';
import type { Rule } from '../model/model.js';
import { conditionOf, variablesOf, literalsOf } from '../model/walk.js';
import { distinct } from './causes.js';
import type { Lead } from './explanation.js';
import { effectOf, makes } from './history.js';
import type { Inquiry } from './inquiry.js';
import { partsOfAtom } from './lookup.js';
import { nearestMiss, type NearestMiss } from './obstacles.js';
import { Snapshot } from './snapshot.js';
import { fitSorts, unify } from './solutions.js';
import { atomText, bindingText, isInstant, originText, quoted, stretchText } from './words.js';

/** A rule that could make an atom of the pattern, with the variables that the pattern settles. */
interface Candidate {
  readonly rule: Rule;
  readonly variables: readonly Variable[];
  readonly given: Bindings;
  readonly pattern: Pattern;
}

/** The first attempts after the last success show how a value was lost; the rest follow from that. */
const MOST_ATTEMPTS = 2;

/** For each rule that could make the pattern hold, what kept it from doing so at a time. */
export function stoppedRules(inquiry: Inquiry, pattern: Pattern, time: Time, except?: unknown): Lead[] {
  const { model, lookup } = inquiry.history;
  const { name, args } = partsOfAtom(pattern);
  return model.rules.flatMap((rule) => {
    const variables = variablesOf(rule);
    const bindings = literalsOf(rule.consequent)
      .filter(({ atom, truth }) => truth && atom.name === name && atom.args.length === args.length)
      .flatMap(({ atom }) => unify(new Snapshot(lookup, time), atom.args, args, new Map()) ?? [])
      .map((found) => new Map([...found].filter(([bound]) => variables.some((variable) => variable.name === bound))))
      .filter((given) => rule !== except && fitSorts(variables, given));
    const distinctBindings = new Map(bindings.map((given) => [bindingText(given), given])).values();
    return [...distinctBindings].map((given) => whatStopped(inquiry, { rule, variables, given, pattern }, time));
  });
}

function whatStopped(inquiry: Inquiry, candidate: Candidate, time: Time): Lead {
  const { rule, given, pattern } = candidate;
  const { history } = inquiry;
  const fitting = history
    .firingsOf(rule)
    .filter(({ binding }) => [...given].every(([name, value]) => equalTerms(binding[name], value)));
  const making = fitting.filter((firing) => makes(firing, pattern, true));
  const pending = making.find(({ since, effect }) => since <= time && effect && effect.start > time);
  const ended = making.findLast(({ effect }) => effect && effect.start <= time);
  const attempts = making.filter(
    ({ effect, since }) => !effect && since <= time && since >= (ended?.since ?? -Infinity),
  );
  const astray = fitting.find(({ effect }) => effect && effect.start <= time && time < effect.end);
  const later = making.find(({ since }) => since > time);

  const leads: Lead[] = [];
  if (pending)
    leads.push({ text: `${heldText(inquiry, pending)}, but its effect starts later, at ${effectOf(pending).start}` });
  if (astray && !making.includes(astray))
    leads.push({ text: `${heldText(inquiry, astray)}, but ${outcomeText(inquiry, astray)}` });
  const shown = attempts.length > MOST_ATTEMPTS ? [attempts[0], attempts[attempts.length - 1]] : attempts;
  leads.push(...shown.map((firing) => cutShort(inquiry, candidate, firing)));
  if (leads.length === 0) leads.push(...blocked(inquiry, candidate, time, ended !== undefined));
  if (ended && !history.isPersistent(pattern)) {
    leads.push({
      text: `its last effect has ended: it lasted from ${effectOf(ended).start} to ${effectOf(ended).end}`,
    });
  }
  if (later && !pending) {
    leads.push(
      later.effect
        ? { text: `its next effect starts at ${later.effect.start}` }
        : cutShort(inquiry, candidate, later, 'later '),
    );
  }
  const label = `${originText(rule)}${bindingText(given)}`;
  if (leads.length === 1) return { ...leads[0], text: `${label}: ${leads[0].text}`, span: rule.span };
  return { text: `${label}${leads.length > 0 ? '' : ' does not give it'}`, span: rule.span, follow: () => leads };
}

function heldText({ history }: Inquiry, { origin, since, until }: Firing): string {
  const isSampled = 'timing' in origin && origin.timing.kind === 'sampled';
  return isSampled ? `it fired at ${since}` : `its antecedent held ${stretchText(since, until, history.trace.end)}`;
}

function outcomeText({ history }: Inquiry, { literals }: Firing): string {
  const made = literals.slice(0, 3).map(({ atom, truth }) => `${truth ? '' : 'not '}${atomText(history.model, atom)}`);
  return `it gave ${made.length > 0 ? `${made.join(' and ')} instead` : 'nothing'}`;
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
  if (until >= history.trace.end) return { text: `${text}, when the run ended` };
  const miss = missAt(state, candidate, binding);
  // Where the rule goes on at once under another binding, only a value has changed.
  const goesOn = history.firingsOf(rule).some((other) => other.since === until && !other.effect && other !== firing);
  const changed =
    miss.obstacles.length > 0 && goesOn && missAt(state, candidate, candidate.given).obstacles.length === 0;
  const trap = changed ? '. What it reads changed in mid-step, and a new binding starts the count again' : '';
  const lead = obstacleLead(inquiry, miss, until, 'stopped holding');
  return { ...lead, text: `${text}: ${lead.text}${trap}` };
}

/** The antecedent must hold from `e + g` before the time for `g`. This finds the first time in there at which it fails. */
function blocked(inquiry: Inquiry, candidate: Candidate, time: Time, hasEnded: boolean): Lead[] {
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
  const readAt = trace.data.resolution.round(time - lag);
  if (readAt < trace.start)
    return [{ text: `it can have no effect before ${trace.data.resolution.round(trace.start + lag)}` }];
  const miss = missAt(new Snapshot(lookup, readAt), candidate, given);
  if (miss.obstacles.length === 0) {
    const isSampled = timing.kind === 'sampled';
    if (hasEnded && !isSampled) return [];
    return [
      {
        text: `its antecedent held at ${readAt}, but ${isSampled ? 'it did not sample then' : 'that firing does not give it at this time'}`,
      },
    ];
  }
  const lead = obstacleLead(inquiry, miss, readAt, 'did not hold', isInstant(rule));
  const further = bindingText([...miss.bindings].filter(([name]) => !given.has(name)));
  return [{ ...lead, text: `${lead.text}${further && `, at best,${further}`}` }];
}

function missAt(state: Snapshot, { rule, variables }: Candidate, given: Bindings): NearestMiss {
  return nearestMiss(state, variables, { formula: conditionOf(rule), truth: true }, given);
}

function obstacleLead(
  inquiry: Inquiry,
  { obstacles }: NearestMiss,
  time: Time,
  verb: string,
  isNow: boolean = false,
): Lead {
  const conjuncts = [...new Set(obstacles.map(({ goal }) => quoted(goal.span)))].join(' and ');
  const grounds = distinct(obstacles.flatMap((obstacle) => obstacle.grounds));
  // One obstacle is enough to stop a rule, so the first is followed furthest.
  const leading = distinct(obstacles[0]?.grounds ?? []).length;
  const follow = (): Lead[] => [
    ...inquiry.leadsFor(grounds.slice(0, leading), time),
    ...inquiry.leadsFor(grounds.slice(leading), time).map((lead) => ({ ...lead, minor: true })),
  ];
  return {
    text: obstacles.length === 0 ? 'a new step began' : `${conjuncts} ${verb}${isNow ? '' : ` at ${time}`}`,
    identity: `${grounds.map(({ atom }) => formatPattern(atom)).join()} at ${time}`,
    follow: grounds.length > 0 ? follow : undefined,
  };
}

function timeOf(state: Snapshot, expr: Expr | undefined, bindings: Bindings): Time | undefined {
  const value = expr && state.valueOf(expr, bindings);
  return typeof value === 'number' ? state.lookup.trace.data.resolution.round(value) : undefined;
}
