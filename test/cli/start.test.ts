import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTraceFile } from '../../src/node/index.js';
import { ROOT, scratch } from '../support/cli.js';
import { coarseHistory, NUMBER } from '../support/history.js';

const TRACES = ['full_off', 'full_on', 'reduced_off', 'reduced_on'].map((name) => `${name}.jsonl`);

/** Platforms may differ in the last digit of a sine or an exponential. */
function expectNearlyEqual(found, committed, tolerance) {
  expect(found.replace(NUMBER, '#') === committed.replace(NUMBER, '#'), 'the text between numbers').toBe(true);
  const [ours, theirs] = [found, committed].map((text) => text.match(NUMBER).map(Number));
  const far = ours.findIndex((number, i) => Math.abs(number - theirs[i]) > tolerance);
  expect(ours[far]).toBe(theirs[far]);
}

test('npm start prints the verdicts, writes what is committed in traces/, and ends by naming the page', () => {
  const folder = scratch();
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(ROOT, 'src/build/start.mjs'), folder], {
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/full_off[^]*surprised_agent_zigzags_before_turning_away[^]*sam-trap\.html\n$/);
  expect(readdirSync(folder)).toEqual([...TRACES, 'sam-trap.html', 'sam-trap.svg']);

  const places = (name) => [join(folder, name), join(ROOT, 'traces', name)];
  const [figure, committedFigure] = places('sam-trap.svg').map((path) => readFileSync(path, 'utf8'));
  expectNearlyEqual(figure, committedFigure, 0.11);
  for (const name of TRACES) {
    const [header, committedHeader] = places(name).map((path) => readFileSync(path, 'utf8').split('\n', 2).join());
    expect(header, `${name} is out of date: run npm start`).toBe(committedHeader);
    const [[trace], [committed]] = places(name).map((path) => readTraceFile(path));
    expect(trace.data.replay).toEqual(committed.data.replay);
    expect(coarseHistory(trace)).toEqual(coarseHistory(committed));
  }
});
