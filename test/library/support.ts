import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { builtPath } from '../../src/node/assets.js';
import { ROOT, scratch } from '../support/cli.js';

/** Runs a user's program that imports the built package, in a new folder with these files. */
export function runProgram(program, files = {}) {
  const manifest = readFileSync(join(ROOT, 'package.json'));
  const cwd = scratch({ ...files, 'program.mjs': program, 'node_modules/leadsto/package.json': manifest });
  symlinkSync(builtPath('.'), join(cwd, 'node_modules/leadsto/dist'), 'junction');
  return { cwd, ...spawnSync(process.execPath, ['program.mjs'], { cwd, encoding: 'utf8' }) };
}
