import { FIRST_SYMBOL, type Code } from '../core/term-table.js';
import type { Expr } from '../model/formula.js';
import { TRUE, type Table } from '../trace/table.js';
import type { Trace } from '../trace/trace.js';

/**
 * The peak, the lowest or the final value of one atom over a whole trace, straight from its column. A sweep asks this of
 * every run, and setting up a search costs more than a small run does. Nothing means that the checker has to answer.
 */
export function columnMeasure(expression: Expr, trace: Trace): number | undefined {
  if (expression.kind !== 'statistic' || expression.trace || expression.from || expression.to) return undefined;
  const { statistic, value } = expression;
  if (value.kind !== 'value' || trace.data.observed) return undefined;
  const { name, args } = value.atom;
  const table = trace.table(name, args.length + 1);
  const key = args.map((arg) => (arg.kind === 'constant' ? (trace.data.terms.find(arg.value) ?? NaN) : NaN));
  if (!table || key.some(Number.isNaN)) return undefined;
  const found =
    statistic === 'final'
      ? finalIn(table, key, trace.end)
      : statistic === 'peak' || statistic === 'lowest'
        ? extremeIn(table, key, statistic === 'peak' ? 1 : -1)
        : NaN;
  return Math.abs(found) < FIRST_SYMBOL ? found + 0 : undefined;
}

function extremeIn(table: Table, key: readonly Code[], sign: number): number {
  const column = table.args[key.length];
  let best = -Infinity;
  for (let row = 0, { length } = table; row < length; row++)
    if (sign * column[row] > best && isTrueOf(table, row, key)) best = sign * column[row];
  return sign * best;
}

/** NaN unless there is exactly one. */
function finalIn(table: Table, key: readonly Code[], end: number): number {
  let [found, count] = [NaN, 0];
  for (let row = 0, { length } = table; row < length; row++)
    if (table.end[row] >= end && isTrueOf(table, row, key)) [found, count] = [table.args[key.length][row], count + 1];
  return count === 1 ? found : NaN;
}

function isTrueOf({ truth, args }: Table, row: number, key: readonly Code[]): boolean {
  for (let i = 0; i < key.length; i++) if (args[i][row] !== key[i]) return false;
  return truth[row] === TRUE;
}
