import { fitJob } from '../../analysis/fit/job.js';
import type { FitOptions } from '../../analysis/fit/options.js';
import type { FitResult } from '../../analysis/fit/result.js';
import type { LoadedFile } from '../../library/load.js';
import { readTraceFile } from '../traces.js';
import { conduct, type WorkerOptions } from './conduct.js';

/** As `fit`, on worker threads, and reading the data and inputs that are named from disk. */
export async function fitOnWorkers(
  files: LoadedFile | readonly LoadedFile[],
  options: FitOptions & WorkerOptions = {},
): Promise<FitResult> {
  return conduct(fitJob([files].flat(), { readTraces: readTraceFile, ...options }), options);
}
