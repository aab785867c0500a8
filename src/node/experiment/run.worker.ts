import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import type { Diagnostic } from '../../core/diagnostic.js';
import { acrossProperties, checkAcross, excerptOf, statesMentioned } from '../../experiment/across.js';
import { isKept } from '../../experiment/expectations.js';
import { traceFileNamer } from '../../experiment/names.js';
import { diagnosticsOf, Runner } from '../../experiment/runner.js';
import { readTraceFile, writeTraceFile } from '../traces.js';
import { simulateWithin } from './guard.js';
import { overTime, placeKey, WATCH, type Message, type RunReply, type Task, type WorkerSetup } from './protocol.js';

const { setup, watch } = workerData as { setup: WorkerSetup; watch: Float64Array };
const { plan, limits, inputs, traces } = setup;
const port = parentPort as NonNullable<typeof parentPort>;

const runner = new Runner(plan, {
  limits,
  readInput: (name) => readTraceFile(inputs[name], { limits }),
  simulate: (model, options) => {
    // The clock starts here, so that the first run of a condition does not pay for loading the model.
    watch[WATCH.deadline] = Date.now() + (limits.seconds ?? Infinity) * 1000;
    return simulateWithin(limits, watch[WATCH.deadline], model, options);
  },
});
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
  // The trace is in place before the journal says that the run is done.
  if (trace && traces && wants !== 'excerpt' && isKept(traces.kept, plan, run.condition, record))
    writeTraceFile(join(traces.folder, fileOf(run)), [trace]);
  if (wants !== 'record') mentioned ??= { states: statesMentioned(acrossProperties(runner)) };
  return {
    kind: 'run',
    record,
    excerpt:
      trace && wants !== 'record' && record.error === undefined ? excerptOf(trace, mentioned?.states) : undefined,
    warnings: diagnostics.filter(isNewWarning),
    doubts: doubts.map(({ severity, code, message, suggestion }) => ({ severity, code, message, suggestion })),
  };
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
