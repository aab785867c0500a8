import type { Span } from '../../core/diagnostic.js';
import type { Formula } from '../../model/formula.js';
import type { World } from '../data/world.js';
import type { Expanded } from '../expand/build.js';
import { expandLookingBack, PRESENT } from '../expand/looking-back.js';
import { expandObeys } from '../expand/obeys.js';
import { expandPattern } from '../expand/patterns.js';
import { ALWAYS, and, compare, exists, NEVER, not, or, order, type Goal } from '../logic/goal.js';
import { plain, soleVariable, valueOf, type Linear } from '../logic/linear.js';
import { code, hasDraw, isTimed, variable, type Var } from '../logic/value.js';
import { momentOf, lowerAtom } from './atoms.js';
import { just, suchThat, unconditional, together } from './cases.js';
import {
  Context,
  lowerExpr,
  valueOfName,
  withNames,
  withoutPending,
  type ContextOptions,
  type Scope,
  type Statement,
} from './context.js';
import { orOverdue, orPending } from './deadlines.js';
import { casesOfExpr } from './expressions.js';
import { observationsFor } from './observed.js';
import { episode, lowerEvent, timelineOfState } from './timelines.js';
import { scopesAt, traceOf } from './traces.js';
import { declare, domainOf } from './variables.js';
import { withTimeInside, withTrends } from './windows.js';

export function newContext(world: World, isClassic: boolean, options: ContextOptions): Context {
  return new Context({ statement: lower, expression: casesOfExpr }, world, isClassic, options);
}

/** What a negation, a name, a pattern or a look back stands for; nothing for any other formula. */
export function unwrap({ formula, truth, scope }: Statement): Statement | undefined {
  switch (formula.kind) {
    case 'not':
      return { formula: formula.operand, truth: !truth, scope };
    case 'named': {
      // An argument is read wherever its parameter stands, so that naming a formula changes nothing.
      const outer = formula.trace ? { ...scope, trace: traceOf(formula, scope) } : scope;
      const names = formula.parameters.map(({ name }, i) => [name, () => lowerExpr(formula.args[i], outer)] as const);
      return { formula: formula.body, truth, scope: withNames(outer, names) };
    }
    case 'recently':
    case 'since': {
      const present = just(momentOf(scope, formula.span).time);
      return {
        formula: expandLookingBack(formula, observationsFor(formula, scope)),
        truth,
        scope: withNames(scope, [[PRESENT.name, () => present]]),
      };
    }
    case 'pattern':
    case 'obeys': {
      const { resolution } = scope.context.world;
      const expanded =
        formula.kind === 'pattern'
          ? expandPattern(formula, resolution.fromTicks(1), observationsFor(formula, scope))
          : expandObeys(formula);
      return {
        formula: expanded,
        truth,
        scope: {
          ...scope,
          trace: traceOf(formula, scope),
          obeyed: formula.kind === 'obeys' ? formula.model : undefined,
        },
      };
    }
    default:
      return undefined;
  }
}

/** The parts of a connective, and whether all of them have to be met or only one. */
export function connectiveOf({
  formula,
  truth,
  scope,
}: Statement): { parts: Statement[]; needsAll: boolean } | undefined {
  if (formula.kind === 'implies') {
    const premise = { formula: formula.premise, truth: !truth, scope };
    return { parts: [premise, { formula: formula.conclusion, truth, scope }], needsAll: !truth };
  }
  if (formula.kind !== 'and' && formula.kind !== 'or') return undefined;
  return {
    parts: formula.operands.map((operand) => ({ formula: operand, truth, scope })),
    needsAll: (formula.kind === 'and') === truth,
  };
}

/** The statement about a state that `p at t` makes, if its time needs no look-up. */
export function stateOf({ formula, scope }: Statement): Statement | undefined {
  if (formula.kind !== 'holds' || formula.truth === 'unknown') return undefined;
  const inner = unconditional(scopesAt(formula, scope));
  return inner && { formula: formula.state, truth: formula.truth === 'true', scope: inner };
}

export function lower(statement: Statement): Goal {
  const { formula, truth, scope } = statement;
  scope.context.spend(formula.span);
  const inner = unwrap(statement);
  if (inner) return lower(inner);
  const connective = connectiveOf(statement);
  if (connective) return (connective.needsAll ? and : or)(...connective.parts.map(lower));
  if (formula.kind === 'atom') return lowerAtom({ span: formula.span, ...formula.atom }, truth, scope);
  if (formula.kind === 'forall' || formula.kind === 'exists') {
    const declared = declare(formula.variables, scope);
    const body = lower({ formula: formula.body, truth, scope: declared.scope });
    if ((formula.kind === 'forall') === truth) return not(exists(declared.variables, not(body), ...declared.ranges()));
    const found = exists(declared.variables, body, ...declared.ranges());
    return scope.excusesPending ? orPending(found, declared, body) : found;
  }
  const plainly = (): Goal => lowerTwoValued(formula, withoutPending(scope));
  if (!truth) return not(plainly());
  return scope.excusesPending ? orOverdue(formula, scope, plainly) : plainly();
}

function lowerTwoValued(formula: Formula, scope: Scope): Goal {
  const { context } = scope;
  const named = (name: string): Linear => unconditional(valueOfName(name, scope)) as Linear;
  switch (formula.kind) {
    case 'compare':
      return lowerComparison(formula, scope);
    case 'member':
      return suchThat(lowerExpr(formula.value, scope), (value) => ({
        kind: 'member',
        value: valueOf(value),
        domain: domainOf(formula.sort, scope),
      }));
    case 'holds':
      return suchThat(scopesAt(formula, scope), (inner) => {
        const has = (truth: boolean): Goal => lower({ formula: formula.state, truth, scope: inner });
        return formula.truth === 'unknown' ? and(not(has(true)), not(has(false))) : has(formula.truth === 'true');
      });
    case 'becomes':
    case 'rises':
    case 'falls':
      return lowerEvent(formula, scope);
    case 'episode': {
      const [trace, at] = [traceOf(formula, scope), named(formula.start)];
      context.moments.push({ trace, time: at });
      const found = episode(
        { timeline: timelineOfState(formula.state, trace, scope), at, where: 'start' },
        ['end'],
        context,
      );
      return suchThat(found, ({ end }) => compare(named(formula.end).rest, '=', end.rest));
    }
    case 'tick': {
      const period = context.fresh();
      const body = suchThat(lowerExpr(formula.period, scope), (value) =>
        compare(variable(period), '=', valueOf(value)),
      );
      const time = soleVariable(named(formula.time)) as Var;
      return suchThat(together([lowerExpr(formula.from, scope), lowerExpr(formula.to, scope)]), ([from, to]) => {
        return { kind: 'clock', time, from: valueOf(from), to: valueOf(to), period, body };
      });
    }
    default:
      return formula.kind === 'truth' && formula.value ? ALWAYS : NEVER;
  }
}

function lowerComparison(formula: Formula & { kind: 'compare' }, scope: Scope): Goal {
  const { context } = scope;
  const { operator, span } = formula;
  mentionValue(formula, scope);
  const simpler = withTimeInside(formula, scope);
  if (simpler) return lower({ formula: simpler, truth: true, scope });
  const sides = together([lowerExpr(formula.left, scope), lowerExpr(formula.right, scope)]);
  const goal = suchThat(sides, ([left, right]) => {
    if ((formula as Expanded).isApproximate) return couldEqual(left, right, formula.right.span, context);
    if (hasDraw(left.rest) || hasDraw(right.rest)) context.drawnComparisons++;
    if (operator !== '=' && operator !== '!=') return order(left, operator, right, span);
    if (operator === '=') inheritTiming(left, right);
    return order(canonical(left, right, scope), operator, canonical(right, left, scope), span);
  });
  return withTrends(goal, formula, scope);
}

function couldEqual(value: Linear, computed: Linear, span: Span | undefined, context: Context): Goal {
  const onUnbounded = (): void => void context.unbounded.add(span);
  return compare({ kind: 'possible', args: [valueOf(value), valueOf(computed)], onUnbounded }, '=', code(1));
}

/** `mode = calm` mentions the atom `mode(calm)`, so that a misspelt name draws a warning. */
function mentionValue({ left, right }: Formula & { kind: 'compare' }, scope: Scope): void {
  const [state, name] = left.kind === 'value' ? [left, right] : [right, left];
  if (state.kind !== 'value' || name.kind !== 'constant' || typeof name.value === 'number') return;
  lowerAtom({ name: state.atom.name, args: [...state.atom.args, name], span: name.span }, true, scope);
}

/** `D = duration of p` makes a time of D. */
function inheritTiming(...sides: readonly Linear[]): void {
  sides.forEach((side, i) => {
    const sole = soleVariable(side);
    if (sole?.domain?.kind === 'real' && isTimed(valueOf(sides[1 - i]))) sole.isTimed = true;
  });
}

/** In `g = trace1`, any of a trace's names will do. */
function canonical(side: Linear, other: Linear, { context }: Scope): Linear {
  const isTrace = soleVariable(other)?.declaration?.sort.kind === 'trace';
  const run = isTrace && side.rest.kind === 'code' ? context.world.run(side.rest.code) : undefined;
  return run ? plain(code(run.code)) : side;
}
