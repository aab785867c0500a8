import { isUsableNumber } from '../core/term-table.js';
import { argsOf, nameOf, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import { TRUE, UNKNOWN } from '../trace/table.js';
import type { Trace } from '../trace/trace.js';

/** What to read from a run: the value of `mood(ann)`, or the truth of `busy(ann)` as 1 or 0, at some times. */
export interface Probe {
  /** Without its value. */
  readonly atom: Atom;
  readonly valued: boolean;
  /** In order. */
  readonly times: readonly Time[];
}

export function arityOf({ atom, valued }: Probe): number {
  return argsOf(atom).length + Number(valued);
}

/** Writes a number for each time from `offset` on: NaN where there is no number, or the truth is unknown. */
export function readProbe(trace: Trace, probe: Probe, numbers: Float64Array, offset: number): void {
  const { atom, valued, times } = probe;
  const { terms, resolution } = trace.data;
  const table = trace.table(nameOf(atom), arityOf(probe));
  const codes = argsOf(atom).map((arg) => terms.find(arg));
  const otherwise = !valued && trace.isClosed(atom) ? 0 : NaN;
  const isOfAtom = (row: number): boolean =>
    codes.every((code, i) => table?.args[i][row] === code) && (!valued || table?.truth[row] === TRUE);
  let row = 0;
  for (let i = 0; i < times.length; i++) {
    const time = resolution.round(times[i]);
    while (table && row < table.length && (table.end[row] <= time || !isOfAtom(row))) row++;
    let value = time >= trace.start && time < trace.end ? otherwise : NaN;
    if (table && row < table.length && table.start[row] <= time) {
      const truth = table.truth[row];
      value = valued ? table.args[codes.length][row] : truth === UNKNOWN ? NaN : Number(truth === TRUE);
    }
    numbers[offset + i] = isUsableNumber(value) ? value : NaN;
  }
}
