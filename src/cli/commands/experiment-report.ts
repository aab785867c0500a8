import { join } from 'node:path';
import { conditionCount, runAt } from '../../experiment/design.js';
import { conditionName, runName } from '../../experiment/names.js';
import type { AcrossRecord, Plan } from '../../experiment/plan.js';
import type { Schedule, Shard } from '../../experiment/schedule.js';
import { summaries, tally, unmetAcross, type ConditionSummary, type Tally } from '../../experiment/summary.js';
import { tablesOf } from '../../experiment/tables.js';
import type { Finished } from '../../node/experiment/conduct.js';
import type { Manifest } from '../../node/experiment/manifest.js';
import { EXIT } from '../exit.js';
import { counted, inform, paint, print, terminalWidth } from '../output.js';
import { tableLines } from './experiment-table.js';
import { commandOn, describeClaim, describeSurprise, percent, printable } from './experiment-words.js';

const MOST_CONDITIONS = 200;
const MOST_LISTED = 8;
/** For a pipe or a file. */
const USUAL_WIDTH = 120;

/** Prints the table and all that went against expectation, and sets the exit code. */
export function printResults({ plan, options }: Manifest, { schedule, across }: Finished, folder?: string): void {
  const all = (): Iterable<ConditionSummary> => summaries(schedule, options.confidence);
  const totals = tally(plan, all(), across);
  const conditions = conditionCount(plan.design);
  print(heading(plan, conditions, totals.runs));
  for (const line of notes(plan, options.confidence)) print(paint('dim', line));
  print();
  for (const line of tableLines(plan, firstOf(all(), MOST_CONDITIONS), across, terminalWidth() ?? USUAL_WIDTH))
    print(line);
  if (conditions > MOST_CONDITIONS) {
    const where = folder === undefined ? '-o DIR writes them all' : `all are in ${join(folder, 'summary.csv')}`;
    print(`These are the first ${MOST_CONDITIONS} conditions; ${where}.\n`);
  }

  const unmet = totals.unmet > 0 ? firstOf(unmetOf(plan, all(), across), MOST_LISTED) : [];
  for (const { text } of unmet) print(printable(text));
  if (totals.unmet > unmet.length) print(`And ${totals.unmet - unmet.length} more.`);
  printErrors(schedule);
  for (const { property, error } of across)
    if (error) inform(`${paint('red', 'error:', 'err')} ${printable(`${property}: ${error}`)}`);
  const [example] = [...unmet.flatMap(({ run }) => run ?? []), ...firstOf(failedRuns(schedule), 1)];
  if (example)
    print(
      `To see why: ${folder === undefined ? `add --replay ${example}` : commandOn(folder, '--replay', String(example))}`,
    );
  const verdict = conclusion(plan, totals);
  if (verdict) print(verdict);

  if (folder !== undefined) {
    const tables = Object.keys(tablesOf(schedule, across, options.confidence)).sort();
    const traces = { all: 'every trace', failing: 'the traces of failing runs', none: 'no traces (see --traces)' }[
      options.traces
    ];
    inform(`${folder} holds ${tables.join(', ')} and ${traces}.`);
  }
  process.exitCode = Math.max(
    Number(process.exitCode ?? EXIT.done),
    totals.errors > 0 ? EXIT.badInput : totals.unmet > 0 ? EXIT.failed : EXIT.done,
  );
}

function heading(plan: Plan, conditions: number, runs: number): string {
  const counts = [conditions > 1 && counted(conditions, 'condition'), counted(runs, 'run'), `seed ${plan.design.seed}`];
  return `${paint('bold', printable(plan.experiment ?? plan.sources[0].name))}: ${counts.filter(Boolean).join(', ')}`;
}

function notes({ design, measures, properties }: Plan, confidence: number): string[] {
  if (design.repeat === 1) return [];
  return [
    ...(measures.length > 0 ? [`A measure shows its mean ± half its ${percent(confidence)} confidence interval.`] : []),
    ...(properties.length > 0 ? ['A property shows in how many runs it holds.'] : []),
  ];
}

function conclusion({ expectations, claims }: Plan, { errors, unmet }: Tally): string | undefined {
  const faults = [
    unmet > 0 && `${counted(unmet, 'result is', 'results are')} not as expected`,
    errors > 0 && counted(errors, 'error'),
  ];
  if (unmet + errors > 0) return paint('red', `${faults.filter(Boolean).join('; ')}.`);
  return expectations.length + claims.length > 0 ? paint('green', 'Everything is as expected.') : undefined;
}

function* unmetOf(
  plan: Plan,
  conditions: Iterable<ConditionSummary>,
  across: readonly AcrossRecord[],
): Generator<{ text: string; run?: number }> {
  for (const record of across) {
    const expected = unmetAcross(plan, record);
    if (expected) yield { text: `Across runs: ${describeSurprise(record.property, expected)}.` };
  }
  for (const { condition, properties, claims } of conditions) {
    const where = conditionName(condition) && `${conditionName(condition)}: `;
    for (const { name, n, unmet } of properties) {
      if (!unmet) continue;
      const runs = n > 1 ? `${unmet.runs} of ${n} runs, first in run ${unmet.firstRun}` : `run ${unmet.firstRun}`;
      yield { text: `${where}${describeSurprise(name, unmet.expected)} in ${runs}.`, run: unmet.firstRun };
    }
    for (const { claim, decision, runs } of claims) {
      const outcome =
        decision === 'refuted'
          ? `is refuted with ${percent(claim.confidence)} confidence`
          : `is undecided after ${counted(runs, 'run')}; a higher --repeat may decide it`;
      if (decision !== 'supported') yield { text: `${where}the claim "${describeClaim(claim)} of runs" ${outcome}.` };
    }
  }
}

/** Prints each message once, with the first run that has it, and gives the number of runs that went wrong. */
export function printErrors(schedule: Schedule, shard?: Shard): number {
  const { design } = schedule.results.plan;
  const listed = new Map<string, { first: number; others: number }>();
  let [count, unlisted] = [0, 0];
  for (const number of failedRuns(schedule, shard)) {
    count++;
    const message = schedule.results.errorOf(number) as string;
    const entry = listed.get(message);
    if (entry) entry.others++;
    else if (listed.size < MOST_LISTED) listed.set(message, { first: number, others: 0 });
    else unlisted++;
  }
  for (const [message, { first, others }] of listed) {
    const runs = `run ${first} (${runName(design, runAt(design, first))})`.replace(` (run ${first})`, '');
    inform(
      `${paint('red', 'error:', 'err')} ${printable(`${runs}${others > 0 ? ` and ${others} more` : ''}: ${message}`)}`,
    );
  }
  if (unlisted > 0) inform(`And ${counted(unlisted, 'more run')} with other errors.`);
  return count;
}

function* failedRuns(schedule: Schedule, shard?: Shard): Generator<number> {
  for (const number of schedule.numbers(shard)) if (schedule.results.errorOf(number) !== undefined) yield number;
}

function firstOf<Item>(items: Iterable<Item>, most: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) === most) break;
  return taken;
}
