import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const COMMAND = join(process.env.LEADSTO_DIST ?? here('../dist'), 'leadsto.cjs');

const LEAST_PAIRS = Number(process.env.PAIRS ?? 5);
/** Short cases are noisy, so they are repeated until this much time is spent. */
const LEAST_SECONDS = 4;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Times a whole process. `argv[0]` is `leadsto` or `node`. Exit 1 is a verdict, not a fault. */
export function timeProcess([program, ...args], cwd, nodeFlags = []) {
  const began = performance.now();
  const argv = [...nodeFlags, ...(program === 'leadsto' ? [COMMAND] : []), ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, argv, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (status !== 0 && status !== 1) throw new Error(`${[program, ...args].join(' ')} exited with ${status}\n${stderr}`);
  return { seconds: (performance.now() - began) / 1000, stdout };
}

/** As `timeProcess`, with the peak resident memory. */
export function weighProcess(argv, cwd) {
  const result = timeProcess(argv, cwd, ['--import', new URL('peak-memory.mjs', import.meta.url).href]);
  return { ...result, megabytes: Number(readFileSync(join(cwd, 'peak-kilobytes'), 'utf8')) / 1024 };
}

/** A first pair, untimed, checks the result and reads the peak memory. The ratio is the median of the pairs' ratios. */
export async function comparePair({ ours, baseline, agree, beforeEach, leastPairs = LEAST_PAIRS }, folder) {
  const { stdout, megabytes } = weighProcess(ours, folder);
  const expected = weighProcess(baseline, folder);
  if (!(await agree(stdout, expected.stdout))) {
    throw new Error("the result differs from the baseline's");
  }
  const pairs = [];
  const began = performance.now();
  while (pairs.length < leastPairs || performance.now() - began < LEAST_SECONDS * 1000) {
    beforeEach?.();
    pairs.push([ours, baseline].map((argv) => timeProcess(argv, folder).seconds));
  }
  return {
    seconds: median(pairs.map(([seconds]) => seconds)),
    baselineSeconds: median(pairs.map(([, seconds]) => seconds)),
    ratio: median(pairs.map(([seconds, baselineSeconds]) => seconds / baselineSeconds)),
    megabytes,
    baselineMegabytes: expected.megabytes,
  };
}
