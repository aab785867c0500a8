// An experiment as a list of runs, any of which can be made by itself.
import { conditionCount, runAt, runNumber } from '../experiment/design.js';
import { makePlan } from '../experiment/make-plan.js';
import { runName } from '../experiment/names.js';
import type { Plan } from '../experiment/plan.js';
import type { Settings } from '../model/experiment.js';
import { readAgain, type LoadedFile } from './load.js';

export { conditionAt, conditionCount, inputNames, runAt, runCount, variedNames } from '../experiment/design.js';
export { expectedOf, surprisesOf } from '../experiment/expectations.js';
export { parseManifest } from '../experiment/manifest.js';
export { conditionName, runName } from '../experiment/names.js';
export { holds, KEPT_TRACES } from '../experiment/plan.js';
export { restorePropertySettings } from '../experiment/property-settings.js';
export { USUAL_MAX_RUNS } from '../experiment/request.js';
export { fileDeclaring } from '../experiment/subjects.js';
export { summaries, tally, unmetAcross, USUAL_CONFIDENCE } from '../experiment/summary.js';
export { CONTRASTS_FILE, tablesOf } from '../experiment/tables.js';
export { decimalRange } from '../model/decimal-range.js';

/** All that it takes to make one run of an experiment. */
export interface PlannedRun {
  readonly name: string;
  readonly settings: Settings;
  readonly seed: number;
  readonly until?: number;
  readonly variant?: string;
  /** Its name in a classic family. */
  readonly member?: string;
  /** The names of the recorded traces that it is fed. */
  readonly inputs: readonly string[];
}

/** The plan of a file's experiment, if it declares one. It throws all that can be refused before any run. */
export function planOf(file: LoadedFile): Plan | undefined {
  if (file.experiments.length === 0) return undefined;
  return makePlan(file.sources[0], { limits: file.options.limits, read: readAgain(file) }).plan;
}

/** `number` counts from 1, as in runs.csv. */
export function plannedRun({ design, until }: Plan, number: number): PlannedRun {
  const run = runAt(design, number);
  const { settings, variant, member, inputs } = run.condition;
  return { name: runName(design, run), settings, seed: run.seed, until, variant, member, inputs };
}

/** The number of the first run of each condition. */
export function firstRepeats({ design }: Plan): number[] {
  return Array.from({ length: conditionCount(design) }, (_, condition) => runNumber(design, condition, 1));
}
