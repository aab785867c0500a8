import { expect, test } from 'vitest';
import { model } from '../support/models.js';
import { ask } from './support.js';

const scores = (definition) =>
  model(`sort K = 1 to 30
state score(K): real, result: real
given score(K) = if K = 7 then -100 else K
define result = ${definition}`);

test('an aggregate of many leaves room for the other causes', () => {
  const loaded = model(`sort K = 1 to 30
state v(K): real, alarm, s1, s2, s3, s4, s5, s6
given v(K) = K initially
given s1
rule grow: v(K) = V ->> v(K) = V + 1
rule: s1 ->> s2
rule: s2 ->> s3
rule: s3 ->> s4
rule: s4 ->> s5
rule: s5 ->> s6
rule ring: sum(v(K) for K) > 0 and s6 ->> alarm`);
  const answer = ask(loaded, 'alarm', 11);
  // At 10 each of 1 to 30 has grown by 10.
  expect(answer).toContain('`sum(v(K) for K)` is 765, over 30 members; the largest is 40, with K = 30');
  expect(answer).toContain('v(30) = 30 from 0 to 1: given');
  expect(answer).toContain('s1 holds throughout: given');
  expect(answer.split('\n').length).toBeLessThan(18);
});

test.each([
  ['argmax(score(K) for K)', /is 30, over 30 members; the largest is 30, with K = 30.*\n.*score\(30\)/],
  ['min(score(K) for K where K > 7)', /is 8, over 23 members; the least is 8, with K = 8.*\n.*score\(8\)/],
  ['sum(score(K) for K)', /is 358, over 30 members; the largest in size is -100, with K = 7.*\n.*score\(7\)/],
  ['count(K where score(K) > 20)', /` is 10 \[/],
])('%s leads with the member that counts', (definition, expected) => {
  expect(ask(scores(definition), 'result', 1)).toMatch(expected);
});

test('more lines show every member, on one level', () => {
  const answer = ask(scores('sum(score(K) for K)'), 'result', 1, { lines: 100 });
  expect(answer.match(/^ {2}[├└] score/gm)).toHaveLength(30);
  expect(answer).not.toContain('other members');
});

test('an aggregate over nothing says what is missing', () => {
  const loaded = model('sort A = ann, bo\nstate fan(A), popular\nrule: count(A where fan(A)) > 0 ->> popular');
  expect(ask(loaded, 'popular', 5)).toContain('no fan(_) holds at 4');
});

test('a test of variables leads to the aggregate that gave them their values', () => {
  const loaded = model(`sort K = 1 to 4
state v(K): real, loud
given v(K) = K
rule: T = sum(v(K) for K) and U = T * 2 and U > 50 ->> loud`);
  expect(ask(loaded, 'loud', 5)).toMatch(/`U > 50` \(20 against 50\).*\n.*is 10, over 4 members.*\n.*v\(4\) = 4/);
});
