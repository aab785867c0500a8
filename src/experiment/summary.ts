import type { Term } from '../core/term.js';
import type { Settings } from '../model/experiment.js';
import { conditionAt, conditionCount, runNumber } from './design.js';
import { expectedOf, valuesOf } from './expectations.js';
import { holds, plainVerdict, type AcrossRecord, type Condition, type Plan } from './plan.js';
import type { Results } from './results.js';
import type { ClaimTest, Schedule } from './schedule.js';
import { describe, wilson, type Description } from './statistics.js';

export const USUAL_CONFIDENCE = 0.95;

export interface ConditionSummary {
  readonly condition: Condition;
  /** The parameters' values in force. */
  readonly values: Settings;
  readonly runs: number;
  readonly errors: number;
  /** The runs that went well, but drew a warning. */
  readonly warnings: number;
  readonly measures: readonly MeasureSummary[];
  readonly properties: readonly PropertySummary[];
  readonly claims: readonly Readonly<ClaimTest>[];
}

/** The statistics are over the runs in which the measure is a finite number. */
export interface MeasureSummary extends Description {
  readonly name: string;
  /** Its value in the condition's first run, which need not be a number. */
  readonly first?: Term;
}

export interface PropertySummary {
  readonly name: string;
  /** The runs that have a verdict. */
  readonly n: number;
  readonly holds: number;
  readonly vacuous: number;
  readonly cutShort: number;
  readonly share?: number;
  /** Wilson's interval. */
  readonly low?: number;
  readonly high?: number;
  /** The runs whose verdict is not the expected one, with the first of them. */
  readonly unmet?: { readonly expected: 'holds' | 'fails'; readonly runs: number; readonly firstRun: number };
}

/** Made one by one, since a sweep can have as many conditions as runs. */
export function* summaries(schedule: Schedule, confidence: number): Generator<ConditionSummary> {
  const { results } = schedule;
  const { design, measures, properties } = results.plan;
  for (let index = 0; index < conditionCount(design); index++) {
    const condition = conditionAt(design, index);
    const values = valuesOf(condition, results.defaultsOf(index));
    const runs: number[] = [];
    for (let repeat = 1, last = schedule.repeatsOf(index); repeat <= last; repeat++)
      runs.push(runNumber(design, index, repeat));
    yield {
      condition,
      values,
      runs: runs.length,
      errors: runs.reduce((count, run) => count + Number(results.errorOf(run) !== undefined), 0),
      warnings: runs.reduce((count, run) => count + Number(results.warningOf(run) !== undefined), 0),
      measures: measures.map((name, i) => summariseMeasure(results, runs, name, i, confidence)),
      properties: properties.map((name, i) =>
        summariseProperty(results, runs, i, expectedOf(results.plan, name, condition.variant, values), confidence),
      ),
      claims: schedule.testsOf(index),
    };
  }
}

function summariseMeasure(
  results: Results,
  runs: readonly number[],
  name: string,
  measure: number,
  confidence: number,
): MeasureSummary {
  const numbers = runs
    .map((run) => results.measureOf(run, measure))
    .filter((value): value is number => Number.isFinite(value));
  return Object.assign(
    { name, first: results.measureOf(runs[0], measure) ?? undefined },
    describe(numbers, confidence),
  );
}

function summariseProperty(
  results: Results,
  runs: readonly number[],
  property: number,
  expected: readonly ('holds' | 'fails')[],
  confidence: number,
): PropertySummary {
  const counts = { name: results.plan.properties[property], n: 0, holds: 0, vacuous: 0, cutShort: 0 };
  let unmet: PropertySummary['unmet'];
  for (const run of runs) {
    const verdict = results.verdictOf(run, property);
    if (!verdict) continue;
    counts.n++;
    if (holds(verdict)) counts.holds++;
    if (verdict === 'vacuous') counts.vacuous++;
    if (verdict === 'cut-short') counts.cutShort++;
    const missed = expected.find((each) => each !== plainVerdict(verdict));
    if (missed) unmet = { expected: missed, firstRun: run, ...unmet, runs: (unmet?.runs ?? 0) + 1 };
  }
  if (counts.n === 0) return counts;
  return { ...counts, share: counts.holds / counts.n, ...wilson(counts.holds, counts.n, confidence), unmet };
}

/** The verdict that was expected of a property across runs and did not come. */
export function unmetAcross(plan: Plan, { property, verdict }: AcrossRecord): 'holds' | 'fails' | undefined {
  return verdict && expectedOf(plan, property).find((expected) => expected !== plainVerdict(verdict));
}

export interface Tally {
  readonly runs: number;
  /** Runs that went wrong, and properties across runs that could not be checked. */
  readonly errors: number;
  /** Runs that went well but drew a warning, and properties across runs that did. */
  readonly warnings: number;
  /** Expectations and claims that are not met, counted once for each condition. */
  readonly unmet: number;
}

export function tally(plan: Plan, conditions: Iterable<ConditionSummary>, across: readonly AcrossRecord[]): Tally {
  let runs = 0;
  let errors = across.filter(({ error }) => error !== undefined).length;
  let warnings = across.filter(({ warning }) => warning !== undefined).length;
  let unmet = across.filter((record) => unmetAcross(plan, record)).length;
  for (const summary of conditions) {
    runs += summary.runs;
    errors += summary.errors;
    warnings += summary.warnings;
    unmet += summary.properties.filter((property) => property.unmet).length;
    unmet += summary.claims.filter(({ decision }) => decision !== 'supported').length;
  }
  return { runs, errors, warnings, unmet };
}
