import type { Command } from 'commander';
import { fail } from '../../core/diagnostic.js';
import { printable } from '../../core/text.js';
import { checkedSignatures, checkReport, formatJUnit } from '../../library/check.js';
import type { Settings } from '../../model/experiment.js';
import { readLabelledTraces } from '../../node/labelled-traces.js';
import { loadFile } from '../../node/sources.js';
import { checkOutput, writeWhole } from '../../node/write.js';
import type { Trace } from '../../trace/trace.js';
import { jsonReport } from '../../ttl/report/json.js';
import { evidenceFor, remarksOn } from '../../ttl/report/text.js';
import { branchesOf, topsOf, treeOf } from '../../ttl/report/tree.js';
import type { CheckOutcome, CheckResult } from '../../ttl/result.js';
import { EXIT } from '../exit.js';
import { limitsOf, parseCount, repeated, withExamples, withLimits } from '../flags.js';
import { paint, print, report, terminalWidth, write } from '../output.js';
import { startProgress } from '../progress.js';
import { setOption } from '../term-flags.js';
import { traceOptionsOf, withTraceReading } from '../trace-options.js';

interface CheckFlags {
  readonly property?: readonly string[];
  readonly set?: Settings;
  readonly run?: boolean;
  readonly json?: boolean;
  readonly junit?: string;
  readonly examples?: number;
  readonly margins?: boolean;
  readonly witnesses?: boolean;
  readonly quiet?: boolean;
}

const PROGRESS_STEPS = 10_000;

export default function define(command: Command): void {
  command
    .description('verify TTL properties on traces, and show the evidence')
    .argument('<properties>', 'a .leadsto or classic .fm file')
    .argument('[traces...]', ".jsonl, .csv or .tr files, or an experiment's folder")
    .option('--run', "check a run of the file's own model, in place of traces")
    .option('--property <name>', 'check only this property (repeatable)', repeated(String))
    .addOption(setOption())
    .option('--examples <n>', 'how many violations or witnesses to show for each verdict (default: 3)', parseCount)
    .option('--margins', 'say how near each verdict came to changing, and where')
    .option('--witnesses', 'show the witnesses in full, with their timelines')
    .option('-q, --quiet', 'print only the verdicts')
    .option('--json', 'print the results as JSON')
    .option('--junit <file>', 'also write the results as JUnit XML')
    .action(run);
  withLimits(withTraceReading(command), ['nesting', 'fileSize', 'expansion']);
  withExamples(command, [
    'leadsto check model.leadsto trace.jsonl',
    'leadsto check properties.leadsto monday.csv tuesday.csv --property answered --junit report.xml',
    'leadsto check old.fm slow.tr fast.tr --json',
  ]);
}

async function run(path: string, paths: readonly string[], flags: CheckFlags): Promise<void> {
  if (!flags.run === (paths.length === 0)) {
    fail('bad-usage', flags.run ? '--run takes no traces.' : 'There is no trace to check the properties on.', {
      suggestion: "Name one or more after the file of properties, or check a run of that file's model with --run.",
    });
  }
  if (flags.junit !== undefined) checkOutput(flags.junit, [path, ...paths]);
  const file = loadFile(path, { settings: flags.set, limits: limitsOf(flags) });
  const signatures = checkedSignatures(file, flags.property);
  report(file.warnings);
  const { traces, ...names } = flags.run
    ? {
        traces: (await import('../../library/simulate.js')).simulateFamily(file, {
          onWarning: (found) => report([found]),
        }),
      }
    : await readLabelledTraces(paths, { ...traceOptionsOf(flags), signatures });
  const progress = await startProgress('checking', PROGRESS_STEPS);
  const outcome = checkReport(file, traces, {
    ...{ ...names, properties: flags.property, examples: flags.examples, margins: flags.margins },
    onProgress: (share, property) => progress.update(Math.floor(share * PROGRESS_STEPS), property),
  });
  progress.clear();

  // The names in a file were held to its own model as it loaded, so an atom that its run lacks is no slip.
  report(outcome.diagnostics.filter(({ code }) => !flags.run || code !== 'absent-atom'));
  if (flags.json) write('out', jsonReport(outcome, traces));
  else printOutcome(outcome, traces, flags);
  if (flags.junit !== undefined) writeWhole(flags.junit, formatJUnit(outcome));
  if (outcome.refused.length > 0) process.exitCode = EXIT.badInput;
  else if (outcome.results.some(({ verdict }) => verdict === 'fails')) process.exitCode = EXIT.failed;
}

export function printOutcome({ results, refused }: CheckOutcome, traces: readonly Trace[], flags: CheckFlags): void {
  const options = { width: Math.min(terminalWidth() ?? 100, 140) - 7, isFull: flags.witnesses };
  const tops = new Set(topsOf(results));
  for (const result of results) {
    const { property, trace } = result;
    const where = traces.length === 1 ? '' : trace === undefined ? ` across ${traces.length} traces` : ` on ${trace}`;
    const remarks = remarksOn(result);
    print(`${labelOf(result)}  ${paint('bold', property)}${where}${remarks && ` (${remarks})`}`);
    const lines = flags.quiet ? [] : evidenceFor(result, traces, options);
    for (const line of lines) print(`       ${line}`);
    if (tops.has(result) && !flags.quiet) printTree(result, (fault) => evidenceFor(fault, traces, options));
    else if (lines.length > 1) print();
  }
  for (const { property } of refused) print(`${paint('red', 'error')}  ${paint('bold', property)} (not checked)`);
  const failed = results.filter(({ verdict }) => verdict === 'fails').length;
  const [held, vacuous] = [results.length - failed, results.filter((each) => each.vacuous).length];
  const counts = [
    `${held} ${held === 1 ? 'holds' : 'hold'}${vacuous > 0 ? ` (${vacuous} vacuous)` : ''}`,
    `${failed} ${failed === 1 ? 'fails' : 'fail'}`,
    ...(refused.length > 0 ? [`${refused.length} not checked`] : []),
  ];
  if (results.length + refused.length > 1) print(counts.join(', '));
}

function labelOf({ verdict, vacuous }: CheckResult): string {
  return paint(verdict === 'fails' ? 'red' : vacuous ? 'yellow' : 'green', verdict);
}

function printTree(top: CheckResult, evidence: (result: CheckResult) => string[]): void {
  const rows = branchesOf(treeOf(top));
  for (const { branches, node } of rows) {
    const { result, isAtFault } = node;
    const remarks = remarksOn({ ...result, applied: result.vacuous ? result.applied : undefined });
    const mark = isAtFault ? `  ${paint('red', result.relation ? '<- its relation is refuted' : '<- at fault')}` : '';
    print(`       ${branches}${labelOf(result)}  ${printable(result.property)}${remarks && ` (${remarks})`}${mark}`);
  }
  for (const fault of new Set(rows.flatMap(({ node }) => (node.isAtFault ? [node.result] : [])))) {
    print(`\n       at fault: ${paint('bold', printable(fault.property))}`);
    for (const line of evidence(fault)) print(`       ${line}`);
  }
  print();
}
