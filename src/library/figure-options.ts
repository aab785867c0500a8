/** The look of any chart. It is spelled out here so that users' types need none of d3's. */
export interface FigureOptions {
  readonly title?: string;
  readonly xLabel?: string;
  readonly yLabel?: string;
  readonly xRange?: readonly [low: number, high: number];
  readonly yRange?: readonly [low: number, high: number];
  /** In CSS pixels, 96 to the inch. */
  readonly width?: number;
  readonly height?: number;
  readonly dark?: boolean;
}
