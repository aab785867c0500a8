import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { holm, mcNemar, studentPaired } from '../../src/experiment/paired-tests.js';
import { scratch } from '../support/cli.js';
import { column, experiment, inProcess, RAMP, readRows, rowsOf, WALK } from './support.js';

const near = (fields, digits = 9) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, expect.closeTo(value as number, digits)]));

describe('paired tests', () => {
  // Student's sleep data. The right values are from ttest_rel in SciPy.
  const first = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
  const second = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const sleep = first.map((value, i) => [value, second[i]] as const);

  test("Student's", () => {
    expect(studentPaired(sleep, 0.95)).toEqual(
      near({
        n: 10,
        difference: 1.58,
        low: 0.700114236723,
        high: 2.459885763277,
        d: 1.284557562591,
        p: 0.002832890197,
      }),
    );
    expect(studentPaired(sleep, 0.99)).toMatchObject(near({ low: 0.315948114895, high: 2.844051885105 }));
  });

  test('gives no p where there is no chance, even if rounding looks like some', () => {
    const shifted = first.map((value) => [value + 0.1, value] as const);
    for (const pairs of [[], sleep.slice(0, 1), shifted]) {
      expect(studentPaired(pairs, 0.95)).toHaveProperty('note');
      expect(studentPaired(pairs, 0.95)).not.toHaveProperty('p');
    }
  });

  const pairsOf = (counts) => counts.flatMap((count, i) => Array(count).fill([Number(i < 2), Number(i % 2 === 0)]));

  // From mcnemar(exact=True) in statsmodels. The counts are of both, the first only, the second only, and neither.
  test.each([
    [[36, 12, 2, 0], 0.012939453125],
    [[5, 3, 3, 5], 1],
    [[9, 0, 0, 1], 1],
    [[0, 30, 0, 0], 1.862645149230957e-9],
    [[500, 180, 220, 100], 0.05104022312914814],
  ])("McNemar's on %j", (counts, p) => {
    expect(mcNemar(pairsOf(counts), 0.95).p! / p).toBeCloseTo(1, 9);
  });

  test('the interval for a difference of shares covers the truth about 95% of the time', () => {
    const [n, chances] = [20, [0.4, 0.25, 0.1, 0.25]];
    const factorial = (k) => (k > 1 ? k * factorial(k - 1) : 1);
    let covered = 0;
    for (let a = 0; a <= n; a++) {
      for (let b = 0; a + b <= n; b++) {
        for (let c = 0; a + b + c <= n; c++) {
          const counts = [a, b, c, n - a - b - c];
          const { low, high } = mcNemar(pairsOf(counts), 0.95);
          if (low! <= 0.15 && high! >= 0.15)
            covered += counts.reduce((all, k, i) => (all * chances[i] ** k) / factorial(k), factorial(n));
        }
      }
    }
    expect(covered).toBeGreaterThan(0.94);
    expect(covered).toBeLessThan(0.975);
  });

  test("Holm's adjustment, as multipletests in statsmodels gives it", () => {
    expect(holm([0.01, 0.04, undefined, 0.03, 0.005, 0.6, 0.7])).toEqual(
      [0.05, 0.12, undefined, 0.12, 0.03, 1, 1].map((p) => p && expect.closeTo(p, 12)),
    );
  });
});

describe('a baseline', () => {
  const STUDY = `${WALK}param p = 0
param mood = calm
property high: eventually level > 8
experiment e:
  variant usual
  variant tense: mood = tense
  vary rate = 1, 2, 3
  vary p = 0, 1
  repeat 6
  measure last = final level
  check high
`;
  const pairs = (baseline, text = STUDY) =>
    inProcess(text, { baseline, repeat: 1 })
      .contrasts.filter(({ measure }) => measure === 'last')
      .map(({ condition, baseline }) => `${condition}:${baseline}`)
      .join(' ');

  test("has each condition's other factors", () => {
    expect(pairs('usual')).toBe('7:1 8:2 9:3 10:4 11:5 12:6');
    expect(pairs({ rate: 2 })).toBe('1:3 2:4 5:3 6:4 7:9 8:10 11:9 12:10');
    expect(pairs('rate=2')).toBe(pairs({ rate: 2 }));
    expect(pairs({ mood: 'tense' })).toBe(pairs('tense'));
    expect(pairs(['tense', { rate: 1, p: 1 }])).toBe('1:8 2:8 3:8 4:8 5:8 6:8 7:8 9:8 10:8 11:8 12:8');
  });

  test('can be declared, and an option replaces that', () => {
    const text = `${STUDY}  baseline usual, rate = 1\n`;
    expect(pairs(undefined, text)).toBe('3:1 4:2 5:1 6:2 7:1 8:2 9:1 10:2 11:1 12:2');
    expect(pairs('tense', text)).toBe(pairs('tense'));
  });

  test('is a word that a model may still use', () => {
    const text = `${RAMP}param baseline = 2\nexperiment e:\n variant baseline:\n  baseline = 3\n variant other\n measure last =\n  baseline + 1\n baseline baseline`;
    expect(inProcess(text).contrasts).toMatchObject([{ condition: 2, baseline: 1, difference: -1 }]);
  });

  test.each([
    ['usul', 'is no variant'],
    [{ rate: 4 }, 'no condition does'],
    [{ level: 4 }, 'is not varied'],
    [['usual', 'tense'], 'variant twice'],
    [[{ rate: 1 }, { rate: 2 }], 'rate twice'],
  ])('%j is refused', (baseline, message) => {
    expect(() => inProcess(STUDY, { baseline })).toThrow(message);
  });

  test('pairs the runs by seed, and leaves out a pair that lacks a value', () => {
    const measures = ['when = first time level > 5'];
    const { runs, contrasts } = inProcess(WALK, { vary: { rate: [1, 2] }, repeat: 12, measures, baseline: 'rate=1' });
    const differences = runs
      .slice(0, 12)
      .map(
        ({ seed, measures }) =>
          Number(runs.findLast((run) => run.seed === seed)!.measures.when) - Number(measures.when),
      )
      .filter((each) => !Number.isNaN(each));
    expect(differences.length).toBeLessThan(12);
    const difference = differences.reduce((sum, each) => sum + each) / differences.length;
    expect(contrasts).toMatchObject([near({ n: differences.length, difference })]);
  });

  test('is applied to a finished folder without a run, and gives the table of the library', () => {
    const cwd = scratch({ 'model.leadsto': STUDY });
    experiment(cwd, 'model.leadsto', '-o', 'out', '--traces', 'none');
    const journal = readFileSync(join(cwd, 'out/journal.jsonl'), 'utf8');
    const { status, stdout } = experiment(cwd, 'out', '--baseline', 'rate=1', '--time-limit', '1e-9');
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/usual, rate=2, p=0 +usual, rate=1, p=0 +last +6 +\+4\./),
    ]);
    expect(readFileSync(join(cwd, 'out/journal.jsonl'), 'utf8').split('\n').slice(1)).toEqual(
      journal.split('\n').slice(1),
    );
    const rows = readRows(cwd, 'out/contrasts.csv');
    expect(rows).toEqual(rowsOf(inProcess(STUDY, { baseline: 'rate=1' }).tables['contrasts.csv']));
    expect(Object.keys(rows[0]).join(' ')).toBe(
      'condition baseline variant mood rate p_ measure n difference low high d p p_adjusted note',
    );
    expect(column(rows, 'p_adjusted').map(Number)).toEqual(
      holm(column(rows, 'p').map(Number)).map((p) => expect.closeTo(p!, 12)),
    );
    experiment(cwd, 'model.leadsto', '-o', 'out', '--traces', 'none');
    expect(existsSync(join(cwd, 'out/contrasts.csv'))).toBe(false);
  });
});
