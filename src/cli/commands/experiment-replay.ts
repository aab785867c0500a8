import { commandLine } from '../../core/command-line.js';
import { fail } from '../../core/diagnostic.js';
import { formatTerm } from '../../core/term.js';
import { printable } from '../../core/text.js';
import type { Manifest } from '../../experiment/manifest.js';
import { runName, surprisesOf } from '../../library/study.js';
import { inputPaths } from '../../node/experiment/folder.js';
import { experimentFolderOf } from '../../node/experiment/read-folder.js';
import { replayRun } from '../../node/experiment/replay.js';
import { checkTraceOutput, writeTraceOutput } from '../../node/traces.js';
import { EXIT } from '../exit.js';
import { inform, paint, print, report } from '../output.js';
import { printOutcome } from './check.js';
import { describeSurprise } from './experiment-words.js';

/** Makes one run again, shows what it came to and why, and writes its trace to `output`. */
export async function printReplay(manifest: Manifest, number: number, folder?: string, output?: string): Promise<void> {
  const { plan } = manifest;
  if (output !== undefined && experimentFolderOf(output) !== undefined) {
    fail('bad-usage', 'With --replay, -o names the file for the trace.', {
      suggestion: `Name the folder in place of the file: ${commandLine('experiment', output, '--replay', `${number}`)}`,
    });
  }
  if (output !== undefined) checkTraceOutput(output, {}, Object.values(inputPaths(manifest, folder)));

  const { run, record, trace, checked, diagnostics } = replayRun(manifest, number, folder);
  report(diagnostics);
  print(`${paint('bold', printable(runName(plan.design, run)))}: run ${number}, seed ${run.seed}`);
  record.measures.forEach((value, i) =>
    print(`  ${printable(plan.measures[i])} = ${value === null ? 'no value' : formatTerm(value)}`),
  );
  if (trace && checked) {
    print();
    printOutcome(checked, [trace], {});
  }
  const surprises = surprisesOf(plan, run.condition, record);
  for (const { property, expected } of surprises)
    print(paint('red', printable(`${describeSurprise(property, expected)}.`)));
  if (trace && output !== undefined) {
    await writeTraceOutput(output, [trace], { onWarning: (found) => report([found]) });
    inform(`Wrote ${output}${record.error === undefined ? '' : `, up to time ${trace.end}`}.`);
  }
  if (record.error !== undefined) process.exitCode = EXIT.badInput;
  else if (surprises.length > 0) process.exitCode ??= EXIT.failed;
}
