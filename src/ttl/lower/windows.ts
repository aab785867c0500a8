// Comparisons of a measure whose window lies between two quantified times. As written, they would be worked out for
// every pair of those times.
import { compare } from '../../model/evaluate.js';
import type { Expr, Formula } from '../../model/formula.js';
import { descendants, hasKind } from '../../model/walk.js';
import { all, exists, is, not, own } from '../expand/build.js';
import { ALWAYS, bothTrends, freeVariables, type Goal, type Trend } from '../logic/goal.js';
import { variablesOfLinear } from '../logic/linear.js';
import { variablesOfValue, type Var } from '../logic/value.js';
import { suchThat, unconditional } from './cases.js';
import { lowerExpr, type Scope } from './context.js';
import { observedMeasure } from './observed.js';
import { traceOf } from './traces.js';

type Compare = Formula & { kind: 'compare' };
type Windowed = Expr & { kind: 'measure' | 'statistic'; from: Expr; to: Expr };

const INSIDE = own('_inside');
const PLAIN = ['variable', 'constant', 'builtin'];
const MIRRORED = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '=': '=', '!=': '!=' } as const;
const OPPOSITE = { '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;

function isWindowed(expr: Expr, scope: Scope): expr is Windowed {
  if ((expr.kind !== 'measure' && expr.kind !== 'statistic') || !expr.from || !expr.to) return false;
  const inner = { ...scope, trace: traceOf(expr, scope) };
  return [expr.from, expr.to].every((bound) => lowerExpr(bound, inner).some(({ value }) => value.times.length > 0));
}

/** `peak of x from t to z > 3` and `duration of p from t to z > 0` ask only for some time in between. */
export function withTimeInside({ operator: written, left, right }: Compare, scope: Scope): Formula | undefined {
  const isLeft = isWindowed(left, scope);
  const [node, operator, limit] = isLeft ? [left, written, right] : [right, MIRRORED[written], left];
  if (!isWindowed(node, scope) || observedMeasure(node, scope)) return undefined;
  const { trace } = node;
  // In `from start to t in g`, the start is that of g.
  if (trace && [node.from, node.to].some((bound) => [...descendants(bound)].some(({ kind }) => !PLAIN.includes(kind))))
    return undefined;
  const somewhere = (claim: Formula): Formula =>
    exists([INSIDE], is(node.from, '<=', INSIDE), is(INSIDE, '<', node.to), claim);

  if (node.kind === 'statistic') {
    if ((node.statistic !== 'peak' && node.statistic !== 'lowest') || operator === '=' || operator === '!=')
      return undefined;
    const value: Expr = { kind: 'at', value: node.value, time: INSIDE, trace };
    const one = somewhere(is(value, operator, limit));
    const isOneEnough = operator.startsWith('>') === (node.statistic === 'peak');
    return isOneEnough ? one : all(one, not(somewhere(is(value, OPPOSITE[operator], limit))));
  }

  if (limit.kind !== 'constant') return undefined;
  const isInstant = (['becomes', 'rises', 'falls'] as const).some((kind) => hasKind(node.state, kind));
  if (node.measure !== 'episodes' && (node.measure !== 'duration' || isInstant || limit.value !== 0)) return undefined;
  const [ifNone, ifOne, ifMore] = [0, 1, 2].map((amount) => compare(operator, amount, limit.value));
  if (ifNone === ifOne || ifOne !== ifMore) return undefined;
  const occurs = somewhere({ kind: 'holds', state: node.state, time: INSIDE, trace, truth: 'true' });
  // Without both bounds the measure is absent, and the comparison false.
  return ifOne ? occurs : all(is(node.from, '<=', node.from), is(node.to, '<=', node.to), not(occurs));
}

/** How an expression changes as one time grows: the bounds on its slope, and the trend of its having a value at all. */
interface Change {
  readonly least: number;
  readonly most: number;
  readonly presence: Trend;
}

const UNKNOWN: Change = { least: -Infinity, most: Infinity, presence: NaN };
const steady = (slope: number): Change => ({ least: slope, most: slope, presence: 0 });

/** How each measure changes with the start of its window, and with the end. */
const BY_BOUND: Record<(Expr & { kind: 'measure' })['measure'], readonly [Change, Change]> = {
  duration: [
    { least: -1, most: 0, presence: 0 },
    { least: 0, most: 1, presence: 0 },
  ],
  episodes: [
    { least: -Infinity, most: 0, presence: 0 },
    { least: 0, most: Infinity, presence: 0 },
  ],
  first: [
    { least: 0, most: Infinity, presence: -1 },
    { least: 0, most: 0, presence: 1 },
  ],
  last: [
    { least: 0, most: 0, presence: -1 },
    { least: 0, most: Infinity, presence: 1 },
  ],
};

/** The goal of a comparison, marked with which way it goes as each of its times grows. The planner cannot see that. */
export function withTrends(goal: Goal, { operator, left, right }: Compare, scope: Scope): Goal {
  if (operator === '=' || operator === '!=') return goal;
  if (![...descendants(left), ...descendants(right)].some(({ kind }) => kind === 'measure')) return goal;
  const times = freeVariables(goal).filter(({ isTime }) => isTime);
  if (times.length < 2) return goal;
  const [greater, lesser] = operator.startsWith('>') ? [left, right] : [right, left];
  const trends = new Map<Var, Trend>();
  for (const time of times) {
    const { least, most, presence } = sum(changeOf(greater, time, scope), scaled(changeOf(lesser, time, scope), -1));
    const trend = bothTrends(presence, bothTrends(Math.sign(least), Math.sign(most)));
    if (!Number.isNaN(trend)) trends.set(time, trend);
  }
  if (trends.size === 0) return goal;
  return goal.kind === 'exists' ? { ...goal, trends } : { kind: 'exists', variables: [], body: goal, trends };
}

function changeOf(expr: Expr, time: Var, scope: Scope): Change {
  const linear = unconditional(lowerExpr(expr, scope));
  if (linear && !variablesOfValue(linear.rest).includes(time))
    return steady(linear.times.find(([each]) => each === time)?.[1] ?? 0);
  if (!dependsOn(expr, time, scope)) return steady(0);
  if (expr.kind === 'builtin' && (expr.name === '+' || expr.name === '-')) {
    const [a, b] = expr.args.map((arg) => changeOf(arg, time, scope));
    return sum(a, scaled(b, expr.name === '+' ? 1 : -1));
  }
  if (expr.kind === 'builtin' && expr.name === '*') {
    const [factor, other] = expr.args[0].kind === 'constant' ? expr.args : expr.args.toReversed();
    if (factor.kind === 'constant' && typeof factor.value === 'number' && factor.value !== 0)
      return scaled(changeOf(other, time, scope), factor.value);
  }
  if (expr.kind !== 'measure' || dependsOn({ ...expr, from: undefined, to: undefined }, time, scope)) return UNKNOWN;
  const inner = { ...scope, trace: traceOf(expr, scope) };
  return [expr.from, expr.to]
    .map((bound, side) => {
      const { least, most, presence } = bound ? changeOf(bound, time, inner) : steady(0);
      return least === most && presence === 0 ? along(BY_BOUND[expr.measure][side], least) : UNKNOWN;
    })
    .reduce(sum);
}

function dependsOn(expr: Expr, time: Var, scope: Scope): boolean {
  const cases = lowerExpr(expr, scope);
  const inValues = cases.flatMap(({ value }) => variablesOfLinear(value));
  return [...inValues, ...freeVariables(suchThat(cases, () => ALWAYS))].includes(time);
}

function sum(a: Change, b: Change): Change {
  return { least: a.least + b.least, most: a.most + b.most, presence: bothTrends(a.presence, b.presence) };
}

function scaled({ least, most, presence }: Change, by: number): Change {
  return { least: by * (by > 0 ? least : most), most: by * (by > 0 ? most : least), presence };
}

/** The change with a time, given that with a bound which moves `by` for each unit of that time. */
function along(change: Change, by: number): Change {
  return by === 0 ? steady(0) : { ...scaled(change, by), presence: Math.sign(by) * change.presence };
}
