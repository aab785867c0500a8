import { scaleLinear } from 'd3';
import { AXIS_HEIGHT, bottomAxis, gridLines, horizontalTicks, leftAxis, leftAxisWidth } from './axis.js';
import type { Range } from './axis-options.js';
import { valueScale, verticalTicks, type Scale } from './axis.js';
import type { Body } from './sheet.js';
import { clipped, group, heightOf, text } from './svg.js';
import { SMALL, wrap } from './text.js';
import type { Theme } from './theme.js';

export interface FrameOptions {
  /** The whole width, with the labels, and the height of the plotting area alone. */
  readonly width: number;
  readonly height: number;
  readonly theme: Theme;
  /** The ends of the horizontal axis. */
  readonly xRange: Range;
  /** The values that the vertical axis must hold. It gets round ends, unless `yRange` gives them. */
  readonly values: Range;
  readonly yRange?: Range;
  readonly xLabel?: string;
  readonly yLabel?: string;
  /** The room left of the plotting area, if frames are to line up. It is widened where the labels need more. */
  readonly left?: number;
  /** No numbers under it, since those of the next frame serve. */
  readonly sharesAxis?: boolean;
}

/** Keeps marks at the ends of an axis whole. */
const INSET = 4;

/** Two numeric axes with a grid, around whatever `content` draws with their scales. */
export function frame(
  options: FrameOptions,
  content: (x: Scale, y: Scale) => string,
): Body & { readonly left: number } {
  const { height, theme, xLabel, yLabel, sharesAxis } = options;
  const y = valueScale(options.values, height, options.yRange);
  const up = verticalTicks(y);
  const upLabel = yLabel ? wrap(yLabel, height + 10, SMALL) : [];
  const left = Math.max(options.left ?? 0, heightOf(upLabel, SMALL) + 4 + leftAxisWidth(up));
  const width = options.width - left - 6;
  const x = scaleLinear(options.xRange, [INSET, width - INSET]);
  const across = horizontalTicks(x);
  const caption = xLabel && !sharesAxis ? wrap(xLabel, width, SMALL) : [];
  const style = { font: SMALL, anchor: 'middle', fill: theme.muted } as const;
  const draw = (): string =>
    text(upLabel, heightOf(upLabel, SMALL) / 2, INSET + height / 2, { ...style, upright: true }) +
    group(
      left,
      INSET,
      gridLines(across, up, width, height, theme) +
        leftAxis(up, theme) +
        bottomAxis(sharesAxis ? [] : across, width, height, theme) +
        text(caption, width / 2, height + AXIS_HEIGHT + heightOf(caption, SMALL) / 2, style) +
        (options.yRange ? clipped(width, height, content(x, y)) : content(x, y)),
    );
  return { left, height: INSET + height + (sharesAxis ? INSET : AXIS_HEIGHT + heightOf(caption, SMALL)), draw };
}
