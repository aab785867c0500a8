import { fail, warning, type Diagnostic } from '../core/diagnostic.js';
import { formatPattern, type Pattern } from '../core/pattern.js';
import { didYouMean } from '../core/suggest.js';
import { abridgedList } from '../core/text.js';
import { completePattern } from '../trace/complete-pattern.js';
import { distinctNames, filterTrace } from '../trace/queries.js';
import type { Trace } from '../trace/trace.js';

export { convertClassic } from '../classic/convert.js';

export interface SelectOptions {
  /** The names of the traces to keep. */
  readonly names?: readonly string[];
  /** The atoms to keep. */
  readonly only?: readonly Pattern[];
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** Some of the traces of a file, with some of their atoms. A trace that holds its model can still say why. */
export function selectFrom(file: string, all: readonly Trace[], { names, only, onWarning }: SelectOptions): Trace[] {
  const known = distinctNames(all);
  const find = (name: string): Trace =>
    all[known.indexOf(name)] ??
    fail('unknown-trace', `${file} has no trace ${name}.`, {
      suggestion: didYouMean(name, known) ?? `It has ${abridgedList(known)}${known.length > 8 ? '' : '.'}`,
    });
  const traces = names?.map(find) ?? [...all];
  if (!only) return traces;
  const states = traces.flatMap(({ data }) => data.tables);
  const patterns = only.flatMap((pattern) => completePattern(pattern, states));
  for (const pattern of patterns.filter((each) => traces.every((trace) => trace.intervals(each).next().done)))
    onWarning?.(warning('unmatched-pattern', `No atom of ${file} matches ${formatPattern(pattern)}.`));
  return traces.map((trace) => {
    const { replay } = trace.data;
    return filterTrace(trace, patterns).with({ replay: replay && { ...replay, only: patterns } });
  });
}
