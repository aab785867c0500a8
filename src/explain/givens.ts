import type { Span } from '../core/diagnostic.js';
import type { Pattern } from '../core/pattern.js';
import type { Time } from '../core/time.js';
import { literalsOf } from '../model/walk.js';
import type { Lead } from './explanation.js';
import { effectOf, makes, type History } from './history.js';
import { partsOfAtom } from './lookup.js';
import { quoted } from './words.js';

interface Stretch {
  readonly start: Time;
  readonly end: Time;
  /** The fact's place. An input has none. */
  readonly span?: Span;
}

/** When facts and inputs give a pattern this truth: only the nearest stretch on each side of a time, of however many. */
export function givenAtOtherTimes(history: History, pattern: Pattern, truth: boolean, time: Time): Lead[] {
  let before: Stretch | undefined;
  let after: Stretch | undefined;
  for (const each of stretchesOf(history, pattern, truth)) {
    if (each.start <= time && each.end > (before?.end ?? -Infinity)) before = each;
    if (each.start > time && each.start < (after?.start ?? Infinity)) after = each;
  }
  const persistent = history.isPersistent(pattern);
  const verb = !truth ? 'makes it false' : persistent ? 'sets it' : 'gives it';
  const when = ({ start, end }: Stretch): string =>
    persistent ? `at ${start}` : history.stretchText(start, end, false);
  const nearest = [before, after].filter((each) => each !== undefined);
  return [...new Set(nearest.map(({ span }) => span))].map((span) => {
    const times = nearest.filter((each) => each.span === span).map(when);
    return { text: `${span ? 'a fact' : 'the input'} ${verb} ${times.join(' and ')}`, span };
  });
}

/** The facts that would give an atom, if their table had a row for it that passes their condition. */
export function tablesWithout({ model }: History, pattern: Pattern): Lead[] {
  const { name, args } = partsOfAtom(pattern);
  return model.facts.flatMap(({ rows, consequent, guard, span }) => {
    const gives = literalsOf(consequent).some(({ atom }) => atom.name === name && atom.args.length === args.length);
    const passing = guard.kind === 'truth' ? '' : ` that passes ${quoted(guard.span)}`;
    return rows && gives ? [{ text: `no row of ${rows.file}${passing} gives it`, span }] : [];
  });
}

function* stretchesOf(history: History, pattern: Pattern, truth: boolean): Generator<Stretch> {
  for (const fact of history.model.facts)
    for (const firing of history.firingsOf(fact))
      if (makes(firing, pattern, truth)) yield { ...effectOf(firing), span: fact.span };
  for (const input of history.inputs)
    for (const interval of input.intervals(pattern)) if (interval.truth === String(truth)) yield interval;
}
