import { fittedFile } from '../analysis/fit/fitted-file.js';
import { fitJob } from '../analysis/fit/job.js';
import type { FitOptions } from '../analysis/fit/options.js';
import type { FitResult, ModelFit } from '../analysis/fit/result.js';
import { completeJob } from '../analysis/job.js';
import { recordsAsCsv } from '../experiment/tables.js';
import { drawFit as drawChart } from '../figure/draw-fit.js';
import type { FigureOptions } from './figure-options.js';
import type { LoadedFile } from './load.js';

export type { FitOptions, FitResult };

/** Fits a model's free parameters to data or to targets. Several files are compared. It makes every run on this thread. */
export function fit(files: LoadedFile | readonly LoadedFile[], options?: FitOptions): FitResult {
  return completeJob(fitJob([files].flat(), options));
}

/** The data, the fitted curve and the residuals of each participant, or of some, as the text of an SVG file. */
export function drawFit(
  result: FitResult,
  options?: FigureOptions & { readonly participants?: readonly string[] },
): string {
  return drawChart(result, options);
}

function summaryOf(
  fit: Pick<
    ModelFit,
    'n' | 'sse' | 'rmse' | 'r2' | 'aic' | 'bic' | 'converged' | 'parameters' | 'heldOut' | 'crossValidation'
  >,
): object {
  const { n, sse, rmse, r2, aic, bic, converged, parameters, heldOut, crossValidation } = fit;
  return {
    ...{ parameters: parameters.length, n, sse, rmse, r2, aic, bic, converged },
    ...(heldOut && { held_out_n: heldOut.n, held_out_rmse: heldOut.rmse, held_out_r2: heldOut.r2 }),
    ...(crossValidation && { cross_validated_rmse: crossValidation.rmse, cross_validated_r2: crossValidation.r2 }),
  };
}

/** The tables, the figure and the `.leadsto` file that `leadsto fit -o` writes, by their names. */
export function fitFiles(result: FitResult, options?: FigureOptions): Record<string, string | undefined> {
  const { variants, observations, curves, recovery, n } = result;
  const estimates = (variants ?? [result]).flatMap(({ variant, parameters }) =>
    parameters.map(({ name, participant, estimate, se, low, high, reason }) => ({
      ...(variant && { variant }),
      name,
      participant,
      estimate,
      se,
      low,
      high,
      reason,
    })),
  );
  const summaries = variants?.map((each) => ({
    variant: each.variant,
    ...summaryOf(each),
    delta_aic: each.deltaAic,
    weight: each.weight,
  }));
  return {
    'fit.json': `${JSON.stringify(result, undefined, 2)}\n`,
    'parameters.csv': recordsAsCsv(estimates),
    'summary.csv': recordsAsCsv(summaries ?? (n > 0 ? [summaryOf(result)] : [])),
    'correlations.csv': recordsAsCsv(result.correlations),
    'participants.csv': recordsAsCsv(result.participants),
    'residuals.csv': recordsAsCsv(observations.map(({ heldOut, ...each }) => ({ ...each, held_out: heldOut }))),
    'curves.csv': recordsAsCsv(
      curves.flatMap(({ times, values, ...each }) => times.map((time, i) => ({ ...each, time, fitted: values[i] }))),
    ),
    'recovery.csv': recordsAsCsv(recovery?.parameters ?? []),
    'fitted.leadsto': n > 0 ? fittedFile(result) : undefined,
    'fit.svg': observations.some(({ time }) => time !== undefined) ? drawChart(result, options) : undefined,
  };
}
