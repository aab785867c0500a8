import { fail } from '../core/diagnostic.js';
import type { BandKind } from './band.js';
import { heatMap } from './heat-map.js';
import { lineChart, type Chart } from './measure-chart.js';
import { estimate, groupRuns, isProperty, requireColumn, requireReadable, type RunTable } from './run-table.js';
import { drawSheet, PAGE_WIDTH, themeOf, type SheetOptions } from './sheet.js';

export interface MeasureOptions extends SheetOptions {
  /** A measure, or a property for the share of runs in which it holds. */
  readonly measure: string;
  /** One parameter for a line chart, and two for a heat map. The first one or two that vary, unless given. */
  readonly against?: readonly string[];
  /** The parameters that tell lines or maps apart. All the others that vary, unless given. */
  readonly by?: readonly string[];
  readonly band?: BandKind;
}

/** 140 mm, a column and a half of a journal. */
const CHART_WIDTH = 530;

export function usualAxes({ parameters }: RunTable): string[] {
  return parameters.includes('variant') ? ['variant'] : parameters.slice(0, 2);
}

/** Draws an experiment's outcome against its parameters, as an SVG document. */
export function drawMeasure(table: RunTable, options: MeasureOptions): string {
  const { measure, against = usualAxes(table), by, band = 'ci' } = options;
  if (table.rows.length === 0) fail('nothing-to-draw', 'The table has no runs below its header.');
  requireColumn(measure, table.outcomes, 'measure or property');
  for (const name of [...against, ...(by ?? [])]) requireColumn(name, table.parameters, 'varied parameter');
  if (against.length === 0) fail('nothing-to-draw', `The experiment varies nothing to draw ${measure} against.`);
  if (against.length > 2 || against[0] === against[1]) {
    fail('bad-axes', 'A measure is drawn against one parameter, or against two different ones.', {
      suggestion: 'Split the chart by further ones with --by.',
    });
  }
  requireReadable(table, measure);
  if (!estimate(table.rows, measure, band)) fail('nothing-to-draw', `${measure} is not a number in any run.`);
  const chart: Chart = {
    ...groupRuns(table, against, by),
    rows: table.rows,
    outcome: measure,
    isProperty: isProperty(table, measure),
    against,
    band,
    theme: themeOf(options),
  };
  const isMap = against.length === 2;
  const usualWidth = isMap && chart.groups.length > 1 ? PAGE_WIDTH : CHART_WIDTH;
  return drawSheet(options, usualWidth, (width, stretch) => (isMap ? heatMap : lineChart)(chart, width, stretch));
}
