import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textsOf } from '../figure/samples.js';
import { leadsto, scratch } from '../support/cli.js';
import {
  ALARM,
  downloaded,
  enter,
  eventually,
  field,
  inBrowser,
  IS_FIREFOX,
  labels,
  openTab,
  press,
  settled,
  view,
} from './support.js';

const windowOf = (page) =>
  Promise.all(['from', 'to'].map(async (end) => Number(await field(page, `View ${end}`).inputValue())));

const stateOf = (page, atom) => page.locator('#state tr', { hasText: atom }).locator('td').allTextContents();

/** Where an atom's row meets a time that the ruler names. */
async function pointAt(page, atom, time) {
  const row = await page.locator(`.figure text:text-is("${atom}")`).boundingBox();
  const tick = await page.locator(`.ruler text:text-is("${time}")`).boundingBox();
  return [tick.x + tick.width / 2, row.y + row.height / 2] as const;
}

/** A drag from the desktop. Only Chromium can be given a real one, so Firefox gets its files through Open. */
async function drop(page, ...files: string[]) {
  if (IS_FIREFOX) return page.locator('input[type=file]').setInputFiles(files);
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
}

const TWO_RUNS = [
  ['run', 'm.leadsto', '-o', 'early.jsonl'],
  ['run', 'm.leadsto', '--set', 'delay=6', '-o', 'late.jsonl'],
  ['early.jsonl', 'late.jsonl'],
];

const WALK = `sort Walker = ann
sort Node = a, b
time 0 to 10
state x(Walker): real, y(Walker): real, breath(Walker): real, charge(Node): real, link(Node, Node): real
given x(ann) = 0 initially
given y(ann) = 1, link(a, b) = 1, charge(b) = 1
rule walk: x(A) = X ->> x(A) = X + 1
define breath(A) = 1 - x(A) / 10
define charge(a) = x(ann) / 10
draw plane "Field":
  path x(A), y(A) showing breath(A)
draw graph "Net": nodes charge(N) edges link(N, M)
`;

inBrowser('exploring', () => {
  test('an atom that looks like markup is text, in the page and in what it exports', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    expect(await labels(page)).toContain("'</script><b>'");
    expect(await page.locator('#state th').allTextContents()).toContain("'</script><b>'");
    expect(await page.locator('b').count()).toBe(0);
    await enter(page, 'View from', '4');
    await enter(page, 'View to', '8.5');
    expect(textsOf((await downloaded(page, 'Export the view as SVG')).toString())).toContain("'</script><b>'");
    expect((await downloaded(page, 'Export the view as PNG')).toString('latin1', 1, 4)).toBe('PNG');
    await enter(page, 'Filter atoms', 'r');
    expect((await downloaded(page, 'Export the view as CSV')).toString().trim().split(/\r?\n/).sort()).toEqual([
      "'</script><b>',8,8.5,true",
      'alarm,4,5,true',
      'atom,start,end,value',
    ]);
  });

  test('the wheel zooms around the pointer, a drag pans, and both can be undone', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    const [x, y] = await pointAt(page, 'alarm', 4);
    await page.mouse.move(x, y);
    await page.keyboard.down('Control');
    await page.mouse.wheel(0, -100);
    await page.keyboard.up('Control');
    await eventually(async () => (await windowOf(page))[1]).toBeLessThan(20);
    const [from, to] = await windowOf(page);
    expect((4 - from) / (to - from)).toBeCloseTo(4 / 20, 2);
    await page.mouse.down();
    await page.mouse.move(x - 60, y, { steps: 3 });
    await page.mouse.up();
    await eventually(async () => (await windowOf(page))[0]).toBeGreaterThan(from + 0.5);
    while (await page.getByRole('button', { name: 'Undo' }).isEnabled())
      await press(page, 'Undo').then(() => settled(page));
    expect(await windowOf(page)).toEqual([0, 20]);
  });

  test('a click on a bar moves the cursor, says why, and leads to the rule', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    const [x, y] = await pointAt(page, 'flees', 4);
    await page.mouse.click(x + 15, y);
    await eventually(() => page.locator('.answer').textContent()).toMatch(/flees.*flight.*alarm/s);
    await page
      .locator('.answer .link', { hasText: /m\.leadsto:10|source/ })
      .first()
      .click();
    await eventually(() => page.locator('.cm-activeLine').textContent()).toContain('rule flight');
    await openTab(page, 'State');
    await eventually(() => stateOf(page, 'level')).toEqual(['4']);
    expect(await stateOf(page, 'flees')).toEqual(['true']);
  });

  test('a click on a verdict goes to its counterexample or witness', async () => {
    const page = await view({ 'm.leadsto': ALARM }, ...TWO_RUNS);
    await press(page, 'prompt fails in late');
    await eventually(() => field(page, 'Time').inputValue()).toBe('3');
    expect(await page.locator('.finding').textContent()).toContain('prompt fails in late');
    expect(await labels(page)).toContain('Evidence');
    await press(page, 'moves holds in late');
    await eventually(() => field(page, 'Time').inputValue()).toBe('10');
  });

  test('two runs are compared, and the cursor jumps to where they first differ', async () => {
    const page = await view({ 'm.leadsto': ALARM }, ...TWO_RUNS);
    await press(page, 'First difference');
    await eventually(() => page.locator('.finding p').allTextContents()).toEqual([
      'early and late first differ at 4.',
      'flees: true and false',
    ]);
    expect(await stateOf(page, 'flees')).toEqual(['true', 'false']);
    await field(page, 'Arrange runs').selectOption('overlay');
    await eventually(() => labels(page)).toEqual(expect.arrayContaining(['early', 'late']));
  });

  test('atoms are filtered, grouped, and hidden if they never change', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    expect(await labels(page)).toContain('daylight');
    await page.getByLabel('Hide constant').check();
    await eventually(() => labels(page)).not.toContain('daylight');
    await enter(page, 'Filter atoms', 'level(_)');
    expect(await page.locator('#state th').allTextContents()).toEqual(['level']);
    await field(page, 'Group atoms').selectOption('state');
    await eventually(() => labels(page)).toContain('level [0, 19]');
  });

  test('it works by keyboard, in the dark, and fits a laptop', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    const isOnTimelines = () => page.evaluate(() => document.activeElement?.className === 'scroller');
    for (let presses = 0; presses < 20 && !(await isOnTimelines()); presses++) await page.keyboard.press('Tab');
    for (const key of ['Home', 'ArrowDown', 'ArrowDown', ']', '+', 'Enter']) await page.keyboard.press(key);
    await eventually(() => field(page, 'Atom').inputValue()).toBe('alarm');
    expect(await field(page, 'Time').inputValue()).toBe('3');
    expect(await windowOf(page)).toEqual([1.5, 11.5]);
    await press(page, 'Dark');
    await eventually(() => page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(
      'rgb(21, 25, 30)',
    );
    expect(await page.evaluate(() => [document.body.scrollWidth, document.body.scrollHeight])).toEqual([1280, 720]);
  });

  test('planes and graphs play through time', async () => {
    const page = await view({ 'walk.leadsto': WALK });
    await enter(page, 'Time', '3');
    expect(await labels(page)).toEqual(expect.arrayContaining(['Field', 'time 3', '0.7']));
    await field(page, 'Speed').selectOption('4');
    await press(page, 'Play');
    await eventually(() => labels(page)).toEqual(expect.arrayContaining(['time 10', '0.1']));
    await page.getByRole('button', { name: 'Play' }).waitFor();
  });

  test("an experiment's folder gives its results, and any of its runs", async () => {
    const experiment = ['experiment', 'm.leadsto', '--jobs', '1', '--traces', 'all', '-o', 'out'];
    const sweep = 'experiment sweep:\n vary delay = 0 to 7 by 1\n measure onset = first time flees\n check prompt\n';
    const page = await view({ 'm.leadsto': ALARM + sweep }, experiment, ['out', '--runs', '2']);
    expect(await page.locator('.notices').textContent()).toContain("2 of the experiment's 8 traces");
    await openTab(page, 'Experiment');
    await eventually(() => page.locator('.chart text').allTextContents()).toContain('onset');
    await field(page, 'Runs to list').selectOption('prompt');
    await press(page, 'delay=7');
    await page.getByRole('button', { name: 'prompt fails in delay=7' }).waitFor();
  });

  test.skipIf(IS_FIREFOX)(
    "an experiment's folder can be dropped, and its runs are fed their recorded input",
    async () => {
      const model = `${ALARM.replace('given alarm during 3 to 5', '')}experiment drills:\n variant early: input "early.csv"\n`;
      const cwd = scratch({ 'm.leadsto': model, 'early.csv': 'atom,start,end\nalarm,1,2\n' });
      leadsto(['experiment', 'm.leadsto', '--jobs', '1', '--traces', 'none', '-o', 'out'], { cwd });
      const page = await view({}, []);
      await drop(page, join(cwd, 'out'));
      await press(page, 'quiet fails in early');
      await eventually(() => field(page, 'Time').inputValue()).toBe('1');
      expect(await page.locator('.problem.error').count()).toBe(0);
    },
  );

  test('dropped files open, a model is checked against recorded data, and a bad file is named', async () => {
    const page = await view({}, []);
    const dropNew = (files: Record<string, string>) => {
      const folder = scratch(files);
      return drop(page, ...Object.keys(files).map((name) => join(folder, name)));
    };
    await dropNew({ 'm.leadsto': 'use "parts/alarm.leadsto"', 'alarm.leadsto': ALARM });
    await page.getByRole('button', { name: 'prompt holds in m' }).waitFor();
    await dropNew({ 'drill.csv': 'Atom;Start;End\nalarm;1;2,5\nflees;9;12\n', 'notes.docx': 'PK' });
    await page.getByRole('button', { name: 'prompt fails in drill' }).waitFor();
    expect(await page.locator('.problems .error').allTextContents()).toEqual([expect.stringContaining('notes.docx')]);
  });
});
