import { searchJob, type SearchOptions } from '../../analysis/search/job.js';
import type { SearchResult } from '../../analysis/search/result.js';
import type { LoadedFile } from '../../library/load.js';
import { readTraceFile } from '../traces.js';
import { conduct, type WorkerOptions } from './conduct.js';

/** As `search`, on worker threads, and reading the recorded traces that are named from disk. */
export async function searchOnWorkers(
  file: LoadedFile,
  options: SearchOptions & WorkerOptions = {},
): Promise<SearchResult> {
  return conduct(searchJob(file, { readTraces: readTraceFile, ...options }), options);
}
