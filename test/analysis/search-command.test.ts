import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { leadsto, scratch } from '../support/cli.js';

const MODEL = `time 0 to 2
param a = 0.1 in 0 to 1, b = 0.5 in 0 to 1
state y: real, p
define y = 0.9 - a
given p
property safe: always y > 0
property sure: always p`;

test('search exits with 1, and its command makes a run that fails', () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'm.leadsto'), MODEL);
  const { status, stdout } = leadsto('search m.leadsto --falsify safe --free a --free b --json'.split(' '), { cwd });
  const { replay, margin, ...result } = JSON.parse(stdout);
  expect([status, result]).toMatchObject([1, { version: 1, found: true, seed: 1 }]);
  expect(leadsto(replay.split(' ').slice(1), { cwd }).status).toBe(0);
  const checked = leadsto('check m.leadsto failure.jsonl --margins --json'.split(' '), { cwd });
  expect(JSON.parse(checked.stdout).results.map((each) => each.margin)).toEqual([margin, 'Infinity']);
});

test('an infinite margin is still there when its experiment is opened again', () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'm.leadsto'), MODEL);
  leadsto(['experiment', 'm.leadsto', '--repeat', '2', '--measure', 'm = margin of sure', '-o', 'out'], { cwd });
  expect(leadsto(['experiment', 'out'], { cwd }).stdout).toMatch(/^m +infinite/m);
  expect(readFileSync(join(cwd, 'out/runs.csv'), 'utf8')).toContain(',ok,Infinity,');
});
