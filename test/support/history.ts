import { formatTerm, intervals } from '../../src/index.js';

export const NUMBER = /-?\d*\.?\d+(?:e[-+]?\d+)?/g;

/** Intervals split where a value changes in its last digit, so those that agree to eight decimals are joined. */
export function coarseHistory(trace) {
  const histories = new Map();
  for (const { atom, start, end, truth } of intervals(trace)) {
    const key = `${formatTerm(atom).replace(NUMBER, (number) => String(+Number(number).toFixed(8) + 0))} ${truth}`;
    const times = histories.get(key) ?? [];
    histories.set(key, times.at(-1) === start ? [...times.slice(0, -1), end] : [...times, start, end]);
  }
  return Object.fromEntries(histories);
}
