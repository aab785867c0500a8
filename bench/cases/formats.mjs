import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { timeProcess } from '../timing.mjs';
import { workload } from '../workloads.mjs';

const [NODES, STEPS] = [1000, 10_000];
const BASELINE = fileURLToPath(new URL('../formats-baseline.mjs', import.meta.url));
const RUN = ['leadsto', 'run', 'network.lt', '-o', 'network.jsonl'];
const WRITE = ['node', BASELINE, 'write', 'plain.jsonl', NODES, STEPS].map(String);
const READ = ['node', BASELINE, 'read', 'plain.jsonl'];
const CONVERT = [
  'leadsto',
  'convert',
  'network.jsonl',
  'last.csv',
  '--only',
  'level(_,_)',
  '--span',
  `${STEPS - 1}:${STEPS}`,
];

function writeModel(folder) {
  writeFileSync(join(folder, 'network.lt'), workload('network', NODES, STEPS));
}

/** Whether the levels of the last step, as they were read back, add up to the baseline's. */
function agree(folder, printedSum) {
  const levels = readFileSync(join(folder, 'last.csv'), 'utf8').matchAll(/,([^,]+)\)"/g);
  const sum = [...levels].reduce((total, [, level]) => total + Number(level), 0);
  return Math.abs(sum / Number(printedSum) - 1) < 1e-9;
}

export default [
  {
    name: 'native trace, 10M values: run and write',
    target: 2,
    prepare(folder) {
      writeModel(folder);
      return {
        ours: RUN,
        baseline: WRITE,
        agree() {
          timeProcess(CONVERT, folder);
          return agree(folder, timeProcess(READ, folder).stdout);
        },
      };
    },
  },
  {
    name: 'native trace, 10M values: read',
    target: 2,
    prepare(folder) {
      writeModel(folder);
      for (const argv of [RUN, WRITE]) timeProcess(argv, folder);
      return { ours: CONVERT, baseline: READ, agree: (_, sum) => agree(folder, sum) };
    },
  },
];
