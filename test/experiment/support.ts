import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import { onTestFinished } from 'vitest';
import { runExperiment } from '../../src/experiment/run-experiment.js';
import { COMMAND, leadsto } from '../support/cli.js';

/** A level that ends at nine times the rate. */
export const RAMP = `
param rate = 1
time 0 to 10
state level: real
given level = 0 initially
rule climb: level = L ->> level = L + rate
`;

/** The same by chance. The draws have a rule of their own, so that they are the same at every rate. */
export const WALK = `${RAMP.replace('L + rate', 'L + rate * luck')}
state luck: real
given luck = 0.5 initially
rule toss each step: true ->> luck = uniform(0, 1)
`;

/** Each run is a toss that shows heads with the chance p. */
export const COIN = `
param p = 0.5 in 0 to 1
time 0 to 2
state draw: real
given draw = uniform(0, 1)
property heads: eventually draw < p
`;

export const inProcess = (text, options = {}) => runExperiment({ name: 'model.leadsto', text }, options);

export const rowsOf = (text) => parse(text, { columns: true, bom: true }) as Record<string, string>[];
export const readRows = (...path) => rowsOf(readFileSync(join(...path), 'utf8'));
export const column = (rows, name) => rows.map((row) => row[name]);

export const experiment = (cwd, ...args) => leadsto(['experiment', ...args], { cwd });

/** The text of every file below a folder, by its path from there. */
export function filesIn(folder) {
  const names = (readdirSync(folder, { recursive: true }) as string[]).sort();
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(
    files.map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name), 'utf8')]),
  );
}

/** Starts the command and does not wait for it. */
export function start(cwd, ...args) {
  const child = spawn(process.execPath, [COMMAND, 'experiment', ...args], { cwd });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (bytes) => (output.stdout += bytes));
  child.stderr.on('data', (bytes) => (output.stderr += bytes));
  const ended = new Promise<typeof output & { status: number | null }>((resolve) =>
    child.on('close', (status) => resolve({ status, ...output })),
  );
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, output, ended };
}

export async function until(isSo: () => boolean) {
  for (const deadline = Date.now() + 60_000; !isSo(); await sleep(1)) {
    if (Date.now() > deadline) throw new Error(`It never came true: ${isSo}`);
  }
}
