// Runs the paper's trials with the built command, and writes their traces, figure and page: node src/build/start.mjs [FOLDER]
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { ROOT } from './project.mjs';

const COMMAND = resolve(process.env.LEADSTO_DIST ?? join(ROOT, 'dist'), 'leadsto.cjs');
const EXPERIMENT = 'specs/sam-trap/experiment.leadsto';
const TRIALS = {
  full_off: 'Full awareness, surprise\u00a0off',
  full_on: 'Full awareness, surprise\u00a0on',
  reduced_off: 'Reduced awareness, surprise\u00a0off',
  reduced_on: 'Reduced awareness, surprise\u00a0on',
};
const PANELS = ['Surprise', 'Actions and events', 'Flight path after the launch (km)'];

const folder = relative(ROOT, resolve(process.argv[2] ?? join(ROOT, 'traces')));
const traces = Object.keys(TRIALS).map((name) => join(folder, `${name}.jsonl`));
const [figure, page] = ['svg', 'html'].map((extension) => join(folder, `sam-trap.${extension}`));

const results = mkdtempSync(join(tmpdir(), 'leadsto-'));
process.on('exit', () => rmSync(results, { recursive: true, force: true }));
process.chdir(ROOT);
mkdirSync(folder, { recursive: true });

leadsto('experiment', EXPERIMENT, '--traces', 'all', '-o', results);
Object.keys(TRIALS).forEach((name, i) => copyFileSync(join(results, 'traces', `${name}.jsonl`), traces[i]));
const labels = Object.values(TRIALS).flatMap((label) => ['--label', label]);
const panels = PANELS.flatMap((title) => ['--panel', title]);
leadsto('plot', ...traces, ...labels, ...panels, '--time-label', 'time (s)', '-o', figure);
leadsto('view', EXPERIMENT, ...traces, '-o', page);

console.log(`\nTraces: ${traces.join(', ')}\nFigure: ${figure}`);
console.log(`To explore the four trials, open this page in a browser: ${page}`);

/** A verdict that is not as expected gives 1, and its traces are then worth a look. */
function leadsto(...args) {
  const { status, stderr } = spawnSync(process.execPath, [COMMAND, ...args], { stdio: ['ignore', 'inherit', 'pipe'] });
  if (status === 0) return;
  process.stderr.write(stderr);
  process.exitCode = status ?? 2;
  if (status !== 1) process.exit();
}
