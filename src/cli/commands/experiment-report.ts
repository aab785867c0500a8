import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { counted, printable } from '../../core/text.js';
import type { Manifest } from '../../experiment/manifest.js';
import type { Plan } from '../../experiment/plan.js';
import type { Tally } from '../../experiment/summary.js';
import type { Findings } from '../../experiment/tables.js';
import { conditionCount, summaries, tablesOf, tally } from '../../library/study.js';
import { EXIT } from '../exit.js';
import { inform, paint, print, terminalWidth } from '../output.js';
import { contrastLines } from './experiment-contrasts.js';
import { printFaults } from './experiment-faults.js';
import { tableLines } from './experiment-table.js';
import { firstOf, percent } from './experiment-words.js';

const MOST_CONDITIONS = 200;
/** For a pipe or a file. */
const USUAL_WIDTH = 120;
const TRACES = { all: 'every trace', failing: 'the traces of failing runs', none: 'no traces (see --traces)' };

/** Prints the table and all that went against expectation, and sets the exit code. */
export function printResults(manifest: Manifest, findings: Findings, folder?: string): void {
  const { plan, options } = manifest;
  const { schedule, across } = findings;
  const totals = tally(plan, summaries(schedule, options.confidence), across);
  const conditions = conditionCount(plan.design);
  const shown = firstOf(summaries(schedule, options.confidence), MOST_CONDITIONS);
  print(heading(plan, conditions, totals.runs));
  for (const line of notes(plan, options.confidence)) print(paint('dim', line));
  print();
  const width = terminalWidth() ?? USUAL_WIDTH;
  for (const line of tableLines(plan, shown, across, width)) print(line);
  if (conditions > shown.length) {
    const where = folder === undefined ? '-o DIR writes them all' : `all are in ${join(folder, 'summary.csv')}`;
    print(`These are the first ${shown.length} conditions; ${where}.\n`);
  }
  for (const line of contrastLines(findings, width, folder)) print(line);
  if (totals.unmet + totals.errors + totals.warnings > 0) printFaults(manifest, findings, totals.unmet, folder);
  const verdict = conclusion(plan, totals);
  if (verdict) print(verdict);
  if (folder !== undefined) {
    const tables = Object.keys(tablesOf(findings))
      .filter((name) => existsSync(join(folder, name)))
      .sort();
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

function conclusion({ expectations, claims }: Plan, { errors, warnings, unmet }: Tally): string | undefined {
  const faults = [
    unmet > 0 && `${counted(unmet, 'result is', 'results are')} not as expected`,
    errors > 0 && counted(errors, 'error'),
    warnings > 0 && counted(warnings, 'warning'),
  ];
  const listed = faults.filter(Boolean).join('; ');
  if (unmet + errors > 0) return paint('red', `${listed}.`);
  if (expectations.length + claims.length === 0) return listed ? paint('yellow', `${listed}.`) : undefined;
  const expectsFailure = expectations.some(({ verdict }) => verdict === 'fails');
  const fine = `Everything is as expected${expectsFailure ? ', including what is meant to fail' : ''}`;
  return listed ? paint('yellow', `${fine}, but with ${listed}.`) : paint('green', `${fine}.`);
}
