import type { Span } from '../../core/diagnostic.js';
import type { Resolution } from '../../core/time.js';
import type { Pieces } from '../data/grid.js';
import type { Meter } from '../data/meter.js';
import type { World } from '../data/world.js';
import type { Var } from '../logic/value.js';
import { OPEN, Zone } from './zone.js';

/**
 * Calls the step after it for each of its solutions, with the bindings in the slots and the times in the zone. It gives
 * true to stop the search. It may leave the zone narrowed: whoever tries an alternative restores the zone first.
 */
export type Step = () => boolean;

/** Keeps track of results that are not finite, such as those of a division by zero. They count as absent. */
export class NotFinite {
  count = 0;
  span?: Span;
  /** Takes a comparison of such a result for true, to learn whether the verdict hangs on it. */
  isExcused = false;

  /** Gives what stands for an absent value. */
  note(span: Span | undefined): number {
    this.count++;
    this.span ??= span;
    return NaN;
  }
}

/** What the checking of one property shares. */
export interface Environment {
  readonly world: World;
  readonly variableCount: number;
  /** Members of one sort that may be gone through. */
  readonly expansion: number;
  pieces(): Pieces;
  sizeOf(name: string, arity: number): number;
  readonly notFinite: NotFinite;
  readonly meter: Meter;
}

/** The state of a search for the solutions of some goals. */
export class Machine {
  readonly world: World;
  readonly resolution: Resolution;
  readonly slots: Float64Array;
  readonly zone: Zone;
  /** The zone with each time anywhere in the traces. */
  readonly everywhere: Float64Array;
  readonly meter: Meter;
  private readonly dimensions = new Map<Var, number>();

  /** A machine within another shares its bindings, and has a zone of its own. */
  constructor(
    readonly environment: Environment,
    times: readonly Var[] = [],
    outer?: Machine,
  ) {
    const { start, end, resolution } = (this.world = environment.world);
    this.resolution = resolution;
    this.slots = outer?.slots ?? new Float64Array(environment.variableCount);
    this.meter = environment.meter;
    this.zone = new Zone(times.length + 1);
    times.forEach((time, i) => {
      this.dimensions.set(time, i + 1);
      this.zone.limit(0, i + 1, 0 - resolution.toTicks(start));
      this.zone.limit(i + 1, 0, resolution.toTicks(end) - OPEN);
    });
    this.everywhere = this.zone.copy();
  }

  dimensionOf(time: Var): number {
    return this.dimensions.get(time) as number;
  }

  /** Runs a search from the beginning. */
  start(step: Step): boolean {
    this.zone.restore(this.everywhere);
    return step();
  }
}

type Branch<T> = Map<number, Branch<T> | T>;

/** Results kept for each binding of some variables. */
export class BindingCache<T> {
  size = 0;
  private root: Branch<T> = new Map();

  constructor(
    private readonly slots: Float64Array,
    private readonly variables: readonly Var[],
  ) {}

  get(): T | undefined {
    let node: Branch<T> | T | undefined = this.root.get(0);
    for (let i = 0; node !== undefined && i < this.variables.length; i++) {
      node = (node as Branch<T>).get(this.slots[this.variables[i].id]);
    }
    return node as T | undefined;
  }

  /** Keeps a result of some size. When they grow too large together, the earlier ones are dropped. */
  set(result: T, size: number): T {
    if (this.size > 0 && this.size + size > 2_000_000) [this.root, this.size] = [new Map(), 0];
    this.size += size;
    let [node, key] = [this.root, 0];
    for (const { id } of this.variables) {
      if (!node.has(key)) node.set(key, new Map());
      [node, key] = [node.get(key) as Branch<T>, this.slots[id]];
    }
    node.set(key, result);
    return result;
  }
}
