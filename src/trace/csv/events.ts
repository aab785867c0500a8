import { formatTerm } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import { extentOf, resolutionOf } from '../span.js';
import { groupRows } from '../rows.js';
import { FALSE } from '../table.js';
import { keyOf, type ListedState } from './settle.js';
import type { Sheet } from './sheet.js';
import type { ValueReader } from './values.js';

/**
 * Gives each row of a log its end. An event is brief. The rows of a state that has values, or is ever false, are
 * changes: each lasts until the next for its atom.
 */
export function endEvents(sheet: Sheet, states: readonly ListedState[], values: ValueReader): void {
  const starts = states.map(({ draft }) => draft.timeColumns()[0]);
  const { start, end } = extentOf(starts);
  const { eventDuration, span } = sheet.options;
  const duration = eventDuration ?? usualDuration(starts, start, end);
  for (const state of states) {
    const { table } = state.draft;
    const cells = table.args[state.arity].subarray(0, table.length);
    if (state.hasValues || cells.some((code) => values.truthOf(code) === FALSE)) {
      endChanges(sheet, state, Math.max(end + duration, span?.end ?? -Infinity), eventDuration ?? Infinity);
      continue;
    }
    for (let row = 0; row < table.length; row++) {
      table.end[row] = table.start[row] + duration;
      // A log with a value column leaves it empty for plain events.
      if (Number.isNaN(cells[row])) cells[row] = 1;
    }
    if (eventDuration === undefined) warnOfJoinedEvents(sheet, state, duration);
  }
}

/** One unit of time, or the shortest gap between two times if that is less, so that no event overlaps a later one. */
function usualDuration(starts: readonly Float64Array[], first: Time, last: Time): Time {
  if (starts.every((times) => times.every(Number.isInteger))) return 1;
  const resolution = resolutionOf(first, last, starts);
  const all = new Float64Array(starts.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const times of starts) for (const time of times) all[filled++] = resolution.toTicks(time);
  all.sort();
  let gap = resolution.ticksPerUnit;
  for (let i = 1; i < all.length; i++) if (all[i] > all[i - 1]) gap = Math.min(gap, all[i] - all[i - 1]);
  return resolution.fromTicks(gap);
}

function endChanges(sheet: Sheet, { draft: { table }, arity }: ListedState, last: Time, longest: Time): void {
  const { start, end } = table;
  for (const rows of groupRows(table, arity, sheet.terms)) {
    rows.sort((a, b) => start[b] - start[a]);
    let next = last;
    rows.forEach((row, i) => {
      if (i > 0 && start[rows[i - 1]] > start[row]) next = start[rows[i - 1]];
      end[row] = Math.min(next, start[row] + longest);
    });
  }
}

/** Touching intervals are one, so a count of episodes would miss some events. */
function warnOfJoinedEvents(sheet: Sheet, state: ListedState, duration: Time): void {
  const { table, lines } = state.draft;
  const { start, args, length } = table;
  const isSame = (a: number, b: number): boolean => args.every((column) => column[a] === column[b]);
  // Only near rows are compared: a log is mostly in order, and grouping a million events would take longer than reading them.
  for (let row = 1; row < length; row++) {
    for (let other = row - 1; other >= 0 && other >= row - 8; other--) {
      const gap = Math.abs(start[row] - start[other]);
      if (gap > duration * 1.001) break;
      if (gap === 0 || !isSame(row, other)) continue;
      const cause = `${formatTerm(keyOf(sheet, state, row))} runs into the same event in row ${lines[other]}, as each lasts ${duration}`;
      return sheet.warnOnce(
        'joined-events',
        cause,
        `To keep them apart, add --event-duration ${duration / 2}.`,
        lines[row],
      );
    }
  }
}
