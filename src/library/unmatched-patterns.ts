import { warning, type Diagnostic } from '../core/diagnostic.js';
import { anyAtomOf, formatPattern, isPatternVariable, type Pattern } from '../core/pattern.js';
import { didYouMean } from '../core/suggest.js';
import type { Model } from '../model/model.js';
import { statesOf } from '../model/walk.js';
import type { Trace } from '../trace/trace.js';

/** A warning for each pattern of `--only` that kept nothing, which is more often a slip than a result. */
export function unmatchedPatterns(
  patterns: readonly Pattern[],
  traces: readonly Trace[],
  models: readonly Model[],
): Diagnostic[] {
  return patterns
    .filter((pattern) => traces.every((trace) => trace.intervals(pattern).next().done))
    .map((pattern) =>
      warning('unmatched-pattern', `No atom of the run matches ${formatPattern(pattern)}.`, {
        suggestion: suggestPattern(pattern, models),
      }),
    );
}

function suggestPattern(pattern: Pattern, models: readonly Model[]): string | undefined {
  if (typeof pattern === 'number' || isPatternVariable(pattern)) return undefined;
  const [name, arity] = typeof pattern === 'string' ? [pattern, 0] : [pattern.name, pattern.args.length];
  const states = models.flatMap(statesOf);
  const namesakes = states.filter((state) => state.name === name);
  if (namesakes.some((state) => state.arity === arity)) return undefined;
  if (namesakes.length === 0) return didYouMean(name, new Set(states.map((state) => state.name)));
  return `Did you mean ${formatPattern(anyAtomOf(name, namesakes[0].arity))}?`;
}
