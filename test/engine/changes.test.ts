import { afterEach, expect, test, vi } from 'vitest';
import { DrawKey } from '../../src/core/random.js';
import { TermTable } from '../../src/core/term-table.js';
import { Tally } from '../../src/engine/rules/tally.js';
import { Timetable } from '../../src/engine/rules/timetable.js';
import { Watch } from '../../src/engine/rules/watch.js';
import { simulate } from '../../src/engine/simulate.js';
import { Candidates } from '../../src/engine/store/candidates.js';
import { Least } from '../../src/engine/store/least.js';
import { OrderedSum } from '../../src/engine/store/ordered-sum.js';
import { Relation } from '../../src/engine/store/relation.js';
import { Totals } from '../../src/engine/store/totals.js';
import { TickQueue } from '../../src/engine/tick-queue.js';
import { referenceSimulate } from '../reference/simulate.js';
import { exactLinesOf, model } from '../support/models.js';
import { randomAgentModel } from './random-agents.js';
import { callsOf, solvingWhole } from './ways.js';

/** MORE_SEEDS=20 searches twenty times as far. */
const MORE = Number(process.env.MORE_SEEDS ?? 1);

afterEach(() => vi.restoreAllMocks());

test(
  'random models of agents agree with the reference, however changes are followed',
  { timeout: 60_000 * MORE },
  () => {
    vi.spyOn(Tally.prototype, 'isEager', 'get').mockReturnValue(true);
    const taken = [Totals, Watch, Candidates, Timetable].map(() => 0);
    for (let seed = 0; seed < 6 * MORE; seed++) {
      const text = randomAgentModel(seed, 4, 2.5);
      const loaded = model(text);
      const expected = exactLinesOf(referenceSimulate(loaded, { seed }).intervals());
      const run = () => expect(exactLinesOf(simulate(loaded, { seed }).intervals()), text).toEqual(expected);
      taken[0] += callsOf(Totals, 'read', run);
      taken[1] += callsOf(Watch, 'retest', () => solvingWhole(0, run));
      taken[2] += callsOf(Candidates, 'open', () => solvingWhole(0.3, run));
      taken[3] += callsOf(Timetable, 'ring', run);
    }
    expect(Math.min(...taken)).toBeGreaterThan(5);
  },
);

test('larger ones give the trace of folding and deriving all afresh', { timeout: 60_000 * MORE }, () => {
  for (let seed = 100; seed < 100 + 15 * MORE; seed++) {
    const text = randomAgentModel(seed, 12, 6);
    const loaded = model(text);
    const run = () => exactLinesOf(simulate(loaded, { seed }).intervals());
    vi.spyOn(Tally.prototype, 'folded').mockImplementation(() => {});
    const expected = solvingWhole(1, run);
    vi.restoreAllMocks();
    expect(run(), text).toEqual(expected);
    vi.spyOn(Tally.prototype, 'isEager', 'get').mockReturnValue(true);
    expect(solvingWhole(0, run), text).toEqual(expected);
    vi.restoreAllMocks();
  }
});

const SHIFTS = `sort Worker = 1 to 400
sort Team = 0 to 3
time 0 to 10
state working(Worker), total: real, staff(Team): real
given forall W: Worker: working(W) during W * 0.0025 to W * 0.0025 + 1.0001 every 2
`;

test.each([
  'total = count(W where working(W))',
  'total = sum(W mod 7 for W where working(W) and W > 5)',
  'total = sum(if working(W) then 0.5 else 0 for W: Worker)',
  'total = sum(W * 0.1 for W where working(W))',
  'staff(T) = avg(1 / W for W where working(W) and W mod 4 = T)',
  'total = avg(W for W where not working(W))',
  'total = max(W * 0.1 for W where working(W))',
  'staff(T) = count(W where working(W) and W mod 4 = T)',
])('%s is seldom folded', (definition) => {
  expect(callsOf(Tally, 'folded', () => simulate(model(`${SHIFTS}define ${definition}`)))).toBeLessThan(200);
});

test('a sum of tenths is added up in order each time', () => {
  const trace = simulate(model(`${SHIFTS}define total = sum(W * 0.1 for W where working(W))`));
  const inOrder = Array.from({ length: 400 }, (_, i) => (i + 1) * 0.1).reduce((sum, item) => sum + item);
  expect(trace.truthAt({ name: 'total', args: [inOrder] }, 9)).toBe('true');
});

test.each(['', 'from I', 'during 0 to I'])('the closure of links given "%s" costs what it yields', (when) => {
  const chain = model(`sort N = 1 to 100
time 0 to 100
state link(N, N), reach(N, N)
given forall I: 1 to 99: link(I, I + 1) ${when}
define reach(A, C): link(A, C) or (exists B: reach(A, B) and link(B, C))`);
  let trace;
  expect(callsOf(Watch, 'addAll', () => (trace = simulate(chain)))).toBeLessThan(40);
  expect([...trace.intervals({ name: 'reach', args: [{ variable: 'A' }, { variable: 'B' }] })]).toHaveLength(4950);
});

test('a computed argument is looked up directly, and may still be guarded by a later atom', () => {
  const trace = simulate(
    model(`time 0 to 2
state share(integer), usable(integer, integer), cell(integer, integer), found(integer)
given share(0), share(2), usable(2, 1), cell(5, 1)
rule: share(N) and usable(N, K) and cell(10 / N, K) ->> found(N)`),
  );
  expect(exactLinesOf(trace.intervals({ name: 'found', args: [{ variable: '_' }] }))).toEqual(['found(2) 1 2 true']);
  const grid = model(`sort Cell = 0 to 9
param size = 10
time 0 to 2
state on(Cell, Cell), lit(Cell, Cell)
given on(_, _)
rule: on(I, J) and on((I * 7) mod size, J) ->> lit(I, J)`);
  const indexed = vi.spyOn(Relation.prototype, 'index');
  expect([...simulate(grid).intervals()]).toHaveLength(200);
  // A search would go through all cells that share a J.
  expect(indexed).not.toHaveBeenCalledWith([1]);
});

test('the queue of ticks gives its entries in order, however they are spread', () => {
  let draws = 0;
  const uniform = () => DrawKey.ofSeed(draws++).uniform();
  for (const gap of [
    () => 3,
    () => 1e9 * uniform(),
    () => 2 ** (40 * uniform()),
    () => (uniform() < 0.99 ? 5 : 1e12),
  ]) {
    const queue = new TickQueue();
    const [ticks, free, taken] = [[], [], []];
    for (let step = 0, now = -1e6, size = 0; step < 9000 || size > 0; step++) {
      if (step < 9000 && (size === 0 || uniform() < (step % 3000 < 1800 ? 0.7 : 0.2))) {
        const entry = free.pop() ?? ticks.length;
        queue.add(entry, (ticks[entry] = now + Math.floor(gap())));
        size++;
      } else {
        const { first } = queue;
        const entry = queue.take();
        taken.push(first === ticks[entry] && first >= now);
        now = first;
        free.push(entry);
        size--;
      }
    }
    expect([taken.includes(false), new Set(free).size, queue.first]).toEqual([false, ticks.length, Infinity]);
  }
});

test('the least of numbers that come and go is kept', () => {
  const [least, present] = [new Least(), []];
  for (let step = 0; step < 2000; step++) {
    const draw = DrawKey.ofSeed(step).uniform();
    if (present.length > 10 * draw + 5) least.remove(present.splice(step % present.length, 1)[0]);
    else least.add(present[present.push(Math.floor(draw * 1e4) % 20) - 1]);
    expect(least.value).toBe(Math.min(...present));
  }
});

test('an ordered sum has the bits of adding its members up afresh', () => {
  const [sum, items] = [new OrderedSum(new TermTable(), 1), new Map()];
  for (let step = 0; step < 3000; step++) {
    const draw = DrawKey.ofSeed(step).uniform();
    const isEmptying = step % 1000 > 600 && items.size > 0;
    const member = isEmptying ? [...items.keys()][0] : Math.floor(draw * 300);
    const old = items.get(member);
    if (isEmptying) items.delete(member);
    else sum.change(Float64Array.of(member), 0, items.set(member, 10 ** (9 * draw) / (step + 1)).get(member), 1);
    if (old !== undefined) sum.change(Float64Array.of(member), 0, old, -1);
    if (step % 3 > 0) continue;
    expect(sum.value).toBe([...items].sort(([a], [b]) => a - b).reduce((total, [, item]) => total + item, 0));
  }
});
