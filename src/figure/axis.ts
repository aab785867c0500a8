import { scaleLinear, type ScaleLinear } from 'd3';
import type { Range } from './axis-options.js';
import { path, segmentPath, text } from './svg.js';
import { formatAlike, SMALL, widest, widthOf } from './text.js';
import type { Theme } from './theme.js';

export type Scale = ScaleLinear<number, number>;

export interface Tick {
  readonly at: number;
  readonly label: string;
}

export const AXIS_HEIGHT = 16;
const TICK_LENGTH = 3;
/** The most that a round end of an axis may lie beyond the values, as a share of their range. */
const MOST_SLACK = 0.3;
/** Values that differ by less than this share differ by rounding, which must not be drawn as a swing. */
const NOISE = 1e-13;
/** For smaller values, the pixels to a unit would overflow. */
const LEAST_SCALED = 1e-290;

function ticksOf(scale: Scale, count: number): Tick[] {
  const values = scale.ticks(count);
  const ticks = formatAlike(values).map((label, i) => ({ at: scale(values[i]), label }));
  return ticks.filter((tick, i) => tick.label !== ticks[i - 1]?.label);
}

function lengthOf(scale: Scale): number {
  return Math.abs(scale.range()[1] - scale.range()[0]);
}

/** As many round numbers as fit side by side, even when those at the ends are pushed inwards. */
export function horizontalTicks(scale: Scale): Tick[] {
  return fittingTicks(lengthOf(scale), (count) => ticksOf(scale, count));
}

export function fittingTicks(length: number, ticksFor: (count: number) => Tick[]): Tick[] {
  for (let count = Math.max(3, Math.floor(length / 55)); ; count--) {
    const ticks = ticksFor(count);
    const needed = 1.5 * widest(labelsOf(ticks), SMALL) + 6;
    if (ticks.length < 2 || Math.abs(ticks[1].at - ticks[0].at) >= needed) return ticks;
    if (count === 1) return ticks.slice(0, 1);
  }
}

function verticalTickCount(height: number): number {
  return Math.max(2, Math.round(Math.sqrt(height / 7)));
}

export function verticalTicks(scale: Scale): Tick[] {
  const ticks = ticksOf(scale, verticalTickCount(lengthOf(scale)));
  const crowded = ticks.length > 1 && Math.abs(ticks[1].at - ticks[0].at) < SMALL.size + 2;
  return crowded ? ticks.filter((_, i) => i % 2 === 0) : ticks;
}

export function labelsOf(ticks: readonly Tick[]): string[] {
  return ticks.map((tick) => tick.label);
}

/** A scale up from `height` to 0 that holds the values, with round ends, and from zero if they come near it. */
export function valueScale([least, greatest]: Range, height: number, chosen?: Range): Scale {
  if (chosen) return scaleLinear(chosen, [height, 0]);
  const size = Math.max(-least, greatest);
  let [low, high] = least <= greatest && size > LEAST_SCALED ? [least, greatest] : [0, 1];
  const isFlat = high - low <= NOISE * size;
  if (low > 0 && (low <= high / 2 || isFlat)) low = 0;
  if (high < 0 && (high >= low / 2 || isFlat)) high = 0;
  const round = scaleLinear([low, high], [height, 0]).nice(verticalTickCount(height)).domain();
  // A band that just passes 0 and 1 must not make the axis go from -0.5 to 1.5.
  const ends = [low, high].map((end, i) => (Math.abs(round[i] - end) > MOST_SLACK * (high - low) ? end : round[i]));
  return scaleLinear(ends, [height, 0]);
}

/** The room that `leftAxis` takes. */
export function leftAxisWidth(ticks: readonly Tick[]): number {
  return widest(labelsOf(ticks), SMALL) + TICK_LENGTH + 3;
}

export function leftAxis(ticks: readonly Tick[], theme: Theme): string {
  const style = { font: SMALL, anchor: 'end', fill: theme.muted } as const;
  return ticks.map(({ at, label }) => text(label, -TICK_LENGTH - 2, at, style)).join('');
}

/** Labels stay within a few pixels of the axis's ends, clear of the next column. */
export function bottomAxis(ticks: readonly Tick[], width: number, y: number, theme: Theme): string {
  const marks = ticks.map(({ at }) => segmentPath(at, y, at, y + TICK_LENGTH)).join('');
  const labels = ticks.map(({ at, label }) => {
    const reach = widthOf(label, SMALL) / 2 - 5;
    const x = Math.max(reach, Math.min(width - reach, at));
    return text(label, x, y + 10, { font: SMALL, anchor: 'middle', fill: theme.muted });
  });
  return path(segmentPath(0, y, width, y) + marks, { stroke: theme.axis, 'stroke-width': 0.7 }) + labels.join('');
}

export function gridLines(
  across: readonly Tick[],
  up: readonly Tick[],
  width: number,
  height: number,
  theme: Theme,
): string {
  const lines = [
    ...across.map(({ at }) => segmentPath(at, 0, at, height)),
    ...up.map(({ at }) => segmentPath(0, at, width, at)),
  ];
  return path(lines.join(''), { stroke: theme.grid, 'stroke-width': 0.7 });
}
