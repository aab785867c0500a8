import type { Pattern } from '../core/pattern.js';
import type { Atom, Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import { atomsAt as atomsMatchingAt } from '../trace/queries.js';
import type { Truth } from '../trace/table.js';
import type { Interval, Trace } from '../trace/trace.js';
import { anyValueOf, toAtom, toPattern, valueIn } from './text.js';

export interface TimedValue {
  readonly start: Time;
  readonly end: Time;
  readonly value: Term;
}

/** The maximal intervals of the atoms that match, state by state and in order of start. */
export function intervals(trace: Trace, pattern?: Pattern): Interval[] {
  return [...trace.intervals(pattern === undefined ? undefined : toPattern(pattern))];
}

export function truthAt(trace: Trace, atom: Atom, time: Time): Truth {
  return trace.truthAt(toAtom(atom), time);
}

/** The atoms that are true at a time. */
export function atomsAt(trace: Trace, time: Time, pattern?: Pattern): Atom[] {
  return atomsMatchingAt(trace, time, pattern === undefined ? undefined : [toPattern(pattern)]);
}

/** The value of a state such as `mood(kim)`, if it has one then. */
export function valueAt(trace: Trace, state: Atom, time: Time): Term | undefined {
  return valueIn(atomsAt(trace, time, anyValueOf(state))[0]);
}

/** Each value that a state such as `mood(kim)` takes, in order of time. */
export function values(trace: Trace, state: Atom): TimedValue[] {
  return intervals(trace, anyValueOf(state))
    .filter(({ truth }) => truth === 'true')
    .map(({ atom, start, end }) => ({ start, end, value: valueIn(atom) as Term }));
}
