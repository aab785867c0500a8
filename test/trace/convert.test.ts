import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTraces } from '../../src/load/traces.js';
import { leadsto, ROOT, scratch } from '../support/cli.js';
import { shown, written } from './support.js';

const CHECKING = join(ROOT, 'test/conformance/checking');
const CLEAN = `atom,start,end,value\nrain,0,2,true\n"says(a,'x,y')",1,3,true\nwind,0,1,true\nwind,2,3,false\n`;

function inFolder(files) {
  const cwd = scratch(files);
  return {
    convert: (...args) => leadsto(['convert', ...args], { cwd }),
    run: (...args) => leadsto(['run', ...args], { cwd }),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    list: () => readdirSync(cwd).sort(),
  };
}

test('a trace comes back the same through every format, whatever the case of the extension', () => {
  const { convert, read } = inFolder({ 'a.csv': CLEAN });
  const steps = [
    ['a.csv', 'b.TR'],
    ['b.TR', 'c.JSONL'],
    ['c.JSONL', 'd.tsv', '--layout', 'table'],
    ['d.tsv', 'e.csv'],
  ];
  for (const step of steps)
    expect(convert(...step)).toEqual({
      status: 0,
      stdout: '',
      stderr: `Wrote ${step[1]}: time 0 to 3, 4 intervals.\n`,
    });
  expect(read('e.csv')).toBe(CLEAN);
});

test.each(readdirSync(CHECKING).filter((name) => name.endsWith('.tr')))(
  '%s keeps its traces in a native file',
  (name) => {
    const traces = readTraces(name, readFileSync(join(CHECKING, name)));
    const again = readTraces('a.tr', written('a.tr', readTraces('a.jsonl', written('a.jsonl', traces))));
    expect(again.map((trace) => [trace.name, shown(trace)])).toEqual(traces.map((trace) => [trace.name, shown(trace)]));
  },
);

test('flags say how to read a log, and what to keep of it', () => {
  const log =
    'who|when|what\nann|01/02/2024 9:00|wakes\nann|02/02/2024 9:00|eats\nann|02/02/2024 21:00|wakes\nbo|01/02/2024 9:00|wakes\n';
  const { convert, read } = inFolder({ 'log.csv': log });
  const columns = ['who=trace', 'when=time', 'what=atom'].flatMap((column) => ['--column', column]);
  const times = ['--date-order', 'dmy', '--time-unit', 'hours', '--event-duration', '0.5', '--span', ':36.25'];
  expect(convert('log.csv', 'a.csv', ...columns, ...times, '--trace', 'ann', '--only', 'wakes').status).toBe(0);
  expect(read('a.csv')).toBe('atom,start,end,value\nwakes,0,0.5,true\nwakes,36,36.25,true\n');
});

test('what interval CSV loses is named with the flags that bring it back', () => {
  const { convert, read } = inFolder({ 'a.tr': 'atom_trace(p, p, [range(2, 3, true)]).\ntimes(0, 9, 9).\n' });
  const { stderr } = convert('a.tr', 'b.csv');
  expect(stderr).toContain('--span 0:9');
  expect(stderr).toContain('--open "_"');
  convert('b.csv', 'c.jsonl', '--span', '0:9', '--open', '_');
  const [trace] = readTraces('c.jsonl', read('c.jsonl'));
  expect([trace.start, trace.end, trace.truthAt('p', 5)]).toEqual([0, 9, 'unknown']);
});

test('a classic model becomes a .leadsto file with its comments and its trace', () => {
  const model =
    '% Rain wets.\nend_time(4).\ncwa(_).\ninterval([], range(0, 2), rain).\nleadsto([], rain, wet, efgh(1, 1, 1, 1)).\n';
  const { convert, run, read } = inFolder({ 'old.LT': model });
  expect(convert('old.LT', 'new.leadsto').status).toBe(0);
  expect(read('new.leadsto')).toContain('# Rain wets.');
  run('new.leadsto', '-o', 'a.csv');
  expect(read('a.csv')).toBe('atom,start,end,value\nrain,0,2,true\nwet,2,4,true\n');
});

test("a table feeds a run, and the model's states settle what its columns are", () => {
  const model =
    'time 0 to 3\nopen state rain\nstate level: real\nstate dry, full\ndefine dry: not rain\ndefine full: level > 0\n';
  const { run, read } = inFolder({ 'a.leadsto': model, 'in.csv': 'Time;RAIN;Level\n0;yes;0\n1;no;1\n2;NA;0\n' });
  expect(run('a.leadsto', '--input', 'in.csv', '--only', 'dry', '--only', 'full', '-o', 'a.csv').status).toBe(0);
  expect(read('a.csv')).toBe('atom,start,end,value\ndry,1,2,true\nfull,1,2,true\n');
});

test.each([
  [['bad.csv', 'old.csv'], /bad.csv:3: error: p is false in row 3 but true in row 2/],
  [['cut.jsonl', 'old.csv'], /truncated/],
  [['new.jsonl', 'old.csv'], /newer than this leadsto/],
  [['a.csv', 'old.csv', '--max-file-size', '0.00001'], /larger than the limit[^]*--max-file-size/],
  [['new.jsonl', 'old.csv', '--max-file-size', '0.00001'], /larger than the limit/],
  [['a.csv', 'old.csv', '--trace', 'trace2'], /no trace trace2[^]*Did you mean trace1/],
  [['a.csv', 'old.csv', '--column', 'strat=start'], /no column strat[^]*Did you mean start/],
  [['old.csv', 'old.csv'], /is an input/],
  [['a.cvs', 'old.csv'], /not named as a trace/],
  [['a.csv', 'b.xlsx'], /End the name in .jsonl/],
  [['a.csv', 'b.tr', '--layout', 'table'], /--layout is for a .csv/],
  [['a.lt', 'old.csv'], /leadsto run a.lt -o old.csv/],
  [['a.csv', 'none/b.csv'], /no folder none/],
])('convert %j is refused, and leaves the files as they were', (args, message) => {
  const first = '{"format":"leadsto-trace","version":1}\n';
  const files = {
    ...{ 'a.csv': CLEAN, 'old.csv': 'earlier', 'bad.csv': 'atom,start,end,value\np,0,2,true\np,1,2,false\n' },
    ...{ 'cut.jsonl': first, 'new.jsonl': first.replace('1', '9') },
  };
  const { convert, read, list } = inFolder(files);
  expect(convert(...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect([read('old.csv'), list()]).toEqual(['earlier', Object.keys(files).sort()]);
});
