import type { Expr, Formula } from '../../model/formula.js';
import { own } from '../expand/build.js';
import { and, compare, exists, order, type EpisodeGoal, type Goal, type Timeline } from '../logic/goal.js';
import { linearOf, valueOf, type Linear } from '../logic/linear.js';
import { variable, type Value, type Var } from '../logic/value.js';
import { momentOf } from './atoms.js';
import { just, suchThat, type Cases } from './cases.js';
import { lowerExpr, lowerFormula, withNames, type Context, type Scope } from './context.js';
import { observationsFor } from './observed.js';
import { isInSpan, scopeAt, withinSpan } from './traces.js';

export type Output = keyof EpisodeGoal['outputs'];

/** The times in a trace at which the goal that `lower` gives is met. */
function timelineIn(trace: Value, scope: Scope, lower: (scope: Scope) => Goal): Timeline {
  const { context } = scope;
  const time = context.fresh({ isTime: true });
  const body = lower(scopeAt({ trace, time: linearOf(time) }, scope));
  return {
    time,
    body:
      context.world.hasOneSpan && context.world.start < context.world.end
        ? body
        : and(body, withinSpan(linearOf(time), trace, context)),
  };
}

export function timelineOfState(state: Formula, trace: Value, scope: Scope): Timeline {
  return timelineIn(trace, scope, (inner) => lowerFormula(state, inner));
}

/** An episode for each stretch in which the expression keeps one value, which `level` is bound to. */
export function timelineOfValue(value: Expr, level: Var, trace: Value, scope: Scope): Timeline {
  return timelineIn(trace, scope, (inner) =>
    suchThat(lowerExpr(value, inner), (each) => compare(variable(level), '=', valueOf(each))),
  );
}

/** Finds an episode, and gives what is asked of it. */
export function episode<Name extends Output>(
  goal: Omit<EpisodeGoal, 'kind' | 'outputs'>,
  names: readonly Name[],
  context: Context,
): Cases<Record<Name, Linear>> {
  const locals = names.map((name) => context.fresh({ isTimed: name !== 'inside' && name !== 'count' }));
  const outputs = Object.fromEntries(names.map((name, i) => [name, locals[i]]));
  const values = Object.fromEntries(names.map((name, i) => [name, linearOf(locals[i])]));
  return just(values as Record<Name, Linear>, [{ kind: 'episode', ...goal, outputs }], locals);
}

/** `p becomes true`, `x rises` and their like, at the scope's moment. */
export function lowerEvent(event: Formula & { kind: 'becomes' | 'rises' | 'falls' }, scope: Scope): Goal {
  const { context } = scope;
  const { span } = event;
  const moment = momentOf(scope, span);
  const edge = (timeline: Timeline, where: 'start' | 'end'): Goal => ({
    kind: 'episode',
    timeline,
    where,
    at: moment.time,
    outputs: {},
    span,
  });
  if (event.kind === 'becomes') {
    return and(
      edge(timelineOfState(event.operand, moment.trace, scope), event.truth ? 'start' : 'end'),
      isInSpan(moment, context),
    );
  }
  const observed = observationsFor(event, scope)?.change(event, own('_asked'));
  if (observed)
    return lowerFormula(observed, withNames({ ...scope, trace: moment.trace }, [['#_asked', () => just(moment.time)]]));
  const before = context.fresh();
  const ended = edge(timelineOfValue(event.value, before, moment.trace, scope), 'end');
  const changed = suchThat(lowerExpr(event.value, scope), (now) =>
    order(now, event.kind === 'rises' ? '>' : '<', linearOf(before)),
  );
  return exists([before], ended, changed);
}
