import { and, compare, exists, not, or, order, type Goal } from '../logic/goal.js';
import { plain, valueOf } from '../logic/linear.js';
import { builtin, code, FAR } from '../logic/value.js';
import type { Environment } from '../run/machine.js';
import { isMet, type Fixed } from '../verdict/query.js';
import type { Block, Gap } from './block.js';
import { surplusOf } from './gap.js';

/**
 * The margin of any blocks that the checker can decide, for the price of many verdicts: it is the highest level that
 * the margin can be shown to reach. Nothing if they cannot be decided.
 */
export function bisect(
  blocks: readonly Block[],
  fixed: Fixed,
  environment: Environment,
  isTime: boolean,
): number | undefined {
  const ask = (level: number, test: Test): boolean | undefined =>
    isMet(environment, anyReaches(blocks, level, test, environment), fixed);
  const isPositive = ask(0, '>=');
  if (isPositive === undefined) return undefined;
  if (isPositive && !ask(0, '>')) return 0;
  const sign = isPositive ? 1 : -1;
  const isBeyond = (size: number): boolean => ask(sign * size, '>=') !== isPositive;
  if (!isBeyond(FAR)) return sign * Infinity;
  const [near, far] = isTime
    ? ticksAround(isBeyond, environment.world.resolution.ticksPerUnit)
    : floatsAround(isBeyond);
  const margin = isPositive ? near : -far;
  // Every time may exceed this tick and yet come as near as one likes to it, or to the next. The rounder one is meant.
  return isTime && margin % 10 !== 0 && ask(margin, '>') ? margin + 1 : margin;
}

/** The two neighbours between which a test turns true. Floats of one sign are in the order of their bits. */
function floatsAround(isBeyond: (size: number) => boolean): [number, number] {
  const float = Float64Array.of(FAR);
  const bits = new BigUint64Array(float.buffer);
  const floatOf = (pattern: bigint): number => ((bits[0] = pattern), float[0]);
  let [near, far] = [0n, bits[0]];
  while (far - near > 1n) {
    const middle = (near + far) / 2n;
    if (isBeyond(floatOf(middle))) far = middle;
    else near = middle;
  }
  return [floatOf(near), floatOf(far)];
}

/** The same for whole ticks. Times tend to be round, so it goes digit by digit, and stops as soon as it can. */
function ticksAround(isBeyond: (size: number) => boolean, unit: number): [number, number] {
  let [near, far] = [0, unit];
  while (!isBeyond(far)) [near, far] = [far, 2 * far];
  for (let step = unit; step >= 1; step /= 10) {
    while (far - near > step) {
      const middle = near + step * Math.floor((far - near) / step / 2);
      if (middle === near) break;
      if (isBeyond(middle)) far = middle;
      else near = middle;
    }
    if (isBeyond(near + 1)) return [near, near + 1];
    if (!isBeyond(far - 1)) return [far - 1, far];
  }
  return [near, far];
}

type Test = '>=' | '>';

function anyReaches(blocks: readonly Block[], level: number, test: Test, environment: Environment): Goal {
  return or(
    ...blocks.map((block) => {
      const goal = exists(block.variables, reaches(block, level, test, environment));
      return block.gap && goal.kind === 'exists' ? { ...goal, isFunctional: true } : goal;
    }),
  );
}

/** The goal that a solution of the block has a margin of at least this level, or with `>` above it. */
export function reaches({ goals, parts, gap }: Block, level: number, test: Test, environment: Environment): Goal {
  return and(
    ...goals,
    ...parts.map(({ sign, blocks }) =>
      sign > 0
        ? anyReaches(blocks, level, test, environment)
        : not(anyReaches(blocks, 0 - level, test === '>' ? '>=' : '>', environment)),
    ),
    ...(gap ? [gapReaches(gap, gap.isTime ? environment.world.resolution.fromTicks(level) : level, test)] : []),
  );
}

function gapReaches(gap: Gap, level: number, test: Test): Goal {
  const { operator } = gap;
  if (operator !== '=' && operator !== '!=') return order(surplusOf(gap), test, plain(code(level)));
  const [left, right] = [gap.left, gap.right].map(valueOf);
  const distance = builtin('abs', [builtin('-', [left, right])]);
  const areNames = not(compare(distance, '>=', code(0)));
  return or(
    compare(operator === '=' ? builtin('negate', [distance]) : distance, test, code(level)),
    and(areNames, compare(left, operator, right)),
  );
}
