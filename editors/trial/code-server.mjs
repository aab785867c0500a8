// Installs the packed extension in code-server, and drives that in Chromium. See .ci/editors.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { MANIFEST, ROOT } from '../../src/build/project.mjs';
import { launch } from '../../test/viewer/chromium.mjs';

const [project, shots] = process.argv.slice(2);
const home = dirname(project);
mkdirSync(join(home, 'data/User'), { recursive: true });
const settings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'terminal.integrated.gpuAcceleration': 'off',
  'files.autoSave': 'off',
};
writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify(settings));

// The Node that came with code-server lies beside it, and the extension host does not start on an older one.
const beside = process.env.PATH.split(delimiter).find((folder) => existsSync(join(folder, 'code-server')));
// No gallery, telemetry or update check, so that nothing leaves this machine. View opens no second browser.
const env = {
  ...process.env,
  PATH: beside + delimiter + process.env.PATH,
  HOME: home,
  EXTENSIONS_GALLERY: '{}',
  BROWSER: 'true',
};
const folders = ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
const vsix = join(ROOT, `dist/leadsto-${MANIFEST.version}.vsix`);
execFileSync('code-server', [...folders, '--install-extension', vsix], { env });
const flags =
  '--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-workspace-trust';
const server = spawn('code-server', [...folders, ...flags.split(' ')], { env, detached: true });
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
page.setDefaultTimeout(120_000);

async function see(name, ...locators) {
  for (const locator of locators) await locator.first().waitFor();
  await page.screenshot({ path: join(shots, `code-server-${name}.png`) });
  console.log(`ok: code-server, ${name}`);
}

async function choose(opener, text, row) {
  await page.keyboard.press(opener);
  await page.locator('.quick-input-box input:focus').waitFor();
  await page.keyboard.type(text);
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: row }).waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
}

try {
  let address;
  for await (const line of createInterface(server.stdout))
    if ((address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0])) break;
  server.stdout.resume();
  await page.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  await page.goto(`${address}/?folder=${encodeURIComponent(project)}`);
  await page.getByRole('treeitem', { name: 'units.leadsto' }).click();
  await page.locator('.monaco-editor .view-line').first().click();
  await page.locator('[id="status.problems"][aria-label*="Errors: 1"]').first().waitFor();
  await page.keyboard.press('F8');
  const line = (text) => page.locator('.view-line', { hasText: text });
  await see('underlined', page.locator('.squiggly-error'), page.getByText('Did you mean health?'));
  await page.keyboard.press('Escape');
  await page.locator('.lightBulbWidget, .codicon-gutter-lightbulb-auto-fix').first().waitFor();
  await page.keyboard.press('Shift+Alt+Period');
  await page.locator('.squiggly-error').waitFor({ state: 'detached' });
  await see('fixed', line(/define.down\(U\):.health/));
  await line(/define.down/)
    .getByText('health')
    .hover();
  await see('hover', page.locator('.monaco-hover', { hasText: 'Produced by' }));
  await page.keyboard.press('Control+s');
  await page.keyboard.press('End');
  await page.keyboard.type('\ngiven trained(');
  await see('completion', page.locator('.suggest-widget .monaco-list-row', { hasText: 'hazmat' }));
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+Shift+K');

  await choose('Control+p', 'first.leadsto', 'first.leadsto');
  const terminal = (text) => page.locator('.xterm-rows', { hasText: text });
  for (const [command, shown] of [
    ['Run', /wet/],
    ['Check', /holds/],
    ['View', /127\.0\.0\.1/],
  ]) {
    await choose('F1', `LEADSTO: ${command}`, `LEADSTO: ${command}`);
    await see(command.toLowerCase(), terminal(shown));
  }
  if (/[^\r]\n/.test(readFileSync(join(project, 'units.leadsto'), 'utf8'))) throw new Error('A CRLF was lost.');
} catch (thrown) {
  await page.screenshot({ path: join(shots, 'code-server-failed.png') });
  throw thrown;
} finally {
  await browser.close();
  process.kill(-server.pid);
  await once(server, 'exit');
}
