import { FIRST_SYMBOL } from '../../core/term-table.js';
import { freeVariables } from '../logic/goal.js';
import { folded, minus, type Linear } from '../logic/linear.js';
import { isKnown, type Var } from '../logic/value.js';
import type { Machine } from '../run/machine.js';
import { compileTicks, compileValue } from '../run/values.js';
import type { Block, Gap } from './block.js';

/** The margin of a block's comparison, in the solution at hand. */
export interface Reading {
  value(): number;
  /** Of a deadline that moves with the time around the block. Its margin is `value` plus that time, up to this. */
  ceiling?(): number;
}

/** What an inequality asks to be positive. */
export function surplusOf({ operator, left, right }: Gap): Linear {
  return operator.startsWith('>') ? minus(left, right) : minus(right, left);
}

export function readValues(gap: Gap, bound: ReadonlySet<Var>, machine: Machine): Reading | undefined {
  const { operator } = gap;
  if (![gap.left, gap.right].every(({ rest }) => isKnown(rest, bound))) return undefined;
  const [left, right] = [gap.left, gap.right].map(({ rest }) => compileValue(rest, machine));
  const [isEquation, sign] = [operator === '=' || operator === '!=', /^[>!]/.test(operator) ? 1 : -1];
  return {
    value() {
      const a = left.read();
      const b = right.read();
      if (a < FIRST_SYMBOL && b < FIRST_SYMBOL) return sign * (isEquation ? Math.abs(a - b) : a - b);
      const isMet = isEquation && (sign > 0 ? a < b || a > b : a === b);
      return isMet ? Infinity : -Infinity;
    },
  };
}

/** The most time to spare that the zone allows. `known` is bound before the block, and `time` is open around it. */
export function readDeadline(
  { gap, goals, parts }: Block,
  { known, time, bound }: { known: ReadonlySet<Var>; time?: Var; bound: ReadonlySet<Var> },
  machine: Machine,
): Reading | undefined {
  const { times, rest } = folded(surplusOf(gap as Gap), (each) => known.has(each));
  const [later, earlier] = [1, -1].map((sign) => times.find(([, factor]) => factor === sign)?.[0]);
  if (!isKnown(rest, bound) || times.length !== [later, earlier].filter(Boolean).length) return undefined;
  const { cells, size } = machine.zone;
  const [i, j] = [later, earlier].map((each) => (each ? machine.dimensionOf(each) : 0));
  const offset = compileTicks(rest, machine);
  const most = (cell: number): number => {
    const ticks = Math.ceil(cells[cell]) + offset.read();
    return Number.isNaN(ticks) ? -Infinity : ticks;
  };
  if (!time || times.length === 0) return { value: () => most(i * size + j) };
  // One ceiling serves all solutions only if nothing but fixed offsets tie the two times to each other.
  const ties = goals.filter((goal) => [later, earlier].every((each) => each && freeVariables(goal).includes(each)));
  const isFixed = ties.every(
    (goal) => goal.kind === 'order' && freeVariables(goal).every((each) => each.isTime || known.has(each)),
  );
  if (later !== time || !earlier || !isFixed || !isKnown(rest, known) || parts.length > 0) return undefined;
  return { value: () => most(j), ceiling: () => most(i * size + j) };
}
