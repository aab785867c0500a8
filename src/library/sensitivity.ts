import { completeJob } from '../analysis/job.js';
import { sensitivityJob, type SensitivityOptions } from '../analysis/sensitivity/job.js';
import type { SensitivityResult } from '../analysis/sensitivity/result.js';
import { recordsAsCsv } from '../experiment/tables.js';
import { drawSensitivity as drawChart } from '../figure/draw-sensitivity.js';
import type { FigureOptions } from './figure-options.js';
import type { LoadedFile } from './load.js';

export type { SensitivityOptions, SensitivityResult };

/** Which of the free parameters some measures and properties depend on. It makes every run on this thread. */
export function sensitivity(file: LoadedFile, options?: SensitivityOptions): SensitivityResult {
  return completeJob(sensitivityJob(file, options));
}

/** A bar chart for each measure, and curves for each state that was followed over time, as the text of an SVG file. */
export function drawSensitivity(result: SensitivityResult, options?: FigureOptions): string {
  return drawChart(result, options);
}

/** The tables and the figure that `leadsto sensitivity -o` writes, by their files' names. */
export function sensitivityFiles(
  result: SensitivityResult,
  options?: FigureOptions,
): Record<string, string | undefined> {
  const { measures, indices, effects, overTime } = result;
  const varies = measures.some(({ chance }) => chance !== null) || overTime.length > 0;
  return {
    'sensitivity.json': `${JSON.stringify(result, undefined, 2)}\n`,
    'measures.csv': recordsAsCsv(measures),
    'indices.csv': recordsAsCsv(indices),
    'effects.csv': recordsAsCsv(effects),
    'over-time.csv': recordsAsCsv(overTime),
    'sensitivity.svg': varies ? drawChart(result, options) : undefined,
  };
}
