import { join } from 'node:path';
import { conditionCount } from '../../experiment/design.js';
import type { Plan } from '../../experiment/plan.js';
import { summaries, tally, type Tally } from '../../experiment/summary.js';
import { tablesOf } from '../../experiment/tables.js';
import type { Finished } from '../../node/experiment/conduct.js';
import type { Manifest } from '../../node/experiment/manifest.js';
import { EXIT } from '../exit.js';
import { counted, inform, paint, print, terminalWidth } from '../output.js';
import { printFaults } from './experiment-faults.js';
import { tableLines } from './experiment-table.js';
import { firstOf, percent, printable } from './experiment-words.js';

const MOST_CONDITIONS = 200;
/** For a pipe or a file. */
const USUAL_WIDTH = 120;
const TRACES = { all: 'every trace', failing: 'the traces of failing runs', none: 'no traces (see --traces)' };

/** Prints the table and all that went against expectation, and sets the exit code. */
export function printResults(manifest: Manifest, finished: Finished, folder?: string): void {
  const { plan, options } = manifest;
  const { schedule, across } = finished;
  const totals = tally(plan, summaries(schedule, options.confidence), across);
  const conditions = conditionCount(plan.design);
  const shown = firstOf(summaries(schedule, options.confidence), MOST_CONDITIONS);
  print(heading(plan, conditions, totals.runs));
  for (const line of notes(plan, options.confidence)) print(paint('dim', line));
  print();
  for (const line of tableLines(plan, shown, across, terminalWidth() ?? USUAL_WIDTH)) print(line);
  if (conditions > shown.length) {
    const where = folder === undefined ? '-o DIR writes them all' : `all are in ${join(folder, 'summary.csv')}`;
    print(`These are the first ${shown.length} conditions; ${where}.\n`);
  }
  if (totals.unmet + totals.errors > 0) printFaults(manifest, finished, totals.unmet, folder);
  const verdict = conclusion(plan, totals);
  if (verdict) print(verdict);
  if (folder !== undefined) {
    const tables = Object.keys(tablesOf(schedule, across, options.confidence)).sort();
    inform(`${folder} holds ${tables.join(', ')} and ${TRACES[options.traces]}.`);
  }
  if (totals.errors > 0) process.exitCode = EXIT.badInput;
  else if (totals.unmet > 0) process.exitCode ??= EXIT.failed;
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
  if (expectations.length + claims.length === 0) return undefined;
  const expectsFailure = expectations.some(({ verdict }) => verdict === 'fails');
  return paint('green', `Everything is as expected${expectsFailure ? ', including what is meant to fail' : ''}.`);
}
