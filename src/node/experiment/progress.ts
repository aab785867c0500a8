import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runFinder } from '../../experiment/design.js';
import { isKept } from '../../experiment/expectations.js';
import type { Manifest } from '../../experiment/manifest.js';
import { traceFileNamer } from '../../experiment/names.js';
import type { AcrossRecord, RunRecord } from '../../experiment/plan.js';
import { Schedule } from '../../experiment/schedule.js';
import { readJournals } from './journal.js';
import { LAYOUT } from './layout.js';

export interface Progress {
  readonly schedule: Schedule;
  /** The verdicts across runs, if the experiment was finished and nothing has happened since. */
  readonly across?: readonly AcrossRecord[];
}

/** What the journals say. A run whose trace is to be kept, and is not there, counts as not yet made. */
export function readProgress(folder: string, manifest: Manifest): Progress {
  const { plan, options } = manifest;
  const [runAt, fileOf] = [runFinder(plan.design), traceFileNamer(plan.design)];
  const hasItsTrace = (record: RunRecord): boolean => {
    if (options.traces === 'none' || record.error !== undefined) return true;
    const run = runAt(record.run);
    return !isKept(options.traces, plan, run.condition, record) || existsSync(join(folder, LAYOUT.traces, fileOf(run)));
  };
  const { results, across } = readJournals(folder, manifest, hasItsTrace);
  return { schedule: new Schedule(results), across };
}

export function isFinished(progress: Progress): progress is Required<Progress> {
  return progress.across !== undefined && progress.schedule.isComplete();
}
