import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { leadsto, ROOT, scratch } from '../support/cli.js';

const MANUAL = readFileSync(join(ROOT, 'docs/ttl.md'), 'utf8');
const HEADER = 'atom,start,end,value\n';
const FILES = {
  'desk.leadsto': /```leadsto\r?\n(.*?)```/s.exec(MANUAL)[1],
  'monday.csv': `${HEADER}request(ann),0,1,true\ngrant(ann),3,4,true\nrequest(bo),4,6,true\ngrant(bo),10,12,true\n`,
  'tuesday.csv': `${HEADER}request(ann),0,1,true\ngrant(ann),3,4,true\n`,
};
const checkIn = (files, ...args) => leadsto(['check', ...args], { cwd: scratch({ ...FILES, ...files }) });

describe('leadsto check', () => {
  test('prints what the manual shows, and exits with 1 on a failure', () => {
    const [, command, output] = /```text\r?\n\$ leadsto check (.*?)\r?\n(.*?)```/s.exec(MANUAL);
    const { status, stdout, stderr } = checkIn({}, ...command.split(' '));
    expect([status, stdout.trimEnd(), stderr]).toEqual([1, output.replaceAll('\r', '').trimEnd(), '']);
  });

  test('gives a JSON entry for each property and trace, and writes JUnit XML in which text stays text', () => {
    const cwd = scratch({
      ...FILES,
      'a&b.csv': `${HEADER}request('<b>'),0,1,true\nrequest(bo),0,1,true\nidle,0,9,true\n`,
      'p.leadsto': 'property answered: forall C: whenever request(C), grant(C) within 5',
    });
    const { status, stdout } = leadsto(
      ['check', 'p.leadsto', 'a&b.csv', 'tuesday.csv', '--json', '--junit', 'out.xml'],
      { cwd },
    );
    const { results } = JSON.parse(stdout);
    expect(status).toBe(1);
    expect(results).toMatchObject([
      { property: 'answered', trace: 'a&b.csv', verdict: 'fails', vacuous: false, cutShort: false, violations: 2 },
      { property: 'answered', trace: 'tuesday.csv', verdict: 'holds', vacuous: false, applied: 1 },
    ]);
    expect(results[0].counterexamples[0].views).toMatchObject([
      { atoms: ["request('<b>')", "grant('<b>')"], timeline: expect.stringContaining('█') },
    ]);
    const xml = readFileSync(join(cwd, 'out.xml'), 'utf8');
    expect(xml).toContain('<testsuite name="p.leadsto" tests="2" failures="1" errors="0">');
    expect(xml).toContain('<testcase classname="a&amp;b.csv" name="answered"><failure message="2 violations"');
    expect(xml).toContain("C = '&lt;b&gt;'");
  });

  test('checks the good properties of a classic file beside an unfinished one, and exits with 2', () => {
    const files = {
      'old.fm': 'denotes(good, holds(state(trace1, 0), request(ann), true)).\ndenotes(draft, nothing_yet(3)).\n',
    };
    const all = checkIn(files, 'old.fm', 'monday.csv');
    expect([all.status, all.stdout]).toEqual([
      2,
      'holds  good\nerror  draft (not checked)\n1 holds, 0 fail, 1 not checked\n',
    ]);
    expect(checkIn(files, 'old.fm', 'monday.csv', '--property', 'good')).toMatchObject({ status: 0, stderr: '' });
  });

  test.each([
    [['desk.leadsto', 'monday.csv', '--property', 'answerd'], 'Did you mean answered?'],
    [['desk.leadsto', 'monday.csv', '--set', 'wait=3'], 'wait'],
    [['desk.leadsto', 'missing.csv'], 'missing.csv'],
    [['desk.leadsto', 'monday.csv', '--junit', 'monday.csv'], 'monday.csv'],
  ])('refuses %s', (args, words) => {
    expect(checkIn({}, ...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
  });

  test('takes --set for a parameter, and names a trace by its file', () => {
    const files = {
      'p.leadsto': 'param wait = 2\nproperty quick: whenever request(ann), grant(ann) within wait in tuesday',
    };
    expect(
      [[], ['--set', 'wait=3']].map(
        (flags) => checkIn(files, 'p.leadsto', 'monday.csv', 'tuesday.csv', ...flags).status,
      ),
    ).toEqual([1, 0]);
  });

  test("checks an experiment's folder, and holds each run to the rules under its own settings", () => {
    const model = `param wait = 1\ntime 0 to 10\nstate p, q\ngiven p initially\nrule: p ->>[wait, wait, 1, 1] q
property lawful: obeys model\nproperty ordered: forall traces g, h: g.wait < h.wait implies (first time q in g) < (first time q in h)`;
    const cwd = scratch({ 'm.leadsto': model });
    expect(
      leadsto(['experiment', 'm.leadsto', '--vary', 'wait=1,2,3', '--jobs', '1', '--traces', 'all', '-o', 'out'], {
        cwd,
      }).status,
    ).toBe(0);
    const { status, stdout } = leadsto(['check', 'm.leadsto', 'out', '--json'], { cwd });
    expect([status, JSON.parse(stdout).results.map(({ applied }) => applied)]).toEqual([0, [1, 1, 1, 3]]);
    expect(leadsto(['check', 'm.leadsto', 'out', '--set', 'wait=2', '-q'], { cwd }).stdout).toContain('2 hold, 2 fail');
  });
});
