import type { Command } from 'commander';
import { fail } from '../../core/diagnostic.js';
import { drawResults } from '../../library/draw-results.js';
import { draw } from '../../library/draw.js';
import { readNamedTraces, readRunTable } from '../../node/figure-inputs.js';
import { figureFormatOf, writeFigure } from '../../node/figures.js';
import { checkOutput } from '../../node/write.js';
import { withExamples, withLimits } from '../flags.js';
import { inform, report } from '../output.js';
import { traceOptionsOf, withTraceReading } from '../trace-options.js';
import { withPlotOptions, type PlotFlags } from './plot-options.js';

/** More runs than this, side by side, make a wall of pictures. */
const MOST_SIDE_BY_SIDE = 24;

export default function define(command: Command): void {
  command
    .description('draw traces, or the results of an experiment, as a figure')
    .argument('<trace...>', "traces, role matrices in a .m file, or an experiment's folder")
    .action(plot);
  withLimits(withTraceReading(withPlotOptions(command)), ['nesting', 'fileSize']);
  withExamples(command, [
    'leadsto plot trace.jsonl -o figure.svg',
    'leadsto plot calm.jsonl startled.jsonl --overlay --only "mood(_)" --to 50 --width 90mm -o mood.pdf',
    'leadsto plot results --mean -o repeats.png',
    'leadsto plot results --measure survives --against decay --against budget -o map.pdf',
    'leadsto plot trace.jsonl --margin safe -o margin.svg',
  ]);
}

async function plot(paths: string[], flags: PlotFlags): Promise<void> {
  figureFormatOf(flags.output);
  checkOutput(flags.output, paths);
  const isOfProperties = flags.margin !== undefined || flags.tree !== undefined;
  if (flags.check !== undefined && !isOfProperties) fail('bad-usage', '--check needs --margin or --tree.');
  const svg = isOfProperties
    ? await (await import('./plot-properties.js')).plotProperties(paths, flags)
    : flags.measure === undefined
      ? plotTraces(paths, flags)
      : plotMeasure(paths, flags.measure, flags);
  await writeFigure(flags.output, svg, { dpi: flags.dpi, onWarning: (found) => report([found]) });
  inform(`Wrote ${flags.output}.`);
}

function plotMeasure(paths: readonly string[], measure: readonly string[], flags: PlotFlags): string {
  if (paths.length > 1) fail('bad-usage', "--measure draws one experiment's folder, or its runs.csv.");
  return drawResults(readRunTable(paths[0], traceOptionsOf(flags)), { ...flags, measure });
}

function plotTraces(paths: readonly string[], flags: PlotFlags): string {
  if (flags.against || flags.by) {
    fail('bad-usage', '--against and --by need a measure to draw.', { suggestion: 'Name it with --measure.' });
  }
  const traces = readNamedTraces(paths, traceOptionsOf(flags));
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
  const options = { compare, yLabel, panels: flags.panel, labels: flags.label } as const;
  return draw(traces, { ...flags, ...options, onWarning: (found) => report([found]) });
}
