import type { Diagnostic } from '../core/diagnostic.js';
import type { Term } from '../core/term.js';
import type { Settings } from '../model/experiment.js';
import type { Trace } from '../trace/trace.js';
import { contrastsOf, type Contrast } from './contrasts.js';
import { runName } from './names.js';
import { plainVerdict, type AcrossRecord, type Plan, type Reporting } from './plan.js';
import type { Schedule } from './schedule.js';
import { summaries, tally, type ConditionSummary, type Tally } from './summary.js';
import { runRows, tablesOf, type Findings, type RunRow } from './tables.js';

export interface ExperimentRun {
  readonly number: number;
  readonly name: string;
  readonly variant?: string;
  /** What was set for this run, and the defaults of the varied parameters that were not. */
  readonly values: Settings;
  readonly repeat: number;
  readonly seed: number;
  readonly status: 'ok' | 'error';
  /** What went wrong, or else what the run warned of. */
  readonly message?: string;
  /** A measure that is undefined in the run is left out. */
  readonly measures: Readonly<Record<string, Term>>;
  readonly verdicts: Readonly<Record<string, 'holds' | 'fails'>>;
  /** The properties that hold vacuously. */
  readonly vacuous: readonly string[];
  readonly trace?: Trace;
}

export interface ExperimentResult extends Omit<Tally, 'runs'> {
  readonly runs: readonly ExperimentRun[];
  readonly conditions: readonly ConditionSummary[];
  readonly across: readonly AcrossRecord[];
  /** None without a baseline. */
  readonly contrasts: readonly Contrast[];
  /** Of the intervals, such as 0.95. */
  readonly confidence: number;
  /** The text of `runs.csv`, `summary.csv` and the others, as the command writes them. */
  readonly tables: Readonly<Record<string, string>>;
  /** The files' warnings, and each warning of the runs once. */
  readonly diagnostics: readonly Diagnostic[];
}

export function findingsOf(schedule: Schedule, across: readonly AcrossRecord[], reporting: Reporting): Findings {
  return { schedule, across, reporting, contrasts: contrastsOf(schedule, reporting) };
}

/** The findings as the library gives them. */
export function resultOf(
  findings: Findings,
  diagnostics: readonly Diagnostic[],
  traces?: ReadonlyMap<number, Trace>,
): ExperimentResult {
  const { schedule, across, contrasts, reporting } = findings;
  const { plan } = schedule.results;
  const conditions = [...summaries(schedule, reporting.confidence)];
  const tables = Object.entries(tablesOf(findings)).map(([name, text]) => [name, [...text].join('')]);
  return {
    ...tally(plan, conditions, across),
    runs: [...runRows(schedule)].map((row) => describeRun(plan, row, traces?.get(row.run.number))),
    conditions,
    across,
    contrasts,
    confidence: reporting.confidence,
    tables: Object.fromEntries(tables),
    diagnostics,
  };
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
    message: record.error ?? record.warning,
    measures: byName(plan.measures, record.measures),
    verdicts: byName(plan.properties, verdicts),
    vacuous: plan.properties.filter((_, i) => record.verdicts[i] === 'vacuous'),
    trace,
  };
}

function byName<Value>(names: readonly string[], values: readonly (Value | null)[]): Record<string, Value> {
  return Object.fromEntries(names.flatMap((name, i) => (values[i] === null ? [] : [[name, values[i]]])));
}
