import {
  appendFileSync,
  readdirSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { describe, expect, test } from 'vitest';
import { namesIn } from '../../src/node/experiment/layout.js';
import { attempt } from '../../src/node/file-errors.js';
import { scratch } from '../support/cli.js';
import { COIN, column, experiment, filesIn, RAMP, readRows, start, until, WALK } from './support.js';

const RUNS = 120;
const STUDY = `${WALK}
property high: eventually level > 5
property paired: forall traces g, h: g.seed = h.seed and g.rate < h.rate implies (final level in g) < (final level in h)
experiment study:
  vary rate = 1, 1.1, 1.2
  repeat ${RUNS / 3}
  until 60
  measure last = final level
`;
const COMMAND = ['model.leadsto', '-o', 'out'];

let uninterrupted;
/** What one command with one worker prints and writes. */
function reference() {
  if (uninterrupted) return uninterrupted;
  const cwd = scratch({ 'model.leadsto': STUDY });
  const { status, stdout } = experiment(cwd, ...COMMAND, '--jobs', '1');
  expect(status).toBe(0);
  return (uninterrupted = { stdout, files: filesIn(join(cwd, 'out')) });
}

const journalsIn = (cwd) => {
  const work = join(cwd, 'out/.work');
  return namesIn(work)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(work, name));
};

/** The runs whose lines are whole, in the journals of unfinished commands. A journal may go while it is read. */
const journalled = (cwd) =>
  journalsIn(cwd)
    .flatMap((path) => (attempt(() => readFileSync(path, 'utf8')) ?? '').split('\n').slice(1, -1))
    .map((line) => JSON.parse(line).run);

const traceOf = (cwd, run) => join(cwd, `out/traces/run-${String(run).padStart(3, '0')}.jsonl`);

describe('any number of workers', () => {
  test.each(['2', '5'])('%s give the bytes that one gives, in every file', (jobs) => {
    const cwd = scratch({ 'model.leadsto': STUDY });
    expect(experiment(cwd, ...COMMAND, '--jobs', jobs).stdout).toBe(reference().stdout);
    expect(filesIn(join(cwd, 'out'))).toEqual(reference().files);
    expect(Object.keys(reference().files)).toHaveLength(RUNS + 5);
  });

  test('decide claims at the same runs, and so do shards', () => {
    const cwd = scratch({ 'model.leadsto': COIN });
    const flags = ['model.leadsto', '--vary', 'p=0.6,0.8,0.99', '--claim', 'heads in at least 90%', '--traces', 'all'];
    for (const shard of ['2/2', '1/2']) experiment(cwd, ...flags, '-o', 'shards', '--shard', shard);
    const [one, ...others] = [
      ['one', '1'],
      ['four', '4'],
      ['shards', '2'],
    ].map(([folder, jobs]) => {
      experiment(cwd, ...flags, '-o', folder, '--jobs', jobs);
      return filesIn(join(cwd, folder));
    });
    expect(column(readRows(cwd, 'one/claims.csv'), 'decision')).toEqual(['refuted', 'refuted', 'supported']);
    expect(others).toEqual([one, one]);
  });
});

describe('a killed command', () => {
  test('loses no finished run, wherever it is killed, and ends as an uninterrupted one does', async () => {
    const cwd = scratch({ 'model.leadsto': STUDY });
    const moments = [
      () => existsSync(join(cwd, 'out')),
      () => existsSync(join(cwd, 'out/manifest.json')),
      ...[1, 30, 70, RUNS].map((runs) => () => journalled(cwd).length >= runs),
      () => existsSync(join(cwd, 'out/summary.csv')),
    ];
    const made = new Map<number, bigint>();
    for (const hasCome of moments) {
      const { child, ended } = start(cwd, ...COMMAND);
      await until(() => child.exitCode !== null || hasCome());
      child.kill('SIGKILL');
      await ended;
      const runs = journalled(cwd);
      expect(new Set(runs).size).toBe(runs.length);
      for (const run of runs) if (!made.has(run)) made.set(run, statSync(traceOf(cwd, run), { bigint: true }).mtimeNs);
    }
    expect(experiment(cwd, ...COMMAND)).toMatchObject({ status: 0, stdout: reference().stdout });
    expect(filesIn(join(cwd, 'out'))).toEqual(reference().files);
    expect(made.size).toBeGreaterThan(0);
    for (const [run, time] of made) expect(statSync(traceOf(cwd, run), { bigint: true }).mtimeNs).toBe(time);
  });

  test('may leave a torn line, a half-written file or no excerpts, and none of them matters', () => {
    const cwd = scratch({ 'model.leadsto': STUDY });
    experiment(cwd, ...COMMAND, '--shard', '1/2');
    appendFileSync(journalsIn(cwd)[0], '{"run":2,"measures":[1');
    writeFileSync(join(cwd, 'out/traces/.run-002.jsonl.k3x.tmp'), '{"format"');
    rmSync(join(cwd, 'out/.work/excerpts'), { recursive: true });
    expect(experiment(cwd, ...COMMAND).stderr).toContain('Resuming: 60 runs done, 60 runs to go.');
    expect(filesIn(join(cwd, 'out'))).toEqual(reference().files);
  });

  test('may leave excerpts that list their terms as objects, whose runs are then made again', () => {
    const cwd = scratch({ 'model.leadsto': STUDY });
    experiment(cwd, ...COMMAND, '--shard', '1/2');
    const folder = join(cwd, 'out/.work/excerpts');
    expect(readdirSync(folder)).toHaveLength(60);
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const excerpt = deserialize(readFileSync(path));
      writeFileSync(path, serialize({ ...excerpt, terms: excerpt.terms.symbols }));
    }
    experiment(cwd, ...COMMAND);
    expect(filesIn(join(cwd, 'out'))).toEqual(reference().files);
  });

  test.skipIf(process.platform === 'win32')('by Ctrl-C says how to go on', async () => {
    const cwd = scratch({ 'model.leadsto': WALK });
    const { child, ended } = start(cwd, ...COMMAND, '--repeat', '1000000');
    await until(() => journalled(cwd).length > 0);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({
      status: 130,
      stderr: expect.stringContaining('To go on: leadsto experiment out'),
    });
    expect(journalled(cwd).length).toBeGreaterThan(0);
  });
});

describe('one folder', () => {
  test('serves two commands and a shard at once', async () => {
    const cwd = scratch({ 'model.leadsto': STUDY });
    const flags = [[], [], ['--shard', '1/3']];
    const ended = await Promise.all(flags.map((more) => start(cwd, ...COMMAND, '--jobs', '1', ...more).ended));
    expect(column(ended, 'status')).toEqual([0, 0, 0]);
    expect(column(ended.slice(0, 2), 'stdout')).toEqual([reference().stdout, reference().stdout]);
    expect(filesIn(join(cwd, 'out'))).toEqual(reference().files);
  });

  test('goes to one of two different experiments that start together', async () => {
    const cwd = scratch({ 'model.leadsto': RAMP });
    const ended = await Promise.all(
      ['rate=1,2', 'rate=3,4'].map((rates) => start(cwd, ...COMMAND, '--vary', rates).ended),
    );
    expect(column(ended, 'status').sort()).toEqual([0, 2]);
    expect(column(readRows(cwd, 'out/runs.csv'), 'rate')).toEqual(ended[0].status === 0 ? ['1', '2'] : ['3', '4']);
  });

  test('gathers shards that ran side by side, without making a run again', async () => {
    const cwd = scratch({ 'model.leadsto': STUDY });
    await Promise.all(
      ['1/3', '2/3', '3/3'].map((shard) => start(cwd, ...COMMAND, '--jobs', '1', '--shard', shard).ended),
    );
    expect(journalled(cwd).sort((a, b) => a - b)).toEqual(Array.from({ length: RUNS }, (_, i) => i + 1));
    rmSync(join(cwd, 'model.leadsto'));
    expect(experiment(cwd, 'out').stderr).not.toContain('Resuming');
    expect(filesIn(join(cwd, 'out'))).toEqual(reference().files);
  });

  test('refuses another model, design or input, with the reason, and is left as it was', () => {
    const input = (end) => `atom,start,end,value\nwind,0,${end},true\n`;
    const model = `${RAMP}state wind\n`;
    const cwd = scratch({ 'model.leadsto': model, 'wind.csv': input(2), 'out/notes.txt': 'mine' });
    const command = [...COMMAND, '--input', 'wind.csv'];
    const refusal = (...more) => {
      const { status, stderr } = experiment(cwd, ...command, ...more);
      expect(status).toBe(2);
      return stderr;
    };
    expect(experiment(cwd, ...command).status).toBe(0);
    const before = filesIn(join(cwd, 'out'));
    expect(refusal('--seed', '2')).toContain('the seed has changed, from 1 to 2');
    expect(refusal('--vary', 'rate=1,2')).toContain('what is varied has changed');
    expect(refusal('--span', '0:1')).toContain('how the input is read has changed');
    writeFileSync(join(cwd, 'wind.csv'), input(3));
    expect(refusal()).toContain('the recorded input has changed');
    writeFileSync(join(cwd, 'model.leadsto'), model.replace('rate = 1', 'rate = 2'));
    expect(refusal()).toContain('the model has changed (model.leadsto:2)');
    expect(filesIn(join(cwd, 'out'))).toEqual(before);

    expect(experiment(cwd, 'model.leadsto', '-o', 'out', '--overwrite', '--traces', 'none').status).toBe(0);
    expect(Object.keys(filesIn(join(cwd, 'out')))).toEqual([
      'journal.jsonl',
      'manifest.json',
      'notes.txt',
      'runs.csv',
      'summary.csv',
    ]);
  });

  test('that cannot take a trace stops the command, and the run is not blamed', () => {
    const cwd = scratch({ 'model.leadsto': RAMP });
    mkdirSync(join(cwd, 'out/traces/run-2.jsonl'), { recursive: true });
    const flags = [...COMMAND, '--vary', 'rate=1,2,3', '--jobs', '1'];
    expect(experiment(cwd, ...flags)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('Cannot write'),
    });
    rmSync(join(cwd, 'out/traces/run-2.jsonl'), { recursive: true });
    expect(experiment(cwd, ...flags).status).toBe(0);
    expect(column(readRows(cwd, 'out/runs.csv'), 'status')).toEqual(['ok', 'ok', 'ok']);
  });

  test("never replaces a runs.csv that is not an experiment's", () => {
    const cwd = scratch({ 'model.leadsto': RAMP, 'out/runs.csv': 'mine' });
    expect(experiment(cwd, ...COMMAND)).toMatchObject({ status: 2, stderr: expect.stringContaining('no manifest') });
    expect(filesIn(join(cwd, 'out'))).toEqual({ 'runs.csv': 'mine' });
  });
});

describe('limits', () => {
  const sized = (body) => scratch({ 'model.leadsto': `param size = 1\n${body}` });
  const LONG = RAMP.replace('time 0 to 10', 'time 0 to size');

  test('a run that passes its time is an error row, and the others go on', () => {
    const cwd = sized(LONG);
    const { status } = experiment(cwd, ...COMMAND, '--vary', 'size=5,1e9,7', '--time-limit', '1.5', '--jobs', '1');
    const rows = readRows(cwd, 'out/runs.csv');
    expect([status, ...column(rows, 'status')]).toEqual([2, 'ok', 'error', 'ok']);
    expect(rows[1].message).toBe('It passed the time limit of 1.5 s (--time-limit).');
  });

  test('so is one that is stuck inside a single instant', () => {
    const cwd = sized(`sort N = 1 to size
state n(N), found
given n(_)
define found: n(A) and n(B) and n(C) and n(D) and sin(A * B + C * D) > 2`);
    experiment(cwd, ...COMMAND, '--vary', 'size=2,2000,3', '--time-limit', '1.5', '--jobs', '1');
    expect(column(readRows(cwd, 'out/runs.csv'), 'message')).toEqual(['', expect.stringContaining('time limit'), '']);
  });

  test('so is one that passes its memory, and a higher limit tries it again', () => {
    const cwd = sized(`time 0 to size
sort N = 1 to 1000
state level(N): real
given level(_) = 0 initially
rule count: level(K) = L ->> level(K) = L + 1`);
    const flags = [...COMMAND, '--vary', 'size=2,2500,3', '--traces', 'none', '--jobs', '1'];
    // This measure needs the whole history of every level.
    flags.push('--measure', 'leads = episodes of (level(1) > level(2))');
    experiment(cwd, ...flags, '--memory-limit', '40');
    expect(column(readRows(cwd, 'out/runs.csv'), 'message')).toEqual([
      '',
      'It passed the memory limit of 40 MB (--memory-limit).',
      '',
    ]);
    expect(experiment(cwd, ...flags)).toMatchObject({ status: 0, stderr: expect.stringContaining('1 run to go') });
  });
});
