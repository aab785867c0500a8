import { expect, test } from 'vitest';
import { meanOfRepeats } from '../../src/figure/band.js';
import { drawMeasure } from '../../src/figure/draw-measure.js';
import { drawTraces } from '../../src/figure/draw.js';
import { parseRunTable } from '../../src/figure/read-run-table.js';
import { conditionsOf } from '../../src/figure/run-names.js';
import { estimate } from '../../src/figure/run-table.js';
import { allSeries } from '../../src/figure/series.js';
import { stepsOf, sweep, textsOf, traceOf } from './samples.js';

/** Five seeds under each of some conditions. */
function rowsOf(conditions: number, cell: (seed: number, condition: number) => unknown) {
  const lines = Array.from({ length: 5 * conditions }, (_, i) => {
    const [condition, seed] = [Math.floor(i / 5), (i % 5) + 1];
    return [condition, seed, 'ok', cell(seed, condition)].join();
  });
  return parseRunTable(['c,seed,status,m', ...lines].join('\n'), 'runs.csv').rows;
}

// 1 to 5 have a variance of 2.5, and Student's t with 4 degrees of freedom is 2.776445.
const MARGIN = 2.776445 * Math.sqrt(2.5 / 5);

test("pooled conditions that share their seeds have the interval of the seeds' means", () => {
  const found = estimate(
    rowsOf(9, (seed, condition) => seed + condition),
    'm',
    'ci',
  );
  expect(found).toEqual({
    mean: expect.closeTo(7),
    low: expect.closeTo(7 - MARGIN, 5),
    high: expect.closeTo(7 + MARGIN, 5),
  });
});

test.each([2, 5])('a share of %d in 5 is no surer for a pooled parameter that changes nothing', (holding) => {
  const verdict = (seed) => (seed <= holding ? 'holds' : 'fails');
  const [alone, pooled] = [1, 9].map((conditions) => estimate(rowsOf(conditions, verdict), 'm', 'ci'));
  expect(pooled.low).toBeCloseTo(alone.low, 12);
  expect(pooled.high).toBeCloseTo(alone.high, 12);
});

test('the same repeats from two experiments do not narrow the band of a mean', () => {
  const five = [1, 2, 3, 4, 5].map((seed) =>
    traceOf(
      stepsOf('x(#)', 2, (t) => seed + t),
      { name: `repeat ${seed}`, seed },
    ),
  );
  const traces = [...five, ...five];
  const [{ tracks }] = allSeries(traces);
  const repeats = conditionsOf(traces)[0].repeats.map((runs) => runs.map((run) => tracks[run]));
  expect(meanOfRepeats(repeats, 'ci').band.upper[0]).toBeCloseTo(3 + MARGIN, 5);
});

test('each measure gets a chart, and labels go to them in turn', () => {
  const svg = drawMeasure(sweep(), { measure: ['delay', 'in_time'], against: ['rate'], yLabel: 'Delay (s)' });
  expect(textsOf(svg)).toEqual(expect.arrayContaining(['Delay (s)', 'share of runs in which in_time holds']));
});

test('a range that cuts values off says so, and one that holds nothing is refused', () => {
  const draw = (options) => drawMeasure(sweep(), { measure: 'delay', against: ['rate'], ...options });
  expect(textsOf(draw({ yRange: [0, 10] })).join(' ')).toContain('Some values lie beyond the vertical axis.');
  expect(() => draw({ xRange: [5, 6] })).toThrow('No run has rate from 5 to 6.');
  expect(() => draw({ yRange: [1, 0] })).toThrow('An axis cannot go from 1 to 0.');
  expect(() => draw({ against: ['mode'], xRange: [0, 1] })).toThrow('are names');
});

test('a legend has agent2 before agent10', () => {
  const trace = traceOf([10, 2, 1].flatMap((k) => stepsOf(`mood(agent${k},#)`, 5, (t) => t * k)));
  expect(textsOf(drawTraces([trace])).filter((text) => text.startsWith('agent'))).toEqual([
    'agent1',
    'agent2',
    'agent10',
  ]);
});
