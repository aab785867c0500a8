import { drawMeasure } from '../figure/draw-measure.js';
import { parseRunTable } from '../figure/read-run-table.js';
import type { RunTable } from '../figure/run-table.js';

export { usualAxes } from '../figure/draw-measure.js';
export { parseRunTable };

/** The flags of `leadsto plot --measure`. They are spelled out here so that users' types need none of d3's. */
export interface ChartOptions {
  /** A measure, or a property for the share of runs in which it holds. Several get a chart each. */
  readonly measure: string | readonly string[];
  /** One parameter for a line chart, and two for a heat map. */
  readonly against?: readonly string[];
  /** The parameters that tell lines or maps apart. */
  readonly by?: readonly string[];
  readonly band?: 'ci' | 'sd' | 'range';
  readonly title?: string;
  readonly xLabel?: string;
  /** One for each measure's chart, in turn. */
  readonly yLabel?: string | readonly string[];
  readonly xRange?: readonly [low: number, high: number];
  readonly yRange?: readonly [low: number, high: number];
  /** In CSS pixels, 96 to the inch. */
  readonly width?: number;
  readonly height?: number;
  readonly dark?: boolean;
  /** Lays a clear shape over each point or cell, whose `data-runs` lists the numbers of the runs behind it. */
  readonly withTargets?: boolean;
}

/** What running an experiment gives, the text of its `runs.csv`, or that table as it was read. */
type Results = { readonly tables: Readonly<Record<string, string>> } | string | RunTable;

/** A chart of an experiment's outcome against its parameters, as the text of an SVG file. */
export function drawResults(results: Results, options: ChartOptions): string {
  const given = typeof results === 'object' && 'tables' in results ? results.tables['runs.csv'] : results;
  return drawMeasure(typeof given === 'string' ? parseRunTable(given, 'runs.csv') : given, options);
}
