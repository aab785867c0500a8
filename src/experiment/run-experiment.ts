import { fail, type Source } from '../core/diagnostic.js';
import type { TraceReadOptions } from '../trace/options.js';
import { optionsOfInput, pathOfInput } from '../trace/reading-flags.js';
import type { Trace } from '../trace/trace.js';
import { acrossProperties, checkAcross, excerptOf, type Excerpt } from './across.js';
import { inputNames } from './design.js';
import { isKept } from './expectations.js';
import { findingsOf, resultOf, type ExperimentResult } from './findings.js';
import { makePlan } from './make-plan.js';
import { statesMentioned } from './outcomes.js';
import type { KeptTraces } from './plan.js';
import { reportingOf, type ReportingOptions } from './reporting.js';
import type { ExperimentRequest } from './request.js';
import { Results } from './results.js';
import { RunWarnings } from './run-warnings.js';
import { Runner } from './runner.js';
import { Schedule } from './schedule.js';

export type { ExperimentResult, ExperimentRun } from './findings.js';

export interface ExperimentOptions extends ExperimentRequest, ReportingOptions {
  /** Gives the recorded traces behind an input's name, which is resolved like that of a used file. The options are those of its `with`. */
  readonly readInput?: (name: string, options: TraceReadOptions) => readonly Trace[];
  /** Which traces to return. None, unless given. */
  readonly traces?: KeptTraces;
}

/** Runs an experiment here and now, one run after another. The results are those of the command. */
export function runExperiment(source: Source, options: ExperimentOptions = {}): ExperimentResult {
  const { limits, readInput = refuseInput, traces: kept = 'none' } = options;
  const { plan, diagnostics, baseline } = makePlan(source, options);
  const reporting = reportingOf(plan, options, {}, baseline);
  const inputs = new Map(
    inputNames(plan.design).map((name) => [name, readInput(pathOfInput(name), optionsOfInput(name))]),
  );
  const runner = new Runner(plan, {
    limits,
    readInput: (name) => inputs.get(name) as readonly Trace[],
    keepsTraces: kept !== 'none',
  });
  const schedule = new Schedule(new Results(plan));
  const properties = acrossProperties(runner);
  const states = statesMentioned(properties);
  const warnings = new RunWarnings();
  const traces = new Map<number, Trace>();
  const excerpts: Excerpt[] = [];
  for (const run of schedule.runs()) {
    const { record, trace, diagnostics, doubts } = runner.run(run);
    schedule.results.add(record);
    warnings.add(record, diagnostics, doubts);
    if (trace && isKept(kept, plan, run.condition, record)) traces.set(run.number, trace);
    if (trace && properties.length > 0 && record.error === undefined) excerpts.push(excerptOf(trace, states));
  }
  const across = checkAcross(properties, excerpts, schedule.progress().total - excerpts.length, limits);
  return resultOf(findingsOf(schedule, across, reporting), [...diagnostics, ...warnings.list(true)], traces);
}

function refuseInput(name: string): never {
  fail('missing-file', `The experiment needs the recorded trace ${name}.`, {
    suggestion: 'Give the option readInput.',
  });
}
