import { isDeepStrictEqual } from 'node:util';
import { fail, warning } from '../../core/diagnostic.js';
import { formatTerm } from '../../core/term.js';
import { runAt, runCount } from '../../experiment/design.js';
import { expectedOf, valuesOf } from '../../experiment/expectations.js';
import { runName } from '../../experiment/names.js';
import { plainVerdict, type Plan, type Run, type RunRecord } from '../../experiment/plan.js';
import { Results } from '../../experiment/results.js';
import { version } from '../../node/assets.js';
import { setupOf } from '../../node/experiment/conduct.js';
import { guardedRunner } from '../../node/experiment/guard.js';
import { readJournals } from '../../node/experiment/journal.js';
import type { Manifest } from '../../node/experiment/manifest.js';
import { experimentFolderOf } from '../../node/experiment/read-folder.js';
import { interruptibly } from '../../node/interrupt.js';
import { checkTraceOutput, writeTraceFile } from '../../node/traces.js';
import { check } from '../../ttl/check.js';
import { EXIT } from '../exit.js';
import { inform, paint, print, report } from '../output.js';
import { printOutcome } from './check.js';
import { commandOn, describeSurprise, printable } from './experiment-words.js';

/** Makes one run again, shows what it came to and why, and writes its trace to `output`. */
export function replayRun(manifest: Manifest, number: number, folder?: string, output?: string): void {
  const { plan, options } = manifest;
  const setup = setupOf(manifest, folder);
  if (number > runCount(plan.design))
    fail('unknown-run', `There is no run ${number}: the runs are numbered from 1 to ${runCount(plan.design)}.`);
  if (output !== undefined && experimentFolderOf(output) !== undefined) {
    fail('bad-usage', 'With --replay, -o names the file for the trace.', {
      suggestion: `Name the folder in place of the file: ${commandOn(output, '--replay', String(number))}`,
    });
  }
  if (output !== undefined) checkTraceOutput(output, {}, Object.values(setup.inputs));

  const run = runAt(plan.design, number);
  const runner = guardedRunner(setup);
  const { record, trace, diagnostics } = interruptibly(() => runner.run(run));
  report(diagnostics);
  if (folder !== undefined) compareWithJournal(folder, manifest, record);
  print(`${paint('bold', printable(runName(plan.design, run)))}: run ${number}, seed ${run.seed}`);
  record.measures.forEach((value, i) =>
    print(`  ${printable(plan.measures[i])} = ${value === null ? 'no value' : formatTerm(value)}`),
  );
  if (trace && record.verdicts.length > 0) {
    print();
    const { properties } = runner.subjects.load(run.condition.settings);
    printOutcome(check(properties, [trace], { limits: options.limits }), [trace], {});
  }
  const surprises = surprisesOf(plan, run, record);
  for (const surprise of surprises) print(paint('red', printable(surprise)));
  if (trace && output !== undefined) {
    writeTraceFile(output, [trace], { onWarning: (found) => report([found]) });
    inform(`Wrote ${output}${record.error === undefined ? '' : `, up to time ${trace.end}`}.`);
  }
  if (record.error !== undefined) process.exitCode = EXIT.badInput;
  else if (surprises.length > 0) process.exitCode ??= EXIT.failed;
}

function surprisesOf(plan: Plan, { condition }: Run, { verdicts, defaults }: RunRecord): string[] {
  return verdicts.flatMap((verdict, i) =>
    expectedOf(plan, plan.properties[i], condition.variant, valuesOf(condition, defaults))
      .filter((expected) => verdict && expected !== plainVerdict(verdict))
      .map((expected) => `${describeSurprise(plan.properties[i], expected)}.`),
  );
}

function compareWithJournal(folder: string, manifest: Manifest, record: RunRecord): void {
  const { results } = readJournals(folder, manifest);
  const replayed = new Results(manifest.plan);
  // Through JSON, as the recorded one went.
  replayed.add(JSON.parse(JSON.stringify(record)));
  const [before, now] = [results, replayed].map((each) => ({ ...each.recordOf(record.run), defaults: undefined }));
  if (!results.has(record.run) || isDeepStrictEqual(before, now)) return;
  const releases = `It was made by leadsto ${manifest.leadsto}, and this is ${version()}.`;
  const notes = manifest.leadsto === version() ? [] : [{ message: releases }];
  report([warning('replay-differs', `This outcome differs from the recorded one of run ${record.run}.`, { notes })]);
}
