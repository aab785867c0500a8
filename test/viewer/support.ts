import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { COMMAND, leadsto, scratch } from '../support/cli.js';
import { CHROMIUM, launch, NO_CHROMIUM, settled } from './chromium.mjs';

export { settled };

export const IS_FIREFOX = Boolean(process.env.FIREFOX_PATH);

/** The alarm comes on [3, 5) and the flight on [4 + delay, 6 + delay). */
export const ALARM = `param delay = 0 in 0 to 10
param mood = calm in calm, tense
time 0 to 20
state alarm, flees, daylight, '</script><b>', level: real
given alarm during 3 to 5
given daylight
given '</script><b>' during 8 to 9
given level = 0 initially
rule rise: level = L ->> level = L + 1
rule flight: alarm ->>[delay, delay, 1, 1] flees
property prompt: whenever alarm, flees within 2
property quiet: never alarm
property moves: eventually flees
`;

export const SLOW_FLIGHT = ALARM.replace('[delay, delay, 1, 1]', '[5, 5, 1, 1]');

let browser: Browser;
let downloads: string;

/** A suite that needs a browser. Without one it is skipped, saying so, except in CI, where it fails. */
export function inBrowser(name: string, tests: () => void) {
  if (!CHROMIUM && !process.env.CI) {
    process.stderr.write(`\nThe browser tests of "${name}" were SKIPPED. ${NO_CHROMIUM}\n`);
    return describe.skip(name, tests);
  }
  describe(name, () => {
    beforeAll(async () => {
      downloads = mkdtempSync(join(tmpdir(), 'leadsto-'));
      browser = await launch(downloads);
    });
    afterAll(async () => {
      await browser?.close();
      rmSync(downloads, { recursive: true, force: true });
    });
    tests();
  });
}

/** A laptop's window. The test fails on any error in the console, and on any request but to `origin`. */
export async function newPage(origin = 'file:') {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  const faults: string[] = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => {
    if (![origin, 'blob:', 'data:'].some((start) => request.url().startsWith(start))) faults.push(request.url());
  });
  onTestFinished(async () => {
    // Firefox logs a stream that it cannot inflate, though the page has caught the error and said so.
    const seen = faults.filter((fault) => !fault.includes('The input data is corrupted'));
    await context.close();
    expect(seen).toEqual([]);
  });
  return page;
}

/** Runs some commands among these files, and opens the page that `leadsto view` writes for the last list. */
export async function view(files: Record<string, string>, ...commands: string[][]) {
  const cwd = scratch(files);
  const viewed = commands.pop() ?? Object.keys(files);
  for (const args of [...commands, ['view', ...viewed, '-o', 'page.html']]) {
    // An experiment whose runs fail, or go wrong, still has results to view.
    const { status, stdout, stderr } = leadsto(args, { cwd });
    expect(status === 0 || (args[0] === 'experiment' && stdout !== ''), stderr).toBe(true);
  }
  const page = await newPage();
  await page.goto(pathToFileURL(join(cwd, 'page.html')).href);
  await page.locator('.figure text, .empty:text("Drop")').first().waitFor();
  await settled(page);
  return page;
}

/** Starts `leadsto view` among some files, or in a folder that has them. Its drafts stay in that folder. */
export async function serve(files: Record<string, string> | string, ...viewed: string[]) {
  const cwd = typeof files === 'string' ? files : scratch(files);
  const env = { ...process.env, XDG_STATE_HOME: join(cwd, '.state') };
  const child = spawn(process.execPath, [COMMAND, 'view', ...viewed, '--no-browser'], { cwd, env });
  const stop = async () => void (child.kill() && (await once(child, 'exit')));
  onTestFinished(stop);
  const [line] = await once(child.stdout, 'data');
  return { cwd, stop, address: String(line).trim() };
}

export const verdict = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).waitFor();

export const notices = (page: Page) => page.locator('.notices').textContent();

/** Chooses files with Open. */
export async function openFiles(page: Page, files: Record<string, string | Uint8Array>) {
  const folder = scratch(files);
  await page.locator('input[type=file]').setInputFiles(Object.keys(files).map((name) => join(folder, name)));
  await page.getByRole('tab', { name: 'Files' }).waitFor();
  await settled(page);
}

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });

export const labels = (page: Page) => page.locator('.figure text').allTextContents();

export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });

export const press = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();

export const openTab = (page: Page, name: string) => page.getByRole('tab', { name }).click();

/** In Firefox, Playwright's own filling leaves the old text in a field for numbers. */
export async function fill(page: Page, name: string, value: string) {
  if (!IS_FIREFOX) return field(page, name).fill(value);
  await field(page, name).clear();
  await page.keyboard.type(value);
}

export async function enter(page: Page, name: string, value: string) {
  await fill(page, name, value);
  await field(page, name).press('Tab');
  await settled(page);
}

export async function typeModel(page: Page, text: string) {
  await openTab(page, 'Model');
  await page.locator('.cm-content').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.locator('.cm-content').evaluate((editor, pasted) => {
    const clipboardData = { getData: () => pasted };
    editor.dispatchEvent(Object.assign(new Event('paste', { bubbles: true, cancelable: true }), { clipboardData }));
  }, text);
}

/** Playwright hears nothing of a download in Firefox, so this waits for the file. That is empty until it is whole. */
async function savedByFirefox(page: Page, button: string) {
  const earlier = readdirSync(downloads);
  await press(page, button);
  const added = () => readdirSync(downloads).filter((name) => !earlier.includes(name));
  const isWhole = (name) => !name.endsWith('.part') && statSync(join(downloads, name)).size > 0;
  await eventually(async () => added().map(isWhole)).toEqual([true]);
  return readFileSync(join(downloads, added()[0]));
}

export async function downloaded(page: Page, button: string) {
  if (IS_FIREFOX) return savedByFirefox(page, button);
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFileSync(await file.path());
}
