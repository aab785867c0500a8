import { runAt } from '../../experiment/design.js';
import { conditionName, runName } from '../../experiment/names.js';
import type { AcrossRecord, Plan } from '../../experiment/plan.js';
import type { Schedule, Shard } from '../../experiment/schedule.js';
import { Subjects } from '../../experiment/subjects.js';
import { summaries, unmetAcross, type ConditionSummary } from '../../experiment/summary.js';
import type { Finished } from '../../node/experiment/conduct.js';
import type { Manifest } from '../../node/experiment/manifest.js';
import { counted, inform, paint, print } from '../output.js';
import {
  commandLine,
  commandOn,
  describeClaim,
  describeSurprise,
  firstOf,
  percent,
  printable,
} from './experiment-words.js';

const MOST_LISTED = 8;

/** Lists the first of the `count` unmet expectations, and the errors, with the commands that show the evidence. */
export function printFaults(manifest: Manifest, { schedule, across }: Finished, count: number, folder?: string): void {
  const { plan, options } = manifest;
  const unmet = firstOf(unmetOf(plan, summaries(schedule, options.confidence), across), MOST_LISTED);
  for (const { text } of unmet) print(printable(text));
  if (count > unmet.length) print(`And ${count - unmet.length} more.`);
  printErrors(schedule);
  for (const { property, error } of across) if (error) printError(property, error);

  const [run] = [...unmet.flatMap((each) => each.run ?? []), ...firstOf(failedRuns(schedule), 1)];
  const replay = folder === undefined ? `add --replay ${run}` : commandOn(folder, '--replay', String(run));
  if (run) print(`To see why: ${replay}`);
  const { property } = across.find((record) => unmetAcross(plan, record)) ?? {};
  if (property === undefined) return;
  const check = commandLine('check', fileDeclaring(manifest, property), folder ?? 'DIR', '--property', property);
  const lacking = [...(folder === undefined ? ['-o DIR'] : []), ...(options.traces === 'all' ? [] : ['--traces all'])];
  print(`To see why across runs: ${lacking.length > 0 ? `add ${lacking.join(' ')}, then ` : ''}${check}`);
}

/** The file that was named on the command line, of the two that can hold a property. */
function fileDeclaring({ plan, options }: Manifest, name: string): string {
  const { properties } = new Subjects(plan, options.limits).load(plan.design.base.settings).specification;
  return (properties.some((property) => property.name === name) ? plan.sources : plan.propertySources)[0].name;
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
    printError(others > 0 ? `${runs} and ${others} more` : runs, message);
  }
  if (unlisted > 0) inform(`And ${counted(unlisted, 'more run')} with other errors.`);
  return count;
}

function* failedRuns(schedule: Schedule, shard?: Shard): Generator<number> {
  for (const number of schedule.numbers(shard)) if (schedule.results.errorOf(number) !== undefined) yield number;
}

function printError(about: string, message: string): void {
  inform(`${paint('red', 'error:', 'err')} ${printable(`${about}: ${message}`)}`);
}
