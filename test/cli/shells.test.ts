import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { addVaried } from '../../src/cli/commands/experiment-values.js';
import { parseNumber, repeated } from '../../src/cli/flags.js';
import { report } from '../../src/cli/output.js';
import { warnOfRepeats } from '../../src/cli/repeats.js';
import { setOption } from '../../src/cli/term-flags.js';
import { withTraceReading } from '../../src/cli/trace-options.js';
import { expandWildcards } from '../../src/cli/wildcards.js';
import { commandLine } from '../../src/core/command-line.js';
import { until } from '../experiment/support.js';
import { COMMAND, leadsto, scratch } from '../support/cli.js';

vi.mock('../../src/cli/output.js', () => ({ report: vi.fn() }));
afterEach(() => void (vi.mocked(report).mockClear(), vi.unstubAllGlobals()));
const warnings = () => vi.mocked(report).mock.calls.flatMap(([found]) => found.map(({ message }) => message));

test.each([
  ['--at 1 --at 2', ['--at 2 replaces --at 1, which has no effect.']],
  ['--set a=1 --set b=2 --set a=3', ['--set a=3 replaces --set a=1, which has no effect.']],
  ['--column a=time --column a=end', ['--column a=end replaces --column a=time, which has no effect.']],
  ['--span 0:5 --span :9', ['--span :9 replaces --span 0:5, which has no effect.']],
  ['--at 1 --at 1.0 --set a=f(x) --set b=2 --tag x --tag y --open p --open q --dark --dark', []],
])('the flags %s draw %j', (args, expected) => {
  const command = withTraceReading(new Command().addOption(setOption()))
    .option('--at <time>', '', parseNumber, 5)
    .option('--tag <text>', '', repeated(String))
    .option('--dark');
  warnOfRepeats(command);
  command.parse(args.split(' '), { from: 'user' });
  expect(warnings()).toEqual(expected);
});

describe('on Windows', () => {
  test('a list whose commas PowerShell has taken does not pass for one value', () => {
    expect(addVaried('mode=on off')).toEqual({ mode: ['on off'] });
    expect(warnings()).toEqual([expect.stringContaining('one condition and not 2')]);
    expect(() => addVaried('rate=0.1 0.5')).toThrow('--vary "rate=0.1,0.5"');
    expect(() => addVaried('rate=0:1:0.5 7')).toThrow('--vary "rate=0:1:0.5,7"');
    for (const list of ["a='Deep Blue'", 'a=Deep Blue, Watson', 'a=0 : 1 : 0.5']) addVaried(list);
    expect(warnings()).toHaveLength(1);
  });

  test('wildcards are expanded as sh does it', () => {
    const cwd = scratch(
      Object.fromEntries(['a (1)/b.csv', 'a (1)/a.csv', 'a (1)/.c.csv', 'd/a.csv', 'e'].map((name) => [name, ''])),
    );
    const command = new Command().argument('<files...>');
    expandWildcards(command);
    const inside = (...paths) => paths.map((path) => join(cwd, path));
    command.parse(inside('a (1)/*.csv', '*/a.cs?', 'none/*.tr', 'plain'), { from: 'user' });
    expect(command.processedArgs).toEqual([
      inside('a (1)/a.csv', 'a (1)/b.csv', 'a (1)/a.csv', 'd/a.csv', 'none/*.tr', 'plain'),
    ]);
  });

  test.each([
    ['win32', ['my runs\\', "it's", 'a,b', '$5', '--replay'], `leadsto "my runs\\\\" "it's" "a,b" '$5' --replay`],
    ['linux', ['my runs', "it's", 'a,b'], `leadsto 'my runs' 'it'\\''s' a,b`],
  ])('printed commands have the quotes of %s', (platform, words, expected) => {
    vi.stubGlobal('process', { ...process, platform });
    expect(commandLine(...words)).toBe(expected);
  });

  test('check takes a plain folder and a wildcard', () => {
    const log = (end) => `atom,start,end,value\na,0,${end},true\n`;
    const cwd = scratch({
      'p.leadsto': 'property p: a at 1',
      'logs/1.csv': log(2),
      'logs/2.csv': log(3),
      'logs/notes.md': '',
    });
    const [folder, wildcard] = ['logs', 'logs/*.csv'].map((path) =>
      leadsto(['check', 'p.leadsto', path, '-q'], { cwd }),
    );
    expect(folder).toMatchObject({ status: 0, stdout: expect.stringContaining('2 hold') });
    expect(wildcard).toEqual(folder);
  });
});

describe.skipIf(process.platform === 'win32')('a signal', () => {
  const LONG = 'time 0 to 400000\nstate x: real\ngiven x = 0 initially\nrule up: x = X ->> x = X + 0.1';
  const leftIn = (cwd) =>
    (readdirSync(cwd, { recursive: true }) as string[]).filter((name) => /\.(tmp|lock)$/.test(name));

  test.each([
    ['SIGTERM', ['run', 'model.leadsto', '-o', 'earlier.csv']],
    ['SIGHUP', ['experiment', 'model.leadsto', '--repeat', '50', '--shard', '1/2', '--jobs', '1', '-o', 'out']],
  ] as const)('%s in mid-write ends %j, and leaves no draft or lock', async (signal, args) => {
    const cwd = scratch({ 'model.leadsto': LONG, 'earlier.csv': 'mine' });
    const child = spawn(process.execPath, [COMMAND, ...args], { cwd, stdio: 'ignore' });
    const ended = once(child, 'close');
    await until(() => leftIn(cwd).some((name) => name.endsWith('.tmp')));
    child.kill(signal);
    expect(await ended).toEqual([null, signal]);
    expect([leftIn(cwd), readFileSync(join(cwd, 'earlier.csv'), 'utf8')]).toEqual([[], 'mine']);
  });
});
