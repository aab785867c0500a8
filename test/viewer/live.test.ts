import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  ALARM,
  downloaded,
  enter,
  eventually,
  field,
  fill,
  inBrowser,
  labels,
  newPage,
  openTab,
  press,
  serve,
  settled,
  SLOW_FLIGHT,
  typeModel,
  verdict,
  view,
} from './support.js';

test('the server listens on loopback, and answers only at the address that it printed', async () => {
  const { address } = await serve({ 'm.leadsto': ALARM }, 'm.leadsto');
  const statusOf = async (url, headers = {}) => (await once(get(url, { headers }), 'response'))[0].resume().statusCode;
  expect(new URL(address).hostname).toBe('127.0.0.1');
  expect(await statusOf(`${address}files`)).toBe(200);
  expect(await statusOf(new URL('/files', address))).toBe(404);
  expect(await statusOf(`${address}m.leadsto`)).toBe(404);
  expect(await statusOf(`${address}files`, { host: 'elsewhere.invalid' })).toBe(404);
});

test('the server saves only its own files, for its own origin, and never over a newer version', async () => {
  const marked = `\ufeff${ALARM.replaceAll('\n', '\r\n')}`;
  const files = { 'in/m.leadsto': marked, 'in/other.leadsto': ALARM, 'outside.leadsto': ALARM };
  const { cwd, address } = await serve(files, 'in/m.leadsto');
  const post = (route, body, origin = new URL(address).origin) =>
    fetch(address + route, { method: 'POST', headers: { origin }, body: JSON.stringify(body) });
  const save = async (name, base = ALARM) => (await post('save', { name, base, text: SLOW_FLIGHT })).json();
  const texts = () => Object.keys(files).map((name) => readFileSync(join(cwd, name), 'utf8'));

  expect((await post('save', { name: 'm.leadsto', base: ALARM, text: '' }, 'http://elsewhere.invalid')).status).toBe(
    404,
  );
  expect((await save('m.leadsto', 'an older text')).refusal).toContain('changed on disk');
  await post('use', { names: ['../outside.leadsto'] });
  for (const name of ['other.leadsto', '../outside.leadsto'])
    expect((await save(name)).refusal).toContain('not a file of');
  expect((await (await post('draft', { id: '../x', text: 'x' })).json()).refusal).toContain('not the id');
  expect(texts()).toEqual(Object.values(files));

  expect(await save('m.leadsto')).toEqual({});
  expect(texts()[0]).toBe(`\ufeff${SLOW_FLIGHT.replaceAll('\n', '\r\n')}`);
});

inBrowser('live modelling', () => {
  test('an edit of a rule flips the verdict, can be downloaded, and can be undone', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    await verdict(page, 'prompt holds in m');
    await typeModel(page, SLOW_FLIGHT);
    await verdict(page, 'prompt fails in m');
    expect(await page.locator('.token-definitionKeyword').allTextContents()).toContain('rule');
    expect((await downloaded(page, 'Download')).toString()).toBe(SLOW_FLIGHT);
    await press(page, 'Undo');
    await verdict(page, 'prompt holds in m');
    expect(await page.locator('.cm-content').textContent()).toContain('[delay, delay, 1, 1]');
  });

  test('a mistake is marked where it stands, and the last good run stays', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    await typeModel(page, ALARM.replace('flight: alarm', 'flight: alram'));
    await eventually(() => page.locator('.cm-lintRange-error').allTextContents()).toEqual(['alram']);
    expect(await page.locator('.problem.error').textContent()).toMatch(/m\.leadsto:10.*alarm/);
    expect(await labels(page)).toContain('flees');
  });

  test("a trace's own model runs again as a parameter moves, and a copy can differ", async () => {
    const page = await view({ 'm.leadsto': ALARM }, ['run', 'm.leadsto', '-o', 'a.jsonl'], ['a.jsonl']);
    await openTab(page, 'Parameters');
    expect(await field(page, 'mood').locator('option').allTextContents()).toEqual(['calm', 'tense']);
    await field(page, 'delay slider').fill('4');
    await verdict(page, 'prompt fails in a');
    await press(page, 'Copy run');
    await enter(page, 'delay', '1');
    await verdict(page, 'prompt holds in a copy');
    await verdict(page, 'prompt fails in a');
    await press(page, 'Reset all');
    await verdict(page, 'prompt holds in a');
  });

  test('a run that would take hours can be stopped, and the next edit runs', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    await typeModel(
      page,
      ALARM.replace('0 to 20', '0 to 1e10')
        .replace('L + 1', 'L + 1e-20 * uniform(0, 1) - L')
        .replace('rise:', 'rise each step:'),
    );
    await page.locator('.status', { hasText: 'Running' }).waitFor();
    await press(page, 'Stop');
    await page.locator('.status', { hasText: 'Stopped' }).waitFor();
    await typeModel(page, SLOW_FLIGHT);
    await verdict(page, 'prompt fails in m');
  });

  test('a question that takes long can be stopped, and asked again', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    // The worker hears nothing more, until it is replaced.
    await page.evaluate(() => {
      const { postMessage, terminate } = Worker.prototype;
      Worker.prototype.postMessage = () => {};
      Worker.prototype.terminate = function () {
        Object.assign(Worker.prototype, { postMessage, terminate });
        this.terminate();
      };
    });
    await openTab(page, 'Why');
    await field(page, 'Atom').fill('flees');
    await fill(page, 'Time of the question', '5');
    await press(page, 'Why');
    await press(page, 'Stop');
    await page.locator('.answer', { hasText: 'Stopped' }).waitFor();
    await press(page, 'Why');
    await page.locator('.answer', { hasText: 'flight' }).waitFor();
  });

  test('a model that goes wrong shows its trace so far', async () => {
    const page = await view({ 'm.leadsto': ALARM.replace('L + 1', 'L + 1 + 0 / (6 - L)') });
    expect(await page.locator('.problem.error').textContent()).toMatch(/m\.leadsto:9/);
    expect(Number(await field(page, 'View to').inputValue())).toBeLessThan(8);
    expect(await labels(page)).toContain('alarm');
  });

  test('leaving with edits asks first, and they are back after a reload', async () => {
    const page = await view({ 'm.leadsto': ALARM });
    await typeModel(page, SLOW_FLIGHT);
    const questions: string[] = [];
    page.on('dialog', (dialog) => void (questions.push(dialog.type()), dialog.accept()));
    await page.reload();
    await verdict(page, 'prompt fails in m');
    expect(questions).toEqual(['beforeunload']);
    expect(await page.locator('.notices').textContent()).toContain('edits of m.leadsto are back');
  });

  test('a served page follows a used file, and keeps edits that the file would overwrite', async () => {
    const { cwd, address } = await serve({ 'm.leadsto': 'use "alarm.leadsto"', 'alarm.leadsto': ALARM }, 'm.leadsto');
    const page = await newPage(address);
    await page.goto(address);
    await verdict(page, 'prompt holds in m');
    writeFileSync(join(cwd, 'alarm.leadsto'), SLOW_FLIGHT);
    await verdict(page, 'prompt fails in m');

    await openTab(page, 'Model');
    await field(page, 'File').selectOption('alarm.leadsto');
    await settled(page);
    await typeModel(page, `${SLOW_FLIGHT}property mine: eventually alarm`);
    writeFileSync(join(cwd, 'alarm.leadsto'), ALARM);
    await page.locator('.conflict').waitFor();
    await verdict(page, 'mine holds in m');
    await press(page, "Take the file's");
    await verdict(page, 'prompt holds in m');
  });
});
