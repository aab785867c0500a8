import { afterEach, expect, test, vi } from 'vitest';
import { Tally } from '../../src/engine/rules/tally.js';
import { Watch } from '../../src/engine/rules/watch.js';
import { simulate } from '../../src/engine/simulate.js';
import { load, start } from '../../src/index.js';
import { referenceSimulate } from '../reference/simulate.js';
import { exactLinesOf, model } from '../support/models.js';
import { dice } from './dice.js';
import { callsOf } from './ways.js';

const MORE = Number(process.env.MORE_SEEDS ?? 1);
const ANY = { variable: '_' };
const SHOWN = [
  { name: 'alarm', args: [ANY] },
  { name: 'noted', args: [ANY] },
];

afterEach(() => vi.restoreAllMocks());

/** Totals that are mostly only compared, and now and then used in a way that forbids letting them lag. */
function randomThresholdModel(seed, size, end) {
  const { below, pick, several } = dice(seed);
  const who = () =>
    pick('on(W)', 'on(W)', 'on(W)', 'not on(W)', 'on(W) and not busy(W)', '(on(W) or busy(W))', 'on(W) and W > 2');
  const total = (where) =>
    pick(
      `count(W: Agent where ${where})`,
      `count(W: Agent where ${where})`,
      `sum(${pick('1', 'W mod 3', '0.7 + W mod 3 * 0.3', 'load(W)', '0.1 * W - 0.2')} for W: Agent where ${where})`,
      `${size} * avg(${pick('W mod 2', '0.1 * (W mod 9)')} for W: Agent where ${where})`,
      `sum(if ${where} then 1 else ${pick(0, 0.1)} for W: Agent)`,
      `${size} - count(W: Agent where ${where}) / ${pick(1, 0.7, -2)}`,
    );
  const bound = () => pick(`${below(size)}`, `${size >> 1}`, `${size >> 2}`, 'limit', 'limit - 1.3');
  const compared = (value) => `${value} ${pick('<', '<=', '>', '>=', '=', '!=')} ${bound()}`;
  const condition = () =>
    pick(
      compared('level'),
      compared('level'),
      compared('half'),
      compared('(level otherwise 1)'),
      `(exists T: ${compared('staff(T)')})`,
      `(${compared('staff(1)')} or open)`,
      `not ${compared('level')} and ${compared('half')}`,
      compared(total(who())),
      pick('level > staff(0)', 'level * level > 9', `level > 1 and on(1)`, 'count(L where staff(_) = L) > 1'),
    );
  const reader = (i) =>
    pick(
      `define alarm(${below(9)}): ${condition()}`,
      `rule: ${condition()} ->>[0, 0, 0.05, 0.1] alarm(${below(9)})`,
      `rule when ${condition()}: alarm(${below(9)}) after 0.01 for 0.02`,
      `rule every 0.37: ${condition()} ->> alarm(${below(9)})`,
      pick(`rule every 0.9: noted(level)`, `rule: level = L and L > 2 ->>[0, 0, 0.1, 0.1] alarm(${i})`),
    );
  return [
    `sort Agent = 1 to ${size}\nsort Team = 0 to 2\nparam limit = ${size / 2}\ntime 0 to ${end}`,
    'state on(Agent), busy(Agent), open, alarm(integer), noted(real), level: real, half: real, staff(Team): real',
    'persistent state load(Agent): real',
    `given forall A: Agent: on(A) during A * 0.11 to A * 0.11 + ${pick(0.55, 0.7)} every ${pick('1.1', '1 + A / 100')}`,
    pick('', 'given on(2) during 1 to 2.2 every 2.5'),
    'given forall A: Agent: busy(A) during A * 0.3 to A * 0.3 + 0.6 every 2.2',
    'given forall A: Agent: load(A) = A mod 4\ngiven open during 1 to 1.5 every 3',
    'rule every 1.5 + A / 16 while A in Agent: load(A) = (load(A) + 0.3) mod 2',
    `define level = ${total(who())}`,
    'define half = level / 2',
    pick(
      '',
      `persistent state n: real\ngiven n = 0\nrule every 0.25: n = n + (if ${condition()} then 1 else 0.5)\ndefine noted(n): open`,
    ),
    pick(`define staff(T) = ${total(`W mod 3 = T and ${who()}`)}: T in Team`, 'given staff(_) = 2'),
    ...several(1, 2, reader),
  ].join('\n');
}

const shown = (trace) => exactLinesOf(trace.intervals()).filter((line) => /^(alarm|noted)/.test(line));

test('rules that sleep between thresholds give the trace of those that do not', { timeout: 60_000 * MORE }, () => {
  vi.spyOn(Tally.prototype, 'isEager', 'get').mockReturnValue(true);
  let [absorbed, gated] = [0, 0];
  for (let seed = 0; seed < 40 * MORE; seed++) {
    const isSmall = seed % 20 === 0;
    const text = randomThresholdModel(seed, isSmall ? 5 : 14, isSmall ? 2.5 : 6);
    const loaded = model(text);
    const whole = isSmall ? referenceSimulate(loaded, { seed }) : simulate(loaded, { seed, onFiring() {} });
    const run = () => expect(shown(simulate(loaded, { seed, only: SHOWN })), text).toEqual(shown(whole));
    gated += Math.sign(callsOf(Tally, 'hasCrossed', () => (absorbed += Math.sign(callsOf(Tally, 'absorbs', run)))));
  }
  expect(gated).toBeGreaterThan(15 * MORE);
  expect(absorbed).toBeGreaterThan(4 * MORE);
});

const SHIFTS = `sort Worker = 1 to 400
time 0 to 20
state working(Worker), total: real, alarm(integer)
given forall W: Worker: working(W) during W * 0.0025 to W * 0.0025 + 1.0001 every 2
define alarm(1): total < 30
`;

test.each([
  'count(W where working(W))',
  'sum(W * 0.001 + 0.7 for W where working(W))',
  '400 * avg(if working(W) then 1 else 0 for W: Worker)',
])('the definition of %s is solved at few of its 8,000 changes', (value) => {
  const run = () => simulate(model(`${SHIFTS}define total = ${value}`), { only: SHOWN });
  expect(callsOf(Watch, 'isWide', run)).toBeLessThan(600);
});

test('a program that steps a run reads the present total, recorded or not', () => {
  const run = start(load(`${SHIFTS}define total = count(W where working(W))`), { only: ['alarm'] });
  run.advance(4.5001);
  expect(run.value('total')).toBe(200);
});

test('a count of a recursive state follows its changes', () => {
  const text = `sort Worker = 1 to 400
time 0 to 10
state working(Worker), total: real
given forall W: Worker: working(W) during W * 0.0025 to W * 0.0025 + 1.0001
rule: working(W) ->>[2 + W * 0.001, 2 + W * 0.001, 0, 0] working(W)
define total = count(W where working(W))`;
  expect(callsOf(Tally, 'folded', () => simulate(model(text)))).toBeLessThan(200);
});
