import { sensitivityJob, type SensitivityOptions } from '../../analysis/sensitivity/job.js';
import type { SensitivityResult } from '../../analysis/sensitivity/result.js';
import type { LoadedFile } from '../../library/load.js';
import { readTraceFile } from '../traces.js';
import { conduct, type WorkerOptions } from './conduct.js';

/** As `sensitivity`, on worker threads, and reading the recorded traces that are named from disk. */
export async function sensitivityOnWorkers(
  file: LoadedFile,
  options: SensitivityOptions & WorkerOptions = {},
): Promise<SensitivityResult> {
  return conduct(sensitivityJob(file, { readTraces: readTraceFile, ...options }), options);
}
