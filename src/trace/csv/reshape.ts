// Sheets that have their runs or their times side by side are turned into the usual rows before they are read.
import type { TraceReadOptions } from '../options.js';
import { Scanner } from './scanner.js';
import { SYSTEM_DYNAMICS, type Tool } from './tools.js';
import { COUNTER_HEADERS, keyOf, NUMBER_LIKE, TIME_LIKE } from './words.js';

type Rows = readonly (readonly string[])[];

/** BehaviorSpace has six rows of titles. */
const SEARCHED_ROWS = 12;
const STEP = /^\[(step|tick)\]$/i;

export function csvOf(rows: Rows, delimiter: string = ','): Uint8Array {
  const cellOf = (text: string = ''): string => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return new TextEncoder().encode(rows.map((row) => `${Array.from(row, cellOf).join(delimiter)}\n`).join(''));
}

/** The file with a row for each time, if it is BehaviorSpace's spreadsheet or has its times across. */
export function reshaped(
  bytes: Uint8Array,
  file: string,
  options: TraceReadOptions,
): { bytes: Uint8Array; tool?: Tool } | undefined {
  for (const delimiter of options.delimiter ? [options.delimiter] : ['\t', ';', ',']) {
    const scanner = new Scanner(bytes, delimiter.charCodeAt(0), file);
    while (scanner.line < SEARCHED_ROWS && scanner.tryNext()) {
      const key = keyOf(scanner.text(0));
      const isRuns = /^\[run number\]$/i.test(scanner.text(0));
      if (!isRuns && key !== 'time' && !COUNTER_HEADERS.has(key.replace(/s$/, ''))) continue;
      const first = scanner.texts().slice(0, scanner.lastFilled() + 1);
      if (
        !(isRuns
          ? first.length > 1 && first.slice(1).every((cell) => /^\d*$/.test(cell))
          : hasTimesAcross(first, scanner))
      )
        return undefined;
      const rows = [first];
      while (scanner.next(true)) if (scanner.lastFilled() >= 0) rows.push(scanner.texts());
      if (isRuns) return { bytes: csvOf(runsBelowEachOther(rows), delimiter) };
      const named = rows.filter(([name]) => !/^(#|$)|Runs:$/.test(name));
      // Vensim's table names a variable once, and its further runs as ` : base`.
      for (const [i, row] of named.entries())
        if (row[0].startsWith(':')) row[0] = `${named[i - 1][0].split(' :')[0]} ${row[0]}`;
      const turned = first.map((_, i) => named.map((row) => row[i]));
      return { bytes: csvOf(turned, delimiter), tool: SYSTEM_DYNAMICS };
    }
  }
  return undefined;
}

/** A column of units may stand between the names and the times. */
function hasTimesAcross(first: readonly string[], scanner: Scanner): boolean {
  const isTime = (cell: string): boolean => NUMBER_LIKE.test(cell) || /^(initial|final)$/i.test(cell);
  const times = first.slice(isTime(first[1] ?? '') ? 1 : 2);
  if (times.length < 2 || !times.every(isTime)) return false;
  const names = scanner.sample(0).filter(Boolean);
  return !TIME_LIKE.test(names[0] ?? '0') && !names.some((name) => keyOf(name) === 'time');
}

/** Each run has a block of columns: its parameters, some summaries, and then its reporters at each step or at the last. */
function runsBelowEachOther([runs, ...rows]: Rows): Rows {
  const isLabel = ([label]: readonly string[]): boolean => label.startsWith('[');
  const parameters = rows.slice(0, Math.max(0, rows.findIndex(isLabel)));
  const top = rows.findLastIndex(isLabel);
  const steps = rows.find(([label]) => /^\[(total )?steps\]$/i.test(label));
  const titles = rows[top] ?? [];
  const starts = [...runs.keys()].filter((i) => i > 0 && runs[i] !== '' && runs[i] !== runs[i - 1]);
  const width = (starts[1] ?? titles.findLastIndex(Boolean) + 1) - starts[0];
  const reporters = titles.slice(starts[0], starts[0] + width);
  const hasSteps = STEP.test(reporters[0] ?? '');
  const table = [['[run number]', ...parameters.map(([name]) => name), ...(hasSteps ? [] : ['[step]']), ...reporters]];
  for (const at of starts) {
    rows.slice(top + 1).forEach((row, i) => {
      const cells = reporters.map((_, j) => row[at + j] ?? '');
      const step = /all run data/i.test(titles[0]) ? String(i) : (steps?.[at] ?? '0');
      if (cells.some(Boolean))
        table.push([runs[at], ...parameters.map((each) => each[at]), ...(hasSteps ? [] : [step]), ...cells]);
    });
  }
  return table;
}
