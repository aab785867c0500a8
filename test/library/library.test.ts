import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as leadsto from '../../src/index.js';
import { loadFile, readTraceFile, runExperimentFile, writeTraceFile } from '../../src/node/index.js';
import { leadsto as command, RAIN, ROOT, scratch } from '../support/cli.js';
import { runProgram } from './support.js';

const { check, intervals, load, simulate } = leadsto;

const SAVINGS = `time 0 to 3
sort Person = kim
open state rich(Person)
state money(Person): real
given money(kim) = 100 initially
rule interest: money(P) = M ->> money(P) = 2 * M
define rich(P): money(P) > 300
`;

const spans = (trace, pattern) => intervals(trace, pattern).map(({ start, end }) => [start, end]);

const thrownBy = (work) => {
  try {
    work();
  } catch (thrown) {
    return thrown;
  }
};

test('the manual’s programs print what their comments say', () => {
  const programs = [...readFileSync(join(ROOT, 'docs/library.md'), 'utf8').matchAll(/^```js\n([^]*?)^```/gm)];
  expect(programs.length).toBeGreaterThanOrEqual(3);
  for (const [, program] of programs) {
    const { stdout, stderr } = runProgram(program);
    expect(stderr).toBe('');
    expect(stdout.trim().split('\n')).toEqual(program.match(/(?<=^console\.log.*; \/\/ ).*/gm));
  }
});

describe('loading and running', () => {
  test('settings of a run add to those of the load, and change nothing else', () => {
    const file = load(`${RAIN}param unused = 0`, { settings: { lag: 3 } });
    expect(spans(simulate(file, { settings: { unused: 1 }, until: 10 }), 'wet')).toEqual([[7, 10]]);
    expect(spans(simulate(file), 'wet')).toEqual([[7, 13]]);
    expect(intervals(simulate(file, { only: ['rain'] }))).toHaveLength(1);
  });

  test('a loaded file keeps the text of the files that it uses', () => {
    const files = { 'lib/rain.leadsto': RAIN };
    const file = load({ name: 'lib/top.leadsto', text: 'use "rain.leadsto"' }, { read: (name) => files[name] });
    files['lib/rain.leadsto'] = 'spoilt';
    expect(spans(simulate(file, { settings: { lag: 0 } }), 'wet')).toEqual([[4, 10]]);
  });

  test('errors are data', () => {
    const bad = thrownBy(() => load('state rain\ngiven rian'));
    expect(bad).toBeInstanceOf(leadsto.LeadstoError);
    expect(bad.diagnostics).toMatchObject([{ suggestion: 'Did you mean rain?' }]);
    const conflict = thrownBy(() => simulate(load('state x: real\ngiven x = 1\ngiven x = 2 from 5')));
    expect(conflict).toBeInstanceOf(leadsto.SimulationError);
    expect(spans(conflict.traceSoFar, 'x(_)')).toEqual([[0, 5]]);
    expect(() => simulate(load(RAIN), { seed: 0.5 })).toThrow('whole number');
    expect(() => load('model.leadsto')).toThrow('loadFile');
    expect(leadsto.lint(load('state rain, wet\nrule soak: rain ->> wet'))).not.toEqual([]);
  });

  test('a family gives several traces, and never silently one', () => {
    const family = load({ name: 'a.lt', text: "model(m('D':between(1, 2))). interval(0, 'D', p)." });
    expect(leadsto.simulateFamily(family).map((trace) => spans(trace, 'p'))).toEqual([[[0, 1]], [[0, 2]]]);
    expect(() => simulate(family)).toThrow('simulateFamily');
  });
});

test('queries take atoms as text or as data', () => {
  const trace = simulate(load(SAVINGS));
  expect([0.5, 2, 3].map((time) => leadsto.valueAt(trace, 'money(kim)', time))).toEqual([100, 400, undefined]);
  expect(leadsto.values(trace, { name: 'money', args: ['kim'] })[1]).toEqual({ start: 1, end: 2, value: 200 });
  const truths = ['money(kim) = 200', 'money(kim, 1)', 'rich(kim)'].map((atom) => leadsto.truthAt(trace, atom, 1));
  expect(truths).toEqual(['true', 'false', 'unknown']);
  expect(leadsto.atomsAt(trace, 2).map(leadsto.formatTerm)).toEqual(['rich(kim)', 'money(kim,400)']);
  expect(leadsto.draw(trace, { only: ['rich(_)'] })).not.toContain('money');
});

describe('check', () => {
  const file = load(`${RAIN}property soon: whenever rain, wet within 3\nproperty lawful: obeys model`);

  test('holds each trace to the rules of its own run', () => {
    const results = check(file, [simulate(file), simulate(file, { settings: { lag: 2 } })]);
    expect(results.map(({ property, verdict }) => `${property} ${verdict}`)).toEqual([
      'soon holds',
      'soon fails',
      'lawful holds',
      'lawful holds',
    ]);
    expect(results[1].counterexamples[0].time).toBe(2);
  });

  test('throws rather than leave a verdict out', () => {
    expect(() => check(file, simulate(file), { properties: ['son'] })).toThrow('Did you mean soon?');
    const undecidable = load('property odd: forall t, u: rain at t * u');
    expect(() => check(undecidable, simulate(file))).toThrow(leadsto.LeadstoError);
  });
});

describe('files', () => {
  test('a trace is written as the command writes it, and reads back', () => {
    const cwd = scratch({ 'rain.leadsto': RAIN });
    const trace = simulate(loadFile(join(cwd, 'rain.leadsto')), { settings: { lag: 2 }, seed: 4 });
    writeTraceFile(join(cwd, 'ours.jsonl'), trace);
    command(['run', 'rain.leadsto', '--set', 'lag=2', '--seed', '4', '-o', 'theirs.jsonl'], { cwd });
    expect(readFileSync(join(cwd, 'ours.jsonl'), 'utf8')).toBe(readFileSync(join(cwd, 'theirs.jsonl'), 'utf8'));
    expect(leadsto.firstDifference(readTraceFile(join(cwd, 'ours.jsonl'))[0], trace)).toBeUndefined();
    const [read] = leadsto.readTraces('a.csv', leadsto.writeTraces('a.csv', trace), { openAtoms: ['wet'] });
    expect([3, 7].map((time) => leadsto.truthAt(read, 'wet', time))).toEqual(['unknown', 'true']);
  });

  test('an experiment gives the command’s table', () => {
    const design = 'experiment e:\n input "log.csv"\n vary lag = 0, 1\n measure dry_at = last time wet';
    const cwd = scratch({ 'e.leadsto': RAIN + design, 'log.csv': 'atom,start,end\nrain,10,13' });
    const { runs, tables } = runExperimentFile(join(cwd, 'e.leadsto'));
    expect(runs.map(({ measures }) => measures.dry_at)).toEqual([17, 18]);
    command(['experiment', 'e.leadsto', '-o', 'out'], { cwd });
    expect(tables['runs.csv']).toBe(readFileSync(join(cwd, 'out/runs.csv'), 'utf8'));
  });
});
