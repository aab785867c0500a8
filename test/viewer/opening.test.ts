import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { leadsto, scratch } from '../support/cli.js';
import { ALARM, downloaded, inBrowser, labels, newPage, settled, view } from './support.js';

/** 180,000 random floats, which fill more than one of the page's pieces. */
const DRIFT = `sort Node = 1 to 900
sort Level = level(real)
time 0 to 200
state belief(Node, Level)
given belief(N, level(0.5)) during 0 to 1
rule drift: belief(N, level(L)) ->> belief(N, level(0.9 * L + uniform(0, 0.1)))
`;

async function open(path: string) {
  const page = await newPage();
  await page.goto(pathToFileURL(path).href);
  await settled(page);
  return page;
}

inBrowser('opening a page', () => {
  test('a trace of several pieces arrives with every digit', async () => {
    const cwd = scratch({ 'm.leadsto': DRIFT });
    leadsto(['run', 'm.leadsto', '-o', 'm.jsonl'], { cwd });
    leadsto(['run', 'm.leadsto', '--only', 'belief(900, _)', '-o', 'last.csv'], { cwd });
    leadsto(['view', 'm.jsonl', '-o', 'p.html'], { cwd });
    expect(readFileSync(join(cwd, 'p.html'), 'utf8').match(/^<script type="application\/gzip">/gm)?.length).toBe(3);
    const page = await open(join(cwd, 'p.html'));
    expect(await labels(page)).toContain('mean of 900 curves');
    await page.getByRole('searchbox').fill('belief(900, _)');
    await settled(page);
    const rowsOf = (text) => text.toString().match(/belief\(900,.*/g);
    const expected = rowsOf(readFileSync(join(cwd, 'last.csv')));
    expect(expected).toHaveLength(200);
    expect(rowsOf(await downloaded(page, 'Export the view as CSV'))).toEqual(expected);
  });

  test('an empty file opens beside a model', async () => {
    const page = await view({ 'm.leadsto': `use "empty.leadsto"\n${ALARM}`, 'empty.leadsto': '' }, ['m.leadsto']);
    expect(await labels(page)).toContain('alarm');
  });

  test.each([
    ['cut short in its data', (html) => html.slice(0, html.lastIndexOf('application/gzip') + 60)],
    ['cut short in its list of files', (html) => html.slice(0, html.lastIndexOf('"pieces"'))],
    ['altered in its data', (html) => html.replace(/^(<script type="application\/gzip">.{40}).{8}/m, '$1AAAAAAAA')],
  ])('a page that is %s says so', async (_, damage) => {
    const cwd = scratch({ 'm.leadsto': ALARM });
    leadsto(['view', 'm.leadsto', '-o', 'p.html'], { cwd });
    writeFileSync(join(cwd, 'p.html'), damage(readFileSync(join(cwd, 'p.html'), 'utf8')));
    const page = await open(join(cwd, 'p.html'));
    expect(await page.locator('.notices').textContent()).toContain('This page is cut short or damaged');
  });

  test("an experiment's damaged trace is named, and its other traces show", async () => {
    const cwd = scratch({ 'm.leadsto': `${ALARM}experiment sweep:\n vary delay = 0 to 1 by 1\n` });
    leadsto(['experiment', 'm.leadsto', '--jobs', '1', '--traces', 'all', '-o', 'out'], { cwd });
    const [first] = readdirSync(join(cwd, 'out/traces'));
    const path = join(cwd, 'out/traces', first);
    writeFileSync(path, readFileSync(path).subarray(0, -40));
    expect(leadsto(['view', 'out', '-o', 'p.html'], { cwd }).status).toBe(0);
    const page = await open(join(cwd, 'p.html'));
    expect(await page.locator('.problem.error').allTextContents()).toEqual([expect.stringContaining(first)]);
    expect(await labels(page)).toContain('alarm');
  });
});
