import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jobScript } from '../../src/node/experiment/job-script.js';
import { leadsto, scratch } from '../support/cli.js';
import { column, experiment, filesIn, inProcess, RAMP, readRows, WALK } from './support.js';

describe('flags', () => {
  const CLASSIC = `end_time(4). constant(divisor, 1). cwa(_).
interval([], range(0, 1), go).
leadsto([], go, share(6 / divisor), efgh(0, 0, 1, 3)).`;
  const PROPERTIES = `denotes(positive, exists([i:interval, x:real], and(holds(state(trace1, time(i)), share(x), true), x > 0))).
denotes(all_go, forall([g:'TRACE'], holds(state(g, 0), go, true))).`;

  test('sweep a classic model, with classic properties on each run and across runs', () => {
    const cwd = scratch({ 'model.lt': CLASSIC, 'checks.fm': PROPERTIES });
    const flags = ['--vary', 'divisor=-1,2', '--check', 'checks.fm', '--measure', 'last = final share'];
    expect(experiment(cwd, 'model.lt', ...flags, '-o', 'deep/out').status).toBe(1);
    expect(readFileSync(join(cwd, 'deep/out/runs.csv'), 'utf8')).toBe(
      'run,divisor,repeat,seed,status,last,positive,vacuous,message\n1,-1,1,1,ok,-6,fails,,\n2,2,1,1,ok,3,holds,,\n',
    );
    expect(readRows(cwd, 'deep/out/across.csv')).toMatchObject([{ property: 'all_go', verdict: 'holds' }]);
  });

  test('an unfinished classic property and a misspelt atom are reported, and the runs are still made', () => {
    const checks = `${PROPERTIES.replace('share(x)', 'shares(x)')}\ndenotes(unfinished, forall([i:intervl], true)).`;
    const cwd = scratch({ 'model.lt': CLASSIC, 'checks.fm': checks });
    const { status, stderr } = experiment(cwd, 'model.lt', '--check', 'checks.fm', '--repeat', '2', '-o', 'out');
    expect([status, ...column(readRows(cwd, 'out/runs.csv'), 'positive')]).toEqual([2, 'fails', 'fails']);
    expect(stderr).toContain('Did you mean interval?');
    expect(stderr.match(/In every run: shares/g)).toHaveLength(1);
  });

  test('a divisor swept over -1, 0, 1 gives ok, error, ok', () => {
    const cwd = scratch({ 'model.lt': CLASSIC });
    const { status, stderr } = experiment(cwd, 'model.lt', '--vary', 'divisor=-1:1:1', '-o', 'out');
    expect([status, ...column(readRows(cwd, 'out/runs.csv'), 'status')]).toEqual([2, 'ok', 'error', 'ok']);
    expect(stderr).toContain('error: run 2 (divisor=0): model.lt:3:');
  });

  test('0:0.3:0.1 is four values, and a list may hold ranges, terms and quoted commas', () => {
    const cwd = scratch({ 'model.leadsto': `${RAMP}param label = a` });
    experiment(cwd, 'model.leadsto', '--vary', 'rate=0:0.3:0.1, 7', '-o', 'a');
    experiment(cwd, 'model.leadsto', '--vary', "label=f(a,b),'x,y',Deep Blue", '-o', 'b');
    expect(column(readRows(cwd, 'a/runs.csv'), 'rate')).toEqual(['0', '0.1', '0.2', '0.3', '7']);
    expect(column(readRows(cwd, 'b/runs.csv'), 'label')).toEqual(['f(a,b)', 'x,y', 'Deep Blue']);
  });

  test.each([
    [['--vary', 'rate=0:1:0'], 'cannot be 0'],
    [['--vary', 'rate='], 'empty'],
    [['--vary', 'rate=1,,2'], 'missing'],
    [['--vary', 'rate=0:1'], 'FROM:TO:STEP'],
    [['--vary', 'rat=1,2'], 'Did you mean rate?'],
    [['--vary', 'rate=1', '--vary', 'rate=2'], 'varied twice'],
    [['--shard', '0/4'], 'K from 1 to N'],
    [['--claim', 'high mostly'], 'in at least 90%'],
    [['--input', 'none.csv'], 'no file none.csv'],
    [['--tasks', '3'], 'needs --slurm'],
    [['--slurm', '--sbatch=--array=1-3'], 'cannot be passed to sbatch'],
  ])('%j is refused before anything is written', (flags, message) => {
    const cwd = scratch({ 'model.leadsto': RAMP });
    const { status, stdout, stderr } = experiment(cwd, 'model.leadsto', '-o', 'out', ...flags);
    expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
    expect(existsSync(join(cwd, 'out'))).toBe(false);
  });

  test('a dry run counts the runs and writes nothing', () => {
    const cwd = scratch({ 'model.leadsto': RAMP });
    const { stdout } = experiment(
      cwd,
      'model.leadsto',
      '--vary',
      'rate=0:0.3:0.1',
      '--repeat',
      '500',
      '--dry-run',
      '-o',
      'out',
    );
    expect(stdout).toBe('2,000 runs: 4 conditions, 500 repeats of each.\n');
    expect(existsSync(join(cwd, 'out'))).toBe(false);
  });

  test('only failing traces are kept if so asked, and the others can be had later', () => {
    const cwd = scratch({ 'model.leadsto': `${RAMP}property high: eventually level > 10` });
    const traces = () => Object.keys(filesIn(join(cwd, 'out/traces')));
    experiment(cwd, 'model.leadsto', '--vary', 'rate=2,1,3', '--traces', 'failing', '-o', 'out');
    experiment(cwd, 'out');
    expect(traces()).toEqual(['run-2.jsonl']);
    experiment(cwd, 'out', '--traces', 'all');
    expect(traces()).toEqual(['run-1.jsonl', 'run-2.jsonl', 'run-3.jsonl']);
  });

  test('the library gives the tables that the command writes', () => {
    const text = `${WALK}property high: eventually level > 4\nexperiment e:\n vary rate = 1, 2\n repeat 4\n measure last = final level`;
    const cwd = scratch({ 'model.leadsto': text });
    experiment(cwd, 'model.leadsto', '-o', 'out');
    expect(Object.keys(inProcess(text).tables).sort()).toEqual(['runs.csv', 'summary.csv']);
    expect(filesIn(join(cwd, 'out'))).toMatchObject(inProcess(text).tables);
  });
});

describe('replay', () => {
  const FILES = {
    'model.leadsto': `${WALK}state wind\nproperty calm: never wind`,
    'study/wind.csv': 'atom,start,end,value\nwind,2,4,true\n',
    'study/e.leadsto': `use "../model.leadsto"
experiment e:
  variant still
  variant windy: input "wind.csv"
  repeat 3
  measure last = final level`,
  };

  test('needs only the folder, wherever it has moved, and gives the kept trace and the evidence', () => {
    const [first, cwd] = [scratch(FILES), scratch()];
    experiment(first, 'study/e.leadsto', '-o', 'out');
    cpSync(join(first, 'out'), join(cwd, 'moved'), { recursive: true });
    const { status, stdout, stderr } = experiment(cwd, 'moved', '--replay', '5', '-o', 'run.jsonl');
    expect(filesIn(cwd)['run.jsonl']).toBe(filesIn(cwd)['moved/traces/windy-2.jsonl']);
    expect(stdout).toContain(`last = ${readRows(cwd, 'moved/runs.csv')[4].last}`);
    expect(stdout).toMatch(/calm.*fails|fails.*calm/);
    expect(stderr).not.toContain('replay-differs');
    expect(status).toBe(1);
    expect(experiment(cwd, 'moved', '--replay', '7').stderr).toContain('from 1 to 6');
    expect(experiment(cwd, 'moved', '--seed', '7').stderr).toContain('--seed does not go with a folder');
  });

  test("a row's seed gives its run to leadsto run too", () => {
    const cwd = scratch({ 'model.leadsto': WALK });
    experiment(cwd, 'model.leadsto', '--repeat', '2', '--measure', 'last = final level', '-o', 'out');
    const { seed, last } = readRows(cwd, 'out/runs.csv')[1];
    leadsto(['run', 'model.leadsto', '--seed', seed, '-o', 'run.csv'], { cwd });
    expect(column(readRows(cwd, 'run.csv'), 'atom')).toContain(`level(${last})`);
  });
});

describe('a stored folder of version 1', () => {
  // Never write it anew: it stands for the folders that users have.
  const STORED = join(import.meta.dirname, 'samples/version-1');
  const copy = (edit = (text) => text, file = 'manifest.json') => {
    const cwd = scratch();
    cpSync(STORED, join(cwd, 'out'), { recursive: true });
    writeFileSync(join(cwd, 'out', file), edit(readFileSync(join(STORED, file), 'utf8')));
    return cwd;
  };
  const fromOtherRelease = (text) => text.replace(/"leadsto": ".*"/, '"leadsto": "0.0.1"');

  test('is shown with its own results, whichever release made it', () => {
    const cwd = copy(fromOtherRelease);
    expect(experiment(cwd, 'out')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Everything is as expected.'),
    });
    for (const table of ['runs.csv', 'summary.csv', 'claims.csv', 'across.csv'])
      expect(readRows(cwd, 'out', table)).toMatchObject(readRows(STORED, table));
  });

  test('replays as it was recorded, and says so if it does not', () => {
    expect(experiment(copy(fromOtherRelease), 'out', '--replay', '2')).toMatchObject({ status: 0, stderr: '' });
    const edited = copy((text) => text.replace(/("run":2,"measures":\[)[^,\]]+/, '$1-1'), 'journal.jsonl');
    expect(experiment(edited, 'out', '--replay', '2').stderr).toContain('differs from the recorded');
  });

  test('keeps its results when its traces have been deleted', () => {
    const cwd = copy((text) => text.replace(/"traces": "\w+"/, '"traces": "all"'));
    rmSync(join(cwd, 'out/traces'), { recursive: true });
    expect(experiment(cwd, 'out').stderr).not.toContain('made again');
    expect(filesIn(join(cwd, 'out'))['summary.csv']).toBe(filesIn(STORED)['summary.csv']);
  });

  test('has all its runs made again when it needs any more', () => {
    const cwd = copy((text) => text.replace(/("run":2,"measures":\[)[^,\]]+/, '$1-1'), 'journal.jsonl');
    const { status, stderr } = experiment(cwd, 'out', '--traces', 'all');
    expect([status, stderr]).toEqual([0, expect.stringContaining('They are made again.')]);
    expect(readRows(cwd, 'out/runs.csv')).toEqual(readRows(STORED, 'runs.csv'));
  });

  test.each([
    ['a newer format', (text) => text.replace('"version": 1', '"version": 2'), 'Update leadsto.'],
    ['an edit', (text) => text.replace('"seed": 1', '"seed": 2'), 'edited or damaged'],
    ['a cut', (text) => text.slice(0, 300), 'damaged'],
  ])('is refused after %s', (_, edit, message) => {
    expect(experiment(copy(edit), 'out')).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

test.skipIf(process.platform === 'win32')("the job script's paths stay text, and each task gets its own shard", () => {
  const path = `it's $(touch ran) \`touch ran\` "a b"\n#SBATCH *`;
  const cwd = scratch({ 'job.sh': jobScript(['printf', '%s|', path]) });
  const env = { PATH: process.env.PATH, SLURM_ARRAY_TASK_ID: '1', SLURM_CPUS_PER_TASK: '4' };
  const { stdout } = spawnSync('sh', ['job.sh', '20', '3', '17', '19'], { cwd, env, encoding: 'utf8' });
  expect(stdout).toBe(`${path}|--jobs|4|--shard|17/20|`);
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});
