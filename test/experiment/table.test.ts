import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gridLines } from '../../src/cli/commands/experiment-grid.js';
import { ROOT, scratch } from '../support/cli.js';
import { COIN, experiment, RAMP } from './support.js';

const shown = (model, ...flags) => experiment(scratch({ 'model.leadsto': model }), 'model.leadsto', ...flags);

test('many properties get a row each, and what is vacuous, cut short or unexpected is marked', () => {
  const { status, stdout } = shown(`${RAMP}
property the_level_passes_ten_before_the_run_is_over: eventually level > 10
property a_high_level_goes_on_rising_for_a_while: whenever level > 10, level > 11 within 2
property nine_is_followed_by_twenty_within_five: whenever level = 9, level = 20 within 5
property faster_is_higher: forall traces g, h: g.rate < h.rate implies (final level in g) < (final level in h)
experiment pace:
  variant slow
  variant fast: rate = 2
  measure passes_at = first time level > 10
  check a_high_level_goes_on_rising_for_a_while, nine_is_followed_by_twenty_within_five
  expect the_level_passes_ten_before_the_run_is_over, faster_is_higher`);
  expect(stdout).toBe(`pace: 2 conditions, 2 runs, seed 1

variant                                      slow    fast
rate                                         1       2

passes_at                                    -       6

the_level_passes_ten_before_the_run_is_over  FAILS!  holds
a_high_level_goes_on_rising_for_a_while      holds*  holds
nine_is_followed_by_twenty_within_five       fails~  holds*

Across 2 runs
faster_is_higher  holds

* vacuous: it holds only because its premise never did
~ cut short: it fails only because the run ended before a deadline
! not as expected

slow: the_level_passes_ten_before_the_run_is_over should hold, but fails in run 1.
To see why: add --replay 1
1 result is not as expected.
`);
  expect(status).toBe(1);
});

test('a sweep gets a row for each condition', () => {
  const { stdout } = shown(COIN, '--vary', 'p=0,1', '--claim', 'heads in at least 90%', '--measure', 'twice = 2 * p');
  expect(stdout).toContain(`
p  twice  heads  heads in at least 90%
0  0      0/2    REFUTED (0/2)!
1  2      43/43  supported (43/43)
`);
  expect(stdout).toContain('p=0: the claim "heads in at least 90% of runs" is refuted with 95% confidence.');
});

test('a property that fails across runs comes with the command that shows why', () => {
  const model = `${RAMP}property alike: forall traces g, h: (final level in g) = (final level in h)`;
  expect(shown(model, '--vary', 'rate=1,2', '-o', 'my runs').stdout).toContain(
    "To see why across runs: leadsto check model.leadsto 'my runs' --property alike\n",
  );
});

test("the manual's example prints what the manual shows", () => {
  const manual = readFileSync(join(ROOT, 'docs/experiments.md'), 'utf8');
  const [, model, output] = /```leadsto\n(.*?)```.*?\$ leadsto .*?\n(.*?)```/s.exec(manual) ?? [];
  expect(shown(model)).toMatchObject({ status: 0, stdout: output });
});

const gridOf = (...rows) => ({ heads: 1, rows: rows.map((row) => row.map((text) => ({ text }))) });
const LONG = 'a_name_that_leaves_no_room_for_its_cells';

test('in a narrow terminal a long name gets a line of its own, and is not shortened', () => {
  expect(gridLines(gridOf(['variant', 'one', 'two'], [LONG, 'holds', 'fails']), 44)).toEqual([
    'variant  one    two',
    LONG,
    '         holds  fails',
  ]);
});

test('columns that do not fit go in a further block, with the names again', () => {
  expect(gridLines(gridOf(['p', 'first', 'second', 'third'], ['q', 'a', 'b', 'c']), 18)).toEqual([
    'p  first  second',
    'q  a      b',
    '',
    'p  third',
    'q  c',
  ]);
});

test('wide letters keep the columns in line, and control characters never reach the terminal', () => {
  expect(gridLines(gridOf(['東京', 'a'], ['ab', 'b\x1b[2J']), 80)).toEqual(['東京  a', 'ab    b [2J']);
});
