import { isDeepStrictEqual } from 'node:util';
import { fail, warning, type Diagnostic } from '../../core/diagnostic.js';
import { runAt, runCount } from '../../experiment/design.js';
import type { Manifest } from '../../experiment/manifest.js';
import type { ScheduledRun, RunRecord } from '../../experiment/plan.js';
import { Results } from '../../experiment/results.js';
import type { Outcome } from '../../experiment/runner.js';
import { check, type CheckOutcome } from '../../ttl/check.js';
import { version } from '../assets.js';
import { interruptibly } from '../interrupt.js';
import { setupOf } from './folder.js';
import { guardedRunner } from './guard.js';
import { readJournals, recordLine } from './journal.js';
import { isOfThisBuild } from './manifest.js';

export interface Replayed extends Outcome {
  readonly run: ScheduledRun;
  /** The verdicts, with their evidence. */
  readonly checked?: CheckOutcome;
}

/** Makes one run again, on this thread. If the `folder` holds another outcome for it, there is a warning. */
export function replayRun(manifest: Manifest, number: number, folder?: string): Replayed {
  const { plan, options } = manifest;
  if (number > runCount(plan.design))
    fail('unknown-run', `There is no run ${number}: the runs are numbered from 1 to ${runCount(plan.design)}.`);
  const run = runAt(plan.design, number);
  const runner = guardedRunner({ ...setupOf(manifest, folder), traces: 'all' });
  const outcome = interruptibly(() => runner.run(run));
  const { record, trace } = outcome;
  const checked =
    trace && record.verdicts.length > 0
      ? check(runner.subjects.load(run.condition.settings).properties, [trace], { limits: options.limits })
      : undefined;
  const differs = folder === undefined ? [] : compareWithJournal(folder, manifest, record);
  return { ...outcome, run, checked, diagnostics: [...outcome.diagnostics, ...differs] };
}

function compareWithJournal(folder: string, manifest: Manifest, record: RunRecord): Diagnostic[] {
  const { results } = readJournals(folder, manifest);
  const replayed = new Results(manifest.plan);
  // Through JSON, as the recorded one went.
  replayed.add(JSON.parse(recordLine(record)));
  const [before, now] = [results, replayed].map((each) => {
    const { error, measures, verdicts } = each.recordOf(record.run);
    return [error, measures, verdicts];
  });
  if (!results.has(record.run) || isDeepStrictEqual(before, now)) return [];
  const message = `It was made by another release of leadsto (${manifest.leadsto}), and this is ${version()}.`;
  const notes = isOfThisBuild(manifest) ? [] : [{ message }];
  return [warning('replay-differs', `This outcome differs from the recorded one of run ${record.run}.`, { notes })];
}
