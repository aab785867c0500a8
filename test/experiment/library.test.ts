import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { check } from '../../src/index.js';
import { recordLine } from '../../src/node/experiment/journal.js';
import { loadFile, readTraceFile, runExperimentOnWorkers } from '../../src/node/index.js';
import { scratch } from '../support/cli.js';
import { column, experiment, filesIn, inProcess, readRows, WALK } from './support.js';

// Root may write anywhere, so a read-only disk is played.
const readOnly = vi.hoisted(() => ({ folder: undefined as string | undefined }));
vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  const refusing =
    (work, code) =>
    (path, ...rest) => {
      if (!readOnly.folder || !String(path).startsWith(readOnly.folder)) return work(path, ...rest);
      throw Object.assign(new Error(code), { code });
    };
  return { ...real, mkdirSync: refusing(real.mkdirSync, 'ENOENT'), accessSync: refusing(real.accessSync, 'EROFS') };
});

const DESIGN = { vary: { rate: [1, 2] }, repeat: 3, measures: ['last = final level'] };

describe('an experiment on workers', () => {
  test('gives what one on this thread gives', async () => {
    const path = join(scratch({ 'model.leadsto': WALK }), 'model.leadsto');
    const options = { ...DESIGN, baseline: { rate: 1 } };
    const onProgress = vi.fn();
    expect(await runExperimentOnWorkers(path, { ...options, jobs: 2, onProgress })).toEqual(inProcess(WALK, options));
    expect(onProgress).toHaveBeenLastCalledWith({ done: 6, total: 6 });
  });

  test('keeps an infinite measure in its journal', () => {
    const record = { run: 1, measures: [Infinity, -Infinity, 0.5, 'Infinity', null], verdicts: [] };
    expect(JSON.parse(recordLine(record))).toEqual(record);
  });

  test('can be stopped, and goes on from its folder', async () => {
    const cwd = scratch({ 'model.leadsto': WALK });
    const [output, stop, options] = [
      join(cwd, 'out'),
      new AbortController(),
      { ...DESIGN, repeat: 100, traces: 'none' as const, jobs: 1 },
    ];
    const hasRuns = () => fs.readdirSync(join(output, '.work')).some((name) => name.endsWith('.jsonl'));
    const timer = setInterval(() => fs.existsSync(join(output, '.work')) && hasRuns() && stop.abort('enough'), 1);
    const stopped = runExperimentOnWorkers(join(cwd, 'model.leadsto'), { ...options, output, signal: stop.signal });
    await expect(stopped.finally(() => clearInterval(timer))).rejects.toBe('enough');
    const done: number[] = [];
    const { tables } = await runExperimentOnWorkers(output, { onProgress: (now) => done.push(now.done) });
    expect([done[0] > 0, done[0] < 200, done.at(-1)]).toEqual([true, true, 200]);
    expect(filesIn(output)).toMatchObject(tables);
    await expect(runExperimentOnWorkers(output, { seed: 2 })).rejects.toThrow('does not go with a folder');
  });

  test('opens a finished folder that is read-only, and names the cause for one that lacks runs', async () => {
    const cwd = scratch({ 'model.leadsto': WALK });
    const output = join(cwd, 'out');
    const first = await runExperimentOnWorkers(join(cwd, 'model.leadsto'), {
      ...DESIGN,
      output,
      traces: 'none',
      jobs: 1,
    });
    readOnly.folder = output;
    onTestFinished(() => void (readOnly.folder = undefined));
    expect(await runExperimentOnWorkers(output)).toEqual(first);
    const { contrasts, diagnostics } = await runExperimentOnWorkers(output, { baseline: 'rate=1' });
    expect([contrasts.length, ...column(diagnostics, 'code')]).toEqual([1, 'tables-not-written']);
    await expect(runExperimentOnWorkers(output, { traces: 'all' })).rejects.toThrow('the disk is read-only');
  });
});

describe('a folder that the first release left unfinished', () => {
  // Never write it anew: it stands for the folders that users have. runs.csv is that release's finished table.
  const STORED = join(import.meta.dirname, 'samples/version-1-unfinished');
  function copy() {
    const cwd = scratch();
    fs.cpSync(STORED, cwd, { recursive: true });
    // An outcome that this release would not give.
    const journal = join(cwd, 'folder/.work/node1.4711.k3x.jsonl');
    fs.writeFileSync(journal, fs.readFileSync(journal, 'utf8').replace('3.9140237649036984', '-1'));
    return cwd;
  }

  test.each([[['folder']], [['model.leadsto', '--check', 'cap.leadsto', '--vary', 'cap=1,100', '-o', 'folder']]])(
    'is finished by %j, with its earlier runs made again',
    (args) => {
      const cwd = copy();
      expect(experiment(cwd, ...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('made again') });
      expect(readRows(cwd, 'folder/runs.csv')).toEqual(readRows(STORED, 'runs.csv'));
      expect(readRows(cwd, 'folder/across.csv')).toMatchObject([{ verdict: 'holds', runs: '8' }]);
      expect(fs.existsSync(join(cwd, 'folder/.work'))).toBe(false);
    },
  );

  test('has traces that are checked under what it set in the file of properties', () => {
    const traces = [1, 3].flatMap((run) => readTraceFile(join(STORED, `folder/traces/run-${run}.jsonl`)));
    expect(column(check(loadFile(join(STORED, 'cap.leadsto')), traces), 'verdict')).toEqual(['fails', 'holds']);
  });
});
