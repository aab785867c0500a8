import { formatPattern, isGround, isPatternVariable, type Pattern } from '../core/pattern.js';
import { makeAtom, type Atom, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import { misfitOf } from '../engine/rules/misfit.js';
import type { Fact, Model } from '../model/model.js';
import { groundsOf } from './causes.js';
import type { Lead } from './explanation.js';
import { effectOf, makes } from './history.js';
import type { Inquiry } from './inquiry.js';
import { withAnyValue, partsOfAtom } from './lookup.js';
import { Snapshot } from './snapshot.js';
import { stoppedRules } from './stopped.js';
import { atomText, firingText, keyAndValue, stretchText, termText } from './words.js';

/** Accounts for a pattern of which no atom is true, by each rule and fact that could have made one. */
export function whyNot(inquiry: Inquiry, pattern: Pattern, time: Time): Lead {
  const text = `${absenceText(inquiry, pattern, time)} at ${time}`;
  const atom = formatPattern(pattern);
  return { text, atom, time, identity: `${atom} ${time}`, follow: () => reasons(inquiry, pattern, time) };
}

function absenceText({ history }: Inquiry, pattern: Pattern, time: Time): string {
  const [key, value] = keyAndValue(history.model, pattern) ?? [];
  if (key !== undefined && isPatternVariable(value as Pattern)) return `${termText(key)} has no value`;
  if (!isGround(pattern)) return `no ${termText(pattern)} holds`;
  const isUnknown = !history.trace.isClosed(pattern as Atom) && history.lookup.at(pattern, time).length === 0;
  return `${atomText(history.model, pattern)} ${isUnknown ? 'is unknown' : 'does not hold'}`;
}

function reasons(inquiry: Inquiry, pattern: Pattern, time: Time): Lead[] {
  const { history } = inquiry;
  const state = new Snapshot(history.lookup, time);
  const [otherValue] = keyAndValue(history.model, pattern) ? state.atoms(withAnyValue(pattern)) : [];
  if (otherValue) return [inquiry.holds(otherValue, time)];
  const leads = [
    ...madeFalse(inquiry, pattern, time),
    ...history.model.facts.flatMap((fact) => factLeads(inquiry, fact, pattern, time)),
  ];
  leads.push(...stoppedRules(inquiry, pattern, time));
  const inputs = history.inputs.filter((input) => !input.intervals(pattern).next().done);
  if (inputs.length > 0) leads.push({ text: 'the input gives it only at other times' });
  return leads.length > 0 ? leads : [{ text: `no rule or fact can make it true${strayText(history.model, pattern)}` }];
}

/** An argument outside its sort is most often a slip in the question. */
function strayText(model: Model, pattern: Pattern): string {
  const { name, args } = partsOfAtom(pattern);
  const state = model.states.find((each) => each.name === name && each.arity === args.length);
  if (!state) return '';
  // The holes are left out of both the atom and its state.
  const sorts = state.sorts.filter((_, i) => isGround(args[i]));
  const states = [{ ...state, sorts, arity: sorts.length }];
  const misfit = misfitOf({ ...model, states }, makeAtom(name, args.filter(isGround) as Term[]));
  return misfit ? `: ${misfit.cause}${misfit.suggestion ? `. ${misfit.suggestion}` : ''}` : '';
}

/** An open atom is false, and a persistent one stops, only because something says so. */
function madeFalse(inquiry: Inquiry, pattern: Pattern, time: Time): Lead[] {
  const { history } = inquiry;
  const [row] = history.lookup.at(pattern, time);
  if (row) return [inquiry.holds(row.atom, time, false)];
  const last = history.isPersistent(pattern) ? history.lookup.last(pattern, time) : undefined;
  const [firing] = last ? history.causesOf(last.atom, false, time) : [];
  if (!firing) return [];
  const follow = (): Lead[] => inquiry.leadsFor(groundsOf(history, firing, firing.since), firing.since);
  return [{ text: `it was ended at ${last?.end} by ${firingText(firing)}`, span: firing.origin.span, follow }];
}

function factLeads({ history }: Inquiry, fact: Fact, pattern: Pattern, time: Time): Lead[] {
  const stretches = history
    .firingsOf(fact)
    .filter((firing) => makes(firing, pattern, true))
    .map(effectOf);
  const nearest = [stretches.findLast(({ start }) => start <= time), stretches.find(({ start }) => start > time)];
  const texts = nearest.flatMap((each) => (each ? [stretchText(each.start, each.end, history.trace.end)] : []));
  return texts.length > 0 ? [{ text: `a fact gives it ${texts.join(' and ')}`, span: fact.span }] : [];
}
