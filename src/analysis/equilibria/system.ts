import type { Draws } from '../draws.js';
import type { Stepper } from './stepper.js';

export type Vector = Float64Array;

export interface Bounds {
  readonly low: number;
  readonly high: number;
}

/** Why a value is not solved for: no rule sets it, no step changes it, each step adds the same to it, or it was asked. */
export type Held = 'input' | 'constant' | 'clock' | 'asked';

const PROBES = 8;
/** The share of its scale by which a value is moved to find a slope. */
export const USUAL_NUDGE = 1e-7;
/** With more unknowns than this, it pays to move several at once that no equation has in common. */
const FEW = 4;

/** The unknowns of an equilibrium, and the change that one step makes to them. */
export class System {
  /** Positions among the stepper's keys. */
  readonly unknowns: number[];
  readonly held = new Map<number, Held>();
  /** For each unknown, the size of its usual values. */
  readonly sizes: number[];
  /** By what share of its size a value usually changes in a step. */
  rate = 1;
  private groups: { readonly columns: number[]; readonly rows: number[][] }[] | undefined = undefined;

  constructor(
    readonly stepper: Stepper,
    private readonly bounds: readonly Bounds[],
    sizes: readonly number[],
    asked: readonly number[],
    private readonly draws: Draws,
  ) {
    for (const at of asked) this.held.set(at, 'asked');
    this.unknowns = [];
    // A value may stand still only because one that is held does.
    for (let count = -1; count < this.held.size;) {
      count = this.held.size;
      this.unknowns = [...stepper.keys.keys()].filter((at) => !this.held.has(at));
      this.findHeld(sizes);
    }
    this.sizes = this.unknowns.map((at) => sizes[at]);
  }

  /** As the run has them. */
  get present(): Vector {
    return Float64Array.from(this.unknowns, (at) => this.stepper.values[at]);
  }

  widthOf(unknown: number): number {
    const { low, high } = this.bounds[this.unknowns[unknown]];
    return high - low;
  }

  /** `shares` run from 0 to 1 over each unknown's range. */
  pointAt(shares: (unknown: number) => number): Vector {
    return Float64Array.from(this.unknowns, (at, i) => this.bounds[at].low + shares(i) * this.widthOf(i));
  }

  /** The values of all keys. */
  complete(point: Vector): Vector {
    const all = Float64Array.from(this.stepper.values);
    this.unknowns.forEach((at, i) => (all[at] = point[i]));
    return all;
  }

  scaleOf(point: Vector): Vector {
    return point.map((value, i) => Math.max(Math.abs(value), this.sizes[i]));
  }

  /** There is none where the step goes wrong, or loses a value. */
  change(point: Vector): Vector | undefined {
    const next = point.every((value) => Math.abs(value) < 1e300) ? this.stepper.next(this.complete(point)) : undefined;
    const change = next && point.map((value, i) => next[this.unknowns[i]] - value);
    for (let i = 0; change && i < change.length; i++) {
      if (!Number.isNaN(change[i])) continue;
      if (!this.stepper.persists(this.unknowns[i])) return undefined;
      change[i] = 0;
    }
    return change;
  }

  /** The derivatives of the change, with each value in units of its scale. Enough to find the way. */
  roughJacobian(point: Vector, change: Vector, nudge: number = USUAL_NUDGE): number[][] | undefined {
    const [scale, jacobian] = [this.scaleOf(point), zeros(point.length)];
    for (const { columns, rows } of (this.groups ??= this.groupColumns())) {
      const moved = (by: number): Vector | undefined =>
        this.change(point.map((value, j) => (columns.includes(j) ? value + by * scale[j] : value)));
      const forward = moved(nudge);
      const [other, by] = forward ? [forward, nudge] : [moved(-nudge), -nudge];
      if (!other) return undefined;
      columns.forEach((j, k) => rows[k].forEach((i) => (jacobian[i][j] = (other[i] - change[i]) / (by * scale[i]))));
    }
    return jacobian;
  }

  /** The same from both sides, and one value at a time, to judge stability by. */
  jacobian(point: Vector, change: Vector): number[][] {
    const [scale, jacobian, by] = [this.scaleOf(point), zeros(point.length), 2e-6];
    for (const j of point.keys()) {
      const [up, down] = [by, -by].map((share) => this.change(point.with(j, point[j] + share * scale[j])));
      const width = up && down ? 2 * by : by;
      for (const i of point.keys()) jacobian[i][j] = ((up ?? change)[i] - (down ?? change)[i]) / (width * scale[i]);
    }
    return jacobian;
  }

  private randomPoint(): Vector {
    return this.pointAt(() => this.draws.uniform());
  }

  private findHeld(sizes: readonly number[]): void {
    const { present } = this;
    const near = (): Vector =>
      present.map((value, i) => value + 0.01 * sizes[this.unknowns[i]] * (this.draws.uniform() - 0.5));
    const ends = [0, 1].map((share) => this.pointAt(() => share));
    const points = [present, near(), ...ends, ...Array.from({ length: PROBES }, () => this.randomPoint())];
    const probes = points.flatMap((point) => {
      const all = this.complete(point);
      return this.stepper.next(all)?.map((value, at) => value - all[at]) ?? [];
    });
    if (probes.length < 3) return;
    const rates: number[] = [];
    for (const at of this.unknowns) {
      const changes = probes.map((probe) => probe[at]);
      const [first] = changes;
      if (changes.every(Number.isNaN)) this.held.set(at, 'input');
      else if (changes.every((change) => !change)) this.held.set(at, 'constant');
      else if (changes.every((change) => Math.abs(change - first) <= 1e-14 * sizes[at] + 1e-12 * Math.abs(first)))
        this.held.set(at, 'clock');
      else rates.push(...changes.filter(Boolean).map((change) => Math.abs(change) / sizes[at]));
    }
    this.rate = Math.min(1, rates.sort((a, b) => a - b)[rates.length >> 1] ?? 1);
  }

  /** Which equation reads which value is found by large moves, which a saturated function shows too. */
  private groupColumns(): NonNullable<System['groups']> {
    const all = [...this.unknowns.keys()];
    const reads = all.map((j) => new Set(all.length > FEW ? [j] : all));
    for (const base of all.length > FEW ? [this.present, this.randomPoint(), this.randomPoint()] : []) {
      const [change, other] = [this.change(base), this.randomPoint()];
      for (const j of change ? all : []) {
        const moved = this.change(base.with(j, other[j])) ?? this.change(base.with(j, base[j] + 1e-4 * this.sizes[j]));
        for (const i of all) if (moved?.[i] !== change![i]) reads[j].add(i);
      }
    }
    const groups: { columns: number[]; rows: number[][]; taken: Set<number> }[] = [];
    for (const j of all) {
      const rows = [...reads[j]];
      let group = groups.find(({ taken }) => !rows.some((i) => taken.has(i)));
      if (!group) groups.push((group = { columns: [], rows: [], taken: new Set() }));
      group.columns.push(j);
      group.rows.push(rows);
      for (const i of rows) group.taken.add(i);
    }
    return groups;
  }
}

function zeros(size: number): number[][] {
  return Array.from({ length: size }, () => Array<number>(size).fill(0));
}
