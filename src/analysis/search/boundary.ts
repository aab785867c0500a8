import { contours, range } from 'd3';
import { valueAtShare, type FreeParameter } from '../free.js';
import type { Work } from '../work.js';
import type { Boundary, Region } from './result.js';
import { plainestIn, type Space, type Tried } from './space.js';
import { distanceOf } from './trial.js';

/** The shares of a range to which a boundary is narrowed: a single one, and a point of a curve. */
const PRECISION = { single: 1e-5, curve: 1e-3 };
const LARGEST_GRID = 65;

function verdictOf({ judged }: Tried): boolean | undefined {
  return judged?.holds;
}

function isCutShort({ judged }: Tried): boolean {
  return !!judged?.cutShort;
}

/** About `count` values from one end of the range to the other, each with few digits. */
function gridOf(dimension: FreeParameter, count: number): number[] {
  const { low, high } = dimension;
  const slack = (high - low) / count / 100;
  const values = range(count).map((i) => {
    const value = valueAtShare(dimension, i / (count - 1));
    return i === 0
      ? value
      : i === count - 1
        ? valueAtShare(dimension, 1)
        : plainestIn(dimension, value - slack, value + slack);
  });
  return [...new Set(values)];
}

/** A value between two, unless they are as near as is wanted or as the dimension allows. */
function between(dimension: FreeParameter, low: number, high: number, precision: number): number | undefined {
  const { choices, whole } = dimension;
  if (choices) {
    const inside = choices.filter((choice) => low < choice && choice < high);
    return inside[inside.length >> 1];
  }
  if (!whole && high - low < precision * (dimension.high - dimension.low)) return undefined;
  const value = plainestIn(dimension, low + (high - low) * 0.4, high - (high - low) * 0.4);
  return low < value && value < high ? value : undefined;
}

function inOrder(space: Space): Tried[] {
  return space.tried.toSorted((a, b) => a.values[0] - b.values[0]);
}

/** Scans one dimension, and halves each gap across which the verdict changes, or beside which the margin dips. */
export function* scanLine(space: Space, count: number): Work<void> {
  const [dimension] = space.dimensions;
  let values = gridOf(dimension, Math.max(2, Math.min(count, Math.floor(space.left / 2))));
  while (values.length > 0 && space.left > 0) {
    yield* space.try(values.map((value) => ({ values: [value], seed: space.seed })));
    const all = inOrder(space);
    const gaps = range(all.length - 1);
    const changes = gaps.filter((i) => verdictOf(all[i]) !== verdictOf(all[i + 1]));
    const halves = (chosen: number[]): number[] =>
      chosen.flatMap((i) => between(dimension, all[i].values[0], all[i + 1].values[0], PRECISION.single) ?? []);
    // The boundaries in sight come first, in case the budget runs out.
    values = halves(changes);
    if (values.length === 0) values = halves(gaps.filter((i) => isCutShort(all[i]) !== isCutShort(all[i + 1])));
    if (values.length === 0) values = halves(gaps.filter((i) => mayCross(all, i) || mayCross(all, i + 1)));
  }
}

/** Whether the margin dips at a point so steeply that it could reach 0 before the next. */
function mayCross(all: readonly Tried[], at: number): boolean {
  const around = [all[at - 1], all[at + 1]].filter(Boolean);
  const { judged, values } = all[at];
  if (!judged || around.some((each) => verdictOf(each) !== judged.holds)) return false;
  const depth = distanceOf(judged);
  const rises = around.map((each) => distanceOf(each.judged as typeof judged) - depth);
  const widths = around.map((each) => Math.abs(each.values[0] - values[0]));
  const slope = Math.max(...rises.map((rise, i) => rise / widths[i]));
  return rises.every((rise) => rise >= 0) && depth < 2 * slope * Math.max(...widths) && Number.isFinite(slope);
}

/** Runs that went wrong lie inside a boundary's bounds, and make none of their own. */
export function boundariesOf(space: Space): (Boundary & { readonly isNarrow: boolean })[] {
  const judged = inOrder(space).filter((each) => each.judged);
  return judged.slice(1).flatMap((above, i) => {
    const [below, dimension] = [judged[i], space.dimensions[0]];
    if (verdictOf(below) === verdictOf(above)) return [];
    const [low, high] = [below.values[0], above.values[0]];
    const isNarrow = between(dimension, low, high, PRECISION.single) === undefined;
    return [{ low, high, holds: verdictOf(below) ? 'below' : 'above', isNarrow }];
  });
}

/** The stretches of one dimension in which the property fails only because the trace ends too soon. */
export function cutShortStretches(space: Space): (readonly [number, number])[] {
  const stretches: [number, number][] = [];
  inOrder(space).forEach((tried, i, all) => {
    if (!isCutShort(tried)) return;
    if (i > 0 && isCutShort(all[i - 1])) stretches[stretches.length - 1][1] = tried.values[0];
    else stretches.push([tried.values[0], tried.values[0]]);
  });
  return stretches;
}

/** An edge of the grid whose ends differ. The verdict changes between `low` and `high` along one axis. */
interface Crossing {
  readonly axis: number;
  readonly values: readonly number[];
  readonly holdsLow: boolean;
  low: number;
  high: number;
}

/** The boundary in two dimensions: a grid of runs, and a bisection of each edge of it that the boundary crosses. */
export class Plane {
  private readonly axes: number[][];
  private grid: Tried[] = [];
  private readonly crossings = new Map<string, Crossing>();

  constructor(private readonly space: Space) {
    const side = Math.max(2, Math.min(LARGEST_GRID, Math.floor(Math.sqrt(space.left / 2))));
    this.axes = space.dimensions.map((dimension) => gridOf(dimension, side));
  }

  *scan(): Work<void> {
    const { space, crossings } = this;
    const [xs, ys] = this.axes;
    this.grid = yield* space.try(ys.flatMap((y) => xs.map((x) => ({ values: [x, y], seed: space.seed }))));
    this.grid.forEach((here, at) => {
      const [i, j] = [at % xs.length, Math.floor(at / xs.length)];
      [i + 1 < xs.length ? this.grid[at + 1] : undefined, this.grid[at + xs.length]].forEach((next, axis) => {
        const holdsLow = verdictOf(here) === true;
        if (!next || holdsLow === (verdictOf(next) === true)) return;
        const [low, high] = [here.values[axis], next.values[axis]];
        crossings.set(`${i + (1 - axis) / 2} ${j + axis / 2}`, { axis, values: here.values, holdsLow, low, high });
      });
    });
    while (space.left > 0) {
      const open = [...crossings.values()].flatMap((crossing) => {
        const { axis, low, high, values } = crossing;
        const value = between(space.dimensions[axis], low, high, PRECISION.curve);
        return value === undefined ? [] : [{ crossing, values: values.with(axis, value), seed: space.seed }];
      });
      if (open.length === 0) return;
      (yield* space.try(open)).forEach((tried, k) => {
        const { crossing } = open[k];
        crossing[(verdictOf(tried) === true) === crossing.holdsLow ? 'low' : 'high'] = tried.values[crossing.axis];
      });
    }
  }

  /** Where the property holds. Nothing before the grid is complete. */
  region(): Region | undefined {
    const [xs, ys] = this.axes;
    if (this.grid.length < xs.length * ys.length) return undefined;
    const holds = this.grid.map((tried) => Number(verdictOf(tried) === true));
    const rings = contours().size([xs.length, ys.length]).smooth(false).contour(holds, 0.5).coordinates.flat();
    // A contour passes through the middle of each edge that it crosses, and half a cell outside the grid.
    const placed = rings.map((ring) =>
      ring.map(([across, up]) => {
        const crossing = this.crossings.get(`${across - 0.5} ${up - 0.5}`);
        const nearest = (axis: number[], at: number): number => axis[Math.min(axis.length - 1, Math.floor(at))];
        const point = crossing?.values.with(
          crossing.axis,
          Number((crossing.low / 2 + crossing.high / 2).toPrecision(12)),
        );
        return { isOnCurve: !!crossing, point: (point ?? [nearest(xs, across), nearest(ys, up)]) as [number, number] };
      }),
    );
    return { outlines: placed.map((ring) => ring.map(({ point }) => point)), curves: placed.flatMap(curvesOf) };
  }
}

/** The stretches of a closed ring that do not run along the edge of the ranges. */
function curvesOf(ring: readonly { isOnCurve: boolean; point: [number, number] }[]): [number, number][][] {
  const first = ring.findIndex(({ isOnCurve }) => !isOnCurve);
  const curves: [number, number][][] = [[]];
  for (const { isOnCurve, point } of first < 0 ? ring : [...ring.slice(first, -1), ...ring.slice(0, first)]) {
    if (isOnCurve) curves[curves.length - 1].push(point);
    else curves.push([]);
  }
  return curves.filter((curve) => curve.length > 0);
}
