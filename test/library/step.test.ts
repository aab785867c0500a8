import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  explain,
  firstDifference,
  formatExplanation,
  intervals,
  load,
  simulate,
  start,
  valueAt,
} from '../../src/index.js';
import { loadFile, readTraceFile } from '../../src/node/index.js';
import { RAIN, ROOT } from '../support/cli.js';
import { runProgram } from './support.js';

const BOILER = `time 0 to 12 step 0.5
state cold, alarm
state setting: real
persistent state heat: real
persistent state open_valve
given heat = 0 initially
rule warm every 0.3: cold ->> heat = heat + uniform(0, 1) * (setting otherwise 1)
rule warn: cold ->>[0.2, 1.5, 0.7, 1] alarm
rule vent when alarm: open_valve
`;

const replayed = (file, trace) => simulate(file, { inputs: trace.data.replay.inputs, seed: trace.data.seed });

describe('stepping', () => {
  test('gives the trace of a whole run with the same facts, wherever it stops', () => {
    const hundredths = (max) => fc.integer({ min: 1, max });
    const turn = fc.record({
      atom: fc.constantFrom('cold', 'open_valve', 'setting = 2'),
      wait: fc.integer({ min: 0, max: 50 }),
      length: hundredths(300),
      stride: hundredths(120),
    });
    const file = load(BOILER);
    const property = fc.property(fc.array(turn, { maxLength: 8 }), fc.nat(), (turns, seed) => {
      const run = start(file, { seed });
      const facts = [];
      let now = 0;
      for (const { atom, wait, length, stride } of turns) {
        const [from, to] = [(now + wait) / 100, (now + wait + length) / 100];
        run.feed(atom, { from, to });
        facts.push(`given ${atom} during ${from} to ${to}`);
        run.advance((now += stride) / 100);
      }
      const stepped = run.finish();
      expect(firstDifference(stepped, simulate(load(BOILER + facts.join('\n')), { seed }))).toBeUndefined();
      expect(firstDifference(stepped, replayed(file, stepped))).toBeUndefined();
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('replays a persistent value that is fed twice, with a rule’s effect in between', () => {
    const file = load('time 0 to 5\npersistent state x: real\ngiven x = 9 at 1');
    const run = start(file);
    run.feedValue('x', 1, { to: 2 });
    run.feedValue('x', 1, { from: 2, to: 3 });
    const trace = replayed(file, run.finish());
    expect([0, 1, 2].map((time) => valueAt(trace, 'x', time))).toEqual([1, 9, 1]);
  });

  test('ten steps of 0.1 end at 1, and read what held just before', () => {
    const run = start(load('time 0 to 1 step 0.1\nstate n: real\ngiven n = 0 initially\nrule up: n = N ->> n = N + 1'));
    const seen = [];
    while (!run.done) {
      run.step();
      seen.push(run.value('n'));
    }
    expect([run.now, seen]).toEqual([1, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]]);
    expect(run.read()).toEqual([{ name: 'n', args: [9] }]);
  });

  test('a trace so far stays as it was', () => {
    const run = start(load(RAIN));
    run.advance(3);
    const early = run.trace();
    run.finish();
    expect(intervals(early)).toEqual([{ atom: 'rain', start: 2, end: 3, truth: 'true' }]);
  });

  test('what was fed explains what followed', () => {
    const run = start(load(RAIN));
    run.feed('rain', { from: 12, to: 15 });
    expect(formatExplanation(explain(run.finish(), 'wet', 16))).toMatch(/soak[^]*fed/);
  });

  test('refuses the past, unknown states, absent numbers and steps that go nowhere', () => {
    const run = start(load(BOILER));
    run.advance(2);
    expect(() => run.feed('cold', { from: 1 })).toThrow('at 2 already');
    expect(() => run.advance(1)).toThrow('at 2 already');
    expect(() => run.feed('cld')).toThrow('Did you mean cold');
    expect(() => run.value('haet')).toThrow('Did you mean heat');
    expect(() => run.feedValue('setting', NaN)).toThrow('cannot feed');
    expect(() => run.feedValue('setting', undefined)).toThrow('not a term');
    expect(() => run.step(0)).toThrow('does not advance');
    expect(() => start(load({ name: 'a.lt', text: 'end_time(5).' })).step()).toThrow('give step() a duration');
  });
});

test('the example flies Blue, and Red evades it as in a whole run on that flight', () => {
  const specs = join(ROOT, 'specs/sam-trap');
  const program = transformSync(readFileSync(join(specs, 'fly-blue.ts'), 'utf8'), { loader: 'ts' }).code;
  const files = Object.fromEntries(readdirSync(specs).map((name) => [name, readFileSync(join(specs, name))]));
  const { cwd, stdout, stderr } = runProgram(program, files);
  expect(stderr).toBe('');
  expect(stdout).toMatch(/performs\(red,evade\)[^]*launched\(sam\)/);

  const [flown] = readTraceFile(join(cwd, 'fly-blue.jsonl'));
  const model = loadFile(join(cwd, 'model.leadsto'), { settings: { blue: 'outside' } });
  expect(firstDifference(flown, replayed(model, flown))).toBeUndefined();
  expect(intervals(simulate(model), 'performs(red, evade)')).toEqual([]);
});
