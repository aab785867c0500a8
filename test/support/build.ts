import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

/**
 * Builds once for the whole test run, into LEADSTO_DIST or dist/. With LEADSTO_BUILD=run,check only those parts are
 * built, and with LEADSTO_BUILD=none nothing is. A build into a folder of one's own may fail in part.
 */
export function setup() {
  const { LEADSTO_DIST: folder, LEADSTO_BUILD: only } = process.env;
  if (only === 'none') return;
  const script = resolve(import.meta.dirname, '../../src/build/build.mjs');
  const args = [script, ...(folder ? [folder] : []), ...(only ? ['--only', only] : [])];
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0 && !folder) throw new Error('The build failed.');
}
