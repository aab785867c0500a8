import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { leadsto, scratch } from '../support/cli.js';
import { textsOf } from './samples.js';

const RAIN = "atom,start,end,value\nrain,1,3,true\n'</script><b>',0,6,true\nzoë,2,4,true\n";

const SWEEP = `param rate = 1
time 0 to 6
state level: real
given level = 0 initially
rule each step: level = L ->> level = L + rate + uniform(0, 0.1)
property low: always level < 8
experiment sweep:
  vary rate = 1, 2
  repeat 3
  measure top = peak of level
  check low
`;

function plot(cwd: string, ...args: string[]) {
  expect(leadsto(['plot', ...args], { cwd })).toMatchObject({ status: 0, stdout: '' });
  return readFileSync(join(cwd, args.at(-1)!));
}

test('runs go side by side under the names of their files', () => {
  const cwd = scratch({ 'monday.csv': RAIN, 'tuesday.csv': RAIN });
  const texts = textsOf(plot(cwd, 'monday.csv', 'tuesday.csv', '--hide', 'rain', '-o', 'a.SVG').toString());
  expect(texts).toEqual(expect.arrayContaining(['monday', 'tuesday', "'</script><b>'"]));
  expect(texts).not.toContain('rain');
});

test('a PNG has the size in print that was asked for, and its text', () => {
  const cwd = scratch({ 'a.csv': RAIN });
  const draw = (title: string) => plot(cwd, 'a.csv', '--width', '4in', '--dpi', '100', '--title', title, '-o', 'a.png');
  const png = draw('One');
  expect(png.readUInt32BE(16)).toBe(400);
  expect(png.readUInt32BE(png.indexOf('pHYs') + 4)).toBe(3937);
  expect(png.equals(draw('Two'))).toBe(false);
});

const readsPdf = Boolean(process.env.CI) || !spawnSync('pdftotext', ['-v']).error;

test.runIf(readsPdf)('a PDF has its text as text, and is the same each time', () => {
  const cwd = scratch({ 'a.csv': RAIN });
  expect(plot(cwd, 'a.csv', '-o', 'a.pdf').equals(plot(cwd, 'a.csv', '-o', 'b.pdf'))).toBe(true);
  const { stdout } = spawnSync('pdftotext', ['a.pdf', '-'], { cwd, encoding: 'utf8' });
  for (const text of ['rain', 'zoë', "'</script><b>'"]) expect(stdout).toContain(text);
});

test("an experiment's folder gives means over repeats, and results against a parameter", () => {
  const cwd = scratch({ 'sweep.leadsto': SWEEP });
  expect(leadsto(['experiment', 'sweep.leadsto', '--jobs', '1', '--traces', 'all', '-o', 'out'], { cwd }).status).toBe(
    0,
  );
  expect(textsOf(plot(cwd, 'out', '--mean', '-o', 'a.svg').toString())).toEqual(
    expect.arrayContaining(['rate=1 (3 runs)', 'rate=2 (3 runs)', '95% confidence interval of the mean']),
  );
  expect(textsOf(plot(cwd, 'out', '--measure', 'low', '-o', 'a.svg').toString())).toEqual(
    expect.arrayContaining(['share of runs in which low holds', 'rate']),
  );
});

test.each([
  [['a.csv', '-o', 'a.jpg'], 'A figure ends in .svg, .png or .pdf.'],
  [['a.csv', '--only', 'rian', '-o', 'a.svg'], 'Did you mean rain'],
  [['a.csv', '--width', 'wide', '-o', 'a.svg'], 'Write it as 800, 90mm'],
  [['a.csv', '--label', 'one', '--label', 'two', '-o', 'a.svg'], '2 labels'],
  [['a.csv', '--measure', 'top', '-o', 'a.svg'], 'not the table of an experiment'],
  [['a.csv', '--dpi', '90000', '-o', 'a.png'], 'too large for a PNG'],
  [['b.csv', '-o', 'a.svg'], 'b.csv'],
])('plot %j is refused, and writes nothing', (args, message) => {
  const cwd = scratch({ 'a.csv': RAIN });
  const { status, stderr } = leadsto(['plot', ...args], { cwd });
  expect(stderr).toContain(message);
  expect(status).toBe(2);
  expect(existsSync(join(cwd, args.at(-1)!))).toBe(false);
});
