import { formatTerm, makeAtom, signature, type Atom } from '../../core/term.js';
import type { ScannedState } from '../atom-scanner.js';
import type { DraftTable } from '../draft.js';
import { groupRows, selectRows } from '../rows.js';
import { FALSE, TRUE } from '../table.js';
import type { Recording } from './recording.js';
import type { Sheet } from './sheet.js';
import type { ValueReader } from './values.js';

/** The rows of one state in one trace. The draft's last column holds the code of the value cell. */
export interface ListedState extends ScannedState {
  readonly draft: DraftTable;
  readonly hasValues: boolean;
}

/** Hands a state's rows to its trace, with the value cells as values or as truths. */
export function settle(sheet: Sheet, state: ListedState, values: ValueReader, recording: Recording): void {
  if (state.hasValues) {
    refuseTwoValues(sheet, state);
    dropMissing(state);
    recording.valued.add(signature(state.name, state.arity + 1));
  } else settleTruths(sheet, state, values, recording);
  recording.builder.adopt(state.draft);
}

function settleTruths(sheet: Sheet, state: ListedState, values: ValueReader, recording: Recording): void {
  const { draft } = state;
  const cells = draft.removeLastColumn();
  const { truth, length } = draft.table;
  const falseRows: number[] = [];
  for (let row = 0; row < length; row++) {
    truth[row] = row > 0 && cells[row] === cells[row - 1] ? truth[row - 1] : values.truthOf(cells[row]);
    if (truth[row] === FALSE) falseRows.push(row);
    else if (truth[row] !== TRUE && Number.isNaN(cells[row])) {
      const cause = `its value is missing, so ${formatTerm(keyOf(sheet, state, row))} is unknown there`;
      sheet.warnOnce('missing-value', cause, undefined, draft.lines[row]);
    }
  }
  if (recording.isObserved) {
    for (const [first] of groupRows(draft.table, state.arity, sheet.terms))
      recording.open.push(keyOf(sheet, state, first));
    return;
  }
  if (sheet.header.layout === 'events' && !sheet.options.keepFalse) return;
  for (const [first] of groupRows(selectRows(draft.table, falseRows), state.arity, sheet.terms))
    recording.open.push(keyOf(sheet, state, falseRows[first]));
}

function refuseTwoValues(sheet: Sheet, state: ListedState): void {
  const { table, lines } = state.draft;
  const { start, end } = table;
  const cells = table.args[state.arity];
  for (const rows of groupRows(table, state.arity, sheet.terms)) {
    let latest = -1;
    for (const row of rows.sort((a, b) => start[a] - start[b] || a - b)) {
      if (Number.isNaN(cells[row])) continue;
      // Allows for the drift in a start plus a duration.
      const overlaps = latest >= 0 && Math.min(end[latest], end[row]) - start[row] > Math.abs(start[row]) * 1e-15;
      if (overlaps && cells[row] !== cells[latest]) {
        const [was, is] = [latest, row].map((each) => formatTerm(sheet.terms.decode(cells[each])));
        const both = `${is} here but ${was} in row ${lines[latest]}, both at time ${start[row]}`;
        sheet.refuse(
          'contradiction',
          `${formatTerm(keyOf(sheet, state, row))} is ${both}`,
          sheet.groupHint(),
          lines[row],
        );
      }
      if (latest < 0 || end[row] > end[latest]) latest = row;
    }
  }
}

function dropMissing({ draft, arity }: ListedState): void {
  const { table } = draft;
  let kept = 0;
  for (let row = 0; row < table.length; row++) if (!Number.isNaN(table.args[arity][row])) draft.move(row, kept++);
  table.length = kept;
}

export function keyOf({ terms }: Sheet, { name, arity, draft }: ListedState, row: number): Atom {
  return makeAtom(
    name,
    draft.table.args.slice(0, arity).map((column) => terms.decode(column[row])),
  );
}
