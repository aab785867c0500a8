import { formatTerm } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import { groupRows } from '../rows.js';
import { extentOf, usualDuration } from '../span.js';
import { FALSE, TRUE } from '../table.js';
import { keyOf, type ListedState } from './settle.js';
import type { Sheet } from './sheet.js';
import type { ValueReader } from './values.js';

/** Until rows are paired, the truth column of a draft holds their status. */
export const STATUS_CODES = { point: TRUE, start: 3, stop: 4, complete: 5 };

/**
 * Gives each row of a log its end. An event is brief. The rows of a state that has values, or is ever false, are
 * changes: each lasts until the next for its atom.
 */
export function endEvents(sheet: Sheet, states: readonly ListedState[], values: ValueReader): void {
  const starts = states.map(({ draft }) => draft.timeColumns()[0]);
  const { end } = extentOf(starts);
  const { eventDuration, span } = sheet.options;
  const duration = eventDuration ?? usualDuration(starts);
  const last = Math.max(end + duration, span?.end ?? -Infinity);
  for (const state of states) {
    const { table } = state.draft;
    const cells = table.args[state.arity].subarray(0, table.length);
    if (state.hasValues || cells.some((code) => values.truthOf(code) === FALSE)) {
      endChanges(sheet, state, last, eventDuration ?? Infinity);
      continue;
    }
    // A log with a value column leaves it empty for plain events.
    for (let row = 0; row < table.length; row++) if (Number.isNaN(cells[row])) cells[row] = 1;
    if (sheet.header.roles.status !== undefined) pairRows(sheet, state, last);
    lengthenInstants(sheet, state, duration);
  }
}

/** Makes events of the rows that end when they start. */
export function lengthenInstants(sheet: Sheet, state: ListedState, duration: Time): void {
  const { start, end, length } = state.draft.table;
  const isInstant = new Uint8Array(length);
  for (let row = 0; row < length; row++) {
    if (end[row] !== start[row]) continue;
    end[row] = start[row] + duration;
    isInstant[row] = 1;
  }
  if (sheet.options.eventDuration === undefined) warnOfJoinedEvents(sheet, state, duration, isInstant);
}

/** Each stop ends the earliest start of its atom that is still open, and is then dropped. */
function pairRows(sheet: Sheet, state: ListedState, last: Time): void {
  const { draft } = state;
  const { start, end, truth } = draft.table;
  const textOf = (row: number): string => formatTerm(keyOf(sheet, state, row));
  for (const rows of groupRows(draft.table, state.arity, sheet.terms)) {
    const open: number[] = [];
    for (const row of rows
      .sort((a, b) => start[a] - start[b] || truth[a] - truth[b])
      .filter((row, i) => !isRepeated(rows[i - 1], row))) {
      if (truth[row] === STATUS_CODES.start) open.push(row);
      else if (truth[row] !== TRUE && open.length > 0) [end[open.shift() as number], end[row]] = [start[row], NaN];
      else if (truth[row] === STATUS_CODES.stop) {
        const cause = `${textOf(row)} stops here, but has not started`;
        sheet.refuse('unpaired-row', cause, sheet.groupHint() ?? 'Add the row that starts it.', draft.lines[row]);
      }
    }
    for (const row of open) {
      end[row] = last;
      sheet.warnOnce(
        'unpaired-row',
        `${textOf(row)} starts here and never stops, so it lasts to the end`,
        undefined,
        draft.lines[row],
      );
    }
  }
  let kept = 0;
  for (let row = 0; row < draft.table.length; row++) if (!Number.isNaN(end[row])) draft.move(row, kept++);
  draft.table.length = kept;
  truth.fill(TRUE);

  /** A row that stands twice counts once. Tasks of a process, though, may start together and complete apart. */
  function isRepeated(before: number | undefined, row: number): boolean {
    const isTwin = before !== undefined && start[before] === start[row] && truth[before] === truth[row];
    if (!isTwin || truth.includes(STATUS_CODES.complete)) return false;
    end[row] = NaN;
    return true;
  }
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
function warnOfJoinedEvents(sheet: Sheet, state: ListedState, duration: Time, isInstant: Uint8Array): void {
  const { table, lines } = state.draft;
  const { start, args, length } = table;
  const isSame = (a: number, b: number): boolean => args.every((column) => column[a] === column[b]);
  // Only near rows are compared: a log is mostly in order, and grouping a million events would take longer than reading them.
  for (let row = 1; row < length; row++) {
    for (let other = row - 1; other >= 0 && other >= row - 8; other--) {
      const gap = Math.abs(start[row] - start[other]);
      if (gap > duration * 1.001) break;
      if (gap === 0 || !isInstant[start[row] < start[other] ? row : other] || !isSame(row, other)) continue;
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
