import { groups, rollup, sum } from 'd3';
import { fail } from '../core/diagnostic.js';
import { shortened } from '../core/parse-term.js';
import { didYouMean } from '../core/suggest.js';
import { describe, studentCritical, wilson } from '../experiment/statistics.js';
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

interface Observed {
  readonly value: number;
  readonly seed?: string;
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

/** A column of truth values is a property too. */
const VERDICTS = new Map([
  ['holds', 1],
  ['fails', 0],
  ['true', 1],
  ['false', 0],
]);

export function isProperty({ rows }: RunTable, outcome: string): boolean {
  return rows.some((row) => row[outcome]) && rows.every((row) => row[outcome] === '' || VERDICTS.has(row[outcome]));
}

/** A measure may be a name in some runs. But `0.5 s` or `01. Mai` was a number once, and leaving it out would bias the mean. */
export function requireReadable({ rows }: RunTable, outcome: string): void {
  const cells = rows.map((row) => row[outcome]);
  const isName = (cell: string): boolean => !/^#|\d/.test(cell) || /^[a-z]\w*(\(.*\))?$/.test(cell);
  const spoilt = cells.find((cell) => !isNumeric(cell) && !isName(cell));
  if (spoilt === undefined || !cells.some(isNumeric)) return;
  fail('bad-number', `${outcome} is a number in some runs, but ${shortened(spoilt)} in another.`, {
    suggestion: 'Write it as a plain number, or leave the cell empty. A spreadsheet may have taken it for a date.',
  });
}

/** A parameter's values: numbers in order, and names as the experiment lists them. */
export function levelsOf(rows: readonly RunRow[], parameter: string): string[] {
  const levels = [...new Set(rows.map((row) => row[parameter]))];
  return levels.every(isNumeric) ? levels.sort((a, b) => Number(a) - Number(b)) : levels;
}

/**
 * The variance of the values' mean, and how many independent observations it rests on. Runs that share a seed share
 * their luck, so each seed's deviations are added up before they are squared: the cluster-robust estimate.
 */
function varianceOfMean(observed: readonly Observed[], mean: number): { variance: number; seeds: number } {
  const bySeed = rollup(
    observed,
    (runs) => sum(runs, ({ value }) => value - mean),
    ({ seed }, i) => seed ?? i,
  );
  return { variance: sum(bySeed.values(), (total) => total ** 2) / observed.length ** 2, seeds: bySeed.size };
}

/** Wilson's interval, for as many independent runs as would give the share the variance that it has. */
function estimateShare(observed: readonly Observed[]): Estimate {
  const share = sum(observed, ({ value }) => value) / observed.length;
  const { variance, seeds } = varianceOfMean(observed, share);
  const equivalent = variance > Number.EPSILON ** 2 ? (share * (1 - share)) / variance : seeds;
  const trials = Math.max(seeds, Math.min(observed.length, equivalent));
  return { mean: share, ...wilson(share * trials, trials, CONFIDENCE) };
}

/** A measure's mean or a property's share, with its band. Runs in which it is undefined are left out. */
export function estimate(rows: readonly RunRow[], outcome: string, band: BandKind): Estimate | undefined {
  const read = (valueOf: (cell: string) => number | undefined): Observed[] =>
    rows.flatMap((row) => {
      const value = valueOf(row[outcome]);
      return value === undefined ? [] : [{ value, seed: row.seed }];
    });
  const numbers = read((cell) => (isNumeric(cell) ? Number(cell) : undefined));
  const {
    mean,
    sd = 0,
    min,
    max,
  } = describe(
    numbers.map(({ value }) => value),
    CONFIDENCE,
  );
  if (mean === undefined) {
    const verdicts = read((cell) => VERDICTS.get(cell));
    return verdicts.length > 0 ? estimateShare(verdicts) : undefined;
  }
  if (band === 'range') return { mean, low: min ?? mean, high: max ?? mean };
  const { variance, seeds } = varianceOfMean(numbers, mean);
  const margin = seeds < 2 ? 0 : studentCritical(CONFIDENCE, seeds - 1) * Math.sqrt((variance * seeds) / (seeds - 1));
  const reach = band === 'sd' ? sd : margin;
  return { mean, low: mean - reach, high: mean + reach };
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
