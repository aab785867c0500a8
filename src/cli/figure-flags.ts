import { InvalidArgumentError, type Command } from 'commander';
import type { Range } from '../figure/axis-options.js';
import type { FigureOptions } from '../library/figure-options.js';
import { parseNumber } from './flags.js';

const PIXELS: Record<string, number> = { px: 1, pt: 96 / 72, mm: 96 / 25.4, cm: 96 / 2.54, in: 96 };
const LENGTHS = { least: 50, most: 1e6 };

export function parseLength(text: string): number {
  const [, number, unit = 'px'] = /^(\d+\.?\d*|\.\d+) ?(px|pt|mm|cm|in)?$/.exec(text.trim().toLowerCase()) ?? [];
  if (number === undefined) throw new InvalidArgumentError('Write it as 800, 90mm, 12cm, 3.5in or 250pt.');
  const pixels = Number(number) * PIXELS[unit];
  if (pixels >= LENGTHS.least && pixels <= LENGTHS.most) return pixels;
  throw new InvalidArgumentError(
    `It must be from ${LENGTHS.least} to ${LENGTHS.most} pixels. For print, add a unit, as in 90mm.`,
  );
}

export function parseAxisRange(text: string): Range {
  const ends = text.split(':');
  if (ends.length !== 2) throw new InvalidArgumentError('Write it as LOW:HIGH, such as 0:1.');
  const [low, high] = ends.map(parseNumber);
  if (low < high) return [low, high];
  throw new InvalidArgumentError('The lower end comes first.');
}

/** The look of the figures that an analysis writes. */
export function withFigureFlags(command: Command): Command {
  return command
    .option('--title <text>', "the figure's title")
    .option('--x-label <text>', 'the label of its horizontal axis')
    .option('--y-label <text>', 'the label of its vertical axis')
    .option('--x-range <low:high>', 'the ends of its horizontal axis', parseAxisRange)
    .option('--y-range <low:high>', 'the ends of its vertical axis', parseAxisRange)
    .option('--width <length>', 'its width, in pixels, or with mm, cm, in or pt', parseLength);
}

export function figureOptionsOf({ title, xLabel, yLabel, xRange, yRange, width }: FigureOptions): FigureOptions {
  return { title, xLabel, yLabel, xRange, yRange, width };
}
