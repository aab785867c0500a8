import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { leadsto, scratch } from '../support/cli.js';
import { sample } from './support.js';

test('a Windows-1252 file converts, and the result gives tables and equilibria', () => {
  const text = `% Café\n${sample('bonding.m')}`.replaceAll('\n', '\r\n');
  const cwd = scratch({ 'Bonding.M': Buffer.from(text, 'latin1') });
  expect(leadsto(['convert', 'Bonding.M', 'model.leadsto'], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, 'model.leadsto'), 'utf8')).toMatch(/^# Café\n/);
  leadsto(['convert', 'model.leadsto', 'tables.md', '--set', 'speed_x2=0.125'], { cwd });
  expect(readFileSync(join(cwd, 'tables.md'), 'utf8')).toContain('| X2 | 0.125 |');
  const { stdout } = leadsto(['equilibria', 'model.leadsto', '--set', 'initial_x3=0.7', '--starts', '0', '--json'], {
    cwd,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    equilibria: [{ values: { 'level(x1)': expect.closeTo(0.7, 10) }, stable: true }],
  });
});
