import { commandLine } from '../../core/command-line.js';
import { counted, printable } from '../../core/text.js';
import type { Manifest } from '../../experiment/manifest.js';
import type { AcrossRecord, Plan } from '../../experiment/plan.js';
import type { Schedule, Shard } from '../../experiment/schedule.js';
import type { ConditionSummary } from '../../experiment/summary.js';
import type { Findings } from '../../experiment/tables.js';
import { conditionName, fileDeclaring, runAt, runName, summaries, unmetAcross } from '../../library/study.js';
import { inform, paint, print } from '../output.js';
import { commandOn, describeClaim, describeSurprise, firstOf, percent } from './experiment-words.js';

const MOST_LISTED = 8;

/** Lists the first of the `count` unmet expectations, the warnings and the errors, with the commands that show the evidence. */
export function printFaults(manifest: Manifest, { schedule, across }: Findings, count: number, folder?: string): void {
  const { plan, options } = manifest;
  const unmet = firstOf(unmetOf(plan, summaries(schedule, options.confidence), across), MOST_LISTED);
  for (const { text } of unmet) print(printable(text));
  if (count > unmet.length) print(`And ${count - unmet.length} more.`);
  const warned = printWarnings(schedule);
  for (const { property, warning } of across) if (warning) printMessage('warning', property, warning);
  printErrors(schedule);
  for (const { property, error } of across) if (error) printMessage('error', property, error);

  const [run] = [
    ...unmet.flatMap((each) => each.run ?? []),
    ...firstOf(runsWith('error', schedule), 1).map(([run]) => run),
    warned,
  ];
  const replay = folder === undefined ? `add --replay ${run}` : commandOn(folder, '--replay', String(run));
  if (run) print(`To see why: ${replay}`);
  const { property } = across.find((record) => unmetAcross(plan, record)) ?? {};
  if (property === undefined) return;
  const check = commandLine(
    'check',
    fileDeclaring(plan, property, options.limits),
    folder ?? 'DIR',
    '--property',
    property,
  );
  const lacking = [...(folder === undefined ? ['-o DIR'] : []), ...(options.traces === 'all' ? [] : ['--traces all'])];
  print(`To see why across runs: ${lacking.length > 0 ? `add ${lacking.join(' ')}, then ` : ''}${check}`);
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

/** Gives the number of runs that went wrong. */
export function printErrors(schedule: Schedule, shard?: Shard): number {
  return printMessages('error', schedule, shard);
}

/** Gives the first run that drew a warning. */
export function printWarnings(schedule: Schedule, shard?: Shard): number | undefined {
  printMessages('warning', schedule, shard);
  return firstOf(runsWith('warning', schedule, shard), 1)[0]?.[0];
}

type Kind = 'error' | 'warning';

/** Prints each message once, with the first run that has it, and gives the number of runs. */
function printMessages(kind: Kind, schedule: Schedule, shard?: Shard): number {
  const { design } = schedule.results.plan;
  const listed = new Map<string, { first: number; others: number }>();
  let [count, unlisted] = [0, 0];
  for (const [number, message] of runsWith(kind, schedule, shard)) {
    count++;
    const entry = listed.get(message);
    if (entry) entry.others++;
    else if (listed.size < MOST_LISTED) listed.set(message, { first: number, others: 0 });
    else unlisted++;
  }
  for (const [message, { first, others }] of listed) {
    const runs = `run ${first} (${runName(design, runAt(design, first))})`.replace(` (run ${first})`, '');
    printMessage(kind, others > 0 ? `${runs} and ${others} more` : runs, message);
  }
  if (unlisted > 0) inform(`And ${counted(unlisted, 'more run')} with other ${kind}s.`);
  return count;
}

function* runsWith(kind: Kind, schedule: Schedule, shard?: Shard): Generator<[number, string]> {
  for (const number of schedule.numbers(shard)) {
    const message = kind === 'error' ? schedule.results.errorOf(number) : schedule.results.warningOf(number);
    if (message !== undefined) yield [number, message];
  }
}

function printMessage(kind: Kind, about: string, message: string): void {
  inform(`${paint(kind === 'error' ? 'red' : 'yellow', `${kind}:`, 'err')} ${printable(`${about}: ${message}`)}`);
}
