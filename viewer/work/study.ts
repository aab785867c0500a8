import { range } from 'd3';
import { conditionCount, runAt, runName, runNumber } from '../../src/internal.js';
import type { Run, Study } from './workspace.js';

/** Each of these has to be simulated before it shows. */
const MOST_MADE_UNASKED = 12;

export function runOfStudy({ id, project, plan, inputs }: Study, number: number): Run {
  const run = runAt(plan.design, number);
  const { settings, variant, member, inputs: fed } = run.condition;
  const name = runName(plan.design, run);
  return {
    ...{ id: `${id}/${name}`, name, project, settings, variant, member },
    seed: run.seed,
    until: plan.until,
    // A name with no traces behind it stays as it is, and the run then says that it is missing.
    inputs: fed.flatMap((input) => (inputs[input]?.length ? inputs[input] : [input])),
  };
}

/** As many as `most` positions in a list, from its first to its last. Neighbours in a design are the most alike. */
export function spread(length: number, most: number): number[] {
  return length <= most ? range(length) : range(most).map((i) => Math.round((i * (length - 1)) / (most - 1)));
}

/** The numbers of the runs that open by themselves: the first repeat of each condition. */
export function usualRuns({ plan }: Study): number[] {
  return spread(conditionCount(plan.design), MOST_MADE_UNASKED).map((index) => runNumber(plan.design, index, 1));
}
