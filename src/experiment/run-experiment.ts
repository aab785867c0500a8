import { fail, type Diagnostic, type Source } from '../core/diagnostic.js';
import type { Term } from '../core/term.js';
import type { Settings } from '../model/experiment.js';
import type { Trace } from '../trace/trace.js';
import { acrossProperties, checkAcross, excerptOf, statesMentioned, type Excerpt } from './across.js';
import { inputNames } from './design.js';
import { isKept } from './expectations.js';
import { makePlan } from './make-plan.js';
import { runName } from './names.js';
import { plainVerdict, type AcrossRecord, type KeptTraces, type Plan } from './plan.js';
import type { ExperimentRequest } from './request.js';
import { Results } from './results.js';
import { Runner } from './runner.js';
import { Schedule } from './schedule.js';
import { summaries, tally, USUAL_CONFIDENCE, type ConditionSummary } from './summary.js';
import { runRows, tablesOf, type RunRow } from './tables.js';

export interface ExperimentOptions extends ExperimentRequest {
  /** Gives the recorded traces behind an input's name, which is resolved like that of a used file. */
  readonly readInput?: (name: string) => readonly Trace[];
  /** Which traces to return. None, unless given. */
  readonly traces?: KeptTraces;
  /** Of the summary's intervals. 0.95 unless given. */
  readonly confidence?: number;
}

export interface ExperimentRun {
  readonly number: number;
  readonly name: string;
  readonly variant?: string;
  /** What was set for this run, and the defaults of the varied parameters that were not. */
  readonly values: Settings;
  readonly repeat: number;
  readonly seed: number;
  readonly status: 'ok' | 'error';
  readonly message?: string;
  /** A measure that is undefined in the run is left out. */
  readonly measures: Readonly<Record<string, Term>>;
  readonly verdicts: Readonly<Record<string, 'holds' | 'fails'>>;
  /** The properties that hold vacuously. */
  readonly vacuous: readonly string[];
  readonly trace?: Trace;
}

export interface ExperimentResult {
  readonly runs: readonly ExperimentRun[];
  readonly conditions: readonly ConditionSummary[];
  readonly across: readonly AcrossRecord[];
  /** How many runs went wrong, and properties across runs could not be checked. */
  readonly errors: number;
  /** How many expectations and claims are not met, counted once for each condition. */
  readonly unmet: number;
  /** The text of `runs.csv`, `summary.csv` and the others, as the command writes them. */
  readonly tables: Readonly<Record<string, string>>;
  readonly diagnostics: readonly Diagnostic[];
}

/** Runs an experiment here and now, one run after another. The results are those of the command. */
export function runExperiment(source: Source, options: ExperimentOptions = {}): ExperimentResult {
  const { limits, readInput = refuseInput, traces: kept = 'none', confidence = USUAL_CONFIDENCE } = options;
  if (!(confidence > 0 && confidence < 1)) fail('bad-confidence', 'The confidence must lie between 0 and 1.');
  const { plan, diagnostics } = makePlan(source, options);
  const inputs = new Map(inputNames(plan.design).map((name) => [name, readInput(name)]));
  const runner = new Runner(plan, { limits, readInput: (name) => inputs.get(name) as readonly Trace[] });
  const schedule = new Schedule(new Results(plan));
  const properties = acrossProperties(runner);
  const states = statesMentioned(properties);
  const traces = new Map<number, Trace>();
  const excerpts: Excerpt[] = [];
  for (const run of schedule.pending()) {
    const { record, trace } = runner.run(run);
    schedule.results.add(record);
    if (trace && isKept(kept, plan, run.condition, record)) traces.set(run.number, trace);
    if (trace && properties.length > 0 && record.error === undefined) excerpts.push(excerptOf(trace, states));
  }
  const runs = [...runRows(schedule)].map((row) => describeRun(plan, row, traces.get(row.run.number)));
  const across = checkAcross(properties, excerpts, runs.length - excerpts.length, { limits });
  const conditions = [...summaries(schedule, confidence)];
  const { errors, unmet } = tally(plan, conditions, across);
  const tables = Object.entries(tablesOf(schedule, across, confidence)).map(([name, text]) => [
    name,
    [...text].join(''),
  ]);
  return { runs, conditions, across, errors, unmet, tables: Object.fromEntries(tables), diagnostics };
}

function refuseInput(name: string): never {
  fail('missing-file', `The experiment needs the recorded trace ${name}.`, {
    suggestion: 'Give the option readInput.',
  });
}

function describeRun(plan: Plan, { run, values, record }: RunRow, trace?: Trace): ExperimentRun {
  const verdicts = record.verdicts.map((verdict) => verdict && plainVerdict(verdict));
  return {
    number: run.number,
    name: runName(plan.design, run),
    variant: run.condition.variant,
    values,
    repeat: run.repeat,
    seed: run.seed,
    status: record.error === undefined ? 'ok' : 'error',
    message: record.error,
    measures: byName(plan.measures, record.measures),
    verdicts: byName(plan.properties, verdicts),
    vacuous: plan.properties.filter((_, i) => record.verdicts[i] === 'vacuous'),
    trace,
  };
}

function byName<Value>(names: readonly string[], values: readonly (Value | null)[]): Record<string, Value> {
  return Object.fromEntries(names.flatMap((name, i) => (values[i] === null ? [] : [[name, values[i]]])));
}
