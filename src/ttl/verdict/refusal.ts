import { fail, type Span } from '../../core/diagnostic.js';
import { freeVariables, goalsIn, type Goal } from '../logic/goal.js';
import { variablesOfValue, type Value, type Var } from '../logic/value.js';
import type { Stuck } from '../plan/step.js';

const LINEAR = 'A time can be compared with another time plus or minus an offset, as in: u <= t + 5.';
const PIN = 'Tie the time to an event, as in: (p becomes true) at t. Or use first time, duration of or episodes of.';

/** Says why no order of a formula's parts decides it. */
export function refuse({ goals, unbound }: Stuck, whole: Span | undefined): never {
  const refusal = (reason: string, span: Span | undefined, suggestion: string): never =>
    fail('undecidable', `This cannot be decided exactly: ${reason}.`, { span: span ?? whole, suggestion });
  const times = unbound.filter(({ isTime }) => isTime);
  const all = goals.flatMap((goal) => goalsIn(goal));
  for (const value of all.flatMap(valuesOf)) {
    const found = nonlinear(value, times);
    if (found) refusal(found.reason, found.span, LINEAR);
  }
  const loose = unbound.find(({ declaration, isTime }) => declaration && !isTime)?.declaration;
  if (loose) {
    const range =
      loose.sort.kind === 'real' || loose.sort.kind === 'integer'
        ? `all ${loose.sort.kind} numbers`
        : 'an infinite sort';
    const suggestion = `Bind it by an atom that has to hold, as in: level(${loose.name}) at t. Or give it a finite sort, or the sort time.`;
    refusal(`${loose.name} ranges over ${range}, and nothing in the trace binds it`, loose.span, suggestion);
  }
  for (const goal of all) {
    const sum = goal.kind === 'order' ? goal.sum : goal.kind === 'atom' ? goal.moment.time : undefined;
    const open = sum?.times.filter(([time]) => times.includes(time)) ?? [];
    const isOffset =
      goal.kind === 'order'
        ? open.length < 2 || (open.length === 2 && open[0][1] === -open[1][1])
        : open.every(([, factor]) => factor === 1) && open.length < 2;
    if (!isOffset)
      refusal(
        `it takes a sum or a multiple of the times ${namesOf(open.map(([time]) => time))}`,
        'span' in goal ? goal.span : undefined,
        LINEAR,
      );
  }
  const measure = all.find(
    (goal) =>
      (goal.kind === 'aggregate' || goal.kind === 'episode') &&
      freeVariables(goal).some((each) => times.includes(each)),
  );
  const reason = measure
    ? 'a measure or an aggregate would take another value at every instant'
    : 'it needs a time as a number, though that time takes infinitely many values';
  return refusal(reason, times.find(({ declaration }) => declaration?.span)?.declaration?.span, PIN);
}

function namesOf(times: readonly Var[]): string {
  return times.map(({ declaration }) => declaration?.name.replace('#', '') ?? 'of the state').join(' and ');
}

function valuesOf(goal: Goal): readonly Value[] {
  switch (goal.kind) {
    case 'compare':
      return [goal.left, goal.right];
    case 'order':
      return [goal.sum.rest];
    case 'atom':
      return [goal.moment.time.rest, ...goal.args];
    default:
      return [];
  }
}

function nonlinear(value: Value, times: readonly Var[]): { reason: string; span?: Span } | undefined {
  if (value.kind === 'code' || value.kind === 'variable') return undefined;
  const inner = value.args.map((arg) => nonlinear(arg, times)).find(Boolean);
  if (inner || value.kind !== 'builtin' || !value.span || value.name === '+' || value.name === '-') return inner;
  const timed = value.args.filter((arg) => variablesOfValue(arg).some((each) => times.includes(each)));
  if (timed.length === 0) return undefined;
  if (value.name !== '*') return { reason: `it applies ${value.name} to a quantified time`, span: value.span };
  return {
    reason: timed.length > 1 ? 'it is a product of times' : 'it multiplies a time by a variable',
    span: value.span,
  };
}
