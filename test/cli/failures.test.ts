import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { COMMAND, leadsto, RAIN, scratch } from '../support/cli.js';

const counting = (end) => `time 0 to ${end}
state n: real
state never_true
given n = 0 initially
rule up: n = N ->> n = N + 1
`;

/** Runs a line of the shell in which `leadsto` is the built command. */
function shell(line, cwd, env = {}) {
  const script = `leadsto() { "$NODE" "$COMMAND" "$@"; }; ${line}`;
  const variables = { ...process.env, NODE: process.execPath, COMMAND, ...env };
  return spawnSync('bash', ['-c', script], { cwd, env: variables, encoding: 'utf8', timeout: 60_000 });
}

function begin(args, cwd) {
  const child = spawn(process.execPath, [COMMAND, ...args], { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  const seen = { stderr: '' };
  child.stderr.on('data', (text) => (seen.stderr += text));
  return { child, seen, closed: once(child, 'close') };
}

describe('each limit refuses a runaway input, in 400 MB and a minute', () => {
  const cases = [
    ['nesting', 'm.leadsto', `state p\ngiven p\nrule r: ${'('.repeat(1e5)}p${')'.repeat(1e5)} ->> p`, 3],
    ['nesting', 'm.lt', `end_time(5).\ninterval(0, 1, ${'f('.repeat(1e5)}a${')'.repeat(1e5)}).`, 2],
    ['expansion', 'm.leadsto', 'sort N = 1 to 100000\nstate p(N, N, N)\ngiven p(A, B, C)', 3],
    ['expansion', 'm.lt', 'end_time(5).\ninterval([k:between(1, 1000000000000)], range(0, 1), [p(k)]).', 2],
    ['rounds', 'm.leadsto', 'state n(integer)\ngiven n(0)\ndefine n(K + 1): n(K)', 3],
    ['atoms', 'm.leadsto', 'state n(integer)\ngiven n(1)\nrule split: n(K) ->> n(2 * K) and n(2 * K + 1)', 3],
  ];
  test.each(cases)('--max-%s in %s', (limit, file, text, line) => {
    const cwd = scratch({ [file]: text });
    const { status, stderr } = leadsto(['run', file], { cwd, megabytes: 400, timeout: 60_000 });
    expect(stderr).toContain(`--max-${limit}`);
    expect(stderr).toContain(`${file}:${line}`);
    expect(status).toBe(2);
  });
});

describe('each limit moves with its flag', () => {
  test.each([
    ['nesting', '5', '50', 'state p\ngiven p\nrule r: ((((((((p)))))))) ->> p'],
    ['file-size', '0.001', '0.01', `${RAIN}# ${'-'.repeat(2000)}`],
    ['expansion', '50', '500', 'sort N = 1 to 100\nstate p(N)\ngiven p(A)'],
    ['atoms', '50', '500', 'sort N = 1 to 100\nstate p(N)\ngiven p(A)'],
    ['rounds', '50', '500', 'state n(integer)\ngiven n(0)\ndefine n(K + 1): n(K) and K < 100'],
  ])('--max-%s', (limit, low, high, text) => {
    const cwd = scratch({ 'm.leadsto': text });
    const [refused, allowed] = [low, high].map((n) => leadsto(['run', 'm.leadsto', `--max-${limit}`, n], { cwd }));
    expect([refused.status, allowed.status]).toEqual([2, 0]);
    expect(refused.stderr).toContain(`--max-${limit}`);
  });
});

describe.skipIf(process.platform === 'win32')('output', () => {
  test('a write that fails half way leaves the earlier file, and no other', () => {
    const cwd = scratch({ 'm.leadsto': counting(20_000), 'a.csv': 'earlier' });
    const { status, stderr } = shell('ulimit -f 64; leadsto run m.leadsto -o a.csv', cwd);
    expect(stderr).toContain('Cannot write a.csv');
    expect(status).toBe(2);
    expect(readFileSync(join(cwd, 'a.csv'), 'utf8')).toBe('earlier');
    expect(readdirSync(cwd)).toEqual(['a.csv', 'm.leadsto']);
  });

  test.skipIf(!existsSync('/dev/full'))('a full disk is named', () => {
    const { status, stderr } = shell('leadsto run m.leadsto >/dev/full', scratch({ 'm.leadsto': RAIN }));
    expect(stderr).toContain('Cannot write standard output: the disk is full.');
    expect(status).toBe(2);
  });

  test('a closed pipe is not an error', async () => {
    const { child, seen, closed } = begin(['run', 'm.leadsto'], scratch({ 'm.leadsto': RAIN }));
    child.stdout.destroy();
    expect([(await closed)[0], seen.stderr]).toEqual([0, '']);
  });

  test('a replaced file keeps its permissions, and a link stays a link', () => {
    const cwd = scratch({ 'm.leadsto': RAIN, 'a.csv': 'earlier' });
    chmodSync(join(cwd, 'a.csv'), 0o600);
    symlinkSync('a.csv', join(cwd, 'link.csv'));
    leadsto(['run', 'm.leadsto', '-o', 'link.csv'], { cwd });
    expect(readFileSync(join(cwd, 'a.csv'), 'utf8')).toContain('wet,5,11');
    expect(statSync(join(cwd, 'a.csv')).mode & 0o777).toBe(0o600);
    expect(lstatSync(join(cwd, 'link.csv')).isSymbolicLink()).toBe(true);
  });

  test('Ctrl-C ends a long run, says how far it came, and leaves the earlier file', async () => {
    // The input's warning shows that the run has begun.
    const cwd = scratch({ 'm.leadsto': counting(1e12), 'a.csv': 'earlier', 'in.csv': 'atom,start,end\nodd,0,1' });
    const { child, seen, closed } = begin(['run', 'm.leadsto', '--input=in.csv', '--only=never_true', '-oa.csv'], cwd);
    await once(child.stderr, 'data');
    await new Promise((done) => setTimeout(done, 300));
    child.kill('SIGINT');
    expect((await closed)[0]).toBe(130);
    expect(seen.stderr).toMatch(/Interrupted after time \d+ of 1000000000000/);
    expect(readFileSync(join(cwd, 'a.csv'), 'utf8')).toBe('earlier');
    expect(readdirSync(cwd)).toEqual(['a.csv', 'in.csv', 'm.leadsto']);
  });
});

// script(1) gives the command a terminal. Its flags differ on other systems.
describe.skipIf(process.platform !== 'linux')('on a terminal', () => {
  const onTerminal = (args) => `script -qefc 'exec "$NODE" "$COMMAND" ${args}' /dev/null`;

  test('there is colour, unless NO_COLOR is set', () => {
    const cwd = scratch({ 'm.leadsto': RAIN });
    const shown = (NO_COLOR) => shell(onTerminal('lint m.leadsto'), cwd, { TERM: 'xterm', NO_COLOR }).stdout.trim();
    expect([shown(''), shown('1')]).toEqual(['m.leadsto: \x1b[32mok\x1b[0m', 'm.leadsto: ok']);
  });

  test('a long run shows a bar, which Ctrl-C takes away', () => {
    const cwd = scratch({ 'm.leadsto': counting(1e12), shown: '' });
    const typist = 'for i in {1..300}; do grep -q Running shown && break; sleep 0.1; done; printf "\\3"';
    const { status } = shell(`{ ${typist}; } | ${onTerminal('run m.leadsto --only never_true')} >shown`, cwd, {
      TERM: 'xterm',
    });
    const [before, after] = readFileSync(join(cwd, 'shown'), 'utf8').split('\x1b[2K');
    expect(before).toMatch(/Running .* \d+%/);
    expect(after).toMatch(/Interrupted after time [1-9]/);
    expect(status).toBe(130);
  });
});
