// Apart from axis.ts, since the library's declarations reach these types and must not need d3's.
import { fail } from '../core/diagnostic.js';

export type Range = readonly [low: number, high: number];

/** What replaces a figure's own labels and ranges. */
export interface AxisOptions {
  readonly xLabel?: string;
  readonly yLabel?: string;
  readonly xRange?: Range;
  readonly yRange?: Range;
}

export function requireRanges({ xRange, yRange }: Pick<AxisOptions, 'xRange' | 'yRange'>): void {
  for (const [low, high] of [xRange, yRange].filter((range) => range !== undefined)) {
    if (low < high && Number.isFinite(high - low)) continue;
    fail('empty-range', `An axis cannot go from ${low} to ${high}.`, { suggestion: 'Give the lower end first.' });
  }
}
