import { textOf, type Span } from '../core/diagnostic.js';
import { counted, shortened } from '../core/text.js';
import type { Rule } from '../model/model.js';
import { conditionOf, descendants } from '../model/walk.js';
import type { RunningRule } from './arrange.js';

/** What one rule did in a run. */
export interface Activity {
  /** Absent for one that has only run in lockstep. */
  rule?: RunningRule;
  isInStep: boolean;
  /** Why it does not run in lockstep, in a model of which some part might. */
  obstacle?: string;
  /** Those at which it had work to do, and how many atoms that it reads had changed then. */
  instants: number;
  changes: number;
  /** How often its whole condition was solved, and how many bindings that found in all. */
  solvings: number;
  found: number;
}

const MANY = 100;

/** Why a rule was slow, and what would make it fast. */
export function adviceOn(origin: Rule, activity: Activity): string[] {
  const { rule, instants, changes, isInStep, obstacle } = activity;
  const fewer = 'A longer step or period, or fewer agents, would make fewer.';
  if (isInStep || !rule)
    return [`It runs in step, which is the quickest way. Its cost follows its steps and bindings. ${fewer}`];
  const advisers = [onAggregates, onRecursion, onSharedInput, onPairs];
  const advice = advisers.flatMap((advise) => advise({ ...activity, rule, origin }) ?? []);
  if (obstacle)
    advice.unshift(`It would be quicker in step with the other rules, but ${obstacle}. ${remedyFor(obstacle)}`.trim());
  const cause =
    changes > instants ? `the ${counted(changes, 'change')} of what it reads` : `its ${counted(instants, 'instant')}`;
  return advice.length > 0 || instants < 10 ? advice : [`Its cost follows ${cause}. ${fewer}`];
}

/** By words in the reasons that lockstep gives. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/its timing|more than a step/, 'If it may act at every step, leave out its timing, or write `every dt`.'],
  [/mid-step/, 'Let that change only at whole steps.'],
  [/is open/, 'Leave out `open`, if the state may be false when nothing is said of it.'],
  [/other timing/, 'Let that rule write a state of its own, which this one reads.'],
  [/outside its sort/, 'Widen the sort, or keep within it with a condition or with clamp.'],
  [/too many|without end/, 'Give its arguments finite sorts, or join its variables by a state, as in near(A, B).'],
  [/reads now|bindings that come and go/, 'Write `each step` after its name, if each step may be a firing of its own.'],
];

function remedyFor(obstacle: string): string {
  return REMEDIES.find(([words]) => words.test(obstacle))?.[1] ?? '';
}

type Observed = Activity & { readonly rule: RunningRule; readonly origin: Rule };

function quoted(span: Span | undefined): string {
  return span ? `\`${shortened(textOf(span).replace(/\s+/g, ' '), 60)}\`` : 'An aggregate';
}

function onAggregates({ rule, origin, instants, changes }: Observed): string | undefined {
  const { tallies } = rule.consequence;
  const sampling = 'read it less often, in a rule on a clock such as `every 1`';
  const largest = Math.max(0, ...rule.watch.inputs.map(({ relation }) => relation.size));
  // Where most members change at once, going through all of them is no waste.
  if (instants < MANY || changes > (instants * largest) / 10) return undefined;
  const rounding = tallies.find(({ isRounded }) => isRounded);
  if (rounding)
    return `${quoted(rounding.plan.aggregate.span)} is added up afresh at every change, since a sum of reals depends on its order. Sum whole numbers, such as round(1000 * x), and divide afterwards; or only compare it with constants, and leave it out of the trace with --only; or ${sampling}.`;
  const followed = tallies.filter(({ hasGivenUp }) => !hasGivenUp).map(({ plan }) => plan.aggregate.span);
  const folded = [...descendants(conditionOf(origin))].find(
    ({ kind, span }) => kind === 'aggregate' && !followed.includes(span),
  );
  if (!folded) return undefined;
  return `${quoted(folded.span)} goes through all its members at every change. A count, sum, avg, min or max follows just the changes, if it holds no other aggregate. Give an inner aggregate a definition of its own, or ${sampling}.`;
}

function onRecursion({ rule, solvings }: Observed): string | undefined {
  if (!rule.watch.context.demands || solvings < 10) return undefined;
  return `It is part of a recursion through a negation or an aggregate, which is derived afresh at every change (${counted(solvings, 'time')}). Give one of its rules a delay, or let it read a copy of its inputs that changes less often.`;
}

/** One atom that all bindings read has them all tried again when it changes. */
function onSharedInput({ rule: { watch }, solvings, found }: Observed): string | undefined {
  if (solvings < MANY || found < 10 * solvings) return undefined;
  const shared = watch.read.find((state, i) => state.changeCount >= solvings / 2 && watch.condition.route(i) === null);
  if (!shared) return undefined;
  return `Every change of ${shared.name} has all its bindings tried again (${counted(solvings, 'time')}). If it only compares ${shared.name} with a threshold, put that comparison in a definition, which changes less often. Otherwise sample it on a clock.`;
}

function onPairs({ rule: { watch }, solvings, found }: Observed): string | undefined {
  const each = Math.round(found / Math.max(1, solvings));
  const largest = Math.max(0, ...watch.inputs.map(({ relation }) => relation.size));
  if (each < 10 * Math.max(MANY, largest)) return undefined;
  return `It has about ${counted(each, 'binding')} each time, far more than the atoms that it reads. Join its variables by a state, as in near(A, B), or by a distance, as in abs(x(A) - x(B)) < 5, so that other pairs are never tried.`;
}
