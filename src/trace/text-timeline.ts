import { isGround, type Pattern } from '../core/pattern.js';
import { FIRST_SYMBOL } from '../core/term-table.js';
import { formatTerm, signature, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import { PatternSet } from './pattern-set.js';
import { filterTrace, rowsWithin } from './queries.js';
import { groupHistories, historiesOf, type History } from './histories.js';
import { FALSE, TRUE, TRUTHS, UNKNOWN, type Table } from './table.js';
import { TextAxis } from './text-axis.js';
import type { Trace } from './trace.js';

export interface TextTimelineOptions {
  /** In characters. 100 unless given. */
  readonly width?: number;
  /** 40 unless given. They are shared out among the states. */
  readonly maxRows?: number;
  /** The atoms to show. One that is named in full has a row even if it never holds. */
  readonly only?: readonly Pattern[];
  readonly from?: Time;
  readonly to?: Time;
  /** Whether a last line explains the signs. It does unless this is false. */
  readonly legend?: boolean;
}

interface Row {
  readonly label: string;
  readonly note: string;
  readonly draw: (axis: TextAxis) => string;
}

const SIGNS = { true: '█', 'partly true': '▌', false: '·', unknown: '░' };
const LEVELS = '▁▂▃▄▅▆▇█';

/** A row for each atom, and a line of bars for each number that changes, under a time axis. */
export function textTimeline(whole: Trace, options: TextTimelineOptions = {}): string {
  const { width = 100, maxRows = 40, only, legend = true } = options;
  const from = Math.max(whole.start, options.from ?? -Infinity);
  const to = Math.min(whole.end, options.to ?? Infinity);
  if (!(from < to)) return '';
  const trace = only ? filterTrace(whole, only) : whole;
  const states = trace.data.tables.map((table) =>
    shownHistories(trace, rowsWithin(table, from, to), only === undefined),
  );
  const shown = shareOut(states, maxRows);
  const rows = shown.map((history) => (history.hasValues ? curveRow(history) : atomRow(trace, history.key, history)));
  for (const atom of (only ?? []).filter(isGround)) {
    const isListed = rows.some(({ label }) => label === labelOf(atom as Atom));
    const hasRows = [...trace.intervals(atom)].some(({ start, end }) => start < to && end > from);
    if (!isListed && !hasRows && rows.length < maxRows) rows.push(atomRow(trace, atom as Atom));
  }

  const widest = (texts: string[]): number => Math.max(0, ...texts.map((text) => text.length));
  const labelWidth = Math.min(widest(['time', ...rows.map(({ label }) => label)]), Math.max(12, width * 0.4) | 0);
  const noteWidth = widest(rows.map(({ note }) => note));
  const room = Math.max(10, width - labelWidth - Math.max(noteWidth + 2, String(to).length) - 3);
  const changes = shown.flatMap(({ table, rows }) =>
    [...rows.subarray(0, 100)].flatMap((row) => [table.start[row], table.end[row]]),
  );
  const axis = new TextAxis(from, to, room, changes);
  const line = (label: string, text: string): string => `${fitted(label, labelWidth)}  ${text}`.trimEnd();
  const drawn = rows.map((row) => row.draw(axis));
  const lines = [line('time', axis.labels()), ...rows.map((row, i) => line(row.label, `${drawn[i]}  ${row.note}`))];
  const left = states.reduce((sum, histories) => sum + histories.length, 0) - shown.length;
  if (left > 0) lines.push(`and ${left} more ${left === 1 ? 'row' : 'rows'}`);
  const bars = drawn.filter((_, i) => rows[i].note === '').join('');
  const used = Object.entries(SIGNS).filter(([, sign]) => bars.includes(sign));
  if (legend && used.length > 0) lines.push(line('', used.map(([name, sign]) => `${sign} ${name}`).join('   ')));
  return `${lines.join('\n')}\n`;
}

function shownHistories(trace: Trace, table: Table, heedsHints: boolean): History[] {
  const hidden = new PatternSet(heedsHints ? (trace.data.hints?.hidden ?? []) : []);
  const histories = historiesOf(trace, table);
  const isByAtom = !histories[0]?.hasValues || areCurves(trace, table, histories);
  return (isByAtom ? histories : groupHistories(trace, table, false)).filter(
    ({ rows }) => !hidden.has(trace.atomOf(table, rows[0])),
  );
}

/** Where a trace declares no values, a few numbers such as those of `floor(1)` and `floor(2)` read better as atoms. */
function areCurves({ data: { valued } }: Trace, table: Table, histories: readonly History[]): boolean {
  const values = table.args[table.arity - 1].subarray(0, table.length);
  if (values.some((code) => code >= FIRST_SYMBOL)) return false;
  return valued?.length
    ? valued.includes(signature(table.name, table.arity))
    : histories.some(({ rows }) => rows.length > 3);
}

/** As many from each state as there is room for, so that a large one hides no other. */
function shareOut(states: readonly History[][], room: number): History[] {
  const counts = states.map(() => 0);
  for (let round = 0, left = room; left > 0 && states.some(({ length }) => length > round); round++) {
    for (let i = 0; i < states.length && left > 0; i++) {
      if (states[i].length <= round) continue;
      counts[i]++;
      left--;
    }
  }
  return states.flatMap((histories, i) => histories.slice(0, counts[i]));
}

function atomRow(trace: Trace, atom: Atom, history?: History): Row {
  const draw = (axis: TextAxis): string => {
    const seen = new Uint8Array(axis.columns);
    const mark = (start: Time, end: Time, truth: number): void =>
      axis.eachColumn(start, end, (column) => (seen[column] |= 1 << truth));
    const otherwise = TRUTHS.indexOf(trace.defaultOf(atom));
    let reached = trace.start;
    for (const row of history?.rows ?? []) {
      const { start, end, truth } = (history as History).table;
      mark(reached, start[row], otherwise);
      mark(start[row], (reached = end[row]), truth[row]);
    }
    mark(reached, trace.end, otherwise);
    return Array.from(seen, signOf).join('');
  };
  return { label: labelOf(atom), note: '', draw };
}

function signOf(truths: number): string {
  if (truths & (1 << TRUE)) return truths === 1 << TRUE ? SIGNS.true : SIGNS['partly true'];
  return truths & (1 << UNKNOWN) && !(truths & (1 << FALSE)) ? SIGNS.unknown : SIGNS.false;
}

/** Each column shows the greatest value in it, so that no peak is lost. */
function curveRow({ key, table, rows }: History): Row {
  const values = table.args[table.arity - 1];
  let [low, high] = [Infinity, -Infinity];
  for (const row of rows) [low, high] = [Math.min(low, values[row]), Math.max(high, values[row])];
  const draw = (axis: TextAxis): string => {
    const peaks = new Float64Array(axis.columns).fill(-Infinity);
    for (const row of rows) {
      const raise = (column: number): number => (peaks[column] = Math.max(peaks[column], values[row]));
      axis.eachColumn(table.start[row], table.end[row], raise);
    }
    const levelOf = (peak: number): number => Math.round(low < high ? ((peak - low) / (high - low)) * 7 : 3);
    return Array.from(peaks, (peak) => LEVELS[peak < low ? -1 : levelOf(peak)] ?? ' ').join('');
  };
  const [least, most] = [low, high].map((value) => (Number.isInteger(value) ? value : Number(value.toPrecision(4))));
  return { label: labelOf(key), note: low < high ? `${least} to ${most}` : `= ${least}`, draw };
}

/** Control characters would move the terminal's cursor. */
function labelOf(atom: Atom): string {
  return formatTerm(atom).replace(/[^ -~\u00a0-\uffff]/g, ' ');
}

/** The middle goes, since the atoms of one state differ at their ends. */
function fitted(label: string, width: number): string {
  if (label.length <= width) return label.padEnd(width);
  const head = Math.ceil((width - 1) / 2);
  return `${label.slice(0, head)}…${label.slice(head + 1 - width)}`;
}
