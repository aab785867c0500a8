import { mean, range, sum } from 'd3';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { fitJob } from '../../src/analysis/fit/job.js';
import { fit, fitFiles, load, readTraces, simulate, valueAt } from '../../src/index.js';
import { fitOnWorkers } from '../../src/node/analysis/fit.js';
import { codesOf, csvOf, estimatesOf, fitTo, FLU, FLU_DATA, normals, refusalOf } from './support.js';

const BOTH = { free: ['infection', 'recovery'] };
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const LINE = `param a = 1, b = 1
state y: real, w: real
given y = a, w = 100 * a initially
rule: y = Y ->> y = Y + b and w = 100 * a`;

describe('the flu', () => {
  const result = fitTo(FLU, FLU_DATA, BOTH);

  test("has the values of SciPy's least_squares", () => {
    const [infection, recovery] = result.parameters;
    expect([infection.estimate, infection.se, recovery.estimate, recovery.se]).toEqual(
      near([1.723724, 0.024965, 0.452397, 0.01532], 5),
    );
    expect([infection.low, infection.high, recovery.low, recovery.high]).toEqual(
      near([1.66997, 1.77955, 0.42095, 0.48745], 4),
    );
    expect(result.correlations[0].correlation).toBeCloseTo(0.3604, 3);
    expect(result).toMatchObject({ version: 1, sse: expect.closeTo(3814.9976, 3), n: 14, converged: true, notes: [] });
  });

  test('has the criteria of a normal likelihood with three parameters', () => {
    const deviance = 14 * (Math.log((2 * Math.PI * 3814.9976) / 14) + 1);
    expect([result.aic, result.bic, result.rmse]).toEqual(
      near([deviance + 6, deviance + 3 * Math.log(14), Math.sqrt(3814.9976 / 14)], 4),
    );
  });

  test('gives a file that the model can use, and the same curve', () => {
    const files = fitFiles(result);
    const trace = simulate(load(`${FLU}\nuse "fitted.leadsto"`, { read: (name) => files[name] }));
    expect(result.observations.map(({ fitted }) => fitted)).toEqual(
      near(
        range(1, 15).map((day) => valueAt(trace, 'ill', day)),
        8,
      ),
    );
    expect(files['parameters.csv']).toMatch(/^name,.*\ninfection,,1\.72372/);
  });

  test('is found from a start at which the outbreak dies out', () => {
    const far = fitTo(FLU, FLU_DATA, { ...BOTH, settings: { infection: 0.2, recovery: 1.5 } });
    expect(estimatesOf(far)).toEqual(near(estimatesOf(result), 5));
  });

  test('leaves the local minimum that a gap in the data makes', () => {
    const gapped = FLU_DATA.replace(/^(6|7|8|9|10),.*\n/gm, '');
    expect(estimatesOf(fitTo(FLU, gapped, { free: ['infection'] }))[0]).toBeGreaterThan(1.6);
  });

  test('compares variants, as a declaration gives them', () => {
    const declared = `${FLU}\nfit f:\n data "d.csv"\n free infection, recovery\n variant full\n variant fixed: recovery = 0.5`;
    const { variant, variants } = fitTo(declared, FLU_DATA, { data: undefined });
    const gain = 14 * Math.log(variants[1].sse / variants[0].sse) - 2;
    expect([variant, variants[0].sse, variants[1].parameters.length]).toEqual(['full', result.sse, 1]);
    expect([variants[1].deltaAic, variants[0].weight]).toEqual(near([gain, 1 / (1 + Math.exp(-gain / 2))], 6));
  });

  test('meets targets for measures', () => {
    const targets = [
      { name: 'top', value: 298 },
      { name: 'left', value: 20 },
    ];
    const found = fit(load(FLU), { ...BOTH, targets, measures: ['top = peak of ill', 'left = final susceptible'] });
    expect(found.observations.map(({ fitted }) => fitted)).toEqual(near([298, 20], 6));
    expect([found.parameters[0].se, codesOf(found)]).toEqual([null, ['no-noise']]);
  });

  describe('on workers', () => {
    const options = { ...BOTH, data: readTraces('d.csv', FLU_DATA, { readAs: 'observations' }) };
    // Workers start, and progress is told, only when runs have taken some time.
    beforeEach(() => {
      let now = 0;
      const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
      return () => clock.mockRestore();
    });

    test('has the same result', async () => {
      expect(await fitOnWorkers(load(FLU), { ...options, jobs: 2 })).toEqual(result);
    });

    test('gives the best so far when it is stopped', async () => {
      const stop = new AbortController();
      const onProgress = ({ detail }) => parseInt(detail) >= 12 && stop.abort();
      const stopped = await fitOnWorkers(load(FLU), { ...options, jobs: 1, signal: stop.signal, onProgress });
      expect(stopped).toMatchObject({ interrupted: true, converged: false, parameters: [{ se: null }, { se: null }] });
      expect(stopped.sse).toBeGreaterThan(result.sse);
      expect(stopped.parameters[0].estimate).not.toBe(1);
    });
  });
});

test('95% intervals cover about 95% of the time, on a curve with eight points', () => {
  const model = `param top = 8, rate = 0.4 in 0 to 1
state y: real
given y = 0 initially
rule: y = Y ->> y = Y + rate * (top - Y)`;
  const planned = { observe: ['y'], times: range(1, 9), noise: 0.4, truth: { top: 10, rate: 0.25 } };
  const { recovery, notes } = fit(load(model), { free: ['top', 'rate'], recover: 200, ...planned });
  for (const { coverage, intervals, bias, rmse } of recovery.parameters) {
    expect(intervals).toBe(200);
    expect(Math.abs(coverage - 0.95)).toBeLessThanOrEqual(0.035);
    expect(Math.abs(bias)).toBeLessThan(rmse / 4);
  }
  expect(notes).toEqual([]);
});

describe('participants', () => {
  const rowsOf = (count) => {
    const normal = normals(2);
    return range(count).flatMap((p) => range(5).map((day) => [`p${p}`, day, p + 0.5 * day + 0.1 * normal()]));
  };
  const fitted = (count, more) =>
    fitTo(LINE, csvOf('participant,day,y', rowsOf(count)), { free: ['a', 'b'], each: ['a'], ...more });

  test('get the estimates and errors of an analysis of covariance', () => {
    const { parameters, sse } = fitted(4);
    const slope = sum(rowsOf(4), ([, day, y]) => (day - 2) * y) / 40;
    const first = mean(rowsOf(1), ([, , y]) => y) - 2 * slope;
    const sd = Math.sqrt(sse / 15);
    expect(parameters.map(({ participant }) => participant)).toEqual([undefined, 'p0', 'p1', 'p2', 'p3']);
    expect(parameters.slice(0, 2).flatMap(({ estimate, se, high }) => [estimate, se, (high - estimate) / se])).toEqual(
      near([slope, sd / Math.sqrt(40), 2.13145, first, sd * Math.sqrt(1 / 5 + 4 / 40), 2.13145], 4),
    );
  });

  test('cost runs in proportion to their number', () => {
    expect(fitted(24).runs / fitted(6).runs).toBeLessThan(4.8);
  });

  test('with nearly the same name get a warning, as does a row of totals', () => {
    const warnings = [];
    const csv = 'participant,day,y\nann,1,2\nAnn,2,3\nbo,1,2\nbo,2,4\nTotal,2,7';
    fitTo(LINE, csv, { free: ['a'], onWarning: ({ code }) => warnings.push(code) });
    expect(warnings).toEqual(['similar-names', 'summary-row']);
  });

  test('can be held out, as can later times', () => {
    const { n, heldOut, observations } = fitted(4, { holdOut: ['p3'], holdOutAfter: 3 });
    expect([n, heldOut.n]).toEqual([12, 8]);
    // One who was not fitted gets the median intercept, which is p1's.
    expect(observations.find(({ participant }) => participant === 'p3').residual).toBeCloseTo(2, 0);
  });
});

test('a declaration says how to read the data, which set a parameter for each participant', () => {
  const model = `param k = 0.1 in 0 to 1, dose = 1
state c: real
given c = dose initially
rule: c = C ->> c = C * (1 - k)
fit f:
  data "d.csv"
  column who = trace, dose = parameter, "Conc. (mg)" = c
  time unit days
  free k`;
  const csv = 'who;dose;date;Conc. (mg)\na;8;2024-01-01;8\na;8;2024-01-03;4,5\nb;20;2024-02-01;20\nb;20;2024-02-02;15';
  expect(fitTo(model, csv, { data: undefined })).toMatchObject({
    n: 4,
    parameters: [{ estimate: expect.closeTo(0.25, 8) }],
  });
});

test('scales weigh states of different sizes', () => {
  const csv = csvOf('time,y,w', [
    [0, 1, 300],
    [1, 1.2, 100],
    [2, 0.8, 200],
  ]);
  const estimate = (more) => fitTo(LINE, csv, { free: ['a'], settings: { b: 0 }, ...more });
  expect(codesOf(estimate())).toContain('unequal-sizes');
  expect(estimatesOf(estimate({ scales: { w: 100 } }))).toEqual(near([1.5], 6));
  expect(estimatesOf(estimate({ weights: { w: 3e-4 } }))).toEqual(near([1.75], 6));
  const { states } = estimate({ scales: 'auto' });
  expect(states.map(({ scale, rmse }) => scale / rmse)).toEqual(near([1, 1], 6));
});

test('observed truth values have a binomial likelihood', () => {
  const csv = csvOf(
    'time,lapse',
    range(40).map((time) => [time, Number(time % 4 === 0)]),
  );
  const result = fitTo('param p = 0.5 in 0 to 1\nstate risk: real\ndefine risk = p', csv, {
    free: ['p'],
    chances: { lapse: 'risk' },
  });
  const [{ estimate, se }] = result.parameters;
  expect([estimate, se, result.logLikelihood]).toEqual(
    near([0.25, Math.sqrt(0.1875 / 40), 10 * Math.log(0.25) + 30 * Math.log(0.75)], 5),
  );
});

test('a threshold and a delay are found from where neither has any effect', () => {
  const model = `param threshold = 9.9 in 0 to 10, delay = 0 in 0 to 6
time 0 to 20
state load: real, y: real, alarm
given load = 0, y = 0 initially
rule: load = L ->> load = if L < 8 then L + 1 else 0
rule: load > threshold ->>[delay, delay, 1, 1] alarm
rule: y = Y ->> y = Y + (if alarm then 1 else 0)`;
  const [trace, normal] = [simulate(load(model), { settings: { threshold: 5.5, delay: 2 } }), normals(3)];
  const csv = csvOf(
    'time,y',
    range(20).map((time) => [time, valueAt(trace, 'y', time) + 0.05 * normal()]),
  );
  const result = fitTo(model, csv, { free: ['threshold', 'delay'] });
  const [threshold, delay] = result.parameters;
  expect([result.method, threshold.se, delay.se]).toEqual(['global', null, null]);
  expect([threshold.low, threshold.estimate, threshold.high]).toEqual(near([5, 5.5, 6], 1));
  expect([delay.low < 2, delay.high >= 2, delay.high - delay.low < 1.1]).toEqual([true, true, true]);
});

describe('it says in words', () => {
  const csv = csvOf('time,y', [
    [0, 0.1],
    [1, 1.9],
    [2, 4.2],
    [3, 5.9],
    [4, 8.1],
  ]);

  test('that parameters are not identified, and still gives the others their errors', () => {
    const model = `${LINE.replace('Y + b', 'Y + b * c')}\nparam c = 3, idle = 1`;
    const { parameters } = fitTo(model, csv, { free: ['a', 'b', 'c', 'idle'] });
    const reasons = [undefined, /make up for it/, /make up for it/, /no effect/].map(
      (text) => text && expect.stringMatching(text),
    );
    expect(parameters.map(({ reason }) => reason)).toEqual(reasons);
    expect(parameters.map(({ se }) => se)).toEqual([
      expect.closeTo(fitTo(LINE, csv, { free: ['a', 'b'] }).parameters[0].se, 6),
      null,
      null,
      null,
    ]);
  });

  test('that a parameter is on a bound', () => {
    const result = fitTo(LINE, csv, { free: ['a', { name: 'b', low: 0, high: 1.5 }] });
    expect(result.parameters[1]).toMatchObject({ estimate: 1.5, se: null, high: 1.5 });
    expect(codesOf(result)).toContain('on-bound');
  });

  test('that starts disagree', () => {
    const model =
      'param f = 0.2 in 0 to 3\nstate y: real\ngiven y = 0 initially\nrule each step: true ->> y = sin(f * (now + 1))';
    const wave = csvOf(
      'time,y',
      range(1, 13).map((time) => [time, Math.sin(2 * time).toFixed(2)]),
    );
    const result = fitTo(model, wave, { free: ['f'], starts: 8 });
    expect([estimatesOf(result), codesOf(result)]).toEqual([near([2], 2), ['starts-disagree']]);
  });
});

test.each([
  ['no-free-parameter', /infection, recovery/, FLU, FLU_DATA, { free: [] }],
  ['unknown-parameter', /Did you mean infection/, FLU, FLU_DATA, { free: ['infecton'] }],
  ['not-a-number', /only a number can be free/, `${FLU}\nparam mode = on`, FLU_DATA, { free: ['mode'] }],
  ['empty-range', /from 2 to 1/, FLU, FLU_DATA, { free: [{ name: 'infection', low: 2, high: 1 }] }],
  ['not-free', /recovery is not a free/, FLU, FLU_DATA, { free: ['infection'], each: ['recovery'] }],
  ['no-matching-state', /They have sick.*--column 2=/, FLU, 'day,sick\n1,3\n2,8', BOTH],
  ['no-value', /no value for ill at time 1/, FLU.replace('initially', 'at 2'), FLU_DATA, BOTH],
  [
    'no-matching-state',
    /ann has mood\(ann\)/,
    `${FLU}\nsort Agent = ann\nstate mood(Agent): real\ndefine mood(A) = 1`,
    'day,ann\n1,3\n2,8',
    BOTH,
  ],
  ['no-value', /at time -1/, FLU, 'day,ill\n-1,3\n2,8\n3,26', BOTH],
  ['too-few-observations', /2 parameters .* 1 observation/, FLU, 'day,ill\n1,3', BOTH],
  ['contradiction', /role trace/, FLU, 'day,ill\n1,3\n1,4\n2,8', BOTH],
  ['no-data', /--data/, FLU, '', { ...BOTH, data: [] }],
])('%s is refused before the work starts: %s', (code, words, model, csv, options) => {
  const readFrom = (name, reading) => readTraces(name, csv, reading);
  const refusal = refusalOf(() => fitJob([load(model)], { data: ['d.csv'], readTraces: readFrom, ...options }));
  expect([refusal.code, `${refusal.message} ${refusal.suggestion}`]).toEqual([code, expect.stringMatching(words)]);
});
