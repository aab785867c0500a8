// That each part of lockstep is used where it should be. lockstep-random.test.ts holds it to the right traces.
import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { VARIANTS } from '../../bench/everyday-variants.mjs';
import { WILDCARD } from '../../src/core/pattern.js';
import { Bursts } from '../../src/engine/lockstep/burst.js';
import { Memory } from '../../src/engine/lockstep/memory.js';
import { Simulation } from '../../src/engine/simulation.js';
import { BandIndex } from '../../src/engine/store/band-index.js';
import { State } from '../../src/engine/store/state.js';
import { measure } from '../../src/ttl/measure.js';
import { recordingFor } from '../../src/experiment/outcomes.js';
import { load } from '../../src/index.js';
import { exactLinesOf, model } from '../support/models.js';
import { randomSmallModel } from './random-step-models.js';

afterEach(() => vi.restoreAllMocks());

const everyday = (name) => readFileSync(new URL(`../../bench/everyday/${name}.leadsto`, import.meta.url), 'utf8');
const ONLY_RESULT = [{ name: 'result', args: [{ variable: '_' }] }];

const FROM_INPUTS = ['observation', 'phase'];

const WAYS_OF_WRITING = Object.entries(VARIANTS)
  .filter(([name]) => name !== 'shifts')
  .flatMap(([name, variants]) =>
    Object.entries({ 'as it is': (text) => text, ...variants }).map(([remark, edit]) => ({ name, remark, edit })),
  );

test.each(WAYS_OF_WRITING)('$name, $remark: no value that steps passes through the event engine', ({ name, edit }) => {
  const smaller = edit(everyday(name)).replace('1 to 3000', '1 to 120').replace('1 to 400', '1 to 20');
  const loaded = model(
    smaller.replace('Index = 0 to 99', 'Index = 0 to 9').replaceAll(/\b(mod|\+) (100|99)\)/g, tenth),
  );
  const simulation = new Simulation(loaded, { only: ONLY_RESULT });
  simulation.advance(loaded.step * 2);
  const supports = vi.spyOn(State.prototype, 'support');
  const steps = vi.spyOn(Memory.prototype, 'step');
  simulation.advance(loaded.step * 12);
  expect(steps).toHaveBeenCalledTimes(10);
  const passing = supports.mock.contexts.flatMap(({ valued, name }) => (valued ? [name] : []));
  expect([...new Set(passing)].filter((name) => !FROM_INPUTS.includes(name))).toEqual([]);
});

function tenth(_, operator, number) {
  return `${operator} ${Math.floor(number / 10)})`;
}

test('pairs within a radius are found through a grid, and never stored', () => {
  const searches = vi.spyOn(BandIndex.prototype, 'search');
  const simulation = new Simulation(model(everyday('flock').replace('1 to 3000', '1 to 120')), { only: ONLY_RESULT });
  simulation.advance(3);
  expect(searches).toHaveBeenCalledTimes(3 * 120);
  expect(simulation.choice.partition.inlined).toHaveLength(1);
});

test('a model that has come to rest takes no steps until something happens', () => {
  const steps = vi.spyOn(Memory.prototype, 'step');
  const trace = new Simulation(
    model(`time 0 to 1e9 step 1
      state x: real, push
      given x = 3 initially
      given push during 5e8 to 5e8 + 1
      rule: x = X ->> x = (if push then 2 else max(0, X - 1))`),
  ).finish();
  expect(trace.table('x', 1).length).toBe(7);
  expect(steps.mock.calls.length).toBeLessThan(60);
});

const SWING = `time 0 to 400 step 0.005
  state a: real, b: real
  given a = 1, b = 0 initially
  rule: a = A and b = B ->> a = A - B * dt and b = B + (A - B / 8) * dt`;

test('a small model with many steps takes nearly all of them in bursts', () => {
  const steps = vi.spyOn(Memory.prototype, 'step');
  expect(new Simulation(model(SWING)).finish().table('b', 1).length).toBe(80_000);
  expect(steps.mock.calls.length).toBeLessThan(400);
});

test('a run takes over the memory of a spare trace, and nothing of what it held', () => {
  const loaded = model(SWING.replace('to 400', 'to 1'));
  const expected = exactLinesOf(new Simulation(loaded).finish().intervals());
  const spare = new Simulation(model(SWING.replace('to 400', 'to 2').replace('a = 1', 'a = 5'))).finish();
  spare.table('a', 1).truth.fill(1);
  const trace = new Simulation(loaded, { spare }).finish();
  expect(trace.table('a', 1).start).toBe(spare.table('a', 1).start);
  expect(exactLinesOf(trace.intervals())).toEqual(expected);
});

const MEASURES = `
experiment all:
  measure m1 = peak of a - lowest of a, m2 = initial gap, m3 = final gap, m4 = lowest of gap, m5 = peak of jolt
  measure m6 = sum(peak of x(I) * final x(I) for I), m7 = final b, m8 = mean of b`;

function measuresOf(text) {
  const file = load(text + MEASURES);
  const { measures } = file.experiments[0];
  return { loaded: file.models[0], measures, needs: recordingFor({ measures, properties: [], across: [] }) };
}

test('measures that sum a state up come out the same from its landmarks alone', () => {
  vi.spyOn(Bursts.prototype, 'isWorthwhile').mockImplementation((steps) => steps % 2 === 0);
  let thinned = 0;
  for (let seed = 0; seed < 15; seed++) {
    const { loaded, measures, needs } = measuresOf(randomSmallModel(seed).replace(/given a = 0.25.*/, ''));
    expect([...needs.summarised].sort()).toEqual(['a/1', 'gap/1', 'jolt/1', 'x/2']);
    const [whole, thin] = [{ seed }, { seed, ...needs }].map((options) => new Simulation(loaded, options).finish());
    const [expected, found] = [whole, thin].map((trace) => measures.map(({ value }) => measure(value, trace)));
    expect(found, `seed ${seed}`).toEqual(expected);
    if (thin.table('a', 1).length <= 4 && whole.table('a', 1).length > 4) thinned++;
  }
  expect(thinned).toBeGreaterThan(10);
});

test('a rule of other timing is left out only if nothing reads or records it, and it cannot go wrong', () => {
  const start = (rule, only = ['n']) =>
    new Simulation(
      model(`time 0 to 9 step 1
        state n: real, alarm, bell
        given n = 0 initially
        rule: n = N ->> n = N + 1
        ${rule}`),
      { only: only.map((name) => (name === 'n' ? { name, args: [WILDCARD] } : name)) },
    );
  const WARN = 'rule: n > 2 ->>[0.5, 0.5, 0.25, 1] alarm';
  const RING = `${WARN}\nrule: alarm ->>[0.5, 0.5, 0.25, 1] bell`;
  expect(start(RING).choice.partition.rules).toHaveLength(1);
  expect(exactLinesOf(start(RING, ['bell']).finish().intervals())).toEqual(['bell 4.5 9 true']);
  expect(() => start(WARN.replace('n > 2', '1 / (n - 4) > 2')).finish()).toThrow(/zero/);
});

test.each([
  ['in lockstep', {}],
  ['by events', { onFiring() {} }],
])('neighbours at computed offsets are looked up, and not searched for, %s', (_, options) => {
  const glider = model(`sort I = 0 to 29
    time 0 to 5 step 1
    state alive(I, I), floor(I, I)
    given floor(_, _)
    given alive(1, 0), alive(2, 1), alive(0, 2), alive(1, 2), alive(2, 2) initially
    function near(x, y) = count(DX: -1 to 1, DY: -1 to 1
      where alive((x + DX) mod 30, (y + DY) mod 30) and floor((x + DX) mod 30, (y + DY) mod 30))
    rule for X: I, Y: I: N = near(X, Y) and (N = 3 or N = 4 and alive(X, Y)) ->> alive(X, Y)`);
  // A search would try 900 floors for each of 900 cells and 9 offsets, and this allows 100,000 tries.
  const simulation = new Simulation(glider, { ...options, limits: { expansion: 1000 } });
  simulation.advance(5);
  expect(simulation.read({ name: 'alive', args: [WILDCARD, WILDCARD] }).map(({ args }) => args.join())).toEqual([
    '1,3',
    '2,1',
    '2,3',
    '3,2',
    '3,3',
  ]);
  expect(simulation.rulesInStep).toHaveLength(options.onFiring ? 0 : 1);
});

test('a steady condition that leaves most pairs does not keep a distance from finding them', () => {
  const loaded = model(`sort Node = 0 to 199
    time 0 to 4 step 1
    state x(Node): real, side(Node): 0 to 1
    given x(I) = I * 0.61 mod 20 initially
    given side(I) = I mod 2
    rule: x(I) = X ->> x(I) = avg(x(J) for J where side(J) = side(I) and abs(x(J) - X) < 1)`);
  const expected = exactLinesOf(new Simulation(loaded, { onFiring() {} }).finish().intervals());
  const simulation = new Simulation(loaded);
  expect(exactLinesOf(simulation.finish().intervals())).toEqual(expected);
  expect(simulation.execution.lockstep.machine.work).toBeLessThan(2000);
});

test('those who are in the same place are found through an index', () => {
  const searches = vi.spyOn(BandIndex.prototype, 'search');
  const loaded = model(`sort Node = 0 to 59
    sort Room = hall, room(Node)
    time 0 to 4 step 1
    state place(Node): Room
    given place(I) = (if I < 3 then hall else room(I mod 20)) initially
    rule: place(I) = R and N = count(J where J != I and place(J) = R) ->> place(I) = room((N * 7 + I) mod 30)`);
  const expected = exactLinesOf(new Simulation(loaded, { onFiring() {} }).finish().intervals());
  expect(searches).not.toHaveBeenCalled();
  expect(exactLinesOf(new Simulation(loaded).finish().intervals())).toEqual(expected);
  expect(searches).toHaveBeenCalledTimes(3 * 60);
});

test('a steady definition over many pairs is worked out where it is read, unless it is recorded', () => {
  const loaded = model(everyday('crowd').replace('1 to 400', '1 to 100').replace('from 249.75', 'from 0'));
  const [lean, whole] = [{ only: ONLY_RESULT }, {}].map((options) => new Simulation(loaded, options));
  const results = [lean, whole].map((simulation) => exactLinesOf(simulation.finish(2).intervals(ONLY_RESULT[0])));
  expect(results[0]).toHaveLength(8);
  expect(results[0]).toEqual(results[1]);
  expect([lean, whole].map(({ choice }) => choice.partition.inlined.length)).toEqual([1, 0]);
});
