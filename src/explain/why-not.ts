import { formatPattern, isGround, isPatternVariable, type Pattern } from '../core/pattern.js';
import { formatTerm, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Rule } from '../model/model.js';
import { literalsOf } from '../model/walk.js';
import { groundsOf } from './causes.js';
import type { Lead } from './explanation.js';
import { givenAtOtherTimes, tablesWithout } from './givens.js';
import type { Inquiry } from './inquiry.js';
import { partsOfAtom, withAnyNumbers, withAnyValue } from './lookup.js';
import { slipText } from './slips.js';
import { Snapshot } from './snapshot.js';
import { stoppedRules } from './stopped.js';
import { atomText, firingText, keyAndValue, termText } from './words.js';

/** Accounts for a pattern of which no atom is true, by each rule and fact that could have made one. */
export function whyNot(inquiry: Inquiry, pattern: Pattern, time: Time): Lead {
  const atom = formatPattern(pattern);
  const text = `${absenceText(inquiry, pattern, time)} at ${time}`;
  const lost = inquiry.history.lookup.last(pattern, time)?.end;
  const absence = `${atom} since ${lost}`;
  const askedAt = inquiry.absences.get(absence);
  const at = (when: Time): Pick<Lead, 'identity' | 'follow'> => ({
    identity: `${atom} ${when}`,
    follow: () => reasons(inquiry.beneath(absence, when), pattern, when),
  });
  if (askedAt === undefined || askedAt === time) return { text, atom, time, ...at(time) };
  // An absence that rests on its own past would be followed back a step at a time. What matters is how it began.
  if (lost === undefined) return { text: `${text} or before, so nothing has started this cycle`, atom, time };
  return { text: `${text}, as at all times since ${lost}`, atom, time: lost, ...at(lost) };
}

/** Accounts for an unknown atom where a negation needed it to be false. */
export function whyNotFalse(inquiry: Inquiry, atom: Pattern, time: Time): Lead {
  const follow = (): Lead[] => {
    const leads = makers(inquiry, atom, false, time);
    return leads.length > 0
      ? leads
      : [{ text: 'no rule or fact can make it false, and it is not in the closed world' }];
  };
  const text = `${absenceText(inquiry, atom, time)} at ${time}, and a negation needs it to be false`;
  return { text, atom: formatPattern(atom), time, identity: text, follow };
}

function absenceText({ history }: Inquiry, pattern: Pattern, time: Time): string {
  const [key, value] = keyAndValue(history.model, pattern) ?? [];
  if (key !== undefined && isPatternVariable(value as Pattern)) return `${termText(key)} has no value`;
  if (!isGround(pattern)) return `no ${termText(pattern)} holds`;
  const isUnknown = new Snapshot(history.lookup, time).isUnknown(pattern);
  return `${atomText(history.model, pattern)} ${isUnknown ? 'is unknown' : 'does not hold'}`;
}

function reasons(inquiry: Inquiry, pattern: Pattern, time: Time): Lead[] {
  const { history } = inquiry;
  const state = new Snapshot(history.lookup, time);
  // Answers round their numbers, so an atom that is copied from one is seldom exact.
  const alike = state.atoms(withAnyNumbers(pattern)).find((atom) => termText(atom) === termText(pattern));
  if (alike) {
    const text = `the exact atom is ${(keyAndValue(history.model, alike) ?? [alike]).map(formatPattern).join(' = ')}`;
    return [{ text, atom: formatTerm(alike), time, follow: () => [inquiry.holds(alike, time)] }];
  }
  const [otherValue] = keyAndValue(history.model, pattern) ? state.atoms(withAnyValue(pattern)) : [];
  if (otherValue) return insteadOf(inquiry, pattern, otherValue, time);
  const leads = [...madeFalse(inquiry, pattern, time), ...makers(inquiry, pattern, true, time)];
  if (leads.length === 0) leads.push(...tablesWithout(history, pattern));
  if (leads.length === 0) leads.push({ text: `no rule or fact can make it true${slipText(history, pattern)}` });
  const denials = state.isUnknown(pattern) ? makers(inquiry, pattern, false, time) : [];
  if (denials.length > 0) leads.push({ text: 'nor is it false', rank: 'background', follow: () => denials });
  return leads;
}

function makers(inquiry: Inquiry, pattern: Pattern, truth: boolean, time: Time): Lead[] {
  return [...givenAtOtherTimes(inquiry.history, pattern, truth, time), ...stoppedRules(inquiry, pattern, truth, time)];
}

/** The value that there is, and what stopped the rules that aim at the one asked for. A sum aims at no number. */
function insteadOf(inquiry: Inquiry, pattern: Pattern, actual: Atom, time: Time): Lead[] {
  const { name, args } = partsOfAtom(pattern);
  const aims = ({ consequent }: Rule): boolean =>
    typeof args.at(-1) !== 'number' ||
    literalsOf(consequent).some(({ atom }) => atom.name === name && atom.args.at(-1)?.kind === 'constant');
  const stopped = stoppedRules(inquiry, pattern, true, time, aims);
  return [{ ...inquiry.holds(actual, time), rank: stopped.length > 0 ? 'background' : undefined }, ...stopped];
}

/** An open atom is false, and a persistent one stops, only because something says so. */
function madeFalse(inquiry: Inquiry, pattern: Pattern, time: Time): Lead[] {
  const { history } = inquiry;
  const [row] = history.lookup.at(pattern, time);
  if (row) return [inquiry.holds(row.atom, time, false)];
  const last = history.isPersistent(pattern) ? history.lookup.last(pattern, time) : undefined;
  if (!last) return [];
  const [firing] = history.causesOf(last.atom, false, time);
  if (!firing) {
    const isInput = history.inputs.some((input) => input.truthAt(last.atom, last.end) === 'false');
    return [{ text: `it was ended at ${last.end}${isInput ? ' by the input' : ''}` }];
  }
  const grounds = groundsOf(history, firing, firing.since);
  const follow = grounds.length > 0 ? (): Lead[] => inquiry.leadsFor(grounds, firing.since) : undefined;
  return [{ text: `it was ended at ${last.end} by ${firingText(firing)}`, span: firing.origin.span, follow }];
}
