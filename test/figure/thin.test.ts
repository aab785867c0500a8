import fc from 'fast-check';
import { expect, test } from 'vitest';
import { meanOver } from '../../src/figure/band.js';
import { envelope, thinBars, thinCurve } from '../../src/figure/thin.js';
import { valueAt, type Track } from '../../src/figure/track.js';

function trackOf(values: ArrayLike<number>, details: Partial<Track> = {}): Track {
  const value = Float64Array.from(values);
  const [start, end] = [0, 1].map((offset) => value.map((_, i) => i + offset));
  return {
    atom: 'x',
    numeric: true,
    start,
    end,
    value,
    otherwise: NaN,
    span: { from: 0, to: value.length },
    ...details,
  };
}

test('a million points are thinned to a few for each pixel, with the one high and the one low among them', () => {
  const values = new Float64Array(1e6).map((_, i) => Math.sin(i / 999));
  [values[123_457], values[876_543]] = [9, -7];
  const points = thinCurve(trackOf(values), { from: 0, to: 1e6, width: 600, grain: 0.5 }).flat();
  expect(points.length).toBeLessThan(2500);
  expect(points.find(([, value]) => value === 9)?.[0]).toBeCloseTo(74.07, 1);
  expect(points.find(([, value]) => value === -7)?.[0]).toBeCloseTo(525.93, 1);
});

test('every value lies within what is drawn near its place', () => {
  const values = fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 1, maxLength: 400, size: 'max' });
  const property = fc.property(values, fc.integer({ min: 5, max: 200 }), (numbers, width) => {
    const points = thinCurve(trackOf(numbers), { from: 0, to: numbers.length, width, grain: 1 }).flat();
    return numbers.every((number, i) => {
      const near = points.filter(([x]) => Math.abs(x - (i * width) / numbers.length) <= 1.001);
      return near.some(([, value]) => value >= number) && near.some(([, value]) => value <= number);
    });
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('a curve breaks where there is no value', () => {
  const track = trackOf([1, 2], { start: Float64Array.of(0, 6), end: Float64Array.of(4, 10) });
  expect(JSON.stringify(thinCurve(track, { from: 0, to: 10, width: 100, grain: 1 }))).toBe(
    '[[[0,1],[40,1]],[[60,2],[100,2]]]',
  );
});

test('the briefest interval still makes a bar, and the rest takes the default', () => {
  const [start, end] = [Float64Array.of(500), Float64Array.of(500.000001)];
  const track = trackOf([1], { start, end, numeric: false, otherwise: 0, span: { from: 0, to: 1000 } });
  const ruler = { from: 0, to: 1000, width: 100, grain: 1 };
  expect(thinBars(track, ruler, 1)).toEqual([[50, 50.75]]);
  expect(thinBars(track, ruler, 0).at(-1)?.[1]).toBe(100);
  expect(thinBars(track, ruler, NaN)).toEqual([]);
});

test('the envelope of many curves keeps their extremes and their mean', () => {
  const { value, band } = envelope([trackOf([0, 2, 4, 4]), trackOf([1, 1, 8, 0])], { from: 0, to: 4 }, 2);
  expect([value, band?.lower, band?.upper].map((column) => [...column!])).toEqual([
    [1, 4],
    [0, 0],
    [2, 8],
  ]);
});

test.each([
  ['sd', 2, 6],
  ['range', 2, 6],
  // Student's t for two degrees of freedom is 4.302653.
  ['ci', 4 - (4.302653 * 2) / Math.sqrt(3), 4 + (4.302653 * 2) / Math.sqrt(3)],
] as const)('2, 4 and 6 have the mean 4 and the %s band', (kind, lower, upper) => {
  const { value, band } = meanOver([trackOf([2]), trackOf([4]), trackOf([6])], kind);
  expect(value[0]).toBe(4);
  expect(band?.lower[0]).toBeCloseTo(lower, 5);
  expect(band?.upper[0]).toBeCloseTo(upper, 5);
});

test('a mean counts only the runs that have a value, and an atom gives the share of runs', () => {
  expect(valueAt(meanOver([trackOf([2, 8]), trackOf([4])], 'ci'), 1.5)).toBe(8);
  const atoms = [1, 0, 0, NaN].map((truth) => trackOf([truth], { numeric: false }));
  expect(valueAt(meanOver(atoms, 'ci'), 0)).toBeCloseTo(0.25, 12);
});
