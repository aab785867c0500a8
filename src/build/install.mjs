// Installs the packages if they are missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MANIFEST, ROOT } from './project.mjs';

const readJson = (path) => (existsSync(join(ROOT, path)) ? JSON.parse(readFileSync(join(ROOT, path), 'utf8')) : null);
const locked = readJson('package-lock.json')?.packages ?? {};

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  const installed = readJson(`${folder}/package.json`);
  return installed !== null && installed.version === (locked[folder] ?? installed).version;
}

if (!Object.keys({ ...MANIFEST.dependencies, ...MANIFEST.devDependencies }).every(isInstalled)) {
  console.error('Installing the packages that leadsto needs...');
  // npm hands its own flags down to scripts, so those of `npm install --global` and `npm pack --dry-run` are undone.
  const flags = '--no-save --include=dev --ignore-scripts --no-audit --no-fund --global=false --dry-run=false';
  // Windows can start npm only through a shell.
  const { status } = spawnSync(`npm install ${flags}`, { cwd: ROOT, shell: true, stdio: ['ignore', 2, 2] });
  process.exitCode = status ?? 1;
}
