import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(fileURLToPath(new URL('../..', import.meta.url)));

export const MANIFEST = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** The paths, from the project's root, of the files in a folder whose names match. */
export function filesIn(folder, pattern, { recursive = false } = {}) {
  if (!existsSync(join(ROOT, folder))) return [];
  return readdirSync(join(ROOT, folder), { recursive })
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .sort();
}

/** The text of each file of the standard library, by the name under which models read it. */
export function standardLibrary() {
  return Object.fromEntries(
    filesIn('specs/lib', /\.leadsto$/).map((path) => [
      `std:${basename(path, '.leadsto')}`,
      readFileSync(join(ROOT, path), 'utf8'),
    ]),
  );
}
