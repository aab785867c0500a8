import { and, compare, exists, not, or, order, type Goal } from '../logic/goal.js';
import { plain, valueOf } from '../logic/linear.js';
import { builtin, code, FAR } from '../logic/value.js';
import type { Environment } from '../run/machine.js';
import { isMet, type Fixed } from '../verdict/query.js';
import type { Block, Gap } from './block.js';
import { surplusOf } from './gap.js';

/**
 * The margin of any blocks that the checker can decide, for the price of some 64 verdicts: it is the highest level
 * that the margin can be shown to reach. Nothing if they cannot be decided.
 */
export function bisect(
  blocks: readonly Block[],
  fixed: Fixed,
  environment: Environment,
  isTime: boolean,
): number | undefined {
  const answers = new Map<number, boolean | undefined>();
  const reaches = (asked: number): boolean | undefined => {
    const level = isTime ? Math.ceil(asked) : asked;
    if (!answers.has(level))
      answers.set(level, isMet(environment, anyReaches(blocks, level, '>=', environment), fixed));
    return answers.get(level);
  };
  const exceeds = (level: number): boolean | undefined =>
    isMet(environment, anyReaches(blocks, level, '>', environment), fixed);
  if (reaches(0) === undefined) return undefined;
  if (reaches(0) && !exceeds(0)) return 0;
  const sign = reaches(0) ? 1 : -1;
  if (reaches(sign * FAR) === reaches(0)) return sign * Infinity;
  // Floats of one sign are in the order of their bits.
  const float = Float64Array.of(FAR);
  const bits = new BigUint64Array(float.buffer);
  const levelOf = (pattern: bigint): number => ((bits[0] = pattern), sign * float[0]);
  let [near, far] = [0n, bits[0]];
  while (far - near > 1n) {
    const middle = (near + far) / 2n;
    if (reaches(levelOf(middle)) === reaches(0)) near = middle;
    else far = middle;
  }
  const margin = levelOf(sign > 0 ? near : far);
  // A time may come as near as one likes to the next tick, without reaching it.
  return isTime && exceeds(margin) ? margin + 1 : margin;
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
