// Runs the cases in cases/, or those whose names hold one of the arguments, and prints a table.
//   npm run bench -- network relay        PAIRS=9 npm run bench
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { comparePair } from './timing.mjs';

const WIDTHS = [44, 9, 9, 7, 7, 8, 8];

async function loadCases(filters) {
  const folder = new URL('cases/', import.meta.url);
  const cases = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.mjs'))) {
    const { default: list = [] } = await import(new URL(file, folder));
    const isWanted = ({ name }) => filters.length === 0 || filters.some((text) => `${file} ${name}`.includes(text));
    cases.push(...list.filter(isWanted));
  }
  return cases;
}

async function measure(benchmark) {
  const folder = mkdtempSync(join(tmpdir(), 'leadsto-bench-'));
  try {
    return benchmark.measure
      ? await benchmark.measure(folder)
      : await comparePair(await benchmark.prepare(folder), folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function printRow(cells, remark = '') {
  const padded = cells.map((cell = '', i) => (i === 0 ? cell.padEnd(WIDTHS[i]) : cell.padStart(WIDTHS[i])));
  console.log(`${padded.join(' ')}  ${remark}`.trimEnd());
}

function printResult(
  { name, target, megabytes: most },
  { seconds, baselineSeconds, ratio, megabytes, baselineMegabytes, note },
) {
  ratio ??= baselineSeconds && seconds / baselineSeconds;
  const remarks = [ratio > target && 'SHORT OF ITS TARGET', megabytes > most && `OVER ${most} MB`, note];
  printRow(
    [
      name,
      seconds.toFixed(3),
      baselineSeconds?.toFixed(3),
      ratio?.toFixed(2),
      target?.toString(),
      megabytes?.toFixed(0),
      baselineMegabytes?.toFixed(0),
    ],
    remarks.filter(Boolean).join('; '),
  );
}

const cases = await loadCases(process.argv.slice(2));
if (cases.length === 0) {
  console.error(`No case is named like ${process.argv.slice(2).join(' or ')}.`);
  process.exit(2);
}
console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0]?.model.trim()}\n`);
printRow(['case', 'ours (s)', 'base (s)', 'ratio', 'target', 'peak MB', 'base MB']);
for (const benchmark of cases) {
  try {
    printResult(benchmark, await measure(benchmark));
  } catch (problem) {
    printRow([benchmark.name], `FAILED: ${problem.message}`);
    process.exitCode = 1;
  }
}
