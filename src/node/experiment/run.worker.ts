import { join } from 'node:path';
import type { Diagnostic } from '../../core/diagnostic.js';
import { acrossProperties, checkAcross, excerptOf, type Excerpt } from '../../experiment/across.js';
import { runFinder } from '../../experiment/design.js';
import { isKept } from '../../experiment/expectations.js';
import { traceFileNamer } from '../../experiment/names.js';
import { statesMentioned } from '../../experiment/outcomes.js';
import { placeKey } from '../../experiment/run-warnings.js';
import type { Trace } from '../../trace/trace.js';
import { writeTraceFile } from '../traces.js';
import { overTime } from '../workers/messages.js';
import { serve } from '../workers/serve.js';
import { storeExcerpt } from './excerpts.js';
import { guardedRunner } from './guard.js';
import { LAYOUT } from './layout.js';
import type { Reply, RunReply, RunTask, Task, WorkerSetup } from './protocol.js';

serve<WorkerSetup, Task, Reply>((setup, setDeadline) => {
  const { plan, limits, folder, traces } = setup;
  let deadline = Infinity;
  const runner = guardedRunner(setup, (time) => setDeadline((deadline = time)));
  const [runAt, fileOf] = [runFinder(plan.design), traceFileNamer(plan.design)];
  const warned = new Set<string>();
  let mentioned: { states: ReadonlySet<string> | undefined } | undefined;

  function makeRun(task: RunTask): RunReply {
    const run = runAt(task.run);
    const { record, trace, diagnostics, doubts } = runner.run(run);
    const isLate = Date.now() > deadline;
    setDeadline((deadline = Infinity));
    if (isLate)
      return { record: { ...record, error: overTime(limits), warning: undefined, measures: [], verdicts: [] } };
    const excerpt = trace && task.excerpt && record.error === undefined ? excerptFor(trace) : undefined;
    // Its files are in place before the journal says that the run is done.
    if (trace && folder !== undefined && task.excerpt !== 'only') {
      if (isKept(traces, plan, run.condition, record))
        writeTraceFile(join(folder, LAYOUT.traces, fileOf(run)), [trace]);
      if (excerpt) storeExcerpt(folder, run.number, excerpt);
    }
    if (!excerpt && diagnostics.length + doubts.length === 0) return { record };
    return { record, excerpt, warnings: diagnostics.filter(isNewWarning), doubts };
  }

  function excerptFor(trace: Trace): Excerpt {
    mentioned ??= { states: statesMentioned(acrossProperties(runner)) };
    return excerptOf(trace, mentioned.states);
  }

  function isNewWarning(diagnostic: Diagnostic): boolean {
    const key = placeKey(diagnostic);
    return diagnostic.severity === 'warning' && !warned.has(key) && !!warned.add(key);
  }

  return (task) =>
    'run' in task ? makeRun(task) : checkAcross(acrossProperties(runner), task.excerpts, task.missing, limits);
});
