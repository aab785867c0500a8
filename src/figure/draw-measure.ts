import { fail } from '../core/diagnostic.js';
import { requireRanges, type AxisOptions, type Range } from './axis-options.js';
import type { BandKind } from './band.js';
import { heatMap } from './heat-map.js';
import { lineChart, type Chart } from './measure-chart.js';
import {
  estimate,
  groupRuns,
  isNumeric,
  isProperty,
  requireColumn,
  requireReadable,
  type RunRow,
  type RunTable,
} from './run-table.js';
import { drawSheet, CHART_WIDTH, PAGE_WIDTH, stacked, themeOf, type SheetOptions } from './sheet.js';

export interface MeasureOptions extends SheetOptions, Omit<AxisOptions, 'yLabel'> {
  /** A measure, or a property for the share of runs in which it holds. Several get a chart each. */
  readonly measure: string | readonly string[];
  /** One for each measure's chart, in turn. */
  readonly yLabel?: string | readonly string[];
  /** One parameter for a line chart, and two for a heat map. The first one or two that vary, unless given. */
  readonly against?: readonly string[];
  /** The parameters that tell lines or maps apart. All the others that vary, unless given. */
  readonly by?: readonly string[];
  readonly band?: BandKind;
}

export function usualAxes({ parameters }: RunTable): string[] {
  return parameters.includes('variant') ? ['variant'] : parameters.slice(0, 2);
}

/** Draws an experiment's outcomes against its parameters, one below the other, as an SVG document. */
export function drawMeasure(table: RunTable, options: MeasureOptions): string {
  const { against = usualAxes(table), by, band = 'ci' } = options;
  const measures = [...new Set([options.measure].flat())];
  if (table.rows.length === 0) fail('nothing-to-draw', 'The table has no runs below its header.');
  if (measures.length === 0) fail('nothing-to-draw', 'No measure or property is named.');
  for (const measure of measures) requireColumn(measure, table.outcomes, 'measure or property');
  for (const name of [...against, ...(by ?? [])]) requireColumn(name, table.parameters, 'varied parameter');
  if (against.length === 0) fail('nothing-to-draw', `The experiment varies nothing to draw ${measures[0]} against.`);
  if (against.length > 2 || against[0] === against[1]) {
    fail('bad-axes', 'A measure is drawn against one parameter, or against two different ones.', {
      suggestion: 'Split the chart by further ones with --by.',
    });
  }
  requireRanges(options);
  const rows = rowsWithin(rowsWithin(table.rows, against[0], options.xRange), against[1], options.yRange);
  const grouping = groupRuns({ ...table, rows }, against, by);
  const yLabels = [options.yLabel ?? []].flat();
  if (yLabels.length > measures.length) {
    fail(
      'bad-labels',
      `There are ${yLabels.length} labels for vertical axes, and only ${measures.length} to put them on.`,
    );
  }
  const isMap = against.length === 2;
  const charts = measures.map((outcome, i): Chart => {
    requireReadable(table, outcome);
    if (!estimate(rows, outcome, band)) fail('nothing-to-draw', `${outcome} is not a number in any run.`);
    const own = { outcome, isProperty: isProperty(table, outcome), yLabel: yLabels[isMap ? 0 : i] };
    return { ...options, ...grouping, ...own, rows, against, band, theme: themeOf(options) };
  });
  const usualWidth = isMap && grouping.groups.length > 1 ? PAGE_WIDTH : CHART_WIDTH;
  return drawSheet(options, usualWidth, (width, stretch) =>
    stacked(charts.map((chart) => (isMap ? heatMap : lineChart)(chart, width, stretch))),
  );
}

/** The runs whose value of a parameter lies in an axis's range. */
function rowsWithin(rows: readonly RunRow[], parameter: string | undefined, range?: Range): readonly RunRow[] {
  if (parameter === undefined || !range) return rows;
  if (!rows.every((row) => isNumeric(row[parameter]))) {
    fail('bad-axes', `The values of ${parameter} are names, so its axis takes no range.`);
  }
  const kept = rows.filter((row) => Number(row[parameter]) >= range[0] && Number(row[parameter]) <= range[1]);
  if (kept.length === 0) fail('nothing-to-draw', `No run has ${parameter} from ${range[0]} to ${range[1]}.`);
  return kept;
}
