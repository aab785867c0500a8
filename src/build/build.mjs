// Builds the command, its workers, the viewer and the library: node src/build/build.mjs [OUT_DIR] [--only NAME,NAME]
import { chmodSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { bundlesFor, launcherBundle } from './bundles.mjs';
import { ROOT } from './project.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
const out = resolve(positionals[0] ?? join(ROOT, 'dist'));
const wanted = values.only?.split(',');

mkdirSync(out, { recursive: true });
linkPackages();

// Each bundle stands alone, so that one build reports every fault and still gives the commands that have none.
const bundles = bundlesFor(out).filter(({ name }) => !wanted || wanted.includes(name));
const outcomes = await Promise.allSettled([...bundles, launcherBundle(out)].map(({ options }) => build(options)));
const failed = bundles.filter((_, i) => outcomes[i].status === 'rejected').map(({ name }) => name);
chmodSync(join(out, 'leadsto.cjs'), 0o755);

if (outcomes.some(({ status }) => status === 'rejected')) {
  console.error(`Could not build: ${failed.join(', ')}`);
  process.exitCode = 1;
}

/** A build outside the project still needs the packages that are not bundled. */
function linkPackages() {
  const link = join(out, 'node_modules');
  const isInside = !relative(ROOT, out).startsWith('..') && out.startsWith(ROOT);
  if (!isInside && !existsSync(link)) symlinkSync(join(ROOT, 'node_modules'), link, 'junction');
}
