import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import type { Diagnostic } from '../../core/diagnostic.js';
import { acrossProperties, checkAcross, excerptOf, statesMentioned, type Excerpt } from '../../experiment/across.js';
import { isKept } from '../../experiment/expectations.js';
import { traceFileNamer } from '../../experiment/names.js';
import { diagnosticsOf } from '../../experiment/runner.js';
import type { Trace } from '../../trace/trace.js';
import { writeTraceFile } from '../traces.js';
import { storeExcerpt } from './excerpts.js';
import { guardedRunner } from './guard.js';
import { LAYOUT } from './layout.js';
import { overTime, placeKey, WATCH, type Message, type RunReply, type Task, type WorkerSetup } from './protocol.js';

const { setup, watch } = workerData as { setup: WorkerSetup; watch: Float64Array };
const { plan, limits, folder, traces } = setup;
const port = parentPort as NonNullable<typeof parentPort>;

const runner = guardedRunner(setup, (deadline) => (watch[WATCH.deadline] = deadline));
const fileOf = traceFileNamer(plan.design);
const warned = new Set<string>();
let mentioned: { states: ReadonlySet<string> | undefined } | undefined;

function makeRun({ run, wants }: Task & { kind: 'run' }): RunReply {
  watch[WATCH.run] = run.number;
  const { record, trace, diagnostics, doubts } = runner.run(run);
  const isLate = Date.now() > watch[WATCH.deadline];
  watch[WATCH.deadline] = Infinity;
  if (isLate) {
    const late = { run: run.number, error: overTime(limits), measures: [], verdicts: [], defaults: record.defaults };
    return { kind: 'run', record: late, warnings: [], doubts: [] };
  }
  const excerpt = trace && wants !== 'record' && record.error === undefined ? excerptFor(trace) : undefined;
  // Its files are in place before the journal says that the run is done.
  if (trace && folder !== undefined && wants !== 'excerpt') {
    if (isKept(traces, plan, run.condition, record)) writeTraceFile(join(folder, LAYOUT.traces, fileOf(run)), [trace]);
    if (excerpt) storeExcerpt(folder, run.number, excerpt);
  }
  return {
    kind: 'run',
    record,
    excerpt,
    warnings: diagnostics.filter(isNewWarning),
    doubts: doubts.map(({ severity, code, message, suggestion }) => ({ severity, code, message, suggestion })),
  };
}

function excerptFor(trace: Trace): Excerpt {
  mentioned ??= { states: statesMentioned(acrossProperties(runner)) };
  return excerptOf(trace, mentioned.states);
}

function isNewWarning(diagnostic: Diagnostic): boolean {
  const key = placeKey(diagnostic);
  return diagnostic.severity === 'warning' && !warned.has(key) && !!warned.add(key);
}

function answer(task: Task): Message {
  try {
    if (task.kind === 'run') return makeRun(task);
    return { kind: 'across', records: checkAcross(acrossProperties(runner), task.excerpts, task.missing, { limits }) };
  } catch (thrown) {
    return { kind: 'fatal', diagnostics: diagnosticsOf(thrown) };
  }
}

port.on('message', (tasks: readonly Task[]) => {
  for (const task of tasks) port.postMessage(answer(task));
});
port.postMessage({ kind: 'ready' } satisfies Message);
