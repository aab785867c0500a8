import type { Settings } from '../../model/experiment.js';
import { admitted, type FreeParameter } from '../free.js';
import { Runs } from '../job.js';
import { seedsOf } from '../prepare.js';
import type { Work } from '../work.js';
import { distanceOf, judgedFrom, type Judged } from './trial.js';

/** A value for each dimension, and the first of the seeds. */
export interface Point {
  readonly values: readonly number[];
  readonly seed: number;
}

/** A point, with the seed under which the property fared worst there. It has no verdict if a run went wrong. */
export interface Tried extends Point {
  readonly judged?: Judged;
}

/** The free parameters and the dimensions of the inputs, and the runs that are made among them. */
export class Space {
  readonly runs = new Runs();
  /** Every point so far, in order. */
  readonly tried: Tried[] = [];

  constructor(
    readonly dimensions: readonly FreeParameter[],
    readonly seed: number,
    readonly repeat: number,
    readonly budget: number,
  ) {}

  /** How many more points the budget allows. */
  get left(): number {
    return Math.floor((this.budget - this.runs.count.runs) / this.repeat);
  }

  get start(): Point {
    return { values: this.dimensions.map(({ start }) => start), seed: this.seed };
  }

  settingsOf(values: readonly number[]): Settings {
    return Object.fromEntries(this.dimensions.map(({ name }, j) => [name, values[j]]));
  }

  /** Tries as many of the points as the budget allows, each under `repeat` seeds. */
  *try(points: readonly Point[], repeat: number = this.repeat): Work<Tried[]> {
    const taken = points.slice(0, Math.floor((this.budget - this.runs.count.runs) / repeat));
    if (taken.length === 0) return [];
    const requests = taken.flatMap(({ values, seed }) => {
      const settings = this.settingsOf(values);
      return seedsOf(seed, repeat).map((each) => ({ scenario: 0, settings, seed: each }));
    });
    const outcomes = yield* this.runs.make(requests);
    const tried = taken.map(({ values }, i) =>
      outcomes
        .slice(i * repeat, (i + 1) * repeat)
        .map((outcome, k): Tried => ({ values, seed: requests[i * repeat + k].seed, judged: judgedFrom(outcome) }))
        .reduce((worst, next) => (isWorse(next, worst) ? next : worst)),
    );
    for (const each of tried) this.tried.push(each);
    return tried;
  }
}

/** A failure is worse than one that the end cut short, and that than a run which went wrong. */
function isWorse({ judged: one }: Tried, { judged: other }: Tried): boolean {
  const rankOf = (judged?: Judged): number => (!judged ? 2 : judged.holds ? 3 : Number(judged.cutShort));
  if (rankOf(one) !== rankOf(other)) return rankOf(one) < rankOf(other);
  return !!one?.holds && distanceOf(one) < distanceOf(other as Judged);
}

/** The number with the fewest digits from `low` to `high`, and of those the nearest to the middle. */
export function plainestIn(dimension: FreeParameter, low: number, high: number): number {
  const middle = low / 2 + high / 2;
  const plain = [0, ...Array.from({ length: 17 }, (_, digits) => Number(middle.toPrecision(digits + 1)))];
  return admitted(dimension, plain.find((value) => low <= value && value <= high) ?? middle);
}
