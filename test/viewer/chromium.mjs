import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

function findInstalled() {
  const { CHROME_PATH, PATH = '', PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': older } = process.env;
  return [
    CHROME_PATH,
    ...PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name))),
    ...['Google Chrome', 'Chromium'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...[PROGRAMFILES, older, LOCALAPPDATA].map((root) => root && join(root, 'Google/Chrome/Application/chrome.exe')),
  ].find((path) => path && existsSync(path));
}

/** Only root can, and a test must not stop to ask for a password. Another test file may be installing it too. */
function installFromDebian() {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return undefined;
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const apt = (...args) => spawnSync('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=300', ...args], { env });
  apt('update');
  apt('install', '-y', '--no-install-recommends', 'chromium', 'fonts-liberation');
  return findInstalled();
}

export const CHROMIUM = findInstalled() ?? installFromDebian();

export const NO_CHROMIUM = 'No Chromium or Chrome was found. Install one, or name its program in CHROME_PATH.';

/**
 * With FIREFOX_PATH, as in .ci/firefox, it is that browser instead: an ordinary build, driven through WebDriver BiDi.
 * Playwright is held at 1.64, because later ones send a command that Firefox ESR 153 does not know.
 */
export function launch(downloadsPath) {
  const { FIREFOX_PATH } = process.env;
  if (FIREFOX_PATH) return firefox.launch({ channel: 'moz-firefox', executablePath: FIREFOX_PATH, downloadsPath });
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  return chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
}

/** Waits until the page has nothing more to compute, and has drawn it. */
export function settled(page) {
  return page.evaluate(`(async () => {
    for (let quiet = 0; quiet < 3; ) {
      await new Promise(requestAnimationFrame);
      quiet = document.documentElement.dataset.status === 'done' ? quiet + 1 : 0;
    }
  })()`);
}
