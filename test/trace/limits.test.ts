import { expect, test } from 'vitest';
import { leadsto, scratch } from '../support/cli.js';

const growing = (consequent, timing) =>
  `cwa(_).\ninterval([], range(0, 1), p(1)).\nleadsto([x:integer], p(x), ${consequent}, efgh(${timing})).\n`;

test.each([
  ['--max-nesting', `\n\ncwa(${'f('.repeat(50_000)}a${')'.repeat(50_000)}).`],
  ['--max-expansion', '\n\ninterval([a:between(1, 100000), b:between(1, 100000)], range(0, 1), p(a, b)).'],
  ['--max-atoms', growing('and(p(2*x), p(2*x+1))', '0, 0, 1, 1')],
  ['--max-rounds', growing('p(x+1)', '0, 0, 0, 0')],
])('a model without bounds is stopped by %s, within a cap on memory and time', (flag, model) => {
  const cwd = scratch({ 'a.lt': model });
  const { status, stderr } = leadsto(['run', 'a.lt', '-o', 'a.jsonl'], { cwd, megabytes: 500, timeout: 60_000 });
  expect(stderr).toMatch(/^a.lt:3:\d+: error/);
  expect(stderr).toContain(flag);
  expect(status).toBe(2);
});
