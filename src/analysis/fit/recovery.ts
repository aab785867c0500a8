// The check of a fit's method: data are simulated from known values, and fitted as the real ones were.
import { deviation, groups, mean, rollup, sum } from 'd3';
import { fail } from '../../core/diagnostic.js';
import { counted } from '../../core/text.js';
import { wilson } from '../../experiment/statistics.js';
import { Draws } from '../draws.js';
import { admitted } from '../free.js';
import type { Runs } from '../job.js';
import { percent, type Note } from '../notes.js';
import { together, type Work } from '../work.js';
import { fittedParameters } from './describe.js';
import { Fitting } from './fitting.js';
import type { FitOptions } from './options.js';
import type { FitResult, FittedParameter, Recovery } from './result.js';
import type { Unit } from './setup.js';

/** Data sets are fitted in groups, so that their runs share batches, and work that is stopped has some to show. */
const GROUP = 8;
/** The runs that give the data lie far beyond any that a fit makes. */
const FIRST_RUN = 1_000_000;

export class RecoveryStudy {
  private readonly truths: readonly number[];
  private readonly noise: ReadonlyMap<string, number>;
  private readonly found: FittedParameter[][] = [];

  /** The true values are the estimates of `fitting`, or its starts if it was never made. */
  constructor(
    private readonly fitting: Fitting,
    private readonly options: FitOptions,
    private readonly runs: Runs,
  ) {
    const { unknowns, estimates, compared, setup } = fitting;
    this.truths = unknowns.map(({ parameter }, j) =>
      admitted(parameter, options.truth?.[parameter.name] ?? estimates[j]),
    );
    // A model that draws brings its own noise.
    const inflation = compared.length / Math.max(1, compared.length - unknowns.length);
    this.noise = rollup(
      compared.filter(({ kind }) => kind === 'number'),
      (some) => {
        const ofResiduals = Math.sqrt(inflation * (mean(some, ({ value, output }) => (value - output) ** 2) ?? 0));
        const isError = some[0].time === undefined && setup.noise.variance === 'known';
        return (
          options.noise ?? (isError ? (fitting.noise.get(some[0].state) as number) : setup.isRandom ? 0 : ofResiduals)
        );
      },
      ({ state }) => state,
    );
  }

  get done(): number {
    return this.found.length;
  }

  *work(): Work<void> {
    for (let first = 0, count = this.options.recover ?? 0; first < count; first += GROUP) {
      this.found.push(
        ...(yield* together(Array.from({ length: Math.min(GROUP, count - first) }, (_, i) => this.refit(first + i)))),
      );
    }
  }

  private *refit(index: number): Work<FittedParameter[]> {
    const { setup, units, positions } = this.fitting;
    const draws = new Draws(setup.seed, `recovery ${index}`);
    const simulated = yield* together(
      units.map((unit, b) => this.simulate(unit, positions[b], FIRST_RUN + index, draws)),
    );
    const fitting = new Fitting(setup, simulated, this.runs);
    // A fit that began at the truth would have it too easy.
    const from = fitting.start.map((start, j) =>
      start === this.truths[j]
        ? admitted(fitting.unknowns[j].parameter, start + 0.2 * (Math.abs(start) || 1) * draws.normal())
        : start,
    );
    yield* fitting.estimate(from, this.options.starts);
    yield* fitting.assess();
    return fittedParameters(fitting);
  }

  private *simulate(unit: Unit, positions: readonly number[], run: number, draws: Draws): Work<Unit> {
    const { noise, setup } = this.fitting;
    const [numbers] = yield* this.fitting.numbersAt(unit, [positions.map((j) => this.truths[j])], run, 1);
    const observations = unit.observations.map((observation) => {
      const { kind, state, position, label } = observation;
      const output = numbers?.[position] ?? NaN;
      if (!Number.isFinite(output))
        fail('no-value', `With the true values, the model has no value for some observation of ${label}.`);
      if (kind === 'number')
        return { ...observation, value: output + (this.noise.get(state) as number) * draws.normal() };
      const errs = kind === 'truth' && !setup.isRandom ? (this.options.noise ?? (noise.get(state) as number)) : 0;
      return { ...observation, value: Number(draws.uniform() < errs + (1 - 2 * errs) * output) };
    });
    return { ...unit, observations };
  }

  result(): { recovery: FitResult['recovery']; notes: Note[] } {
    const all = this.found.flatMap((parameters) => parameters.map((each, j) => ({ ...each, truth: this.truths[j] })));
    const notes: Note[] = [];
    const parameters = groups(all, ({ name }) => name).map(([name, some]): Recovery => {
      const errors = some.map(({ estimate, truth }) => estimate - truth);
      const bounded = some.filter(({ low, high }) => low !== null || high !== null);
      const covering = bounded.filter(
        ({ low, high, truth }) => (low ?? -Infinity) <= truth && truth <= (high ?? Infinity),
      ).length;
      const [bias = 0, spread = 0] = [mean(errors), deviation(errors)];
      if (bounded.length > 0 && wilson(covering, bounded.length, 0.99).high < 0.95) {
        notes.push({
          code: 'poor-coverage',
          message: `The 95% intervals of ${name} held the truth only ${percent(covering / bounded.length)} of the time.`,
        });
      }
      if (Math.abs(bias) > Math.max(0.25, 3 / Math.sqrt(errors.length)) * spread && spread > 0) {
        notes.push({
          code: 'biased',
          message: `The estimates of ${name} are too ${bias > 0 ? 'high' : 'low'} on average, over ${counted(this.done, 'data set')}.`,
        });
      }
      return {
        ...{ name, truth: mean(some, ({ truth }) => truth) as number, n: some.length, bias },
        rmse: Math.sqrt(sum(errors, (error) => error ** 2) / errors.length),
        ...{ intervals: bounded.length, coverage: bounded.length > 0 ? covering / bounded.length : null },
        ...(some[0].participant !== undefined && {
          correlation: correlationOf(
            some.map(({ truth }) => truth),
            some.map(({ estimate }) => estimate),
          ),
        }),
      };
    });
    return { notes, recovery: { dataSets: this.done, noise: Object.fromEntries(this.noise), parameters } };
  }
}

function correlationOf(first: readonly number[], second: readonly number[]): number | null {
  const [a, b] = [first, second].map((values) => {
    const centre = mean(values) as number;
    return values.map((value) => value - centre);
  });
  const varies = new Set(first).size > 1 && new Set(second).size > 1;
  return varies
    ? sum(a, (value, i) => value * b[i]) / Math.sqrt(sum(a, (value) => value ** 2) * sum(b, (value) => value ** 2))
    : null;
}
