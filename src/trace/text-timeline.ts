import type { Pattern } from '../core/pattern.js';
import { formatTerm, type Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { History } from './histories.js';
import { FALSE, TRUE, TRUTHS, UNKNOWN } from './table.js';
import { TextAxis } from './text-axis.js';
import { chooseMatching, chooseTelling } from './text-rows.js';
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

  const widest = (texts: string[]): number => Math.max(0, ...texts.map((text) => text.length));
  const labelWidth = Math.min(widest(['time', ...rows.map(({ label }) => label)]), Math.max(12, width * 0.4) | 0);
  const noteWidth = widest(rows.map(({ note }) => note));
  const room = Math.max(10, width - labelWidth - Math.max(noteWidth + 2, String(to).length) - 3);
  const changes = shown
    .flatMap(({ history }) => history ?? [])
    .flatMap(({ table, rows }) => [...rows.subarray(0, 100)].flatMap((row) => [table.start[row], table.end[row]]));
  const axis = new TextAxis(from, to, room, changes);
  const line = (label: string, text: string): string => `${fitted(label, labelWidth)}  ${text}`.trimEnd();
  const drawn = rows.map((row) => row.draw(axis));
  const lines = [line('time', axis.labels()), ...rows.map((row, i) => line(row.label, `${drawn[i]}  ${row.note}`))];
  if (left > 0) lines.push(`and ${left} more ${left === 1 ? 'row' : 'rows'}${advice}`);
  const bars = drawn.filter((_, i) => rows[i].note === '').join('');
  const used = Object.entries(SIGNS).filter(([, sign]) => bars.includes(sign));
  if (legend && used.length > 0) lines.push(line('', used.map(([name, sign]) => `${sign} ${name}`).join('   ')));
  return `${lines.join('\n')}\n`;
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
