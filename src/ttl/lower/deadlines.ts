import type { Expr, Formula } from '../../model/formula.js';
import {
  ALWAYS,
  conjuncts,
  exists,
  freeVariables,
  goalsIn,
  or,
  order,
  type Goal,
  type Moment,
  type OrderGoal,
} from '../logic/goal.js';
import { linearOf, minus, plain, plus, scaled, variablesOfLinear, type Linear } from '../logic/linear.js';
import { variablesOfValue, ZERO, type Var } from '../logic/value.js';
import { limitsOn } from '../plan/limits.js';
import { lowerFormula, withoutPending, type Context, type Scope } from './context.js';
import { boundOf, isInSpan, timed } from './traces.js';
import type { Declared } from './variables.js';

// The lenient reading of a formula, which tells a violation that the end of the trace cut short from a real one.

/** `exists u: u <= t + 5 and q at u` is pending if the bounds on u let it lie at the end of the trace, or later. */
export function orPending(found: Goal, { variables, scope, ranges }: Declared, body: Goal): Goal {
  const { context } = scope;
  const pending = variables.flatMap((time) => {
    const moment = context.moments.findLast((each) => variablesOfLinear(each.time).includes(time));
    if (!moment || !(time.isTime || time.grid)) return [];
    const isOuter = variablesOfValue(moment.trace).every(({ id }) => id < variables[0].id + variables.length);
    const end = boundOf('end', isOuter ? moment.trace : undefined, context);
    const about = (goal: Goal): boolean => freeVariables(goal).includes(time);
    const deadlines = conjuncts(body)
      .filter(about)
      .flatMap((part) => deadlinesIn(part, time, end, context));
    // A time that is found among the episodes of the trace cannot lie past its end.
    if (deadlines.every((deadline) => goalsIn(deadline).some(({ kind }) => kind === 'episode'))) return [];
    // A test of what the missing event would have bound cannot be made.
    const lost = conjuncts(body)
      .filter(about)
      .flatMap(freeVariables)
      .filter((each) => variables.includes(each) && !each.isTime);
    const isKept = (goal: Goal): boolean =>
      !about(goal) && !(goal.kind === 'compare' && freeVariables(goal).some((each) => lost.includes(each)));
    const kept = [...conjuncts(body), ...ranges().flatMap(conjuncts)].filter(isKept);
    return [
      exists(
        variables.filter((each) => each !== time),
        ...kept,
        ...deadlines,
      ),
    ];
  });
  context.deadlines += pending.length;
  return or(found, ...pending);
}

/** If a goal bounds a time from above, the goal that the bound is not before `end`. */
function deadlinesIn(goal: Goal, time: Var, end: Linear, context: Context): Goal[] {
  if (goal.kind === 'exists' && goal.isFunctional) {
    const parts = conjuncts(goal.body);
    const [needs, last] = [parts.slice(0, -1), parts[parts.length - 1]];
    if (needs.some((need) => freeVariables(need).includes(time))) return [];
    return deadlinesIn(last, time, end, context).map((deadline) => exists(goal.variables, ...needs, deadline));
  }
  if (goal.kind === 'order') return deadlineOfOrder(goal, time, end);
  const others = new Set(freeVariables(goal).filter((each) => each !== time));
  return limitsOn(time, [goal], others)
    .filter(({ side }) => side === 'high')
    .map(({ of, value, isStrict }) => {
      const first = of === 'number' && time.grid === 'pieces' ? timed(() => context.pieces().last + 1) : end;
      return order(first, isStrict || of === 'end' ? '<' : '<=', plain(value));
    });
}

function deadlineOfOrder(goal: OrderGoal, time: Var, end: Linear): Goal[] {
  const factor = goal.sum.times.find(([each]) => each === time)?.[1];
  if (factor === undefined || (goal.operator === '=' ? goal.negated : factor > 0 === !!goal.negated)) return [];
  const sum = plus(goal.sum, scaled(minus(end, linearOf(time)), factor));
  const isStrict = goal.operator !== '=' && (goal.operator === '<') !== !!goal.negated;
  return [order(scaled(sum, Math.sign(factor)), isStrict ? '<' : '<=', plain(ZERO))];
}

/** `q at t + 5` is overdue if that time is past the end, and `end of q at u >= u + 2` if q lasts to the end. */
export function orOverdue(formula: Formula, scope: Scope, lower: () => Goal): Goal {
  const { context } = scope;
  const [firstMoment, firstInner] = [context.moments.length, context.variableCount];
  const goal = lower();
  const mayBeLate = (moment: Moment): boolean =>
    !!moment.isWritten &&
    isInSpan(moment, context) !== ALWAYS &&
    [...variablesOfLinear(moment.time), ...variablesOfValue(moment.trace)].every(({ id }) => id < firstInner);
  const isAtAnInstant =
    formula.kind === 'holds' || (formula.kind === 'compare' && [formula.left, formula.right].some(readsAnInstant));
  const late = (isAtAnInstant ? context.moments.slice(firstMoment).filter(mayBeLate) : []).map(
    ({ trace, time, piece }) =>
      piece
        ? order(
            plain(piece),
            '>',
            timed(() => context.pieces().last),
          )
        : order(time, '>=', boundOf('end', trace, context)),
  );
  const edge = growingEdge(formula);
  if (edge)
    late.push(
      lowerFormula(
        { kind: 'compare', operator: '=', left: edge, right: { kind: 'bound', side: 'end', trace: edge.trace } },
        withoutPending(scope),
      ),
    );
  context.deadlines += late.length;
  return or(goal, ...late);
}

function readsAnInstant(expr: Expr): boolean {
  return expr.kind === 'at' || (expr.kind === 'builtin' && expr.args.some(readsAnInstant));
}

/** The `end of p` that a comparison asks to be late enough. */
function growingEdge(formula: Formula): (Expr & { kind: 'edge' }) | undefined {
  if (formula.kind !== 'compare' || formula.operator === '!=' || formula.operator === '=') return undefined;
  const greater = formula.operator.startsWith('>') ? formula.left : formula.right;
  const edge = greater.kind === 'builtin' && greater.name === '-' ? greater.args[0] : greater;
  return edge.kind === 'edge' && edge.side === 'end' ? edge : undefined;
}
