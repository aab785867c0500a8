import { median } from 'd3';
import { fail } from '../../core/diagnostic.js';
import { admitted, settingsAt, type FreeParameter } from '../free.js';
import type { Runs } from '../job.js';
import { minimise, type Minimum } from '../optimise/minimise.js';
import { evaluate, positionsOf, type Block, type Evaluated, type Point, type Problem } from '../optimise/problem.js';
import { together, type Work } from '../work.js';
import { reestimated, scorerOf, type Compared, type Noise } from './likelihood.js';
import type { Chance } from './scatter.js';
import { seedsFor, variableOf, type FitSetup, type Unit } from './setup.js';
import { uncertaintyOf, type Uncertainty } from './uncertainty.js';

/** A free parameter, or one participant's value of it. */
export interface Unknown {
  readonly parameter: FreeParameter;
  readonly participant?: string;
}

const MOST_REWEIGHTINGS = 6;
const MOST_RESTARTS = 3;
/** Each point then costs many runs, and the last digits of a search would only chase luck. */
const EFFORT_WITH_CHANCE = 200;

/** One fit of a model to some units. Its fields hold the best so far, so that it can be stopped at any time. */
export class Fitting {
  readonly unknowns: readonly Unknown[];
  noise: Noise;
  best?: Evaluated;
  minimum?: Minimum;
  uncertainty?: Uncertainty;
  /** The points at which the runs went well, but the model had no value for some observation. */
  absences = 0;

  constructor(
    readonly setup: FitSetup,
    readonly units: readonly Unit[],
    private readonly runs: Runs,
  ) {
    const own = units.flatMap(({ participant }) => setup.own.map((parameter) => ({ parameter, participant })));
    this.unknowns = [...setup.shared.map((parameter) => ({ parameter })), ...own];
    this.noise = setup.noise.first;
  }

  get start(): Point {
    return this.unknowns.map(({ parameter }) => parameter.start);
  }

  get estimates(): Point {
    return this.unknowns.map(({ parameter }, j) => admitted(parameter, this.best?.point[j] ?? parameter.start));
  }

  /** The shared estimates, then a participant's own. One who was not fitted gets the median of those who were. */
  estimatesFor(participant: string | undefined): Point {
    const { estimates, unknowns } = this;
    const { shared, own } = this.setup;
    const place = this.units.findIndex((unit) => unit.participant === participant);
    const ownOf = (parameter: FreeParameter, k: number): number =>
      place >= 0
        ? estimates[shared.length + place * own.length + k]
        : admitted(parameter, median(estimates.filter((_, j) => unknowns[j].parameter === parameter)) as number);
    return [...estimates.slice(0, shared.length), ...own.map(ownOf)];
  }

  /** The mean numbers of a unit's runs at some values of the shared parameters and its own. */
  numbersAt(
    unit: Unit,
    points: readonly Point[],
    first = 0,
    count = this.setup.repeat,
  ): Work<(Float64Array | undefined)[]> {
    const free = [...this.setup.shared, ...this.setup.own];
    return this.runs.means(
      unit.scenario,
      points.map((point) => settingsAt(free, point)),
      seedsFor(this.setup, unit, first, count),
    );
  }

  /** Other observations, beside what the estimates give for them. That is NaN where they give nothing. */
  *predict(units: readonly Unit[]): Work<Compared[]> {
    const all = yield* together(units.map((unit) => this.numbersAt(unit, [this.estimatesFor(unit.participant)])));
    return units.flatMap(({ observations }, i) =>
      observations.map((each) => ({ ...each, output: all[i][0]?.[each.position] ?? NaN })),
    );
  }

  get compared(): Compared[] {
    return this.units.flatMap(({ observations }, b) =>
      observations.map((each, i) => ({ ...each, output: this.best?.outputs[b]?.[i] ?? NaN })),
    );
  }

  private get problem(): Problem {
    const variables = this.unknowns.map(({ parameter }) => variableOf(parameter));
    return { variables, shared: this.setup.shared.length, blocks: this.units.map((unit) => this.blockOf(unit)) };
  }

  private blockOf(unit: Unit, first?: number, count?: number): Block {
    return {
      own: this.setup.own.length,
      outputs: (points) => this.outputsOf(unit, this.numbersAt(unit, points, first, count)),
      score: scorerOf(unit.observations, this.noise),
    };
  }

  private *outputsOf(
    { observations }: Unit,
    runs: Work<(Float64Array | undefined)[]>,
  ): Work<(Float64Array | undefined)[]> {
    return (yield* runs).map((numbers) => {
      if (!numbers) return undefined;
      const outputs = new Float64Array(observations.length).map((_, i) => numbers[observations[i].position]);
      if (outputs.every(Number.isFinite)) return outputs;
      this.absences++;
      return undefined;
    });
  }

  /** Where some noise is estimated, it and the parameters are fitted by turns. */
  *estimate(from: Point = this.start, starts?: number): Work<void> {
    const { seed, noise: model } = this.setup;
    const effort = this.setup.isRandom ? EFFORT_WITH_CHANCE : undefined;
    const onProgress = (at: Evaluated): unknown => (this.best = at);
    for (let round = 0; round < MOST_REWEIGHTINGS; round++) {
      const found = yield* minimise(this.problem, round === 0 ? from : (this.best as Evaluated).point, {
        seed,
        effort,
        onProgress,
        starts: round === 0 ? starts : 0,
      });
      if (found.cost === Infinity) {
        const cause = this.runs.count.firstFailure?.message ?? 'The model has no value for some of them.';
        fail(
          'no-value',
          `No values of the parameters were found at which all the observations can be compared with the model. ${cause}`,
        );
      }
      this.minimum = {
        ...found,
        ends: this.minimum?.ends ?? found.ends,
        isGlobal: found.isGlobal || !!this.minimum?.isGlobal,
      };
      this.best = found;
      if (model.estimated.size === 0) return;
      const before = this.noise;
      this.noise = reestimated(before, model, this.compared);
      [this.best] = yield* evaluate(this.problem, [found.point]);
      const isSettled = [...before].every(
        ([state, was]) => Math.abs(Math.log((this.noise.get(state) as number) / was)) < 0.01,
      );
      if (isSettled || before.size === 1) return;
    }
  }

  /** A profile that comes upon a better point shows that the minimum was a local one, and the fit goes on from there. */
  *assess(): Work<void> {
    const { noise } = this.setup;
    const observations = this.units.reduce((sum, unit) => sum + unit.observations.length, 0);
    for (let restarts = 0; ; restarts++) {
      const { converged, isGlobal } = this.minimum as Minimum;
      const assumed = {
        observations,
        converged,
        isGlobal,
        chance: this.chance,
        variance: noise.variance,
        start: this.start,
      };
      const found = yield* uncertaintyOf(this.problem, this.best as Evaluated, assumed);
      this.best = found.best;
      if (!found.lower || restarts === MOST_RESTARTS) return void (this.uncertainty = found);
      yield* this.estimate(found.lower);
    }
  }

  private get chance(): Chance | undefined {
    const { isRandom, repeat } = this.setup;
    if (!isRandom) return undefined;
    return {
      repeat,
      isOneRun: this.units.some(({ curves }) => curves),
      redrawn: (first, count) => this.units.map((unit) => this.blockOf(unit, repeat + first, count)),
    };
  }

  /** For each unit, the positions of its unknowns. */
  get positions(): number[][] {
    return positionsOf(this.problem);
  }
}
