import { fail, type Diagnostic } from '../../core/diagnostic.js';
import { check, checkedSignatures } from '../../library/check.js';
import { drawMargin, drawTree, fileOfTrace } from '../../library/margins.js';
import { readNamedTraces } from '../../node/figure-inputs.js';
import { loadFile } from '../../node/sources.js';
import { limitsOf } from '../flags.js';
import { report } from '../output.js';
import { traceOptionsOf } from '../trace-options.js';
import type { PlotFlags } from './plot-options.js';

/** More runs than this make a wall of trees, or a legend that is longer than the chart. */
const MOST_RUNS = 24;

/** The figure of `--margin` or `--tree`. */
export function plotProperties(paths: readonly string[], flags: PlotFlags): string {
  const { tree, margin = [], from, to } = flags;
  const [limits, names] = [limitsOf(flags), tree === undefined ? margin : [tree]];
  const given = flags.check === undefined ? undefined : loadFile(flags.check, { limits });
  const signatures = given && checkedSignatures(given, names);
  const traces = readNamedTraces(paths, { ...traceOptionsOf(flags), signatures });
  if (traces.length > MOST_RUNS) {
    fail('too-many-runs', `${traces.length} runs are too many for one figure of ${tree ? 'trees' : 'margins'}.`, {
      suggestion: 'Name a few of their traces. To draw a margin across a sweep, measure it: margin of PROPERTY',
    });
  }
  if (!given && !traces[0].data.replay)
    fail('no-properties', `${paths[0]} holds no properties.`, { suggestion: 'Name their file with --check.' });
  const file = given ?? fileOfTrace(traces[0], limits);
  const look = { ...flags, yLabel: flags.yLabel?.[0], xLabel: flags.timeLabel ?? flags.xLabel, labels: flags.label };
  if (tree === undefined) {
    const [start, end] = [Math.min(...traces.map((each) => each.start)), Math.max(...traces.map((each) => each.end))];
    return drawMargin(file, traces, margin, { ...look, xRange: flags.xRange ?? [from ?? start, to ?? end] });
  }
  const labels = traces.map(({ name }, i) => flags.label?.[i] ?? name ?? paths[0]);
  const onWarning = (found: Diagnostic): void => report(given || found.code !== 'absent-atom' ? [found] : []);
  return drawTree(check(file, traces, { properties: names, labels, examples: 0, onWarning }), look);
}
