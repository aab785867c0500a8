import { signature } from '../../core/term.js';
import { constant, type Expr, type Located, type OnTrace } from '../../model/formula.js';
import type { Trace } from '../../trace/trace.js';
import { Observations } from '../expand/observations.js';
import type { Scope } from './context.js';
import { traceOf } from './traces.js';

/** The traces that a node may be about, if any of them holds observations. */
function tracesOf(node: OnTrace & Located, scope: Scope): Trace[] | undefined {
  const { context } = scope;
  const hasAny = (): boolean => context.world.runs.some(({ trace }) => trace.data.observed?.length);
  if (!context.assume('observations', hasAny)) return undefined;
  context.tieToTrace();
  const meant = node.trace ? traceOf(node, scope) : (scope.moment?.trace ?? scope.trace);
  const run = meant?.kind === 'code' ? context.world.run(meant.code) : undefined;
  return (run ? [run] : context.world.runs).map(({ trace }) => trace);
}

export function observationsFor(node: OnTrace & Located, scope: Scope): Observations | undefined {
  const traces = tracesOf(node, scope);
  if (!traces) return undefined;
  return new Observations(
    (name, arity) => {
      const trace = traces.find((each) => each.isObserved(name, arity));
      return trace && (trace.data.valued?.includes(signature(name, arity)) ? 'values' : 'truths');
    },
    constant(scope.context.world.resolution.fromTicks(1)),
  );
}

/** A measure of observations, in other terms. Nothing for any other. */
export function observedMeasure(node: Expr & { kind: 'measure' | 'statistic' }, scope: Scope): Expr | undefined {
  const observations = observationsFor(node, scope);
  const areAllObserved = tracesOf(node, scope)?.every(({ data }) => data.observed) ?? false;
  return node.kind === 'measure'
    ? observations?.measure(node, areAllObserved)
    : observations?.statistic(node, areAllObserved);
}
