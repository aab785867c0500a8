import { expect, test } from 'vitest';
import { load } from './support.js';

const MODEL = 'param gain = -2\nparam size = 50\nstate x: real, p, q\n';
const warningsOf = (measure) => load(`${MODEL}experiment e:\n  measure m = ${measure}`).warnings;

test.each([
  ['mean of x^2', 'mean of (x^2)', '(mean of x)^2'],
  ['sqrt(mean of (x - 1) ^ 2)', 'mean of ((x - 1) ^ 2)', '(mean of (x - 1)) ^ 2'],
  ['peak of x * 2 mod 3', 'peak of (x * 2 mod 3)', '(peak of x) * 2 mod 3'],
  ['peak of x ^ 2 + 1', 'peak of (x ^ 2 + 1)', '(peak of x) ^ 2 + 1'],
  ['lowest of x * -1', 'lowest of (x * -1)', '(lowest of x) * -1'],
  ['peak of x / gain', 'peak of (x / gain)', '(peak of x) / gain'],
  ['mean of x otherwise 0', 'mean of (x otherwise 0)', '(mean of x) otherwise 0'],
  ['duration of p from 0 to 10 / 10', '(duration of p from 0 to 10) / 10', 'duration of p from 0 to (10 / 10)'],
  ['duration of x > 3 / end', '(duration of x > 3) / end', 'duration of x > (3 / end)'],
  ['first time x > 1 - first time q', '(first time x > 1) - first time q', 'first time x > (1 - first time q)'],
  [
    'peak of x from 0 to 5 - lowest of x',
    '(peak of x from 0 to 5) - lowest of x',
    'peak of x from 0 to (5 - lowest of x)',
  ],
])('%s is warned of, with both readings written out', (measure, other, same) => {
  const [warning, ...more] = warningsOf(measure);
  expect(more).toEqual([]);
  expect(warning.code).toBe('ambiguous-measure');
  expect(warning.suggestion).toContain(`write ${other}. To keep this meaning, write ${same}.`);
  expect([...warningsOf(other), ...warningsOf(same)]).toEqual([]);
});

test.each([
  'peak of x - lowest of x',
  'peak of x / size',
  'mean of x * gain + 1',
  'final x ^ 2',
  'peak of x otherwise 0',
  'duration of p / end',
  'mean of x from end - 20 to end - 5',
  'duration of p from 0 to 5 + first time q',
  'first time x > 0.5 * peak of x',
  'first time x > 1/3',
])('%s is not', (measure) => expect(warningsOf(measure)).toEqual([]));

test('a property is warned of too', () => {
  expect(load(`${MODEL}property calm: mean of x ^ 2 < 1`).warnings).toHaveLength(1);
});
