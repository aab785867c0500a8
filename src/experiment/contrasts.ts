import { baselineFinder } from './baseline.js';
import { conditionCount, runNumber } from './design.js';
import { holm, mcNemar, studentPaired, type Pair, type PairedTest } from './paired-tests.js';
import { holds, type Reporting } from './plan.js';
import type { Schedule } from './schedule.js';

/** One condition against its baseline, in one measure or property. */
export interface Contrast extends PairedTest {
  /** The two conditions' numbers in summary.csv, from 1. */
  readonly condition: number;
  readonly baseline: number;
  /** The name of the measure or the property. */
  readonly measure: string;
  /** By Holm's method, over all of the experiment's contrasts. */
  readonly pAdjusted?: number;
}

/** Repeat k has one seed in every condition, so the two runs of each repeat make a pair. */
export function contrastsOf(schedule: Schedule, { baseline, confidence }: Reporting): Contrast[] {
  if (!baseline) return [];
  const { results } = schedule;
  const { design, measures, properties } = results.plan;
  const verdictOf = (run: number, property: number): number | null => {
    const verdict = results.verdictOf(run, property);
    return verdict && Number(holds(verdict));
  };
  const outcomes = [
    ...measures.map((name, i) => ({ name, test: studentPaired, of: (run: number) => results.measureOf(run, i) })),
    ...properties.map((name, i) => ({ name, test: mcNemar, of: (run: number) => verdictOf(run, i) })),
  ];
  const baselineOf = baselineFinder(design, baseline);
  const contrasts: Contrast[] = [];
  for (let index = 0; index < conditionCount(design); index++) {
    const base = baselineOf(index);
    if (base === undefined || base === index) continue;
    const repeats = Math.min(schedule.repeatsOf(index), schedule.repeatsOf(base));
    for (const { name, test, of } of outcomes) {
      const pairs: Pair[] = [];
      for (let repeat = 1; repeat <= repeats; repeat++) {
        const [a, b] = [of(runNumber(design, index, repeat)), of(runNumber(design, base, repeat))];
        if (Number.isFinite(a) && Number.isFinite(b)) pairs.push([a, b] as [number, number]);
      }
      contrasts.push({ condition: index + 1, baseline: base + 1, measure: name, ...test(pairs, confidence) });
    }
  }
  const adjusted = holm(contrasts.map(({ p }) => p));
  return contrasts.map((contrast, i) => ({ ...contrast, pAdjusted: adjusted[i] }));
}
