import { fail } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { formatPattern, isPatternVariable, type Pattern } from '../core/pattern.js';
import { didYouMean } from '../core/suggest.js';
import { compareTerms, signature } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Model } from '../model/model.js';
import { withValues } from '../model/with-values.js';
import { statesOf } from '../model/walk.js';
import { completePattern } from '../trace/complete-pattern.js';
import type { Trace } from '../trace/trace.js';
import { grow, type Explanation, type Lead } from './explanation.js';
import { History } from './history.js';
import { partsOfAtom } from './lookup.js';
import { refuseIfDifferent } from './mismatch.js';
import { Snapshot } from './snapshot.js';
import { whyNot } from './why-not.js';
import { Why } from './why.js';
import { termText } from './words.js';

export type { Explanation } from './explanation.js';

export interface WhyOptions {
  /** About how many lines the answer may have: 25 unless given. */
  readonly lines?: number;
}

export interface Explainer {
  /** Why an atom holds at a time, or does not. It may have holes, and a state's value may be left out. */
  why(atom: Pattern, time: Time, options?: WhyOptions): Explanation;
}

export const USUAL_LINES = 25;

/** Explains a trace by running its model again, up to the time that a question is about. */
export function createExplainer(written: Model, trace: Trace, limits?: Partial<Limits>): Explainer {
  const model = withValues(written);
  let history: History | undefined;
  return {
    why(atom, when, { lines = USUAL_LINES } = {}) {
      const pattern = resolve(model, trace, atom);
      const time = trace.data.resolution.round(when);
      if (!(time >= trace.start && time < trace.end)) {
        fail(
          'time-outside-trace',
          `the trace lasts from ${trace.start} to ${trace.end}, and so holds no time ${when}`,
          {
            suggestion: time === trace.end ? 'Its end is not part of it: ask about a time just before.' : undefined,
          },
        );
      }
      if (!history?.serves(time)) history = new History(model, trace, time, limits);
      refuseIfDifferent(history, pattern, time);
      return grow(answer(new Why(history), pattern, time), lines);
    },
  };
}

function answer(why: Why, pattern: Pattern, time: Time): Lead {
  const atoms = new Snapshot(why.history.lookup, time).atoms(pattern);
  if (atoms.length === 0) return whyNot(why, pattern, time);
  if (atoms.length === 1) return why.holds(atoms[0], time);
  const grounds = atoms.sort(compareTerms).map((atom) => ({ atom, truth: true }));
  return {
    text: `${atoms.length} atoms of ${termText(pattern)} hold at ${time}`,
    follow: () => why.leadsFor(grounds, time),
  };
}

/** `mood(ann)` asks about its value, and `mood` about everyone's. */
function resolve(model: Model, trace: Trace, atom: Pattern): Pattern {
  const undeclared = trace.data.tables.map(({ name, arity }) => ({ name, arity, valued: model.states.length === 0 }));
  const states = [...statesOf(model), ...undeclared];
  const [pattern, other] = completePattern(atom, states);
  const { name, args } = partsOfAtom(pattern);
  const isState = typeof pattern !== 'number' && !isPatternVariable(pattern) && other === undefined;
  if (isState && states.some((state) => state.name === name && state.arity === args.length)) {
    refuseCapitalNames(model, name, args);
    return pattern;
  }
  const known = states.map((state) => signature(state.name, state.arity));
  const sameName = [...new Set(known.filter((each) => each.startsWith(`${name}/`)))];
  fail('unknown-state', `the model has no state like ${formatPattern(atom)}`, {
    suggestion:
      sameName.length > 0
        ? `It has ${sameName.join(' and ')}.`
        : didYouMean(
            name,
            states.map((state) => state.name),
          ),
  });
}

/** `sings(Ann)` would be answered for everyone, in words that seem to be about Ann. */
function refuseCapitalNames({ states }: Model, name: string, args: readonly Pattern[]): void {
  const state = states.find((each) => each.name === name && each.arity === args.length);
  state?.sorts.forEach((sort, i) => {
    const arg = args[i];
    if (sort.kind !== 'listed' || !isPatternVariable(arg) || arg.variable.length === 1) return;
    const member = sort.members.find(
      (each) => typeof each === 'string' && each.toLowerCase() === arg.variable.toLowerCase(),
    );
    if (member === undefined) return;
    fail('capital-name', `${arg.variable} starts with a capital, so it would match anything`, {
      suggestion: `Write ${termText(member)} for the name, or _ for anything.`,
    });
  });
}
