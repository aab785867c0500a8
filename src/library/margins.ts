import { fail } from '../core/diagnostic.js';
import { drawMargins } from '../figure/draw-margin.js';
import { drawTrees } from '../figure/draw-tree.js';
import { spanOf } from '../figure/layout.js';
import { runNames } from '../figure/run-names.js';
import { specificationOfTrace } from '../load/replay.js';
import type { LoadedFile } from '../load/settings.js';
import type { Trace } from '../trace/trace.js';
import { isAcrossTraces } from '../ttl/check.js';
import { chosenProperties } from '../ttl/choose.js';
import { marginOverTime as sweepMargin, type MarginStep } from '../ttl/margin/over-time.js';
import type { CheckResult } from '../ttl/result.js';
import { filesOfRuns } from './check.js';
import type { FigureOptions } from './figure-options.js';

export type { MarginStep };

/** The margin of a property at each value of its outermost time, wherever that is finite. */
export function marginOverTime(file: LoadedFile, trace: Trace, property: string): MarginStep[] {
  const [chosen] = chosenProperties(filesOfRuns(file)(trace), [property]);
  if (isAcrossTraces(chosen))
    fail('no-margin', `${property} is about several traces, so it has no margin over the time of one.`, {
      span: chosen.span,
    });
  return sweepMargin(chosen, trace, file.options);
}

/** The margins of some properties over time, with a curve for each trace, as the text of an SVG file. */
export function drawMargin(
  file: LoadedFile,
  given: Trace | readonly Trace[],
  properties: string | readonly string[],
  options: FigureOptions & { readonly labels?: readonly string[] } = {},
): string {
  const traces = [given].flat();
  const panels = [properties].flat().map((property) => {
    const runs = traces.map((trace) => marginOverTime(file, trace, property));
    if (runs.some((steps) => steps.length > 0)) return { property, runs };
    return fail('nothing-to-draw', `The margin of ${property} is infinite at all times, so there is nothing to draw.`, {
      suggestion: 'Its premise may never hold, or its values may be absent. To see which, use check --margins.',
    });
  });
  const names = runNames(traces).map((name, i) => options.labels?.[i] ?? name);
  return drawMargins(panels, names, spanOf(traces), options);
}

/** The AND-tree under each of these results of `check`, with its verdicts, as the text of an SVG file. */
export function drawTree(given: CheckResult | readonly CheckResult[], options?: FigureOptions): string {
  const results = [given].flat();
  const bare = results.find(({ relation }) => !relation);
  if (!bare && results.length > 0) return drawTrees(results, options);
  return fail('no-relation', `No relation says what ${bare?.property ?? 'a property'} follows from.`, {
    suggestion: `Declare one, as in: relation ${bare?.property ?? 'safe'}: alert, obeys brake`,
  });
}

/** The file that a native trace was run from. */
export function fileOfTrace(trace: Trace, limits?: LoadedFile['options']['limits']): LoadedFile {
  return { ...specificationOfTrace(trace, limits), options: { limits, until: trace.data.replay?.until } };
}
