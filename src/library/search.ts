import { completeJob } from '../analysis/job.js';
import { searchJob, type SearchOptions } from '../analysis/search/job.js';
import type { Boundaries, Falsification, SearchResult } from '../analysis/search/result.js';
import { recordsAsCsv } from '../experiment/tables.js';
import { drawSearch as drawChart } from '../figure/draw-search.js';
import { spellInfinity } from '../ttl/report/json.js';
import type { FigureOptions } from './figure-options.js';
import type { LoadedFile } from './load.js';
import { writeTraces } from './traces.js';

export type { Boundaries, Falsification, SearchOptions, SearchResult };

/** Looks for a run in which a property fails, or for where its verdict flips. It makes every run on this thread. */
export function search(file: LoadedFile, options: SearchOptions & { falsify: string }): Falsification;
export function search(file: LoadedFile, options: SearchOptions & { boundary: string }): Boundaries;
export function search(file: LoadedFile, options?: SearchOptions): SearchResult;
export function search(file: LoadedFile, options?: SearchOptions): SearchResult {
  return completeJob(searchJob(file, options));
}

/** The boundary, or the margins that a search for a failing run met, as the text of an SVG file. */
export function drawSearch(result: SearchResult, options?: FigureOptions): string {
  return drawChart(result, options);
}

/** The result as `leadsto search --json` prints it: without the failing run and the points that were tried. */
export function searchSummary(result: SearchResult): object {
  return { ...result, trace: undefined, tried: undefined };
}

/** The files that `leadsto search -o` writes, by their names. */
export function searchFiles(result: SearchResult, options?: FigureOptions): Record<string, string | undefined> {
  const named = (values: readonly number[]): object =>
    Object.fromEntries(
      result.ranges.map(({ name }, j) => [RESERVED.includes(name) ? `${name} (parameter)` : name, values[j]]),
    );
  const { boundaries = [], curves = [] } = 'found' in result ? {} : result;
  const trace = 'found' in result ? result.trace : undefined;
  const points = curves.flatMap((curve, i) => curve.map((point) => ({ curve: i + 1, ...named(point) })));
  const tried = result.tried.map(({ values, holds, ...rest }) => ({
    ...named(values),
    ...rest,
    verdict: holds === null ? 'error' : holds ? 'holds' : 'fails',
  }));
  return {
    'search.json': `${JSON.stringify(searchSummary(result), spellInfinity, 2)}\n`,
    'points.csv': recordsAsCsv(tried),
    'boundary.csv': recordsAsCsv([...boundaries, ...points]),
    'failure.jsonl': trace && writeTraces('failure.jsonl', trace),
    'search.svg': drawChart(result, options),
  };
}

/** The tables' own columns. */
const RESERVED = ['seed', 'margin', 'verdict', 'curve'];
