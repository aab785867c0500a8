import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { leadsto, RAIN, scratch } from '../support/cli.js';

const FAMILY = `end_time(10). cwa(_). model(post('D':between(1, 2))).
interval([], range(0, 1), [sent]). leadsto([], sent, got, efgh('D', 'D', 1, 1)).`;

const DIVIDING = `time 0 to 10
state n: real
state share: real
given n = 3 initially
rule down: n = N ->> n = N - 1
rule divide: n = N ->> share = 6 / N
`;

function inFolder(files = {}) {
  const cwd = scratch({ 'rain.leadsto': RAIN, ...files });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const rows = (name) => read(name).trim().split(/\r?\n/).slice(1).sort();
  return { cwd, read, rows, run: (...args) => leadsto(['run', ...args], { cwd }) };
}

describe('run', () => {
  test('without -o, prints a summary and a timeline, and writes nothing', () => {
    const { run, cwd } = inFolder();
    const { status, stdout, stderr } = run('rain.leadsto');
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/^rain.leadsto: time 0 to 20, seed 1, 2 states, 2 intervals\n/);
    expect(stdout).toMatch(/^ *wet /m);
    expect(stdout).not.toContain('\x1b');
    expect(readdirSync(cwd)).toEqual(['rain.leadsto']);
  });

  test('--set, --until and --only shape the trace, whatever the case of the extension', () => {
    const { run, rows } = inFolder();
    const { status, stdout } = run('rain.leadsto', '--set', 'lag=2.5', '--until', '9', '--only', 'wet', '-o', 'a.CSV');
    expect([status, stdout]).toEqual([0, '']);
    expect(rows('a.CSV')).toEqual(['wet,6.5,9,true']);
  });

  test.each(['x', 'x(_)', 'x(a)', 'x(_,_)'])('--only %s keeps the values of x, in convert too', (pattern) => {
    const { run, rows, cwd } = inFolder({ 'm.leadsto': 'sort S = a\nstate x(S): real, p\ngiven x(a) = 2, p' });
    expect(run('m.leadsto', '--only', pattern, '-o', 'a.csv').stderr).not.toContain('warning');
    run('m.leadsto', '-o', 'all.jsonl');
    leadsto(['convert', 'all.jsonl', 'b.csv', '--only', pattern], { cwd });
    expect([rows('a.csv'), rows('b.csv')]).toEqual([['"x(a,2)",0,100,true'], ['"x(a,2)",0,100,true']]);
  });

  test('warns of a file in which nothing can happen', () => {
    const { status, stderr } = inFolder({ 'p.leadsto': 'property calm: never storm' }).run('p.leadsto');
    expect([status, stderr]).toEqual([0, expect.stringContaining('no facts and no rules')]);
  });

  test('a seed replays, and another differs', () => {
    const { run, read } = inFolder({ 'dice.leadsto': 'state x: real\ngiven x = uniform(0, 1) initially' });
    const [a, b, c] = ['7', '7', '8'].map((seed) => {
      run('dice.leadsto', '--seed', seed, '-o', 'x.csv');
      return read('x.csv');
    });
    expect(a).toBe(b);
    expect(a).not.toBe(c);
  });

  test('--input feeds recorded facts', () => {
    const { run, rows } = inFolder({ 'log.csv': 'atom;start;end\nrain;12;14,5\n' });
    expect(run('rain.leadsto', '--input', 'log.csv', '--only', 'wet', '-o', 'a.csv').status).toBe(0);
    expect(rows('a.csv')).toEqual(['wet,15,19.5,true', 'wet,5,11,true']);
  });

  test('an input of several traces is refused, rather than mixed', () => {
    const { run } = inFolder({ 'log.csv': 'trace,atom,start,end\na,rain,0,1\nb,rain,3,4\n' });
    const { status, stderr } = run('rain.leadsto', '--input', 'log.csv');
    expect(status).toBe(2);
    expect(stderr).toContain('log.csv holds 2 traces');
  });

  test('a classic family gives a trace for each run', () => {
    const { run, read } = inFolder({ 'post.lt': FAMILY });
    expect(run('post.lt').stdout.match(/^post.lt, post\(\d\)/gm)).toEqual(['post.lt, post(1)', 'post.lt, post(2)']);
    expect(run('post.lt', '-o', 'a.csv').stderr).toContain('2 runs');
    expect(read('a.csv')).toMatch(/post\(2\).*got,3,4|got,3,4.*post\(2\)/);
  });

  test('the same trace is written from any folder', () => {
    const files = { 'a/top.leadsto': 'use "../rain.leadsto"' };
    const { run, read, cwd } = inFolder(files);
    run('a/top.leadsto', '-o', 'one.jsonl');
    run(join(cwd, 'a/top.leadsto'), '-o', 'two.jsonl');
    leadsto(['run', 'top.leadsto', '-o', '../three.jsonl'], { cwd: join(cwd, 'a') });
    expect([read('two.jsonl'), read('three.jsonl')]).toEqual([read('one.jsonl'), read('one.jsonl')]);
  });

  test.each([
    ['wte', 'Did you mean wet?'],
    ['wet(_)', 'Did you mean wet?'],
  ])('--only %s warns that it keeps nothing', (pattern, help) => {
    const { status, stderr } = inFolder().run('rain.leadsto', '--only', pattern);
    expect(status).toBe(0);
    expect(stderr).toContain(`No atom of the run matches ${pattern}`);
    expect(stderr).toContain(help);
  });

  test.each([
    [['rain.leadst'], 'Did you mean rain.leadsto?'],
    [['rain'], 'Did you mean rain.leadsto?'],
    [['.'], 'it is a folder'],
    [['rain.leadsto', '--set', 'lga=1'], 'Did you mean lag?'],
    [['rain.leadsto', '--set', 'lag'], 'NAME=VALUE'],
    [['rain.leadsto', '--set', 'lag=0,5'], 'Write 0.5'],
    [['rain.leadsto', '--until', 'soon'], 'must be a number'],
    [['rain.leadsto', '--seed', '1.5'], 'whole number'],
    [['rain.leadsto', '--only', 'wet('], 'cannot read'],
    [['rain.leadsto', '--sed', '1'], 'Did you mean'],
    [['rain.leadsto', '-o', 'a.txt'], '.jsonl'],
    [['rain.leadsto', '-o', 'out/a.csv'], 'there is no folder out'],
    [['rain.leadsto', '--layout', 'table'], '--layout'],
    [['rain.leadsto', '--input', 'log.csv', '-o', 'log.csv'], 'would destroy it'],
    [['rain.leadsto', '-o', 'a.csv', '--partial', './a.csv'], 'another file'],
    [['log.csv'], 'leadsto plot'],
    [[], 'missing required argument'],
  ])('%j is refused', (args, message) => {
    const { status, stdout, stderr } = inFolder({ 'log.csv': 'atom,start,end\nrain,0,1\n' }).run(...args);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/^\s+at |\[internal]/m);
  });
});

describe('a model that goes wrong in mid-run', () => {
  test('shows the trace so far', () => {
    const { status, stdout, stderr } = inFolder({ 'm.leadsto': DIVIDING }).run('m.leadsto');
    expect(status).toBe(2);
    expect(stderr).toMatch(/m.leadsto:6.*divi/);
    expect(stderr).toContain('--partial');
    expect(stdout).toContain('time 0 to 4');
  });

  test('keeps the earlier output, and writes the trace so far to --partial', () => {
    const { run, read, rows } = inFolder({ 'm.leadsto': DIVIDING, 'a.csv': 'earlier' });
    expect(run('m.leadsto', '--only', 'share(_)', '-o', 'a.csv', '--partial', 'b.csv').status).toBe(2);
    expect(read('a.csv')).toBe('earlier');
    expect(rows('b.csv')).toEqual(['share(2),1,2,true', 'share(3),2,3,true', 'share(6),3,4,true']);
  });

  test('can be asked why on the trace so far', () => {
    const { run, cwd } = inFolder({ 'm.leadsto': DIVIDING });
    run('m.leadsto', '--partial', 'b.jsonl');
    const { status, stdout } = leadsto(['why', 'b.jsonl', 'n(1)', '--at', '2'], { cwd });
    expect(status).toBe(0);
    expect(stdout).toContain('down');
  });
});
