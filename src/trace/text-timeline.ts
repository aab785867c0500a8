import type { Pattern } from '../core/pattern.js';
import { formatTerm, type Atom } from '../core/term.js';
import { printable } from '../core/text.js';
import type { Time } from '../core/time.js';
import type { History } from './histories.js';
import { FALSE, TRUE, TRUTHS, UNKNOWN } from './table.js';
import { TextAxis } from './text-axis.js';
import { digitsBetween, LARGE, rounded } from './text-digits.js';
import { chooseMatching, chooseTelling } from './text-rows.js';
import { abridged, columnsOf } from './text-width.js';
import type { Trace } from './trace.js';

export interface TextTimelineOptions {
  /** In characters. 100 unless given. */
  readonly width?: number;
  /** 40 unless given. What the hints name comes first, then what changes; the states share the room. */
  readonly maxRows?: number;
  /** The atoms to show. One that is named in full has a row even if it never holds. */
  readonly only?: readonly Pattern[];
  readonly from?: Time;
  readonly to?: Time;
  /** Whether a last line explains the signs. It does unless this is false. */
  readonly legend?: boolean;
  /** Follows the number of rows that there was no room for. */
  readonly advice?: string;
}

interface Row {
  readonly label: string;
  readonly note: string;
  readonly draw: (axis: TextAxis) => string;
}

const SIGNS = { true: '█', 'partly true': '▌', false: '·', unknown: '░' };
const LEVELS = '▁▂▃▄▅▆▇█';
const LEAST_LABEL_ROOM = 16;

/** A row for each atom, and a line of bars for each number that changes, under a time axis. */
export function textTimeline(trace: Trace, options: TextTimelineOptions = {}): string {
  const { width = 100, maxRows = 40, only, legend = true, advice = '' } = options;
  const from = Math.max(trace.start, options.from ?? -Infinity);
  const to = Math.min(trace.end, options.to ?? Infinity);
  if (!(from < to)) return '';
  const { shown, left } = only
    ? chooseMatching(trace, only, { from, to }, maxRows)
    : chooseTelling(trace, { from, to }, maxRows);
  const rows = shown.map(({ key, history }) => (history?.hasValues ? curveRow(history) : atomRow(trace, key, history)));

  const noteWidth = Math.max(String(to).length, ...rows.map(({ note }) => note.length + 2));
  const labelWidth = labelWidthOf(rows, width, noteWidth);
  const room = Math.max(10, width - labelWidth - noteWidth - 3);
  const changes = shown
    .flatMap(({ history }) => history ?? [])
    .flatMap(({ table, rows }) => [...rows.subarray(0, 100)].flatMap((row) => [table.start[row], table.end[row]]));
  const axis = new TextAxis(from, to, room, changes);
  const line = (label: string, text: string): string => {
    const spare = labelWidth - columnsOf(label);
    return spare < 0
      ? `${abridged(label, width)}\n${line('', text)}`
      : `${label}${' '.repeat(spare)}  ${text}`.trimEnd();
  };
  const drawn = rows.map((row) => row.draw(axis));
  const lines = [line('time', axis.labels()), ...rows.map((row, i) => line(row.label, `${drawn[i]}  ${row.note}`))];
  if (left > 0) lines.push(`and ${left} more ${left === 1 ? 'row' : 'rows'}${advice}`);
  const bars = drawn.filter((_, i) => rows[i].note === '').join('');
  const used = Object.entries(SIGNS).filter(([, sign]) => bars.includes(sign));
  if (legend && used.length > 0) lines.push(line('', used.map(([name, sign]) => `${sign} ${name}`).join('   ')));
  return `${lines.join('\n')}\n`;
}

/** Labels leave half the width to the bars. One that is longer goes on a line of its own, above its bars. */
function labelWidthOf(rows: readonly Row[], width: number, noteWidth: number): number {
  const most = Math.max(LEAST_LABEL_ROOM, width / 2 - noteWidth - 3);
  return Math.max('time'.length, ...rows.map(({ label }) => columnsOf(label)).filter((columns) => columns <= most));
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
    // Between observations, nothing is drawn.
    const isObserved = history && trace.isObserved(history.table.name, history.table.arity);
    const signAt = (truths: number): string =>
      !isObserved ? signOf(truths) : truths & ~(1 << otherwise) ? signOf(truths & ~(1 << otherwise)) : ' ';
    return Array.from(seen, signAt).join('');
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
  const [least, most] = [low, high].map((value) => noted(value, digitsBetween(low, high, 4)));
  return { label: labelOf(key), note: low < high ? `${least} to ${most}` : `= ${least}`, draw };
}

function noted(value: number, digits: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  const short = rounded(value, digits);
  return Math.abs(value) >= Math.max(LARGE, 10 ** digits) ? short.toExponential() : String(short);
}

function labelOf(atom: Atom): string {
  return printable(formatTerm(atom));
}
