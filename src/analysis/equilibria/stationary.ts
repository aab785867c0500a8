import { formatTerm, type Atom } from '../../core/term.js';
import { aggregatedImpacts } from '../../matrices/network-trace.js';
import type { History } from '../../trace/histories.js';
import type { Trace } from '../../trace/trace.js';
import type { StationaryPoint } from './result.js';

/** A turn by less than this share of a state's size is rounding. */
const LEAST_TURN = 1e-10;

export function valuesIn({ table, rows }: History): Float64Array {
  return Float64Array.from(rows, (row) => table.args[table.arity - 1][row]);
}

/** Where each state turns from rising to falling, or back. */
export function stationaryPointsOf(trace: Trace, histories: readonly History[]): StationaryPoint[] {
  const impactOn: (key: Atom, time: number) => number | undefined = aggregatedImpacts(trace);
  return histories.flatMap((history) => {
    const { key, table, rows } = history;
    const values = valuesIn(history);
    return turnsIn(values).map(({ at, kind }): StationaryPoint => {
      const [time, value] = [table.start[rows[at]], values[at]];
      const aggregated = impactOn(key, time) ?? null;
      const deviation = aggregated === null ? null : aggregated - value;
      return { state: formatTerm(key), time, kind, value, change: values[at + 1] - value, aggregated, deviation };
    });
  });
}

function turnsIn(values: Float64Array): { at: number; kind: StationaryPoint['kind'] }[] {
  const least = LEAST_TURN * values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const turns: ReturnType<typeof turnsIn> = [];
  for (let i = 1, extreme = 0, direction = 0; i < values.length; i++) {
    const move = values[i] - values[extreme];
    if (direction * move > 0) extreme = i;
    else if (Math.abs(move) > least) {
      if (direction !== 0) turns.push({ at: extreme, kind: direction > 0 ? 'maximum' : 'minimum' });
      [extreme, direction] = [i, Math.sign(move)];
    }
  }
  return turns;
}
