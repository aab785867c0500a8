import { warning, type Diagnostic } from '../../core/diagnostic.js';
import { anyAtomOf, formatPattern, isPatternVariable, type Pattern } from '../../core/pattern.js';
import { didYouMean } from '../../core/suggest.js';
import { formatTerm } from '../../core/term.js';
import type { Model } from '../../model/model.js';
import { statesOf } from '../../model/walk.js';
import { countIntervals } from '../../trace/queries.js';
import { textTimeline } from '../../trace/text-timeline.js';
import type { Trace } from '../../trace/trace.js';
import { counted, paint, print, terminalWidth } from '../output.js';

/** `time 0 to 50, seed 1, 3 states, 120 intervals` */
export function describeRun(trace: Trace): string {
  const states = trace.data.tables.filter((table) => table.length > 0).length;
  const counts = [counted(states, 'state'), counted(countIntervals(trace), 'interval')];
  return [`time ${trace.start} to ${trace.end}`, `seed ${trace.data.seed}`, ...counts].join(', ');
}

/** What `run` shows of one run when it writes no file. */
export function printRun(trace: Trace, path: string, position: number): void {
  if (position > 0) print();
  print(`${paint('bold', trace.name === undefined ? path : `${path}, ${trace.name}`)}: ${describeRun(trace)}`);
  const settings = Object.entries(trace.data.replay?.settings ?? {});
  if (settings.length > 0)
    print(`with ${settings.map(([name, value]) => `${name} = ${formatTerm(value)}`).join(', ')}`);
  print();
  const options = { width: terminalWidth(), advice: ': choose with --only' };
  print(countIntervals(trace) > 0 ? textTimeline(trace, options).trimEnd() : 'No atom was recorded.');
}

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
