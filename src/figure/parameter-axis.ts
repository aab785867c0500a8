import { extent, max, median, scaleLinear, scaleLog } from 'd3';
import type { Range } from './axis-options.js';
import { AXIS_HEIGHT, bottomAxis, horizontalTicks, type Tick } from './axis.js';
import { isNumeric } from './run-table.js';
import type { Body } from './sheet.js';
import { heightOf, text } from './svg.js';
import { breaksWord, formatAlike, LINE_HEIGHT, SMALL, widest, widthOf, wrap, type Font } from './text.js';
import type { Theme } from './theme.js';

export interface ParameterAxis extends Body {
  /** None where the values are names. */
  readonly ticks: readonly Tick[];
  readonly logarithmic?: boolean;
  place(level: string): number;
}

/** Keeps the first and last marks clear of the axis's ends. */
const INSET = 10;
/** How far a name that is turned upright runs before it wraps, if there is room beside it for a second line. */
const UPRIGHT_LENGTH = 80;
/** Values such as 0.01, 0.1, 1, 10 span this ratio or more, and half of them lie in this first share of their range. */
const GEOMETRIC = { ratio: 30, share: 0.2 };

/** Names side by side, each wrapped to its share of the width; or upright, where that would break a word. */
export function nameAxis(names: readonly string[], width: number, theme: Theme): Body {
  const pitch = width / names.length;
  if (names.some((name) => breaksWord(name, pitch - 4, SMALL))) return uprightNames(names, pitch, theme);
  const labels = names.map((name) => wrap(name, pitch - 4, SMALL));
  const style = { font: SMALL, anchor: 'middle', fill: theme.muted } as const;
  return {
    height: 5 + (max(labels, (lines) => heightOf(lines, SMALL)) as number),
    draw: () =>
      labels.map((lines, i) => text(lines, (i + 0.5) * pitch, 4 + heightOf(lines, SMALL) / 2, style)).join(''),
  };
}

function uprightNames(names: readonly string[], pitch: number, theme: Theme): Body {
  const font: Font = { size: Math.min(SMALL.size, pitch / LINE_HEIGHT) };
  const labels = names.map((name) => {
    for (let length = UPRIGHT_LENGTH; ; length *= 1.25) {
      const lines = wrap(name, length, font);
      if (lines.length === 1 || (heightOf(lines, font) <= pitch - 4 && !breaksWord(name, length, font))) return lines;
    }
  });
  const style = { font, anchor: 'end', upright: true, fill: theme.muted } as const;
  return {
    height: 7 + widest(labels.flat(), font),
    draw: () => labels.map((lines, i) => text(lines, (i + 0.5) * pitch, 5, style)).join(''),
  };
}

function isGeometric(values: readonly number[]): boolean {
  const [low, high] = extent(values) as [number, number];
  return low > 0 && high / low >= GEOMETRIC.ratio && (median(values) as number) - low <= GEOMETRIC.share * (high - low);
}

/** A tick at each value, as far as its label clears the one before. */
function ticksAt(values: readonly number[], scale: (value: number) => number): Tick[] {
  const ticks: Tick[] = [];
  formatAlike(values).forEach((label, i) => {
    const [last, at] = [ticks.at(-1), scale(values[i])];
    if (!last || at - last.at >= 1.5 * widest([last.label, label], SMALL) + widthOf(' ')) ticks.push({ at, label });
  });
  return ticks;
}

/** The axis for a parameter's values, which are in order. Those that would pile up at its start get a logarithmic one. */
export function parameterAxis(levels: readonly string[], width: number, theme: Theme, chosen?: Range): ParameterAxis {
  if (!levels.every(isNumeric)) {
    const names = nameAxis(levels, width, theme);
    const place = (level: string): number => ((levels.indexOf(level) + 0.5) * width) / levels.length;
    return { height: names.height, draw: () => bottomAxis([], width, 0, theme) + names.draw(), ticks: [], place };
  }
  const values = levels.map(Number);
  const domain = chosen ?? (extent(values) as [number, number]);
  const logarithmic = domain[0] > 0 && isGeometric(values);
  const range = [INSET, width - INSET];
  const scale = logarithmic ? scaleLog(domain, range) : scaleLinear(domain, range);
  const ticks = logarithmic ? ticksAt(values, scale) : horizontalTicks(scale);
  return {
    height: AXIS_HEIGHT,
    draw: () => bottomAxis(ticks, width, 0, theme),
    ticks,
    logarithmic,
    place: (level) => scale(Number(level)),
  };
}
