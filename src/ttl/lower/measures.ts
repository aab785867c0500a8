import type { Expr, OnTrace, Window } from '../../model/formula.js';
import { and, or, order, type EpisodeGoal, type Goal } from '../logic/goal.js';
import { linearOf, minus, plain, plus, type Linear } from '../logic/linear.js';
import { code, ZERO, type Value } from '../logic/value.js';
import { aggregateOver } from './aggregates.js';
import { apply } from './arithmetic.js';
import { momentOf } from './atoms.js';
import { chain, just, merged, provided, together, type Cases } from './cases.js';
import { lowerExpr, lowerFormula, type Scope } from './context.js';
import { observedMeasure } from './observed.js';
import { episode, timelineOfState, timelineOfValue, type Output } from './timelines.js';
import { boundOf, scopeAt, scopesAt, traceOf } from './traces.js';

const NOUGHT = plain(ZERO);
const OPERATORS = { peak: 'max', lowest: 'min', mean: 'mean' } as const;
const ONE = plain(code(1));

/** The times [from, to) of a trace. They may reach outside its span. */
interface Stretch {
  readonly trace: Value;
  readonly from: Linear;
  readonly to: Linear;
}

function stretchesOf(node: Expr & OnTrace & Window, scope: Scope): Cases<Stretch> {
  const { context } = scope;
  const trace = traceOf(node, scope);
  const side = (given: Expr | undefined, own: 'start' | 'end'): Cases =>
    given ? lowerExpr(given, { ...scope, trace }) : just(boundOf(own, trace, context));
  return chain(together([side(node.from, 'start'), side(node.to, 'end')]), ([from, to]) => {
    context.moments.push({ trace, time: from }, { trace, time: to });
    return just({ trace, from, to });
  });
}

/** Each measure looks up the bounds of its window among the episodes and the gaps, so those may be quantified times. */
export function lowerMeasure(node: Expr & { kind: 'measure' }, scope: Scope): Cases {
  const observed = observedMeasure(node, scope);
  if (observed) return lowerExpr(observed, scope);
  const { context } = scope;
  const cases = chain(stretchesOf(node, scope), ({ trace, from, to }) => {
    const find = <Name extends Output>(
      at: Linear,
      where: EpisodeGoal['where'],
      ...names: Name[]
    ): Cases<Record<Name | 'inside', Linear>> => {
      const timeline = timelineOfState(node.state, trace, scope);
      return episode({ timeline, at, where, withGaps: true, span: node.span }, ['inside', ...names], context);
    };
    const byPlace = (inside: Linear, inEpisode: Cases, inGap: Cases): Cases =>
      merged(
        [...provided(order(inside, '=', ONE), inEpisode), ...provided(order(inside, '=', NOUGHT), inGap)],
        context,
      );
    const totalUpTo = (time: Linear): Cases =>
      chain(find(time, 'within', 'start', 'total'), ({ inside, start, total }) =>
        byPlace(inside, just(plus(total, minus(time, start))), just(total)),
      );
    const orZero = (amount: Cases): Cases => [
      ...provided(order(from, '<', to), amount),
      ...just(NOUGHT, [order(from, '>=', to)]),
    ];
    switch (node.measure) {
      case 'first':
        return chain(find(from, 'within', 'end'), ({ inside, end }) =>
          byPlace(
            inside,
            just(from, [order(from, '<', to)]),
            just(end, [order(end, '<', boundOf('end', trace, context)), order(end, '<', to), order(from, '<', to)]),
          ),
        );
      case 'last': {
        const holdsAtFirst = lowerFormula(node.state, scopeAt({ trace, time: from }, scope));
        return chain(find(to, 'after', 'start', 'count'), ({ inside, start, count }) => {
          const isLateEnough = or(order(start, '>', from), and(order(start, '=', from), holdsAtFirst));
          return provided(
            order(from, '<', to),
            byPlace(inside, just(to), just(start, [order(count, '>', NOUGHT), isLateEnough])),
          );
        });
      }
      case 'duration':
        if (!node.from) return totalUpTo(to);
        return orZero(chain(together([totalUpTo(from), totalUpTo(to)]), ([before, upTo]) => just(minus(upTo, before))));
      case 'episodes': {
        const begun = chain(find(to, 'after', 'count'), ({ inside, count }) => just(plus(count, inside)));
        if (!node.from) return begun;
        return orZero(
          chain(find(from, 'within', 'count'), ({ count }) => chain(begun, (all) => just(minus(all, count)))),
        );
      }
    }
  });
  return merged(cases, context);
}

export function lowerStatistic(node: Expr & { kind: 'statistic' }, scope: Scope): Cases {
  const observed = observedMeasure(node, scope);
  if (observed) return lowerExpr(observed, scope);
  const { context } = scope;
  return chain(stretchesOf(node, scope), (stretch) => {
    const { trace, from, to } = stretch;
    const valueAt = (time: Linear): Cases => lowerExpr(node.value, scopeAt({ trace, time }, scope));
    switch (node.statistic) {
      case 'peak':
      case 'lowest':
      case 'mean': {
        const time = context.fresh({ isTime: true });
        const values = provided(isWithin(linearOf(time), stretch, scope), valueAt(linearOf(time)));
        return aggregateOver(OPERATORS[node.statistic], [time], values, scope);
      }
      case 'initial':
        return chain(apply('max', [from, boundOf('start', trace, context)]), (time) =>
          provided(order(time, '<', to), valueAt(time)),
        );
      case 'final':
        return chain(apply('min', [to, boundOf('end', trace, context)]), (time) => {
          // Nothing changes within a tick, so only a quantified time, which may lie between two, needs the episodes.
          const tick = context.constant(context.world.resolution.fromTicks(1));
          const value =
            time.times.length > 0 ? valueJustBefore(node.value, time, trace, scope) : valueAt(minus(time, tick));
          return provided(and(order(from, '<', time), order(boundOf('start', trace, context), '<', time)), value);
        });
    }
  });
}

function isWithin(time: Linear, { trace, from, to }: Stretch, { context }: Scope): Goal {
  const [start, end] = [boundOf('start', trace, context), boundOf('end', trace, context)];
  return and(order(from, '<=', time), order(time, '<', to), order(start, '<=', time), order(time, '<', end));
}

function valueJustBefore(value: Expr, at: Linear, trace: Value, scope: Scope): Cases {
  const level = scope.context.fresh();
  const timeline = timelineOfValue(value, level, trace, scope);
  return just(linearOf(level), [{ kind: 'episode', timeline, at, where: 'after', outputs: {} }], [level]);
}

/** `start of p at t` */
export function lowerEdge(node: Expr & { kind: 'edge' }, scope: Scope): Cases {
  return chain(scopesAt(node, scope), (inner) => {
    const { trace, time } = momentOf(inner, node.span);
    const timeline = timelineOfState(node.state, trace, scope);
    const found = episode({ timeline, at: time, where: 'within', span: node.span }, [node.side], scope.context);
    return chain(found, (bounds) => just(bounds[node.side]));
  });
}
