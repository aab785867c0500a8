import { fail } from '../core/diagnostic.js';
import { anyAtomOf, formatPattern, matches, type Pattern } from '../core/pattern.js';
import { argsOf, compareTerms, equalTerms, formatTerm, nameOf, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Model } from '../model/model.js';
import { conditionOf, descendants, nodesOfConsequent } from '../model/walk.js';
import type { Interval, Trace } from '../trace/trace.js';
import type { History } from './history.js';
import type { Lookup } from './lookup.js';
import { Snapshot } from './snapshot.js';
import { termText } from './words.js';

/** What the first release left to the runtime, whose last bit may differ from Node 20's. */
const ROUNDED_BY_RUNTIME = '^ exp log log10 sin cos tan tanh asin acos atan atan2 normal'.split(' ');
const LAST_DIGITS = 1e-12;
const RUN_AGAIN = 'Run the model again, and ask about that trace.';

/** A trace that was edited, fed from outside, or made with other rounding, is not the one that its model gives. */
export function refuseIfDifferent(history: History, pattern: Pattern, time: Time): void {
  const [recorded, replayed] = bothAtoms(history, pattern, time).map((atoms) => atoms.map(termText).sort().join());
  if (recorded === replayed) return;
  const message = `running the trace's model again gives another ${formatPattern(pattern)} at ${time}`;
  const functions = roundedByRuntime(history.model).join(', ');
  const cause = `An earlier release of leadsto left the last digit of ${functions} to the runtime, and versions of Node and browsers differ in it.`;
  const slip = functions ? firstDifference(history, time) : undefined;
  if (slip?.isRounding) {
    fail('replay-differs', `${message}, because the trace was made under a runtime that rounds otherwise`, {
      notes: [{ message: `They part at ${slip.time}: ${slip.text}.` }, { message: cause }],
      suggestion: `${RUN_AGAIN} It is now the same in every runtime.`,
    });
  }
  // With part of a run left out, its first difference may be too.
  const mayBeRounding = functions !== '' && history.recorded.trace.data.replay?.only !== undefined;
  fail('replay-differs', message, {
    notes: mayBeRounding ? [{ message: cause }] : undefined,
    suggestion: `The trace was ${mayBeRounding ? 'made under another runtime, or ' : ''}changed after it was written. ${RUN_AGAIN}`,
  });
}

/** The atoms in the trace, and those of the replay that the trace would have kept. */
function bothAtoms({ recorded, lookup }: History, pattern: Pattern, time: Time): Term[][] {
  const { only } = recorded.trace.data.replay ?? {};
  const atomsIn = (each: Lookup): Term[] =>
    new Snapshot(each, time).atoms(pattern).filter((atom) => !only || only.some((kept) => matches(kept, atom)));
  return [recorded, lookup].map((each) => atomsIn(each).sort(compareTerms));
}

function roundedByRuntime({ rules, facts }: Model): string[] {
  const nodes = [...rules.map(conditionOf), ...[...rules, ...facts].flatMap((by) => nodesOfConsequent(by.consequent))];
  const names = nodes
    .flatMap((node) => [...descendants(node)])
    .map((node): string => (node.kind === 'builtin' ? node.name : node.kind === 'draw' ? node.distribution : ''));
  return ROUNDED_BY_RUNTIME.filter((name) => names.includes(name));
}

/** The first atom of the trace that the replay lacks, and whether the replay has one that differs only by rounding. */
function firstDifference(history: History, until: Time): { time: Time; text: string; isRounding: boolean } | undefined {
  const { trace } = history.recorded;
  const [first] = trace.data.tables
    .flatMap(({ name, arity }) => firstUnmatched(trace, history.lookup, anyAtomOf(name, arity), until) ?? [])
    .map(({ atom, start }) => {
      const replayed = new Snapshot(history.lookup, start).atoms(anyAtomOf(nameOf(atom), argsOf(atom).length));
      return { atom, start, twin: replayed.find((other) => isAlike(atom, other)) };
    })
    .sort((a, b) => a.start - b.start || Number(!a.twin) - Number(!b.twin));
  if (!first) return undefined;
  const text = `the trace has ${formatTerm(first.atom)}, and the run ${formatTerm(first.twin ?? 'none')}`;
  return { time: first.start, text, isRounding: first.twin !== undefined };
}

function firstUnmatched(trace: Trace, replay: Lookup, pattern: Pattern, until: Time): Interval | undefined {
  for (const interval of trace.intervals(pattern)) {
    if (interval.start > until) break;
    if (replay.at(interval.atom, interval.start).length === 0) return interval;
  }
  return undefined;
}

function isAlike(a: Term, b: Term): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) <= LAST_DIGITS * Math.max(1, Math.abs(a));
  if (typeof a !== 'object' || typeof b !== 'object') return equalTerms(a, b);
  return a.name === b.name && a.args.length === b.args.length && a.args.every((arg, i) => isAlike(arg, b.args[i]));
}
