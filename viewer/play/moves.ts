import { least } from 'd3';
import { isPatternVariable } from '../../src/core/pattern.js';
import { argsOf, equalTerms, makeAtom, nameOf } from '../../src/core/term.js';
import type { Atom, Pattern, Term, Time } from '../../src/index.js';
import type { Domain, Input, Playable } from '../../src/library/controls.js';
import type { Move } from '../../src/library/play.js';

/** `once` lasts a step, though a value lasts until the next. `on` lasts until `off`, and `clear` ends any value. */
export type Act = 'once' | 'on' | 'off' | 'clear';

export function stepsAfter({ step, end }: Playable, time: Time, count: number): Time {
  return Math.min(end, Number((time + count * step).toPrecision(14)));
}

/** The moves, with one more at `now`. Whatever it replaces ends there. */
export function withMove(game: Playable, moves: readonly Move[], now: Time, atom: Atom, act: Act): Move[] {
  const { valued, persistent } = inputOf(game, atom);
  const next = stepsAfter(game, now, 1);
  const placeOf = (each: Atom): Atom => (valued ? makeAtom(nameOf(each), argsOf(each).slice(0, -1)) : each);
  // Letting go of one value must not end another that has replaced it.
  const isEnded = (move: Move): boolean =>
    (move.to ?? Infinity) > now &&
    (act === 'off' ? equalTerms(move.atom, atom) : equalTerms(placeOf(move.atom), placeOf(atom)));
  // A key that is pressed and let go within one step still counts for that step.
  const endOf = ({ from }: Move): Time => (act === 'off' && !persistent && from === now ? next : now);
  const kept = moves
    .map((move) => (isEnded(move) ? { ...move, to: endOf(move) } : move))
    .filter(({ from, to = Infinity }) => from < to);
  if (act === 'clear' || (act === 'off' && (valued || !persistent))) return kept;
  const lasts = !persistent && (valued || act === 'on');
  return [...kept, { atom, from: now, to: lasts ? undefined : next, truth: act !== 'off' }];
}

/** The moves as they stood at an earlier time. What lasted until then or longer goes on. */
export function movesBefore(moves: readonly Move[], time: Time): Move[] {
  return moves
    .filter(({ from }) => from < time)
    .map((move) => ((move.to ?? 0) > time ? { ...move, to: undefined } : move));
}

export function inputOf({ inputs }: Playable, atom: Atom): Input {
  return inputs.find(({ name, args }) => name === nameOf(atom) && args.length === argsOf(atom).length) as Input;
}

export function filledIn(pattern: Pattern, values: Readonly<Record<string, Term>>): Term {
  if (typeof pattern !== 'object') return pattern;
  if (isPatternVariable(pattern)) return values[pattern.variable];
  return { name: pattern.name, args: pattern.args.map((arg) => filledIn(arg, values)) };
}

/** The member of a domain that is nearest to a coordinate of the plane. */
export function nearestIn(domain: Domain, place: number): Term {
  if (domain.kind === 'choice')
    return least(domain.options, ({ head }) => Math.abs(Number(head) - place))?.head ?? place;
  const { isWhole = false, low = -Infinity, high = Infinity } = domain.kind === 'number' ? domain : {};
  return Math.max(low, Math.min(high, isWhole ? Math.round(place) + 0 : place));
}
