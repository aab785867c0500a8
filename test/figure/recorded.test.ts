import { expect, test } from 'vitest';
import { forceLayout } from '../../src/figure/force-layout.js';
import { draw, readTraces } from '../../src/index.js';

const labelsOf = (svg) => [...svg.matchAll(/<text[^>]*>([^<]*)</g)].map(([, label]) => label);
const dotsOf = (svg) =>
  [...svg.matchAll(/<circle cx="([\d.]+)" cy="([\d.]+)" r="2.3"\/>/g)].map(([, x, y]) => [+x, +y]);

test('each observation is a dot, also over a curve', () => {
  const diary = readTraces('a.csv', 'day,stress\n0,4\n2,4\n8,2', { readAs: 'observations' });
  const run = readTraces('b.csv', 'day,stress\n0,2\n5,3');
  const svg = draw([...run, ...diary], { compare: 'overlay' });
  const [first, second, third, ...others] = dotsOf(svg);
  expect([others, first[1] === second[1], third[1] > first[1]]).toEqual([[], true, true]);
  expect(third[0] / second[0]).toBeCloseTo(4, 2);
  expect(labelsOf(svg)).toContain('observed');
});

test('timestamps give an axis of dates, unless numbers are asked for or the origins differ', () => {
  const on = (day) => readTraces('a.csv', `time,x\n2024-03-0${day}T20:00+01:00,2\n2024-03-0${day}T23:00+01:00,3`);
  expect(labelsOf(draw(on(1)))).toEqual(
    expect.arrayContaining(['21:00', '2 Mar', '1 March 2024 to 2 March 2024 (UTC+01:00)']),
  );
  for (const svg of [draw(on(1), { timeAxis: 'numbers' }), draw([...on(1), ...on(2)])])
    expect(labelsOf(svg)).toContain('time');
});

test('a network of 200 named nodes has none on another, and keeps its groups together', () => {
  const links = Array.from({ length: 600 }, (_, i) => [i % 200, (i % 200) - (i % 40) + ((i * 7 + (i >> 5)) % 40)]);
  const { boxes, hasNames, width, height } = forceLayout(Array(200).fill({ width: 28, height: 12 }), links, 700);
  const overlap = (a, b) => Math.abs(a.x - b.x) < 28 && Math.abs(a.y - b.y) < 12;
  expect([hasNames, boxes.some((a, i) => boxes.slice(i + 1).some((b) => overlap(a, b)))]).toEqual([true, false]);
  expect(boxes.every(({ x, y }) => x >= 0 && x + 28 <= width && y >= 0 && y + 12 <= height)).toBe(true);
  const lengths = links.map(([a, b]) => Math.hypot(boxes[a].x - boxes[b].x, boxes[a].y - boxes[b].y));
  expect(lengths.reduce((a, b) => a + b) / lengths.length).toBeLessThan(width / 8);
});
