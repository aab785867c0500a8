import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { assetPath, builtPath } from '../../src/node/assets.js';

export const ROOT = assetPath('');

/** The built command's file, for tests that start it themselves. */
export const COMMAND = builtPath('leadsto.cjs');

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Milliseconds, after which the command is killed and `status` is null. */
  timeout?: number;
  /** A cap on Node's heap. */
  megabytes?: number;
}

/** Runs the built command, from the project's root unless `cwd` is given. */
export function leadsto(args: string[], { cwd = ROOT, env, timeout = 100_000, megabytes }: RunOptions = {}) {
  const cap = megabytes ? [`--max-old-space-size=${megabytes}`] : [];
  const { status, stdout, stderr } = spawnSync(process.execPath, [...cap, COMMAND, ...args], {
    cwd,
    env: { ...process.env, ...env },
    timeout,
    killSignal: 'SIGKILL',
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr };
}

/** A new folder with these files in it, which is removed when the test ends. Call it inside a test. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'leadsto-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Five lines, in which `wet` holds on [5, 11). */
export const RAIN = `param lag = 1
time 0 to 20
state rain, wet
given rain during 2 to 6
rule soak: rain ->>[lag, lag, 2, 4] wet
`;
