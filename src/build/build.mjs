// Builds the command, its workers, the viewer and the library: node src/build/build.mjs [OUT_DIR] [--only NAME,NAME]
// The names are those of the commands, and workers, viewer and library.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { bundlesFor, launcherBundle } from './bundles.mjs';
import { noticesFor } from './notices.mjs';
import { ROOT } from './project.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
const out = resolve(positionals[0] ?? join(ROOT, 'dist'));
const isWanted = (name) => values.only?.split(',').includes(name) ?? true;

prepareFolder();

// Each bundle stands alone, so that one build reports every fault and still gives the commands that have none.
const bundles = [...bundlesFor(out).filter(({ name }) => isWanted(name)), launcherBundle(out)];
const outcomes = await Promise.allSettled(bundles.map(({ options }) => build(options)));
const failed = bundles.filter((_, i) => outcomes[i].status === 'rejected').map(({ name }) => name);
chmodSync(join(out, 'leadsto.cjs'), 0o755);
// See importModule in src/node/assets.ts.
writeFileSync(join(out, 'import.cjs'), 'module.exports = (name) => import(name);\n');

if (failed.length > 0) {
  console.error(`Could not build: ${failed.join(', ')}`);
  process.exit(1);
}
if (isWanted('library')) writeTypes();
if (isWanted('run')) warmCache();
if (!values.only) writeFileSync(join(out, 'NOTICES.txt'), noticesFor(outcomes.map(({ value }) => value.metafile)));

function prepareFolder() {
  for (const folder of [join(out, 'commands'), join(out, 'workers')]) {
    mkdirSync(folder, { recursive: true });
    for (const name of readdirSync(folder)) if (name.endsWith('.cache')) rmSync(join(folder, name), { force: true });
  }
  // The names of the library's files follow its source, so old ones would pile up.
  if (isWanted('library')) rmSync(join(out, 'library'), { recursive: true, force: true });
  // A build outside the project still needs the packages that are not bundled.
  const link = join(out, 'node_modules');
  if (!out.startsWith(ROOT + sep) && !existsSync(link)) symlinkSync(join(ROOT, 'node_modules'), link, 'junction');
}

function writeTypes() {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const args = ['-p', join(ROOT, 'src/build/tsconfig.types.json'), '--outDir', join(out, 'library/types')];
  execFileSync(process.execPath, [tsc, ...args], { stdio: 'inherit' });
}

/** A first run leaves the bytecode that lets later ones start quickly, even if the folder is read-only by then. */
function warmCache() {
  spawnSync(process.execPath, [join(out, 'leadsto.cjs'), 'run', join(ROOT, 'specs/first/model.leadsto')]);
}
