import { Draws } from '../draws.js';
import { sobolPoints } from '../sobol-sequence.js';
import type { Work } from '../work.js';

export interface Candidate {
  /** In the unit cube. */
  readonly point: readonly number[];
  readonly cost: number;
}

export interface EvolutionOptions {
  readonly dimensions: number;
  /** The most points to try. */
  readonly budget: number;
  readonly seed: number;
  /** Points to try before any other. */
  readonly starts?: readonly (readonly number[])[];
  /** Asked after each batch. True ends the search. */
  readonly isDone?: (best: Candidate) => boolean;
  /** Begin afresh whenever the population has settled, until the budget is spent. */
  readonly restarts?: boolean;
  /** The width at which a population has settled, where the usual is too coarse. */
  readonly narrowest?: number;
}

/** The first sample is this many populations, since on a flat surface only spread finds anything. */
const FIRST_SAMPLE = 4;
const CROSSOVER = 0.9;
const ELITE = 0.25;
/** A population has settled when it is this narrow, or when its best has not improved for this many generations. */
const SETTLED = { width: 1e-4, generations: 25 };

/**
 * The least cost in the unit cube, by differential evolution (current-to-pbest with binomial crossover) from a Sobol
 * sample. It needs no derivatives, and crosses flat stretches. A point that has no cost is given Infinity.
 */
export function* evolve(
  costs: (points: readonly (readonly number[])[]) => Work<readonly number[]>,
  { dimensions, budget, seed, starts = [], isDone, restarts, narrowest = SETTLED.width }: EvolutionOptions,
): Work<Candidate & { readonly settled: boolean }> {
  const size = Math.min(80, 8 + 6 * dimensions);
  const draws = new Draws(seed, 'evolution');
  let spent = 0;
  let best: Candidate | undefined;
  const goesOn = (): boolean => spent < budget && !(best && isDone?.(best));
  function* judge(all: readonly (readonly number[])[]): Work<Candidate[]> {
    const points = all.slice(0, budget - spent);
    spent += points.length;
    const judged = (yield* costs(points)).map((cost, i) => ({ point: points[i], cost }));
    for (const candidate of judged) if (!best || candidate.cost < best.cost) best = candidate;
    return judged;
  }
  let settled = false;
  while (goesOn() && (restarts || !settled)) {
    const sample = [...(best ? [] : starts), ...sobolPoints(FIRST_SAMPLE * size, dimensions, draws.below(2 ** 31))];
    let population: Candidate[] = [];
    for (let i = 0; i < sample.length && goesOn(); i += size)
      population.push(...(yield* judge(sample.slice(i, i + size))));
    population = population.sort(byCost).slice(0, size);
    settled = false;
    for (let stalled = 0; goesOn() && !settled;) {
      const [parents, [{ cost: before }]] = [population, population];
      const children = yield* judge(parents.map(({ point }) => childOf(point, parents, draws)));
      // A child that is only as good takes its parent's place, so that the population drifts over a plateau.
      population = parents.map((parent, i) => (children[i]?.cost <= parent.cost ? children[i] : parent)).sort(byCost);
      stalled = population[0].cost < before ? 0 : stalled + 1;
      settled = stalled >= SETTLED.generations || isNarrow(population, narrowest);
    }
  }
  return { ...(best as Candidate), settled };
}

function byCost(a: Candidate, b: Candidate): number {
  return a.cost === b.cost ? 0 : a.cost - b.cost;
}

function isNarrow(population: readonly Candidate[], width: number): boolean {
  const [{ point: first }] = population;
  return population.every(({ point }) => point.every((value, j) => Math.abs(value - first[j]) < width));
}

/** The population is in order of cost. */
function childOf(parent: readonly number[], population: readonly Candidate[], draws: Draws): number[] {
  const among = (share: number): readonly number[] => population[draws.below(share * population.length)].point;
  const [good, one, other] = [among(ELITE), among(1), among(1)];
  const [reach, crossed] = [0.4 + 0.6 * draws.uniform(), draws.below(parent.length)];
  return parent.map((value, j) => {
    if (j !== crossed && draws.uniform() > CROSSOVER) return value;
    const moved = value + reach * (good[j] - value + one[j] - other[j]);
    return moved < 0 ? value / 2 : moved > 1 ? (value + 1) / 2 : moved;
  });
}
