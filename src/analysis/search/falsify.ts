import { Draws } from '../draws.js';
import { admitted, valueAtShare } from '../free.js';
import { evolve } from '../optimise/evolution.js';
import { sobolPoints } from '../sobol-sequence.js';
import type { Work } from '../work.js';
import type { Point, Space, Tried } from './space.js';
import { distanceOf } from './trial.js';

/** Runs are asked for this many at a time, whatever the number of workers. */
const BATCH = 16;
/** The shares of the budget that a model which draws spends on its first three stages. */
const SHARES = { spread: 0.1, oneSeed: 0.45, onePoint: 0.2 };
/** A failing region may be this narrow a share of a range. */
const NARROWEST = 1e-10;
/** How often a value is moved halfway to its default. More would end at a run that only just fails. */
const HALVINGS = 4;
const LARGEST_SEED = 2 ** 31;

export function fails({ judged }: Tried): boolean {
  return !!judged && !judged.holds && !judged.cutShort;
}

/** Any run can be made to end with something left undone, so that is no guide. */
function costOf(tried: Tried): number {
  return fails(tried) ? -Infinity : tried.judged?.holds ? distanceOf(tried.judged) : Infinity;
}

/** The failure, or else the run that came nearest to one. */
export function nearestOf(tried: readonly Tried[]): Tried {
  return tried.reduce((best, next) => (costOf(next) < costOf(best) ? next : best));
}

/** Looks for a failing run, until there is one or the budget is spent. With `varySeeds` it tries other seeds too. */
export function* hunt(space: Space, varySeeds: boolean): Work<void> {
  const draws = new Draws(space.seed, 'falsify');
  const total = space.left;
  let [isFound, lastSeed] = [false, space.seed];
  const freshSeed = (): number => (lastSeed = (lastSeed + 1) % LARGEST_SEED);

  function* costs(points: readonly Point[]): Work<number[]> {
    const tried = yield* space.try(points);
    isFound ||= tried.some(fails);
    return tried.map(costOf);
  }

  const costsAt = (shares: readonly (readonly number[])[], seedOf: () => number): Work<number[]> =>
    costs(
      shares.map((point) => ({ values: point.map((at, j) => valueAtShare(space.dimensions[j], at)), seed: seedOf() })),
    );

  /** Spreads points evenly for as long as the margin says nothing, and follows it from then on. */
  function* follow(count: number, seedOf: () => number): Work<void> {
    const end = Math.max(0, space.left - Math.ceil(count));
    const dimensions = space.dimensions.length;
    const spread = sobolPoints(Math.min(space.left - end, 2 ** 16), dimensions, draws.below(LARGEST_SEED));
    const seen = new Map<number, readonly number[]>();
    for (let i = 0; i < spread.length && !isFound && seen.size < 2; i += BATCH)
      (yield* costsAt(spread.slice(i, i + BATCH), seedOf)).forEach((cost, k) => seen.set(cost, spread[i + k]));
    if (isFound || space.left <= end) return;
    yield* evolve((shares) => costsAt(shares, seedOf), {
      ...{
        dimensions,
        budget: space.left - end,
        seed: draws.below(LARGEST_SEED),
        restarts: true,
        narrowest: NARROWEST,
      },
      starts: [sharesOf(nearestOf(space.tried), space)],
      isDone: () => isFound,
    });
  }

  function* trySeeds(count: number): Work<void> {
    const { values } = nearestOf(space.tried);
    for (let left = Math.ceil(count); left > 0 && space.left > 0 && !isFound; left -= BATCH)
      yield* costs(Array.from({ length: Math.min(left, BATCH) }, () => ({ values, seed: freshSeed() })));
  }

  yield* costs([space.start]);
  if (space.dimensions.length === 0) return yield* trySeeds(varySeeds ? total : 0);
  const every = everyPoint(space);
  if (!varySeeds && every) {
    for (let i = 0; i < every.length && !isFound; i += BATCH) yield* costs(every.slice(i, i + BATCH));
    return;
  }
  if (!varySeeds) return yield* follow(total, () => space.seed);
  // A margin is easiest to follow under one seed, and a rare event needs many.
  yield* follow(total * SHARES.spread, freshSeed);
  const { seed } = nearestOf(space.tried);
  yield* follow(total * SHARES.oneSeed, () => seed);
  yield* trySeeds(total * SHARES.onePoint);
  yield* follow(total, freshSeed);
}

function sharesOf({ values }: Point, { dimensions }: Space): number[] {
  return dimensions.map(({ low, high, choices }, j) =>
    choices ? (choices.indexOf(values[j]) + 0.5) / choices.length : (values[j] - low) / (high - low),
  );
}

/** All the points but the start, where the dimensions take so few values that the budget covers them. */
function everyPoint(space: Space): Point[] | undefined {
  let all: number[][] = [[]];
  for (const { low, high, choices, whole } of space.dimensions) {
    const count = choices?.length ?? (whole ? Math.floor(high) - Math.ceil(low) + 1 : Infinity);
    if (all.length * count > space.left + 1) return undefined;
    const values = choices ?? Array.from({ length: count }, (_, i) => Math.ceil(low) + i);
    all = all.flatMap((earlier) => values.map((value) => [...earlier, value]));
  }
  const start = space.start.values.join();
  return all.filter((values) => values.join() !== start).map((values) => ({ values, seed: space.seed }));
}

/** Moves all that it can back to its default. The rest goes part of the way, and gets as few digits as still fail. */
export function* simplify(space: Space, found: Tried, onSimpler: (simpler: Tried) => void): Work<void> {
  let best = found;
  const stillFails = (tried: Tried): boolean => fails(tried) || (!fails(found) && tried.judged?.holds === false);
  function* takes(point: Point): Work<boolean> {
    if (point.seed === best.seed && point.values.join() === best.values.join()) return false;
    const [tried] = yield* space.try([point], 1);
    if (!tried || !stillFails(tried)) return false;
    onSimpler((best = tried));
    return true;
  }
  const withValue = (j: number, value: number): Point => ({
    values: best.values.with(j, admitted(space.dimensions[j], value)),
    seed: best.seed,
  });
  function* restore(): Work<void> {
    for (let isSimpler = true; isSimpler;) {
      isSimpler = yield* takes({ values: best.values, seed: space.seed });
      for (const [j, { start }] of space.dimensions.entries()) if (yield* takes(withValue(j, start))) isSimpler = true;
    }
  }

  // Two that offset each other can only go back together.
  yield* takes({ values: space.start.values, seed: best.seed });
  yield* restore();
  for (const [j, { start }] of space.dimensions.entries()) {
    for (let i = 0; i < HALVINGS; i++) if (!(yield* takes(withValue(j, best.values[j] / 2 + start / 2)))) break;
    const value = best.values[j];
    for (let digits = 1; digits < 16 && value !== start; digits++) {
      const rounded = Number(value.toPrecision(digits));
      if (rounded === value || (yield* takes(withValue(j, rounded)))) break;
    }
  }
  yield* restore();
}
