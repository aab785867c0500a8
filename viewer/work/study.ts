import { range } from 'd3';
import { firstRepeats, plannedRun } from '../../src/library/study.js';
import type { Run, Study } from './workspace.js';

/** Each of these has to be simulated before it shows. */
const MOST_MADE_UNASKED = 12;

export function runOfStudy({ id, project, plan, inputs }: Study, number: number): Run {
  const run = plannedRun(plan, number);
  return {
    ...run,
    id: `${id}/${run.name}`,
    project,
    // A name with no traces behind it stays as it is, and the run then says that it is missing.
    inputs: run.inputs.flatMap((input) => (inputs[input]?.length ? inputs[input] : [input])),
  };
}

/** As many as `most` positions in a list, from its first to its last. Neighbours in a design are the most alike. */
export function spread(length: number, most: number): number[] {
  return length <= most ? range(length) : range(most).map((i) => Math.round((i * (length - 1)) / (most - 1)));
}

/** The numbers of the runs that open by themselves: the first repeat of each condition. */
export function usualRuns({ plan }: Study): number[] {
  const numbers = firstRepeats(plan);
  return spread(numbers.length, MOST_MADE_UNASKED).map((index) => numbers[index]);
}
