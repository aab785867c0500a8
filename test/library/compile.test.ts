import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Lowering } from '../../src/engine/query/lower.js';
import { Writer } from '../../src/engine/query/writer.js';
import { compile, formatDiagnostic, intervals, load, simulate, valueAt, writeTraces } from '../../src/index.js';
import { Pass } from '../../src/language/lower/pass.js';
import { Cursor } from '../../src/language/syntax/cursor.js';
import { Reader } from '../../src/classic/syntax/reader.js';
import { loadFile } from '../../src/node/index.js';
import { ROOT } from '../support/cli.js';

afterEach(() => vi.restoreAllMocks());

/** The stages that did some work in a task. */
function stagesOf(task) {
  const spies = {
    parse: vi.spyOn(Cursor.prototype, 'peek'),
    'parse classic': vi.spyOn(Reader.prototype, 'read'),
    resolve: vi.spyOn(Pass.prototype, 'grow'),
    lower: vi.spyOn(Lowering.prototype, 'declare'),
    generate: vi.spyOn(Writer.prototype, 'finish'),
  };
  task();
  const stages = Object.keys(spies).filter((stage) => spies[stage].mock.calls.length > 0);
  vi.restoreAllMocks();
  return stages;
}

function outcomeOf(run) {
  try {
    return JSON.stringify(intervals(run()));
  } catch (thrown) {
    return thrown.diagnostics.map((found) => formatDiagnostic(found)).join('\n');
  }
}

test('a second run of the SAM trap does no parsing, lowering or code generation', () => {
  let trap;
  const first = () => (trap = compile(loadFile(join(ROOT, 'specs/sam-trap/model.leadsto')))).run({ until: 40 });
  expect(stagesOf(first)).toEqual(['parse', 'resolve', 'lower', 'generate']);
  for (const settings of [{ surprise_decay: 0.3, sam_range: 20 }, { surprise: 'off' }, { awareness: 'reduced' }])
    expect(stagesOf(() => trap.run({ settings, seed: 2, until: 30 }))).toEqual([]);
});

describe('a parameter that shapes the model', () => {
  const CHAIN = `param size = 2, tick = 1, rate = 1
    time 0 to 2 step tick
    sort Link = 1 to size
    state x(Link): real
    function grown(x) = x + rate
    given x(L) = L initially
    rule: x(L) = X ->> x(L) = grown(X)
    property small: always x(1) < 100`;

  test('is resolved again, once for each shape, and never parsed again', () => {
    const chain = compile(load(CHAIN));
    const settings = { size: 3, tick: 0.5 };
    expect(stagesOf(() => chain.run({ settings }))).toEqual(['resolve', 'lower', 'generate']);
    expect(valueAt(chain.run(), 'x(2)', 1.5)).toBe(3);
    expect(
      stagesOf(() => expect(valueAt(chain.run({ settings: { ...settings, rate: 2 } }), 'x(3)', 1.5)).toBe(9)),
    ).toEqual([]);
  });

  test('may be a classic constant', () => {
    const text = 'constant(n, 2). end_time(3). interval([i:between(1, n)], range(0, 1), p(i)).';
    const classic = compile(load({ name: 'm.lt', text }));
    const run = () => expect(intervals(classic.run({ settings: { n: 4 } }))).toHaveLength(4);
    expect(stagesOf(run)).not.toContain('parse classic');
  });
});

test.each([
  ['a default that follows another', 'param q = 1 / p\ngiven x = q'],
  ['a range that follows a parameter', 'param q = 1 in 0 to p\ngiven x = q'],
  ['a division', 'given x = 1 / p'],
  ['a guarded division', 'function f(n) = if n = 0 then 0 else 1 / n\ngiven x = f(p)'],
  ['a timing', 'given on\nrule: on ->>[p, 2, 1, 1] x = uniform(0, 1)'],
  ['an instant', 'given on\nrule: on ->>[0, 0, p, p] x = 1'],
  ['a period', 'rule every p: true ->> x = now'],
  ['the times of a fact', 'given on during 0 to 0.25 every p'],
  ['a fine time', 'given on from p * 0.00000000025'],
  ['a member of a sort', 'given cell(p)'],
  ['a shift', 'given cell(2)\nrule: forall K: integer: cell(K + p) ->> x = K'],
  ['a branch that reads a state', 'given y = 3\nrule: true ->> x = uniform(0, 1) + (if p > 1 then y else 0)'],
  ['the atoms of a rule that draws', 'given cell(C)\nrule: cell(abs(round(p))) ->> x = uniform(0, 1)'],
  [
    'rules told apart by their numbers',
    'given y = 9\nrule: y > p ->> tag(uniform(0, 1))\nrule: y > 1.5 ->> tag(uniform(2, 3))',
  ],
  ['the end', 'given x = p\ntime 0 to p'],
])('with %s, each value gives what it does when the file is loaded with it', (_, rest) => {
  const time = rest.includes('time 0') ? '' : 'time 0 to 4';
  const text = `param p = 1\n${time}\nstate x: real, y: real, on, cell(0 to 2), tag(real)\n${rest}`;
  const compiled = compile(load(text));
  const outcomes = [2, 0, 0.5, -1, 3, 1].map((p) => {
    const expected = outcomeOf(() => simulate(load(text, { settings: { p } })));
    expect(outcomeOf(() => compiled.run({ settings: { p } }))).toBe(expected);
    return expected;
  });
  expect(new Set(outcomes).size).toBeGreaterThan(1);
});

test('runs of one compiled file leave each other alone', () => {
  const counter = compile(
    load('param by = 1\ntime 0 to 4\nstate n: real\ngiven n = 0 initially\nrule: n = N ->> n = N + by'),
  );
  const first = counter.run();
  const text = writeTraces('a.jsonl', first);
  const [slow, fast] = [2, 10].map((by) => counter.start({ settings: { by } }));
  for (let i = 0; i < 3; i++) for (const run of [slow, fast]) run.step();
  expect([slow.value('n'), fast.value('n')]).toEqual([4, 20]);
  expect([first, counter.run()].map((trace) => writeTraces('a.jsonl', trace))).toEqual([text, text]);
});

test('a property follows a setting, through defaults that follow it and in the rules that it obeys', () => {
  const model = compile(
    load(`param half = 1, whole = 2 * half
      time 0 to 4
      state n: real
      given n = 0 initially
      rule count: n = N ->> n = N + whole
      property counts: obeys count
      property ends: final n = 3 * whole`),
  );
  const verdicts = (trace, options) => model.check(trace, options).map(({ verdict }) => verdict);
  const trace = model.run({ settings: { half: 3 } });
  expect(verdicts(trace)).toEqual(['holds', 'holds']);
  expect(verdicts(trace, { settings: { half: 1 } })[0]).toBe('fails');
});
