import { Option, type Command } from 'commander';
import type { Pattern } from '../../core/pattern.js';
import type { Range } from '../../figure/axis-options.js';
import type { BandKind } from '../../figure/band.js';
import { parseAxisRange, parseLength } from '../figure-flags.js';
import { parseCount, parseNumber, repeated } from '../flags.js';
import { onlyOption } from '../term-flags.js';

export interface PlotFlags {
  readonly output: string;
  readonly only?: Pattern[];
  readonly hide?: Pattern[];
  readonly panel?: string[];
  readonly all?: boolean;
  readonly changing?: boolean;
  readonly from?: number;
  readonly to?: number;
  readonly at?: number;
  readonly overlay?: boolean;
  readonly mean?: boolean;
  readonly band?: BandKind;
  readonly columns?: number;
  readonly label?: string[];
  readonly measure?: string[];
  readonly margin?: string[];
  readonly tree?: string;
  readonly check?: string;
  readonly against?: string[];
  readonly by?: string[];
  readonly title?: string;
  readonly timeLabel?: string;
  readonly timeAxis?: 'dates' | 'numbers';
  readonly xLabel?: string;
  readonly yLabel?: string[];
  readonly xRange?: Range;
  readonly yRange?: Range;
  readonly width?: number;
  readonly height?: number;
  readonly dpi?: number;
  readonly dark?: boolean;
}

const ABOUT_ATOMS = ['only', 'hide', 'panel', 'all', 'changing', 'at', 'mean', 'columns'];
const ABOUT_TRACES = [...ABOUT_ATOMS, 'from', 'to', 'overlay', 'label'];

export function withPlotOptions(command: Command): Command {
  const texts = repeated((text) => text);
  const hide = new Option('--hide <pattern>', 'leave out the atoms that match (repeatable)');
  const measure = new Option(
    '--measure <name>',
    'draw a measure, or the share of runs in which a property holds (repeatable)',
  );
  const margin = new Option('--margin <property>', "draw a property's margin over time (repeatable)");
  const tree = new Option('--tree <property>', 'draw the AND-tree under a property, with its verdicts');
  return command
    .requiredOption('-o, --output <file>', 'the figure: .svg, .png or .pdf')
    .optionsGroup('What to draw:')
    .addOption(onlyOption('draw only the atoms that match'))
    .addOption(hide.argParser(onlyOption('').parseArg as (text: string) => unknown))
    .option('--panel <title>', 'draw only this panel (repeatable)', texts)
    .option('--all', "also draw the atoms that the model's hints leave out")
    .option('--changing', 'leave out the atoms that never change')
    .option('--from <time>', 'start the time axis here', parseNumber)
    .option('--to <time>', 'end the time axis here', parseNumber)
    .option('--at <time>', 'the instant that planes and graphs show (default: the last)', parseNumber)
    .optionsGroup('Several runs (side by side by default):')
    .option('--overlay', 'draw them, or with --mean their means, on the same axes')
    .option('--mean', 'draw the mean of the repeats of each condition, with a band')
    .addOption(
      new Option('--band <kind>', 'what the band around a mean shows (default: ci)').choices([
        'ci',
        'sd',
        'range',
      ] satisfies BandKind[]),
    )
    .option('--columns <n>', 'the most runs side by side', parseCount)
    .option('--label <text>', 'the name of the next run or condition (repeatable)', texts)
    .optionsGroup("An experiment's results:")
    .addOption(measure.argParser(texts).conflicts(ABOUT_TRACES))
    .option('--against <name>', 'the parameter across; a second one makes a heat map', texts)
    .option('--by <name>', 'a line or a map for each value of this parameter (repeatable)', texts)
    .optionsGroup('Properties:')
    .addOption(margin.argParser(texts).conflicts([...ABOUT_ATOMS, 'measure']))
    .addOption(tree.conflicts([...ABOUT_ATOMS, 'from', 'to', 'measure', 'margin']))
    .option('--check <properties>', 'the file that declares them (default: the model in a .jsonl trace)')
    .optionsGroup('Appearance:')
    .option('--title <text>', "the title (default: the model's)")
    .option('--time-label <text>', 'the label of the time axis (default: time)')
    .addOption(
      new Option('--time-axis <kind>', 'how to show the times of a recording with timestamps').choices([
        'dates',
        'numbers',
      ]),
    )
    .addOption(new Option('--x-label <text>', 'the label of the horizontal axis').conflicts('timeLabel'))
    .option('--y-label <text>', 'the label of the vertical axis; with several measures, of the next one', texts)
    .addOption(
      new Option('--x-range <low:high>', 'the ends of the horizontal axis')
        .argParser(parseAxisRange)
        .conflicts(['from', 'to']),
    )
    .option('--y-range <low:high>', 'the ends of the vertical axis', parseAxisRange)
    .option('--width <length>', 'in pixels, or with mm, cm, in or pt', parseLength)
    .option('--height <length>', 'likewise (default: what the panels need)', parseLength)
    .option('--dpi <n>', 'dots to the inch of a PNG (default: 300)', parseCount)
    .option('--dark', 'light on dark, for slides');
}
