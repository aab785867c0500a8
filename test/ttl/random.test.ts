import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/ttl/check.js';
import { chanceOf, classicFormula, DECLARATIONS, inUnit, randomTrace, writersOf } from './random.js';
import { referenceHolds } from './reference.js';
import { bindingsOf, load, loadClassic, traceOf, wordsOf } from './support.js';

/** MORE_SEEDS=20 tries twenty times as many cases. */
const seeds = (count) => Array.from({ length: count * Number(process.env.MORE_SEEDS ?? 1) }, (_, i) => i);
const propertyOf = (formula, parts = 1) =>
  load(`${DECLARATIONS}property tested: ${inUnit(formula, parts)}`).properties[0];
const shown = (traces) =>
  traces.map((trace) => [...trace.intervals()].map((row) => JSON.stringify(Object.values(row))).join(' ')).join('\n');

/** Holds the checker to the reference, with and without evidence, and counts what came out. */
function compare(tally, label, property, traces, expected) {
  const [full, quick] = [true, false].map((evidence) => check([property], traces, { evidence }));
  if (full.results.length === 0) {
    expect(full.diagnostics[0].code, label).toBe('undecidable');
    return tally.refused++;
  }
  const [result] = full.results;
  if (result.verdict !== (expected ? 'holds' : 'fails')) expect.fail(`${label} ${result.verdict} on\n${shown(traces)}`);
  expect(wordsOf(quick.results[0]), label).toBe(wordsOf(result));
  expect(result.counterexamples.length, label).toBe(Math.min(3, result.violations));
  tally[result.verdict]++;
}

function expectVariety({ holds, fails, refused }) {
  expect(Math.min(holds, fails) / (holds + fails)).toBeGreaterThan(0.2);
  expect(refused / (holds + fails)).toBeLessThan(0.03);
}

const newTally = () => ({ holds: 0, fails: 0, refused: 0 });

describe('the checker agrees with the plain evaluator', { timeout: 600_000 }, () => {
  test('on one trace, in whole times and in tenths', () => {
    const tally = newTally();
    for (const seed of seeds(150)) {
      const chance = chanceOf(seed);
      const [trace, formula] = [randomTrace(chance), writersOf(chance).formula({}, 1 + (seed % 4))];
      const expected = referenceHolds(propertyOf(formula), [trace()]);
      compare(
        tally,
        `${seed}: ${formula}`,
        propertyOf(formula, seed % 2 ? 10 : 1),
        [trace(seed % 2 ? 10 : 1)],
        expected,
      );
    }
    expectVariety(tally);
  });

  /** The violations of `forall B, s: body`, which are counted and placed as the reference has them. */
  function violationsOf(body, trace, label) {
    const part = `${DECLARATIONS}property part(B: Agent, s: time): ${inUnit(body)}\n`;
    const [{ parameters, formula }, whole] = load(`${part}property tested: forall B, s: part(B, s)`).properties;
    const isMet = (...values) => {
      const args = values.map((value) => ({ kind: 'constant', value }));
      return referenceHolds({ formula: { kind: 'named', parameters, args, body: formula } }, [trace]);
    };
    // Whole instants, and the open stretches between them.
    const rows = ['a', 'b'].map((agent) => Array.from({ length: 2 * trace.end }, (_, i) => isMet(agent, i / 2)));
    const starts = rows.flatMap((row) => row.flatMap((met, i) => (!met && row[i - 1] !== false ? [i / 2] : [])));
    const [{ violations, counterexamples }] = check([whole], [trace]).results;
    const examples = counterexamples.map(bindingsOf);
    expect(violations, label).toBe(starts.length);
    if (violations > 0) expect(Math.floor(examples[0].s), label).toBeLessThanOrEqual(Math.ceil(Math.min(...starts)));
    for (const { B, s } of examples) expect(isMet(B, Number.isInteger(s) ? s : Math.floor(s) + 0.5), label).toBe(false);
    return violations;
  }

  test('on the number of violations, and on where the first one lies', () => {
    const failures = seeds(30).filter((seed) => {
      const chance = chanceOf(seed + 0.375);
      const trace = randomTrace(chance)();
      const body = writersOf(chance).formula({ times: ['s'], agents: ['B'] }, seed % 3);
      return violationsOf(`r(B) at s or ${body}`, trace, `${seed}: ${body}`) > 0;
    });
    expect(failures.length).toBeGreaterThan(10);
  });

  test('on windows whose bounds are quantified times', () => {
    const tally = newTally();
    for (const seed of seeds(60)) {
      const chance = chanceOf(seed + 0.0625);
      const [trace, body] = [randomTrace(chance), writersOf(chance).windowed({ times: ['t'] })];
      const formula = chance.pick(
        `forall t: time: t > start implies ${body}`,
        `exists t: time: p at t and not (${body})`,
      );
      compare(
        tally,
        `${seed}: ${formula}`,
        propertyOf(formula, 10),
        [trace(10)],
        referenceHolds(propertyOf(formula), [trace()]),
      );
    }
    expectVariety(tally);
  });

  test('on the violations of formulas about pairs of times', () => {
    const failures = seeds(50).filter((seed) => {
      const chance = chanceOf(seed + 0.1875);
      const body = writersOf(chance).pairs({ agents: ['B'] }, { hasEvents: false });
      // A few traces are long enough for rows to be skipped by the block.
      const isLong = seed % 5 === 0 && !/ z: |from/.test(body);
      const trace = randomTrace(chance, 0, isLong ? 90 : 7, isLong ? 9 : 3)();
      return violationsOf(`r(B) at s implies (${body})`, trace, `${seed}: ${body}`) > 0;
    });
    expect(failures.length).toBeGreaterThan(15);
  });

  test('on pairs of times that events may pin', () => {
    const tally = newTally();
    for (const seed of seeds(60)) {
      const chance = chanceOf(seed + 0.3125);
      const [trace, body] = [randomTrace(chance), writersOf(chance).pairs({}, { hasEvents: true })];
      const state = chance.pick('p', '(q becomes true)', '(x > 0)');
      const formula = chance.pick(
        `forall s: time: ${state} at s implies (${body})`,
        `exists s: time: ${state} at s and (${body})`,
      );
      compare(
        tally,
        `${seed}: ${formula}`,
        propertyOf(formula, 10),
        [trace(10)],
        referenceHolds(propertyOf(formula), [trace()]),
      );
    }
    expectVariety(tally);
  });

  test('on which premise is to blame where named properties imply each other', () => {
    const blamed = new Set();
    for (const seed of seeds(30)) {
      const chance = chanceOf(seed + 0.4375);
      const [trace, { formula, state }] = [randomTrace(chance)(), writersOf(chance)];
      const trigger = `(${state({}, 1)} and ${state({}, 0)})`;
      const text = `${DECLARATIONS}property outer: ${formula({}, 1)}
property inner: forall t: time: ${trigger} at t implies true
property applies: exists t: time: ${trigger} at t
property tested: outer implies inner`;
      const [outer, , applies, tested] = load(inUnit(text)).properties;
      const [result] = check([tested], [trace]).results;
      const culprit = !referenceHolds(outer, [trace]) ? 'outer' : referenceHolds(applies, [trace]) ? 'none' : 'inner';
      const [{ applied, within }] = result?.premises ?? [{}];
      if (result)
        expect([result.vacuous, applied > 0 ? 'none' : (within[0] ?? 'outer')], text).toEqual([
          culprit !== 'none',
          culprit,
        ]);
      blamed.add(culprit);
    }
    expect(blamed.size).toBe(3);
  });

  test('on state formulas that look back', () => {
    const tally = newTally();
    for (const seed of seeds(50)) {
      const chance = chanceOf(seed + 0.5625);
      const [trace, { formula, state }] = [randomTrace(chance), writersOf(chance, { looksBack: true })];
      const text = seed % 2 ? formula({}, 1 + (seed % 3)) : `(duration of ${state({}, 2)}) >= ‹${1 + chance.below(4)}›`;
      compare(
        tally,
        `${seed}: ${text}`,
        propertyOf(text, 10),
        [trace(10)],
        referenceHolds(propertyOf(text), [trace()]),
      );
    }
    expectVariety(tally);
  });

  // Only a longer trace makes the checker build its indexes, and keep the results of subformulas.
  test.each([
    'r(B) at s implies exists u > s + 2: (y(B) = 2 and q and not p and x = 0 and n(1)) at u',
    'r(B) at s implies forall u < s: (y(B) < 2 or q or p or x > 0 or n(1)) at u',
    'r(B) at s implies count(N: integer where exists u < s - 30: (n(N) and y(B) = N and q and p) at u) = 1',
    '(r(B) and q) at s implies (peak of (y(B) + x) from s to end) > (y(B) at s) + 2',
  ])('on a longer trace: %s', (body) => {
    const counts = seeds(1).map((seed) =>
      violationsOf(body, randomTrace(chanceOf(seed + 0.625), 0, 80)(), `seed ${seed}`),
    );
    expect(Math.max(...counts)).toBeGreaterThan(0);
  });

  test('on precedence among many keys, which are looked up by hash', () => {
    const { below } = chanceOf(7);
    const events = seeds(2000).map((i) => ({
      name: below(2) ? 'ask' : 'grant',
      key: `c${below(20)},${below(20)}`,
      time: 2 * i,
    }));
    const rows = events.map(({ name, key, time }) => `${name}(${key}) ${time} ${time + 1}`);
    const asked = new Set();
    const unasked = events.filter(({ name, key }) => (name === 'ask' ? !asked.add(key) : !asked.has(key)));
    const [ask, grant] = ['time(u)), ask', 'time(t)), grant'].map((each) => `holds(state(trace1, ${each}(c, n), true)`);
    const properties = [
      ...load('property own: forall C, N: ask(C, N) before grant(C, N)').properties,
      ...loadClassic(`sortdef(client, [${seeds(20).map((i) => `c${i}`)}]).
        denotes(old, forall([t:interval, c:client, n:integer], implies(${grant}, exists([u:interval < t], ${ask})))).`)
        .properties,
    ];
    const { results } = check(properties, [traceOf(rows.join(', '), { end: 2 * events.length })]);
    expect(results.map(({ violations }) => violations)).toEqual([unasked.length, unasked.length]);
  });

  test('across traces whose spans differ', () => {
    const tally = newTally();
    for (const seed of seeds(60)) {
      const chance = chanceOf(-1 - seed);
      const traces = [randomTrace(chance, 0, 5)(), randomTrace(chance, chance.below(2), 4 + chance.below(3))()];
      const body = writersOf(chance).formula({ traces: ['g', 'h'] }, 1 + (seed % 3));
      const property = propertyOf(`${chance.pick('forall', 'exists')} traces g, h: ${body}`);
      compare(tally, `${seed}: ${body}`, property, traces, referenceHolds(property, traces));
    }
    expectVariety(tally);
  });

  test('on classic properties', () => {
    const tally = newTally();
    for (const seed of seeds(150)) {
      const chance = chanceOf(seed + 0.5);
      // The pieces are found in another way where times are not whole. Halves are exact in the reference too.
      const traces = [6, 5 + chance.below(3)].map((end) => randomTrace(chance, 0, end)(seed % 3 ? 1 : 2));
      const formula = classicFormula(chance, 1 + (seed % 4));
      const [property] = loadClassic(`sortdef(agent, [a, b]).\ndenotes(tested, ${formula}).`).properties;
      expect(property.errors, formula).toBeUndefined();
      compare(tally, `${seed}: ${formula}`, property, traces, referenceHolds(property, traces));
    }
    expectVariety(tally);
  });
});

describe('dualities', { timeout: 600_000 }, () => {
  test('not forall is exists not, De Morgan holds, and naming a formula changes nothing', () => {
    for (const seed of seeds(40)) {
      const chance = chanceOf(seed + 0.25);
      const trace = randomTrace(chance)();
      const [f, g] = [2, 1].map((depth) => writersOf(chance).formula({ times: ['s'], agents: ['B'] }, depth));
      const over = 's: time, B: Agent';
      const formulas = [
        `not (forall ${over}: ${f} or ${g})`,
        `exists ${over}: not (${f} or ${g})`,
        `exists ${over}: (not ${f}) and (not ${g})`,
        `not (forall ${over}: (not ${f}) implies ${g})`,
        `exists ${over}: not part(s, B)`,
      ];
      const text = `${DECLARATIONS}property part(${over}): ${f} or ${g}\n${formulas.map((each, i) => `property f${i}: ${each}`).join('\n')}`;
      const verdicts = check(load(inUnit(text)).properties, [trace], { evidence: false }).results.map(
        ({ verdict }) => verdict,
      );
      expect(new Set(verdicts).size, `${seed}: ${text}`).toBe(Math.min(1, verdicts.length));
    }
  });

  test('iff is two implications, and a property in a trace has the verdict that it has there alone', () => {
    const tally = newTally();
    for (const seed of seeds(20)) {
      const chance = chanceOf(seed + 0.6875);
      const [{ formula, state }, traces] = [writersOf(chance), [5, 6].map((end) => randomTrace(chance, 0, end)())];
      const [P, Q] = [state({}, 1), state({}, 1)];
      const twoWays = `exists t: time: (not ((${P} implies ${Q}) and (${Q} implies ${P}))) at t`;
      const text = `${DECLARATIONS}property one: exists s: time: q at s and ${formula({ times: ['s'] }, 0)}
property differ: eventually not (${P} iff ${Q})
property tested: one in trace2 iff differ in trace1`;
      const [one, , tested] = load(inUnit(text)).properties;
      const expected = referenceHolds(one, [traces[1]]) === referenceHolds(propertyOf(twoWays), [traces[0]]);
      compare(tally, text, tested, traces, expected);
    }
    expectVariety(tally);
  });

  const lasts = (state, from, length, to) =>
    `(${from} + ‹${length}› <= end and ${to(`${from} + ‹${length}› <=`)} and (forall z: time: ${from} <= z < ${from} + ‹${length}› implies ${state} at z))`;
  const onset = (state) => (/^\(.* becomes (true|false)\)$/.test(state) ? state : `(${state} becomes true)`);
  /** Each pattern with its formula, given the words for "this time is in the stretch" and its start. */
  const PATTERNS = ({ P, Q, R, within, from, to }) => [
    [`always ${P}`, `forall t: time: ${within('t')} implies ${P} at t`],
    [`never ${P}`, `not (exists t: time: ${within('t')} and ${P} at t)`],
    [`eventually ${P}`, `exists t: time: ${within('t')} and ${P} at t`],
    [`eventually ${P} within ‹2›`, `exists t: time: ${within('t')} and t <= ${from} + ‹2› and ${P} at t`],
    [`eventually ${P} for at least ‹2›`, `exists t: time: ${within('t')} and ${lasts(P, 't', 2, to)}`],
    [
      `whenever ${P}, ${Q}`,
      `forall t: time: ${within('t')} and ${P} at t implies (exists u: time: ${within('u')} and u >= t and ${Q} at u)`,
    ],
    [
      `whenever ${P}, ${Q} within ‹1›`,
      `forall t: time: ${within('t')} and ${P} at t implies (exists u: time: ${within('u')} and t <= u <= t + ‹1› and ${Q} at u)`,
    ],
    [
      `whenever ${P}, ${Q} within ‹1› to ‹2›`,
      `forall t: time: ${within('t')} and ${P} at t implies (exists u: time: ${within('u')} and t + ‹1› <= u <= t + ‹2› and ${Q} at u)`,
    ],
    [
      `whenever ${P} for ‹1›, ${Q} within ‹2› for at least ‹1›`,
      `forall t: time: ${within('t')} and ${lasts(P, 't', 1, to)} implies (exists u: time: t + ‹1› <= u <= t + ‹3› and ${lasts(Q, 'u', 1, to)})`,
    ],
    [
      `${P} until ${Q}`,
      `(exists u: time: ${within('u')} and ${Q} at u) and (forall t: time: ${within('t')} implies ${P} at t or (exists u: time: ${within('u')} and u <= t and ${Q} at u))`,
    ],
    [
      `${P} since ${Q}`,
      `(exists u: time: ${within('u')} and ${Q} at u) and (forall t: time: ${within('t')} implies ${P} at t or (exists u: time: ${within('u')} and u >= t and ${Q} at u))`,
    ],
    [
      `${P} before ${Q}`,
      `forall t: time: ${within('t')} and ${Q} at t implies (exists u: time: ${within('u')} and u < t and ${P} at u)`,
    ],
    [
      `no ${Q} before ${P}`,
      `forall t: time: ${within('t')} and ${Q} at t implies (exists u: time: ${within('u')} and u <= t and ${P} at u)`,
    ],
    [
      `in order ${P}, ${Q}, ${R}`,
      `exists t: time: ${within('t')} and ${onset(P)} at t and (exists u: time: u > t and ${onset(Q)} at u and (exists z: time: z > u and ${within('z')} and ${onset(R)} at z))`,
    ],
    [`x settles within 1 of 2 by ‹0›`, `forall t: time: ${within('t')} implies abs((x at t) - 2) <= 1`],
  ];

  test("a pattern equals the formula in the manual's table", () => {
    const manual = readFileSync(new URL('../../docs/ttl.md', import.meta.url), 'utf8');
    const rows = [
      ...manual
        .slice(manual.indexOf('## Patterns'), manual.indexOf('### Between'))
        .matchAll(/^\| `(.+?)` +\| `(.+?)` +\|/gm),
    ];
    const words = { v: 1, w: 2, d: 1, g: 1, c: 1, s: 3, r: 'r(a)' };
    const [patterns, formulas] = [1, 2].map((column) =>
      rows.map((row) => propertyOf(row[column].replace(/\b[vwdgcsr]\b/g, (word) => words[word]))),
    );
    expect(rows).toHaveLength(17);
    const tally = newTally();
    for (const seed of seeds(8)) {
      const trace = randomTrace(chanceOf(seed + 0.125), 0, 5)();
      rows.forEach(([row], i) =>
        compare(tally, `${seed}: ${row}`, patterns[i], [trace], referenceHolds(formulas[i], [trace])),
      );
    }
    expectVariety(tally);
  });

  test('a pattern equals its formula, by itself and between two events', () => {
    const tally = newTally();
    for (const seed of seeds(8)) {
      const chance = chanceOf(seed + 0.75);
      const trace = randomTrace(chance, 0, 5);
      const [P, Q, R, A, B] = Array.from({ length: 5 }, () => writersOf(chance).state({}, chance.below(2)));
      const [hasStart, hasEnd] = [seed & 1, seed & 2];
      const isBounded = hasStart && seed & 4;
      const after = ` after ${A}${isBounded ? ' for ‹3›' : ''}`;
      const scope = ['', after, ` up to ${B}`, isBounded ? `${after} up to ${B}` : ` between ${A} and ${B}`][seed & 3];
      const from = hasStart ? 's' : 'start';
      const unclosed = (test) =>
        hasEnd ? `not (exists c: time: ${hasStart ? 's < c and ' : ''}${test} and ${onset(B)} at c)` : 'true';
      const within = (time) =>
        `${from} <= ${time} and ${unclosed(`c <= ${time}`)}${isBounded ? ` and ${time} < s + ‹3›` : ''}`;
      const to = (bound) => unclosed(`c < ${bound.replace(' <=', '')}`) + (isBounded ? ` and ${bound} s + ‹3›` : '');
      for (const [pattern, formula] of PATTERNS({ P, Q, R, within, from, to })) {
        const meaning = hasStart ? `forall s: time: ${onset(A)} at s implies (${formula})` : formula;
        const expected = referenceHolds(propertyOf(meaning), [trace()]);
        compare(tally, `${seed}: ${pattern}${scope}`, propertyOf(pattern + scope, 10), [trace(10)], expected);
        compare(tally, `${seed}: ${meaning}`, propertyOf(meaning), [trace()], expected);
      }
    }
    expect(tally.refused).toBe(0);
    expectVariety(tally);
  });
});
