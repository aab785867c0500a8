import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { COMMAND, timeProcess, weighProcess } from '../timing.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const runsIn = (folder, output) => readFileSync(join(folder, output, 'runs.csv'), 'utf8');

const SMALL = `
param rate = 1
time 0 to 10
state level: real
given level = 0 initially
rule climb each step: level = L ->> level = L + rate * uniform(0, 1)
property high: eventually level > 4
experiment small:
  vary rate = 0.6 to 1.5 by 0.1
  measure last = final level
  check high
`;

/** The peaks of two equal commands differ by about this share, with the timing of garbage collection. */
const NOISE = 0.05;

function trials(jobs, output) {
  const model = here('../../specs/sam-trap/model.leadsto');
  const design = ['--set', 'noise=0.05', '--repeat', '1000', '--measure', 'destroyed_at = first time destroyed(red)'];
  return ['experiment', model, ...design, '--traces', 'none', '--jobs', String(jobs), '-o', output];
}

/** Left alone, one worker has the second core for V8's compiler and collector. Nothing, where there is no taskset. */
function secondsOnOneCore(folder) {
  const began = performance.now();
  const { status } = spawnSync('taskset', ['-c', '0', process.execPath, COMMAND, ...trials(1, 'core')], {
    cwd: folder,
  });
  return status === 0 ? (performance.now() - began) / 1000 : undefined;
}

function smallRuns(runs, folder) {
  const argv = [
    'leadsto',
    'experiment',
    'small.leadsto',
    '--repeat',
    String(runs / 10),
    '--traces',
    'none',
    '-o',
    `${runs}`,
  ];
  const { seconds, megabytes } = weighProcess(argv, folder);
  const table = runsIn(folder, `${runs}`);
  if (table.match(/,ok,/g).length !== runs) throw new Error(`not all ${runs} runs are in the table`);
  return { seconds, megabytes, tableMegabytes: table.length / 2 ** 20 };
}

export default [
  {
    name: '1,000 SAM-trap runs, two workers against one',
    target: 0.588,
    measure(folder) {
      const [baselineSeconds, seconds] = [1, 2].map(
        (jobs) => timeProcess(['leadsto', ...trials(jobs, `jobs-${jobs}`)], folder).seconds,
      );
      if (runsIn(folder, 'jobs-1') !== runsIn(folder, 'jobs-2')) throw new Error('the two tables differ');
      const oneCore = secondsOnOneCore(folder);
      const pinned = oneCore ? `, and ${(oneCore / seconds).toFixed(2)} times as fast as one held to one core` : '';
      return { seconds, baselineSeconds, note: `${(baselineSeconds / seconds).toFixed(2)} times as fast${pinned}` };
    },
  },
  {
    name: '100,000 small runs against 10,000',
    measure(folder) {
      writeFileSync(join(folder, 'small.leadsto'), SMALL);
      const [few, many] = [10_000, 100_000].map((runs) => smallRuns(runs, folder));
      const isOver = many.megabytes > few.megabytes * (1 + NOISE) + many.tableMegabytes;
      const note = `${few.megabytes.toFixed(0)} MB for 10,000, and a table of ${many.tableMegabytes.toFixed(1)} MB`;
      return {
        ...many,
        baselineSeconds: few.seconds,
        note: isOver ? `MEMORY GREW BY MORE THAN THE TABLE; ${note}` : note,
      };
    },
  },
];
