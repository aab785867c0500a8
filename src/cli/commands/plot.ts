import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { fail, warning, type Diagnostic } from '../../core/diagnostic.js';
import { formatPattern } from '../../core/pattern.js';
import { drawMeasure } from '../../figure/draw-measure.js';
import { drawTraces } from '../../figure/draw.js';
import { choosePanels } from '../../figure/panels.js';
import { isExperimentFolder, keptTraceFiles } from '../../node/experiment/read-folder.js';
import { figureFormatOf, renderFigure } from '../../node/figures.js';
import { readNamedTraces, readRunTable } from '../../node/figure-inputs.js';
import { checkOutput, writeWhole } from '../../node/write.js';
import type { Trace } from '../../trace/trace.js';
import { withExamples, withLimits } from '../flags.js';
import { inform, report } from '../output.js';
import { traceOptionsOf, withTraceReading } from '../trace-options.js';
import { withPlotOptions, type PlotFlags } from './plot-options.js';

/** More runs than this, side by side, make a wall of pictures. */
const MOST_SIDE_BY_SIDE = 24;

export default function define(command: Command): void {
  command
    .description('draw traces, or the results of an experiment, as a figure')
    .argument('<trace...>', "traces, or an experiment's folder")
    .action(plot);
  withLimits(withTraceReading(withPlotOptions(command)), ['nesting', 'fileSize']);
  withExamples(command, [
    'leadsto plot trace.jsonl -o figure.svg',
    'leadsto plot calm.jsonl startled.jsonl --overlay --only "mood(_)" --to 50 --width 90mm -o mood.pdf',
    'leadsto plot results --mean -o repeats.png',
    'leadsto plot results --measure survives --against decay --against budget -o map.pdf',
  ]);
}

async function plot(paths: string[], flags: PlotFlags): Promise<void> {
  const format = figureFormatOf(flags.output);
  checkOutput(flags.output, paths);
  const svg = flags.measure === undefined ? plotTraces(paths, flags) : plotMeasure(paths, flags.measure, flags);
  const onWarning = (found: Diagnostic): void => report([found]);
  writeWhole(flags.output, await renderFigure(svg, format, { dpi: flags.dpi, onWarning }));
  inform(`Wrote ${flags.output}.`);
}

function plotMeasure(paths: readonly string[], measure: readonly string[], flags: PlotFlags): string {
  if (paths.length > 1) fail('bad-usage', "--measure draws one experiment's folder, or its runs.csv.");
  return drawMeasure(readRunTable(paths[0], traceOptionsOf(flags)), { ...flags, measure });
}

function plotTraces(paths: readonly string[], flags: PlotFlags): string {
  if (flags.against || flags.by) {
    fail('bad-usage', '--against and --by need a measure to draw.', { suggestion: 'Name it with --measure.' });
  }
  const traces = readNamedTraces(paths.flatMap(traceFilesOf), traceOptionsOf(flags));
  const [yLabel, another] = flags.yLabel ?? [];
  if (another !== undefined) {
    fail('bad-usage', 'All curves take one --y-label.', {
      suggestion: 'Give each panel its own in a draw curves hint.',
    });
  }
  const isMean = flags.mean || flags.band;
  const compare = flags.overlay ? (isMean ? 'mean-overlay' : 'overlay') : isMean ? 'mean' : 'side';
  if (compare === 'side' && traces.length > MOST_SIDE_BY_SIDE && flags.columns === undefined) {
    fail('too-many-runs', `${traces.length} runs are too many to draw side by side.`, {
      suggestion: 'Add --mean, --overlay or --measure NAME; or draw them all the same with --columns 4.',
    });
  }
  const svg = drawTraces(traces, { ...flags, compare, yLabel, panels: flags.panel, labels: flags.label });
  report(unmatched(traces, flags));
  return svg;
}

function traceFilesOf(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory() || !isExperimentFolder(path)) return [path];
  const files = keptTraceFiles(path);
  if (files.length > 0) return files;
  fail('no-traces', `The experiment in ${path} kept no traces.`, {
    suggestion: `Draw one of its results with --measure: ${readRunTable(path).outcomes.join(', ')}.`,
  });
}

function unmatched(traces: readonly Trace[], { only = [] }: PlotFlags): Diagnostic[] {
  return only
    .filter((pattern) => choosePanels(traces, { only: [pattern], group: 'state' }).length === 0)
    .map((pattern) => warning('no-match', `No atom matches ${formatPattern(pattern)}.`));
}
