import { describe, expect, test } from 'vitest';
import { runExperiment } from '../../src/experiment/run-experiment.js';
import { COIN, column, inProcess, RAMP, rowsOf, WALK } from './support.js';

const runsOf = (text, options = {}) => rowsOf(inProcess(text, options).tables['runs.csv']);
const LAST = 'measure last = final level';

describe('designs', () => {
  test('a decimal range has exactly the values that one would write', () => {
    const rows = runsOf(`${RAMP}\nexperiment e:\n vary rate = 0 to 0.3 by 0.1`);
    expect(column(rows, 'rate')).toEqual(['0', '0.1', '0.2', '0.3']);
  });

  test('variants, factors and repeats are crossed in a fixed order, and a variant leaves the base alone', () => {
    const rows = runsOf(`${RAMP}
param mode = a
experiment e:
  set rate = 2
  variant fast: rate = 3
  variant usual
  vary mode = a, b
  repeat 2
  ${LAST}`);
    expect(
      rows.map(({ run, variant, rate, mode, repeat, last }) => [run, variant, rate, mode, repeat, last].join(' ')),
    ).toEqual([
      '1 fast 3 a 1 27',
      '2 fast 3 a 2 27',
      '3 fast 3 b 1 27',
      '4 fast 3 b 2 27',
      '5 usual 2 a 1 18',
      '6 usual 2 a 2 18',
      '7 usual 2 b 1 18',
      '8 usual 2 b 2 18',
    ]);
  });

  test("a variant that leaves a parameter alone shows the model's value", () => {
    expect(column(runsOf(`${RAMP}\nexperiment e:\n variant a: rate = 3\n variant b`), 'rate')).toEqual(['3', '1']);
  });

  test('repeats differ, and repeat k has the same seed and draws in every condition', () => {
    const rows = runsOf(`${WALK}\nexperiment e:\n vary rate = 1, 2\n repeat 5\n seed 7\n ${LAST}`);
    const [slow, fast] = [rows.slice(0, 5), rows.slice(5)];
    expect(new Set(column(slow, 'last')).size).toBe(5);
    expect(slow[0].seed).toBe('7');
    expect(column(fast, 'seed')).toEqual(column(slow, 'seed'));
    expect(column(fast, 'last').map(Number)).toEqual(column(slow, 'last').map((last) => 2 * last));
  });

  test('the values 2, 5, 2 give equal first and third runs', () => {
    const [first, second, third] = runsOf(`${WALK}\nexperiment e:\n vary rate = 2, 5, 2\n ${LAST}`);
    expect({ ...third, run: '1' }).toEqual(first);
    expect(second.last).not.toBe(first.last);
  });

  test('each point of a sample is run with the value that its row shows', () => {
    const rows = runsOf(`${RAMP}\nexperiment e:\n sample 4: rate in 0 to 4\n ${LAST}`);
    expect(column(rows, 'rate').map(Math.floor).sort()).toEqual([0, 1, 2, 3]);
    for (const { rate, last } of rows) expect(Number(last)).toBeCloseTo(9 * Number(rate), 10);
  });

  test('a request replaces what the file declares', () => {
    const text = `${RAMP}\nexperiment e:\n vary rate = 1, 2\n repeat 9\n ${LAST}`;
    expect(column(runsOf(text, { vary: { rate: [4] }, repeat: 2, until: 3 }), 'last')).toEqual(['8', '8']);
    expect(column(runsOf(text, { settings: { rate: 5 }, repeat: 1 }), 'last')).toEqual(['45']);
  });

  test.each([
    [{ vary: { rat: [1] } }, /Did you mean rate/],
    [{ vary: { rate: [] } }, /varied over no values/],
    [{ vary: { rate: [1] }, settings: { rate: 2 } }, /both set and varied/],
    [{ repeat: 0 }, /whole number, 1 or more/],
    [{ repeat: 1e9 }, /more than the limit/],
    [{ sample: { count: 3, ranges: [{ name: 'rate', low: 1, high: 1 }] } }, /no range/],
    [{ sample: { ranges: [{ name: 'rate', low: 0, high: 1 }] } }, /how many points/],
    [{ until: -1 }, /cannot end at -1/],
    [{ name: 'other' }, /no experiment other/],
    [{ properties: ['high'] }, /no property high/],
    [{ measures: ['top = peak of levl'] }, /Did you mean level/],
    [{ measures: ['a = final level', 'a = final level'] }, /\ba\b/],
  ])('%j is refused', (request, message) => {
    expect(() => inProcess(RAMP, request)).toThrow(message);
  });

  test("a value outside a parameter's range is refused, and is no error row", () => {
    expect(() => inProcess(COIN, { vary: { p: [0.5, 2] } })).toThrow(/0 to 1/);
  });

  test('each member of a classic family is a condition', () => {
    const text = `end_time(3). constant(gain, 1). sortdef(n, [1, 2]). model(size(k:n)).
interval([], range(0, 3), x(k * gain)).`;
    const { tables } = runExperiment(
      { name: 'family.lt', text },
      { vary: { gain: [1, 10] }, measures: ['x = final x'] },
    );
    expect(rowsOf(tables['runs.csv']).map(({ gain, model, x }) => [gain, model, x].join(' '))).toEqual([
      '1 size(1) 1',
      '1 size(2) 2',
      '10 size(1) 10',
      '10 size(2) 20',
    ]);
  });
});

describe('measures', () => {
  test("each kind has its value, an undefined one is empty, and the last step's value reaches the export", () => {
    const rows = runsOf(`${RAMP}
experiment e:
  vary rate = 1, -1
  measure reached = first time level >= 4
  measure above = duration of level >= 4
  measure top = peak of level
  measure visits = episodes of (level = 2 or level = 5)
  ${LAST}`);
    expect(rows[0]).toMatchObject({ reached: '4', above: '6', top: '9', visits: '2', last: '9', status: 'ok' });
    expect(rows[1]).toMatchObject({ reached: '', above: '0', top: '0', visits: '0', last: '-9', status: 'ok' });
  });

  test("a measure from the request can use the model's parameters and functions", () => {
    const options = { vary: { rate: [1, 2] }, measures: ['ratio = twice(final level) / rate'] };
    expect(column(runsOf(`${RAMP}\nfunction twice(x) = 2 * x`, options), 'ratio')).toEqual(['18', '18']);
  });

  test('a divisor swept over -1, 0, 1 gives ok, error, ok', () => {
    const { tables, errors } = inProcess(RAMP.replace('L + rate', 'L + 1 / rate'), {
      vary: { rate: [-1, 0, 1] },
      measures: ['last = final level'],
    });
    const rows = rowsOf(tables['runs.csv']);
    expect(column(rows, 'status')).toEqual(['ok', 'error', 'ok']);
    expect(column(rows, 'last')).toEqual(['-9', '', '9']);
    expect(rows[1].message).toMatch(/^model\.leadsto:6: /);
    expect(column(rowsOf(tables['summary.csv']), 'errors')).toEqual(['0', '1', '0']);
    expect(errors).toBe(1);
  });
});

describe('tables', () => {
  test('the summary is that of the rows in which a measure is defined', () => {
    const { tables } = inProcess(`${WALK}
property high: eventually level > 4.5
experiment e:
  repeat 40
  measure reached = first time level > 4.5
  check high`);
    const times = column(rowsOf(tables['runs.csv']), 'reached').filter(Boolean).map(Number);
    const mean = times.reduce((a, b) => a + b) / times.length;
    const sd = Math.sqrt(times.reduce((sum, time) => sum + (time - mean) ** 2, 0) / (times.length - 1));
    const [summary] = rowsOf(tables['summary.csv']);
    const found = (name) => Number(summary[name]);
    expect(times.length).toBeLessThan(40);
    expect(['runs', 'reached_n', 'high_holds', 'high_share'].map(found)).toEqual([
      40,
      times.length,
      times.length,
      times.length / 40,
    ]);
    expect(found('reached_mean')).toBeCloseTo(mean, 12);
    expect(found('reached_sd')).toBeCloseTo(sd, 12);
    expect(found('reached_high') - mean).toBeCloseTo(mean - found('reached_low'), 12);
    expect(found('high_low')).toBeLessThan(found('high_share'));
    expect(found('high_high')).toBeGreaterThan(found('high_share'));
  });

  test('text stays text in a spreadsheet, and accents are announced', () => {
    const labelled = (label) => inProcess(`${RAMP}\nparam label = a`, { vary: { label } }).tables['runs.csv'];
    expect(column(rowsOf(labelled(['=1+1', 'a,"b"', '@x'])), 'label')).toEqual(["'=1+1", 'a,"b"', "'@x"]);
    expect(labelled(['a'])).toMatch(/^run,/);
    expect(labelled(['a', 'é'])).toMatch(/^\ufeffrun,/);
  });

  test("a user's name never takes the place of seed or status", () => {
    const [row] = runsOf(`${RAMP}\nparam status = single`, {
      vary: { status: ['married'] },
      measures: ['run = final level'],
    });
    expect(row).toMatchObject({ status: 'ok', status_: 'married', run: '9', run_: '1' });
  });
});

describe('verdicts', () => {
  const PROPERTIES = `${RAMP}
property high: eventually level > 10
property stays: whenever level > 10, level > 11 within 2
property faster_is_higher: forall traces g, h: g.rate < h.rate implies (final level in g) < (final level in h)
property all_alike: forall traces g, h: (final level in g) = (final level in h)
experiment e:
  vary rate = 1, 2
`;

  test('expectations are counted by condition, and a checked property may do as it likes', () => {
    expect(inProcess(`${PROPERTIES} check high`).unmet).toBe(0);
    expect(inProcess(`${PROPERTIES} expect high`).unmet).toBe(1);
    expect(inProcess(`${PROPERTIES} expect high where rate = 2\n expect high fails where rate = 1`).unmet).toBe(0);
    expect(inProcess(`${PROPERTIES} expect high where rate = 1\n expect high fails where rate = 2`).unmet).toBe(2);
  });

  test('an experiment that names no property expects them all, and marks what is vacuous', () => {
    const { tables, unmet } = inProcess(PROPERTIES);
    expect(rowsOf(tables['runs.csv'])).toMatchObject([
      { high: 'fails', stays: 'holds', vacuous: 'stays' },
      { high: 'holds', stays: 'holds', vacuous: '' },
    ]);
    expect(rowsOf(tables['across.csv'])).toMatchObject([
      { property: 'faster_is_higher', verdict: 'holds', vacuous: 'false', runs: '2' },
      { property: 'all_alike', verdict: 'fails', expected: 'holds' },
    ]);
    expect(unmet).toBe(2);
  });

  test('a claim stops its condition at the deciding run', () => {
    const { tables, unmet } = inProcess(`${COIN}
experiment e:
  vary p = 0, 1, 0.9
  repeat 45
  claim heads in at least 90% of runs with 95% confidence`);
    expect(rowsOf(tables['claims.csv'])).toMatchObject([
      { decision: 'refuted', runs: '2', holds: '0' },
      { decision: 'supported', runs: '43', holds: '43' },
      { decision: 'undecided', runs: '45' },
    ]);
    expect(rowsOf(tables['runs.csv'])).toHaveLength(90);
    expect(unmet).toBe(2);
  });

  test('a claim that is asked for is decided, whichever other properties are chosen', () => {
    const claims = [{ property: 'heads', bound: 'at least', share: 0.5, confidence: 0.95 }];
    const { tables } = inProcess(`${COIN}property other: always draw < 1`, {
      properties: ['other'],
      claims,
      settings: { p: 1 },
    });
    expect(rowsOf(tables['claims.csv'])).toMatchObject([{ property: 'heads', decision: 'supported' }]);
  });

  test('a claim of at most is the mirror of one of at least, and a run that goes wrong counts against either', () => {
    const decisions = (text) => column(rowsOf(inProcess(text).tables['claims.csv']), 'decision');
    const claims =
      'experiment e:\n vary p = 0\n claim heads in at most 10% of runs\n claim heads in at least 90% of runs';
    expect(decisions(`${COIN}\n${claims}`)).toEqual(['supported', 'refuted']);
    expect(decisions(`${COIN.replace('uniform(0, 1)', '1 / p')}\n${claims}`)).toEqual(['refuted', 'refuted']);
  });
});
