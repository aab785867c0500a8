import { join } from 'node:path';
import { printable } from '../../core/text.js';
import type { Contrast } from '../../experiment/contrasts.js';
import type { Findings } from '../../experiment/tables.js';
import { conditionAt, conditionName, CONTRASTS_FILE } from '../../library/study.js';
import { paint } from '../output.js';
import { gridLines, type GridCell } from './experiment-grid.js';
import { toPrecisionOf } from './experiment-table.js';
import { percent } from './experiment-words.js';

const MOST_CONTRASTS = 200;

/** A row for each contrast, under a line for each pair of conditions. */
export function contrastLines({ schedule, contrasts, reporting }: Findings, width: number, folder?: string): string[] {
  if (!reporting.baseline) return [];
  if (contrasts.length === 0) return ['There is no other condition to compare with the baseline.', ''];
  const { design, properties, claims } = schedule.results.plan;
  const nameOf = (number: number): string => conditionName(conditionAt(design, number - 1));
  const shown = contrasts.slice(0, MOST_CONTRASTS);
  const hasOneBaseline = contrasts.every(({ baseline }) => baseline === contrasts[0].baseline);
  const names = ['condition', ...(hasOneBaseline ? [] : ['baseline'])];
  const rows = shown.map((contrast, i): GridCell[] => {
    const pair = [contrast.condition, contrast.baseline].slice(0, names.length).map(nameOf);
    const isFirst = contrast.condition !== shown[i - 1]?.condition;
    return [...pair.map((name) => (isFirst ? name : '')), contrast.measure, ...cellsOf(contrast)].map((text) => ({
      text,
    }));
  });
  const heading = [
    ...names,
    'measure',
    'n',
    'difference',
    `${percent(reporting.confidence)} interval`,
    'd',
    'p',
    'p adjusted',
  ];
  const notes = [
    'Runs with the same seed are paired. d is the mean difference over its standard deviation.',
    ...(properties.length > 0 ? ['For a property, the difference is in the share of runs in which it holds.'] : []),
    "The last column is adjusted for the number of tests, by Holm's method.",
    ...(claims.length > 0 ? ['Claims stop conditions early, which biases these figures.'] : []),
  ];
  const where = folder === undefined ? '-o DIR writes them all' : `all are in ${join(folder, CONTRASTS_FILE)}`;
  return [
    paint('bold', `Differences from ${hasOneBaseline ? printable(nameOf(shown[0].baseline)) : 'the baseline'}`),
    ...notes.map((note) => paint('dim', note)),
    '',
    ...gridLines({ rows: [heading.map((text) => ({ text, style: 'bold' })), ...rows], heads: names.length + 1 }, width),
    '',
    ...[...new Set(shown.flatMap(({ note }) => note ?? []))].flatMap((note) => [`Where there is a dash: ${note}`, '']),
    ...(contrasts.length > shown.length ? [`These are the first ${shown.length} contrasts; ${where}.`, ''] : []),
  ];
}

function cellsOf({ n, difference, low, high, d, p, pAdjusted }: Contrast): string[] {
  const margin = low !== undefined && high !== undefined ? (high - low) / 2 : 0;
  const number = (value?: number): string => (value === undefined ? '-' : toPrecisionOf(margin, value));
  const chance = (value?: number): string =>
    value === undefined ? '-' : value < 0.0001 ? '<0.0001' : value.toFixed(4);
  return [
    String(n),
    `${difference && difference > 0 ? '+' : ''}${number(difference)}`,
    margin > 0 ? `${number(low)} to ${number(high)}` : '-',
    d?.toFixed(2) ?? '-',
    chance(p),
    chance(pAdjusted),
  ];
}
