import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { timeProcess } from '../timing.mjs';

const [NODES, STEPS] = [1000, 10_000];
const BASELINE = fileURLToPath(new URL('../formats-baseline.mjs', import.meta.url));
const RUN = ['leadsto', 'run', 'chaos.lt', '-o', 'chaos.jsonl'];
const WRITE = ['node', BASELINE, 'write', 'plain.jsonl', NODES, STEPS].map(String);
const READ = ['node', BASELINE, 'read', 'plain.jsonl'];
const CONVERT = [
  'leadsto',
  'convert',
  'chaos.jsonl',
  'last.csv',
  '--only',
  'level(_,_)',
  '--span',
  `${STEPS - 1}:${STEPS}`,
];

/** The logistic map, whose values never repeat, so that the format has nothing to leave out. */
function writeModel(folder) {
  const lines = [
    `end_time(${STEPS}).`,
    'cwa(_).',
    `interval([i:between(0, ${NODES - 1})], range(0, 1), level(i, (i+1)/${3 * NODES})).`,
    'leadsto([i:integer, x:real], level(i, x), level(i, 3.9*x*(1-x)), efgh(0, 0, 1, 1)).',
  ];
  writeFileSync(join(folder, 'chaos.lt'), lines.join('\n'));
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
    // It holds a run, so it has the engine's target.
    target: 3,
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
  {
    name: 'classic trace, 500k values: run and write',
    target: 3,
    prepare(folder) {
      writeModel(folder);
      const atomsIn = (file) =>
        readFileSync(join(folder, file), 'latin1')
          .match(/^atom_trace.*/gm)
          .sort()
          .join();
      return {
        ours: ['leadsto', 'run', 'chaos.lt', '--until', '500', '-o', 'chaos.tr'],
        baseline: ['node', BASELINE, 'classic', 'plain.tr', String(NODES), '500'],
        agree: () => atomsIn('chaos.tr') === atomsIn('plain.tr'),
      };
    },
  },
];
