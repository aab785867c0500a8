import { CsvError, parse } from 'csv-parse/browser/esm/sync';
import { groups, sum } from 'd3';
import { fail } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import { describe, wilson } from '../experiment/statistics.js';
import { CONFIDENCE, type BandKind } from './band.js';

export type RunRow = Readonly<Record<string, string>>;

/** An experiment's runs.csv. */
export interface RunTable {
  /** The columns that say under what conditions a run was made. */
  readonly parameters: readonly string[];
  /** The columns of measures and properties. */
  readonly outcomes: readonly string[];
  readonly rows: readonly RunRow[];
}

export interface Estimate {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

function recordsOf(text: string, file: string): string[][] {
  if (/^[^,\n]*\bseed"?[;\t]/.test(text) || !/\.csv$/i.test(file)) {
    fail('not-a-run-table', 'This is not a table of runs as leadsto experiment writes it.', {
      file,
      suggestion:
        "Name the experiment's folder. If a spreadsheet has saved its runs.csv anew, run the experiment again.",
    });
  }
  try {
    return parse(text, { skip_empty_lines: true, skip_records_with_empty_values: true, trim: true });
  } catch (thrown) {
    if (!(thrown instanceof CsvError)) throw thrown;
    return fail('bad-csv', `${thrown.message}.`, { file, line: Number(thrown.lines) });
  }
}

export function parseRunTable(text: string, file: string): RunTable {
  const [header = [], ...body] = recordsOf(text, file);
  const [seed, status] = [header.indexOf('seed'), header.indexOf('status')];
  if (seed < 0 || status < 0) {
    fail('not-a-run-table', 'This is not the table of an experiment: it has no seed and status columns.', {
      file,
      line: 1,
    });
  }
  const rows = body.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i] ?? ''])));
  const stray = rows.findIndex((row) => row.status !== 'ok' && row.status !== 'error');
  if (stray >= 0)
    fail('not-a-run-table', `Row ${stray + 1} below the header is no run: its status is not ok or error.`, { file });
  // The last columns are remarks. A measure may have one of their names too, so they go by their place.
  const remarks = !header.at(-1)?.includes('message') ? 0 : header.at(-2)?.includes('vacuous') ? 2 : 1;
  const varies = (name: string): boolean => rows.some((row) => row[name] !== rows[0][name]);
  return {
    parameters: header.slice(0, seed).filter((name) => !['run', 'repeat', 'condition'].includes(name) && varies(name)),
    outcomes: header.slice(Math.max(seed, status) + 1, header.length - remarks),
    rows,
  };
}

export function requireColumn(name: string, known: readonly string[], kind: string): void {
  if (known.includes(name)) return;
  fail('unknown-column', `The experiment has no ${kind} named ${name}.`, {
    suggestion: didYouMean(name, known) ?? (known.length > 0 ? `It has: ${known.join(', ')}.` : 'It has none.'),
  });
}

export function isNumeric(cell: string): boolean {
  return cell.trim() !== '' && Number.isFinite(Number(cell));
}

export function isProperty({ rows }: RunTable, outcome: string): boolean {
  return rows.some((row) => row[outcome]) && rows.every((row) => ['holds', 'fails', ''].includes(row[outcome]));
}

/** A parameter's values: numbers in order, and names as the experiment lists them. */
export function levelsOf(rows: readonly RunRow[], parameter: string): string[] {
  const levels = [...new Set(rows.map((row) => row[parameter]))];
  return levels.every(isNumeric) ? levels.sort((a, b) => Number(a) - Number(b)) : levels;
}

/** A measure's mean or a property's share, with its band. Runs in which it is undefined are left out. */
export function estimate(rows: readonly RunRow[], outcome: string, band: BandKind): Estimate | undefined {
  const cells = rows.map((row) => row[outcome]);
  const verdicts = cells.filter((cell) => cell === 'holds' || cell === 'fails');
  if (verdicts.length > 0) {
    const holding = sum(verdicts, (cell) => Number(cell === 'holds'));
    return { mean: holding / verdicts.length, ...wilson(holding, verdicts.length, CONFIDENCE) };
  }
  const { mean, sd = 0, low, high, min, max } = describe(cells.filter(isNumeric).map(Number), CONFIDENCE);
  if (mean === undefined) return undefined;
  const [lower = mean, upper = mean] = { ci: [low, high], sd: [mean - sd, mean + sd], range: [min, max] }[band];
  return { mean, low: lower, high: upper };
}

export interface Grouping {
  readonly groups: readonly { readonly label: string; readonly rows: readonly RunRow[] }[];
  /** Parameters that vary within a group, and that the chart does not show. */
  readonly pooled: readonly string[];
}

const MOST_GROUPS = 12;

/** Splits the runs by the parameters that are not on an axis, as far as a chart can show them, or by those in `by`. */
export function groupRuns({ rows, parameters }: RunTable, axes: readonly string[], by?: readonly string[]): Grouping {
  const keyOf = (names: readonly string[]) => (row: RunRow) =>
    names.map((name) => (name === 'variant' ? row[name] : `${name} = ${row[name]}`)).join(', ');
  const count = (names: readonly string[]): number => new Set(rows.map(keyOf(names))).size;
  const tells = (known: readonly string[], name: string): boolean => count([...known, name]) > count(known);
  // A variant's name comes last, since its settings usually say the same.
  const others = parameters
    .filter((name) => !axes.includes(name))
    .sort((a, b) => Number(a === 'variant') - Number(b === 'variant'));
  const chosen = [...(by ?? [])];
  for (const name of by ? [] : others) {
    if (tells([...axes, ...chosen], name) && count([...chosen, name]) <= MOST_GROUPS) chosen.push(name);
  }
  const isSampled = (name: string): boolean => count([name]) > MOST_GROUPS;
  return {
    groups: groups(rows, keyOf(chosen)).map(([label, members]) => ({ label, rows: members })),
    pooled: others.filter((name) => !chosen.includes(name) && (isSampled(name) || tells([...axes, ...chosen], name))),
  };
}
