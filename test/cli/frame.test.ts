import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMAND, leadsto, RAIN, ROOT, scratch } from '../support/cli.js';

const RELEASED = ['run', 'check', 'experiment', 'why', 'plot', 'view', 'convert', 'lint', 'examples'];
const COMMANDS = readdirSync(join(ROOT, 'src/cli/commands')).flatMap((name) => /^([a-z]+)\.ts$/.exec(name)?.[1] ?? []);

describe('help', () => {
  test('lists every command', () => {
    const { status, stdout } = leadsto(['--help']);
    expect(status).toBe(0);
    const listed = stdout.split('Commands:')[1].match(/(?<=^ {2})[a-z]+(?= [[<])/gm);
    expect(listed.toSorted()).toEqual([...COMMANDS, 'help'].sort());
    expect(listed.filter((name) => RELEASED.includes(name))).toEqual(RELEASED);
  });

  test.each(COMMANDS)('of %s has an example, and the manual has the command', (name) => {
    const { status, stdout } = leadsto([name, '--help']);
    expect(status).toBe(0);
    expect(stdout).toContain(`Examples:\n  leadsto ${name}`);
    expect(readFileSync(join(ROOT, 'docs/commands.md'), 'utf8')).toContain(`leadsto ${name}`);
  });

  test('the version is the package’s', () => {
    const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    expect(leadsto(['--version']).stdout).toBe(`${version}\n`);
  });

  test.each([
    [[], 'Usage:'],
    [['rnu'], 'Did you mean run?'],
    [['model.leadsto'], 'leadsto run model.leadsto'],
  ])('%j is bad usage', (args, message) => {
    const { status, stdout, stderr } = leadsto(args);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain(message);
  });
});

describe('lint', () => {
  const files = {
    'good.leadsto': RAIN,
    'idle.leadsto': 'state rain, wet\nrule soak: rain ->> wet',
    'bad.leadsto': 'state rain, wet\ngiven rian\nrule soak: rain ->> wte',
  };

  test('reports every error of every file', () => {
    const args = ['lint', 'bad.leadsto', 'none.lt', 'good.leadsto'];
    const { status, stdout, stderr } = leadsto(args, { cwd: scratch(files) });
    expect(status).toBe(2);
    expect(stdout).toBe('bad.leadsto: 2 errors\nnone.lt: 1 error\ngood.leadsto: ok\n');
    expect(stderr).toMatch(/bad.leadsto:2:7[^]*Did you mean rain[^]*bad.leadsto:3:21[^]*Did you mean wet/);
  });

  test('warnings fail only with --strict', () => {
    const cwd = scratch(files);
    expect(leadsto(['lint', 'idle.leadsto'], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/warning/),
    });
    expect(leadsto(['lint', '--strict', 'idle.leadsto'], { cwd }).status).toBe(2);
  });

  test('reads a SCREAM file by itself', () => {
    const cwd = scratch({ 'bad.scream': '(((' });
    expect(leadsto(['lint', 'specs/breakfast/breakfast.scream']).status).toBe(0);
    expect(leadsto(['lint', 'bad.scream'], { cwd }).stderr).toContain('bad.scream:1:');
  });
});

describe('examples', () => {
  const names = readdirSync(join(ROOT, 'specs')).filter((name) => name !== 'lib');

  test('lists each with a sentence', () => {
    const lines = leadsto(['examples']).stdout.trimEnd().split('\n');
    expect(lines.map((line) => line.split(' ')[0])).toEqual(names);
    for (const line of lines) expect(line).toMatch(/^\S+ +\S.*[.?]$/);
  });

  test('each loads where it is copied to', () => {
    const cwd = scratch();
    const files = names.flatMap((name) => leadsto(['examples', name], { cwd }).stdout.split('\n'));
    const entries = files.filter((file) => /(model|experiment)\.leadsto$/.test(file));
    expect(entries.length).toBeGreaterThanOrEqual(names.length);
    expect(leadsto(['lint', ...entries], { cwd }).status).toBe(0);
  });

  test('overwrites nothing', () => {
    const cwd = scratch({ 'mine/model.leadsto': 'my work' });
    expect(leadsto(['examples', 'sam-trap', 'mine'], { cwd }).status).toBe(2);
    expect(readFileSync(join(cwd, 'mine/model.leadsto'), 'utf8')).toBe('my work');
    expect(existsSync(join(cwd, 'mine/experiment.leadsto'))).toBe(false);
  });

  test('suggests a name', () => {
    expect(leadsto(['examples', 'samtrap'], { cwd: scratch() }).stderr).toContain('Did you mean sam-trap?');
  });
});

test('a bytecode cache that is cut short, or is of other code, is passed over', () => {
  const cwd = scratch({ 'rain.leadsto': RAIN });
  cpSync(COMMAND, join(cwd, 'leadsto.cjs'));
  const bundle = join(cwd, 'commands/run.min.cjs');
  cpSync(join(dirname(COMMAND), 'commands/run.min.cjs'), bundle);
  const run = () =>
    spawnSync(process.execPath, ['leadsto.cjs', 'run', 'rain.leadsto'], {
      cwd,
      env: { ...process.env, LEADSTO_DEBUG: '' },
      encoding: 'utf8',
    }).stdout;
  const first = run();
  expect(first).toContain('2 intervals');
  const [cache] = readdirSync(dirname(bundle)).filter((name) => name.endsWith('.cache'));
  truncateSync(join(dirname(bundle), cache), 50_000);
  expect(run()).toBe(first);
  const code = readFileSync(bundle, 'utf8');
  writeFileSync(bundle, code.replace(/^\/\/ ./, '// -').replaceAll('`seed ', '`SEED '));
  expect(run()).toBe(first.replace('seed', 'SEED'));
});
