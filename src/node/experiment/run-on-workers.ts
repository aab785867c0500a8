import { fail, type Diagnostic } from '../../core/diagnostic.js';
import { resultOf, type ExperimentResult } from '../../experiment/findings.js';
import type { Schedule } from '../../experiment/schedule.js';
import { conductExperiment, overwriteFolder } from './conduct.js';
import type { Conduct } from './execute.js';
import { openExperiment, type OpenOptions } from './open.js';

export interface WorkerExperimentOptions extends OpenOptions, Pick<Conduct, 'jobs' | 'signal' | 'onWarning'> {
  /** Discard the earlier results in `output`, rather than go on from them. */
  readonly overwrite?: boolean;
  /** Called at the start, at the end, and about five times a second between. The total falls as claims are decided. */
  readonly onProgress?: (progress: { done: number; total: number }) => void;
}

/**
 * Runs the experiment in a file or a folder on worker threads, as `leadsto experiment` does. With a folder, every run is
 * written down as it ends, and a later call makes only those that are missing.
 */
export async function runExperimentOnWorkers(
  path: string,
  options: WorkerExperimentOptions = {},
): Promise<ExperimentResult> {
  const { jobs, signal, output, overwrite, onProgress } = options;
  if (jobs !== undefined && !(Number.isInteger(jobs) && jobs >= 1))
    fail('bad-count', `jobs is ${jobs}, but it must be a whole number, 1 or more.`);
  if (output === undefined && overwrite) fail('bad-usage', 'The option overwrite needs the option output.');
  const experiment = openExperiment(path, options);
  if (experiment.folder === undefined && experiment.manifest.options.traces !== 'none')
    fail('bad-usage', 'Workers keep traces only in a folder, so the option traces needs the option output.');
  const diagnostics: Diagnostic[] = [];
  const onWarning = (found: Diagnostic): void => {
    diagnostics.push(found);
    options.onWarning?.(found);
  };
  experiment.diagnostics.forEach(onWarning);
  let stopFollowing: (() => void) | undefined;
  const onStart =
    onProgress && ((schedule: Schedule) => (stopFollowing = follow(() => onProgress(schedule.progress()))));
  const conduct = { jobs, signal, onWarning, onStart };
  if (output !== undefined && overwrite) await overwriteFolder(output, conduct);
  const findings = await conductExperiment(experiment, conduct).finally(() => stopFollowing?.());
  onProgress?.(findings.schedule.progress());
  return resultOf(findings, diagnostics);
}

const SHORTEST_PAUSE_MILLISECONDS = 200;

/** Calls `show` now, and then from time to time until the function that it gives is called. */
export function follow(show: () => void): () => void {
  let timer: NodeJS.Timeout;
  const next = (): void => {
    const started = Date.now();
    show();
    // Counting millions of runs takes a while, and the workers wait meanwhile.
    timer = setTimeout(next, Math.max(SHORTEST_PAUSE_MILLISECONDS, 50 * (Date.now() - started))).unref();
  };
  next();
  return () => clearTimeout(timer);
}
